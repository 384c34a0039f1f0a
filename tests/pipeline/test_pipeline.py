import json
import textwrap
from dataclasses import replace

import pytest
from scipy.special import expit
from syntax_support import train_toy_french

from discdash.corpus.serialization import make_corpus, read_corpus, write_corpus
from discdash.encoders import weights
from discdash.errors import DiscdashError
from discdash.files.paths import cache_dir
from discdash.pipeline import tiers
from discdash.pipeline.tiers import analyze, load_analyzer
from discdash.reading.document import MAX_CHARACTERS
from discdash.reading.source import Source
from discdash.runs.training import train
from discdash.syntax.parser_files import add_parser
from discdash.syntax.splitting import MAX_SENTENCE_WORDS
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.explicit.config import ExplicitConfig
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
    analysis = analyzer.analyze(Source(variant))
    assert verdicts(analysis) == verdicts(analyzer.analyze(Source(TEXT)))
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
    document = analyzer.analyze(Source("the dog and the " * 300 + "x" * 20_000)).document
    assert len(document.forms) == 1201
    assert max(map(len, document.sentences)) <= MAX_SENTENCE_WORDS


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
    assert list(analysis.implicit[0].probabilities) == [*implicit.labels, "NoRel"]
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


def test_a_user_s_text_never_reaches_the_encoder_s_disk_cache(small_encoder):
    run = train(ConnectiveConfig(corpus="sample", features="string", encoder=str(small_encoder)))
    stored = {file: file.read_bytes() for file in cache_dir("encodings").iterdir()}
    assert analyze(TEXT, runs=[run], encoder=False).connectives
    assert {file: file.read_bytes() for file in cache_dir("encodings").iterdir()} == stored


def test_each_relation_has_its_connective_both_arguments_and_a_sense_of_two_levels():
    text = "Because it rained, we left. The road was closed because the river rose."
    relations = analyze(text, encoder=False).to_dict()["relations"]
    explicit = [
        [*(text[slice(*x[part][0])] for part in ("connective", "arg1", "arg2")), x["sense"]]
        for x in relations
        if x["type"] == "explicit"
    ]
    assert explicit == [
        ["Because", "we left", "it rained", "Contingency.Cause"],
        ["because", "The road was closed", "the river rose", "Contingency.Cause"],
    ]
    assert all(x["probability"] == x["probabilities"][x["sense"]] for x in relations)
    assert {x["fine_sense"] for x in relations if x["connective"]} == {"Contingency.Cause.Reason"}
    assert all(0 < x["confidence"] < 1 for x in relations)


def test_without_the_weights_the_light_tier_answers_and_says_why(cli, tmp_path):
    (text := tmp_path / "a.txt").write_text("We left because it rained.")
    status, output, _ = cli("analyze", text, "--json")
    assert status == 0 and json.loads(output)["tier"] == "light"
    assert "HF_HUB_OFFLINE is set" in json.loads(output)["notes"][0]
    status, _, errors = cli("analyze", text, "--encoder")
    assert status == 1 and "HF_HUB_OFFLINE is set" in errors and "--no-encoder" in errors


def test_the_accurate_tier_is_fetched_unasked_and_the_light_one_fetches_nothing(monkeypatch):
    asked = []
    monkeypatch.setattr(weights, "fetch_weights", asked.append)
    monkeypatch.setattr(tiers, "_failed_fetches", {})
    assert load_analyzer(encoder=False).tier == "light" and not asked
    assert load_analyzer().tier == "accurate" and len(asked) == 1


def test_a_sure_form_is_not_accepted_as_part_of_another_or_with_nothing_after_it(analyzer):
    analysis = analyzer.analyze(Source('We left because of the rain. He only said "because".'))
    assert not analysis.connectives


def test_no_pair_crosses_a_paragraph_or_holds_a_heading(analyzer):
    text = "# The storm\n\nIt rained all day. The river rose.\n\nWe left at noon."
    pairs = analyzer.analyze(Source(text)).implicit
    assert [(text[slice(*x.arg1)], text[slice(*x.arg2)]) for x in pairs] == [
        ("It rained all day.", "The river rose.")
    ]


def test_the_contributions_add_up_to_each_verdict(analyzer):
    analysis = analyzer.analyze(Source(TEXT))
    because = analysis.connectives[0]
    parts = analyzer.models["connectives"].explain(analysis.document, because.words)
    assert expit(sum(value for _, value in parts)) == pytest.approx(because.verdicts["light"])


def test_two_arguments_are_taken_to_be_related(analyzer):
    analysis = analyzer.relate("What time is it?", "Yes.")
    assert analysis.implicit[0].probabilities["NoRel"] == 0
    assert analysis.relations[0].sense.count(".") == 1


def test_an_explicit_run_replaces_the_shipped_model(analyzer):
    run = train(ExplicitConfig(corpus="sample"))
    own, shipped = (analyze(TEXT, runs=x, encoder=False).relations[0] for x in ([run], []))
    assert set(own.probabilities) == set(run.labels) != set(shipped.probabilities)
    assert own.confidence is None  # nothing has calibrated it


def test_an_analysis_is_a_document_that_a_corpus_can_store(analyzer, tmp_path):
    corpus = make_corpus("mine", [analyzer.analyze(Source(TEXT)).document])
    write_corpus(corpus, tmp_path / "mine.json.gz")
    assert read_corpus(tmp_path / "mine.json.gz", "mine") == corpus
    assert {each.origin for each in corpus.documents[0].relations} == {"predicted"}
