import json
import textwrap
from dataclasses import replace

import numpy as np
import pytest
from scipy.special import expit, softmax
from syntax_support import train_toy_french

from discdash.build import measuring
from discdash.build.paragraphs import gum_paragraphs, split_document
from discdash.corpus.model import Document, Relation
from discdash.corpus.parses import parse_document
from discdash.errors import DiscdashError
from discdash.files.paths import cache_dir
from discdash.learning.calibration import calibration_error, fit_calibration
from discdash.pipeline import shipped
from discdash.pipeline.analyzer import analyze, load_analyzer
from discdash.pipeline.checks import MAX_CHARACTERS
from discdash.pipeline.examples import EXAMPLES
from discdash.pipeline.text.segmenting import MAX_SENTENCE_WORDS
from discdash.representations import encoders
from discdash.runs.training import train
from discdash.syntax.parser_files import add_parser
from discdash.syntax.sentence import Sentence
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import ImplicitConfig

TEXT = (
    '"We don\'t sell bread and butter," she said, because the shop was closing. The street '
    "outside was dark. A well-known actor walked past.\n\nHowever, nobody noticed him."
)


@pytest.fixture(scope="module")
def analyzer():
    return load_analyzer(encoder=False)


def verdicts(analysis):
    """All that an analysis says, apart from offsets."""
    found = analysis.connectives + analysis.rejected
    return (
        [(each.words, each.probability, each.sense_probabilities) for each in found],
        [(each.words, each.probabilities) for each in analysis.implicit],
    )


def test_the_result_follows_the_command_line_contract():
    result = json.loads(json.dumps(analyze(TEXT, encoder=False).to_dict()))
    found = [(TEXT[c["start"] : c["end"]], c["text"], c["sense"]) for c in result["connectives"]]
    assert found == [("because", "because", "Contingency"), ("However", "However", "Comparison")]
    assert all(0.5 < each["probability"] <= 1 for each in result["connectives"])
    assert "and" in [each["text"] for each in result["rejected"]]
    seconds = [TEXT[slice(*pair["arg2"])] for pair in result["implicit"]]
    assert seconds == ["The street outside was dark.", "A well-known actor walked past."]
    for pair in result["implicit"]:
        shares = pair["probabilities"]
        assert list(shares) == ["Temporal", "Contingency", "Comparison", "Expansion", "NoRel"]
        assert sum(shares.values()) == pytest.approx(1, abs=1e-4)
        assert shares[pair["sense"]] == max(shares.values())


@pytest.mark.parametrize(
    "variant",
    [
        TEXT.replace('"We', "“We").replace(',"', ",”").replace("'", "’"),
        "🙂 " + TEXT.replace("dark.", "dark 🌙.").replace("past.", "past. 👩‍🎤"),
        TEXT.replace("\n", "\r\n"),
        "\r\n\r\n".join("\r\n".join(textwrap.wrap(part, 14)) for part in TEXT.split("\n\n")),
        "\ufeff\n\t" + TEXT.replace(" ", " \xa0") + "\n\n",
    ],
    ids=["curly", "emoji", "crlf", "wrapped", "spaces"],
)
def test_untidy_text_gives_the_same_analysis_at_its_own_offsets(analyzer, variant):
    analysis = analyzer.analyze(variant)
    assert verdicts(analysis) == verdicts(analyzer.analyze(TEXT))
    assert [variant[c.start : c.end] for c in analysis.connectives] == ["because", "However"]
    assert variant[slice(*analysis.implicit[-1].arg2)].split()[0] == "A"
    assert variant[slice(*analysis.implicit[-1].arg2)].endswith("past.")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "is empty"),
        (" \r\n ", "is empty"),
        ("12 + 3 ... !", "has no words"),
        ("🙂", "has no words"),
        ("Der Zug kam spät, weil es geschneit hatte.", "does not look like English"),
        ("a " * MAX_CHARACTERS, "the limit is 1,000,000"),
        (b"bytes", "as a string"),
    ],
    ids=range(7),
)
def test_text_that_cannot_be_analysed_gets_a_message(text, message):
    with pytest.raises(DiscdashError, match=message):
        analyze(text, encoder=False)


def test_text_with_no_punctuation_is_cut_into_bounded_sentences(analyzer):
    document = analyzer.analyze("the dog and the " * 300 + "x" * 20_000).parsed.document
    assert len(document.forms) == 1201
    assert max(map(len, document.sentences)) <= MAX_SENTENCE_WORDS


def test_when_is_told_from_when(analyzer):
    analysis = analyzer.analyze(EXAMPLES["when"].text)
    found = sorted(analysis.connectives + analysis.rejected, key=lambda each: each.start)
    accepted = [each in analysis.connectives for each in found if each.text.lower() == "when"]
    assert accepted == [True, False, False, True]


def test_the_contributions_add_up_to_each_verdict(analyzer):
    analysis = analyzer.analyze(TEXT)
    because = analysis.connectives[0]
    for name in ("ptb", "ud"):
        parts = analyzer.judges[name].explain(analysis.parsed.document, because.words)
        assert expit(sum(value for _, value in parts)) == pytest.approx(because.verdicts[name])
    scores = [
        sum(
            value
            for _, value in analyzer.senses.explain(analysis.parsed.document, because.words, s)
        )
        for s in because.sense_probabilities
    ]
    expected = list(because.sense_probabilities.values())
    assert softmax(scores + analyzer.senses.bias) == pytest.approx(expected, abs=1e-5)


def test_two_arguments_keep_their_order_and_may_be_several_sentences(analyzer):
    first, second = "It rained. It was cold", "we stayed in"
    [forward], [backward] = (
        analyzer.relate(*pair).implicit for pair in ((first, second), (second, first))
    )
    assert (forward.arg1, forward.arg2) == ((0, 22), (24, 36))
    assert forward.probabilities != backward.probabilities
    with pytest.raises(DiscdashError, match="second argument is empty"):
        analyzer.relate(first, " ")


def test_runs_replace_the_shipped_models():
    connectives = train(ConnectiveConfig(corpus="sample", features="string"))
    implicit = train(ImplicitConfig(corpus="sample", penalty="l2"))
    analysis = analyze(TEXT, runs=[connectives, implicit.id], encoder=False)
    for each in analysis.connectives + analysis.rejected:
        assert each.probability == pytest.approx(each.verdicts["run"])
    assert list(analysis.implicit[0].probabilities) == implicit.labels
    other = train(ConnectiveConfig(corpus="sample", features="li"))
    with pytest.raises(DiscdashError, match="only one"):
        analyze(TEXT, runs=[connectives, other])


def test_a_run_in_another_language_reads_with_that_language_s_parser(tmp_path, request):
    run = replace(train(ImplicitConfig(corpus="sample", penalty="l2")), language="fr")
    run.model()
    request.getfixturevalue("home")
    text = "Il parle du chat. Le chat ne parle pas."
    with pytest.raises(DiscdashError, match="discdash parser add fr"):
        analyze(text, runs=[run])
    add_parser("fr", train_toy_french(tmp_path))
    analysis = analyze(text, runs=[run])
    assert not analysis.connectives
    assert [(pair.arg1, pair.arg2) for pair in analysis.implicit] == [((0, 17), (18, 39))]


def test_paragraphs_keep_only_the_relations_inside_them():
    relations = tuple(Relation("implicit", ("Expansion",), (at,), (at + 1,)) for at in range(3))
    document = Document("d", "train", (Sentence(("w",)),) * 4, relations, ((3, 4),))
    first, second = split_document(document, [2])
    assert first.relations == second.relations == relations[:1]
    assert (first.connectives, second.connectives) == ((), ((1, 2),))


def test_calibration_recovers_the_true_probabilities():
    random = np.random.default_rng(0)
    true = random.normal(size=(5000, 3)) + [1, 0, -1]
    gold = (true + random.gumbel(size=true.shape)).argmax(axis=1)
    scale, shifts = fit_calibration(4 * (true - [1, 0, -1]), gold)
    assert [scale, *shifts] == pytest.approx([0.25, 1, 0, -1], abs=0.06)
    confidence, correct = np.array([0.9] * 4 + [0.5] * 4), np.array([1, 0] * 4)
    assert calibration_error(confidence, correct) == pytest.approx(20)


@pytest.mark.parametrize(("split", "target"), [("test", 85), ("test2", 76)])
def test_span_f1_from_raw_text_is_as_stored_and_meets_its_target(analyzer, gum, split, target):
    texts = [measuring.as_raw_text(document, analyzer.parser) for document in gum.split(split)]
    measured = measuring.raw_text_scores(analyzer, texts)["span_f1"]["value"]
    stored = shipped.shipped_scores()["connectives"][split]["span_f1"]["value"]
    assert measured == pytest.approx(stored, abs=0.3)
    assert measured >= target


def test_the_sense_models_score_as_stored(analyzer, gum):
    """Fails when feature code changes and `discdash build models` is not run again."""
    parsed = [parse_document(document, analyzer.parser) for document in gum.split("test2")]
    for name, score, model, documents in [
        ("explicit-senses", measuring.explicit_sense_scores, analyzer.senses, parsed),
        ("implicit", measuring.implicit_sense_scores, analyzer.implicit, gum_paragraphs(parsed)),
    ]:
        measured = score(model, gum.split("dev"), documents)
        stored = shipped.shipped_scores()[name]["test2"]
        assert measured["model"]["accuracy"] == pytest.approx(stored["model"]["accuracy"], abs=0.3)
        assert measured["calibration_error"] == pytest.approx(stored["calibration_error"], abs=0.3)


def test_a_user_s_text_never_reaches_the_encoder_s_disk_cache(small_encoder):
    run = train(ConnectiveConfig(corpus="sample", features="string", encoder=str(small_encoder)))
    stored = {file: file.read_bytes() for file in cache_dir("encodings").iterdir()}
    assert analyze(TEXT, runs=[run], encoder=False).connectives
    assert {file: file.read_bytes() for file in cache_dir("encodings").iterdir()} == stored


@pytest.mark.parametrize("at_hand", [True, False])
def test_the_encoder_is_used_when_it_is_at_hand(monkeypatch, at_hand):
    monkeypatch.setattr(encoders, "missing_reason", lambda: None)
    monkeypatch.setattr(encoders, "is_at_hand", lambda name: at_hand)
    analyzer = load_analyzer()
    assert bool(analyzer.judges["ud"].config.encoder) == at_hand
    assert analyzer.implicit.config.uses_encoder == at_hand


def test_asking_for_the_encoder_without_the_extra_names_the_remedy(monkeypatch):
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    with pytest.raises(DiscdashError, match="pip install"):
        analyze(TEXT, encoder=True)
