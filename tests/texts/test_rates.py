"""Rates, comparisons and searches through the command line and Python, on small made-up corpora."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from corpus_files import write_files
from text_support import CAUSAL, accept

import discdash
from discdash.corpus import library
from discdash.corpus.model import Document, Relation
from discdash.corpus.predicted import predicted_note
from discdash.corpus.raw_text import with_text
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.syntax.sentence import Sentence
from discdash.texts.adding import add_texts
from discdash.texts.corrections import decide
from discdash.texts.index import open_index
from discdash.texts.rates import table
from discdash.texts.rates.full_check import draw
from discdash.texts.rates.grouping import Grouping
from discdash.texts.rates.measures import Measure, relation_counts
from discdash.texts.spots import spots_of


def text(name, causes, sentences=20, length=10, **columns):
    """Its first `causes` sentences have a "because"."""
    filler = [name, *["word"] * (length - 2)]
    forms = [("so", "because" if at < causes else "and", *filler) for at in range(sentences)]
    relations = [
        Relation("explicit", ("Contingency.Cause",), (at,), (at + 2,), "because", (at + 1,))
        for at in range(0, causes * (length + 1), length + 1)
    ]
    predicted = tuple(replace(each, origin="predicted") for each in relations)
    sentences = tuple(map(Sentence, forms))
    return Document(name, "train", sentences, predicted, (), name.split("/")[0], columns=columns)


def store(documents):
    corpus = make_corpus("made", documents, notes=[predicted_note("a model")])
    write_corpus(corpus, library.stored_path("made"))
    return corpus


@pytest.fixture
def rates(cli):
    def run(*arguments):
        status, output, errors = cli("corpus", "rates", *arguments, "--json")
        assert status == 0, errors
        return json.loads(output)

    return run


def clear_rows(fields):
    measures = (fields["comparison"][name] for name in ("type", "sense", "connective"))
    gaps = [item for measure in measures for item in measure.items()]
    return [row for row, x in gaps if x["low"] is not None and (x["low"] > 0 or x["high"] < 0)]


def test_rates_are_counts_over_words_sentences_or_pairs(rates, essays, tmp_path):
    fields = rates("essays", "-o", tmp_path / "t.csv")
    old = fields["groups"]["Old"]
    assert [old[x] for x in ("documents", "words", "sentences", "pairs")] == [5, 75, 15, 10]
    assert (old["words_per_sentence"], old["sentences_per_paragraph"]) == (5, 3)
    assert old["per_1000"]["explicit"] == pytest.approx(1000 / 15)
    assert old["connectives_per_1000"] == {"because": pytest.approx(1000 / 15), "but": 0}
    assert sum(x["rate"] for x in old["rates"]["type"].values() if x["per"] == "pairs") == 100
    assert fields["comparison"]["connective"]["because"]["difference"] == pytest.approx(-1000 / 15)
    assert set(old["distinctive"]) == {"because", "but"} and "predicted" in fields["notes"][0]
    [first, *_] = csv.DictReader((tmp_path / "t.csv").read_text("utf-8-sig").splitlines())
    assert (first["text"], first["connective: because"]) == ("Old/text 0", "66.6667")

    fields = rates("essays", "--per", "sentences", "--type", "Explicit")
    assert fields["groups"]["Old"]["per_1000"] == old["per_1000"]
    assert fields["comparison"]["sense"]["Contingency"]["second"] == pytest.approx(100 / 3)


def test_paragraph_breaks_make_no_difference(rates, home, tmp_path):
    paragraphs = {
        n: [CAUSAL.format(n=n), "It was late. We went home.", "Bob slept."] for n in range(5)
    }
    files = {f"broken/{n}.txt": "\n\n".join(each) for n, each in paragraphs.items()}
    files |= {f"joined/{n}.txt": " ".join(" ".join(x).split()) for n, x in paragraphs.items()}
    add_texts("layout", str(write_files(tmp_path / "in", files)), encoder=False)
    fields = rates("layout")
    broken, joined = (fields["groups"][name] for name in ("broken", "joined"))
    assert (broken["pairs"], joined["pairs"]) == (15, 25)
    assert joined["per_1000"]["implicit"] > 1.3 * broken["per_1000"]["implicit"]
    assert clear_rows(fields) == []


def test_a_difference_that_comes_from_sentence_length_says_so(rates, home):
    store(
        text(f"{x}/{x}{n}", 15, length=size) for x, size in (("a", 5), ("b", 30)) for n in range(6)
    )
    fields = rates("made")
    assert "because" in clear_rows(fields) and "depends on the denominator" in str(fields["notes"])
    assert fields["comparison"]["connective"]["because"]["depends_on_denominator"]
    assert clear_rows(rates("made", "--per", "sentences")) == []


def test_pairing_finds_what_the_spread_among_texts_hides(rates, cli, home):
    versions = [("hard", 0), ("plain", 2)]
    texts = [text(f"{x}/{n}", n + more, topic=f"t{n}") for x, more in versions for n in range(12)]
    store([*texts, text("plain/unmatched", 0)])
    unpaired = rates("made")
    assert clear_rows(unpaired) == [] and "--paired file" in str(unpaired["notes"])
    by_file, by_topic = (rates("made", "--paired", column) for column in ("file", "topic"))
    assert by_file["comparison"]["type"] == by_topic["comparison"]["type"]
    assert by_file["comparison"]["matches"] == 12 and "leaves out: 1." in str(by_file["notes"])
    assert by_file["comparison"]["type"]["explicit"]["difference"] == pytest.approx(-2000 / 220)
    assert "because" in clear_rows(by_file)
    assert "Choose from: file, topic" in cli("corpus", "rates", "made", "--paired", "title")[2]
    assert "need two groups" in cli("corpus", "rates", "made", "--by=all", "--paired=file")[2]


@pytest.mark.filterwarnings("ignore:The result depends")
def test_a_planned_comparison_is_not_widened_for_the_others():
    corpus = discdash.open_corpus("sample")
    usual = corpus.compare("news", "letter", per="sentences", type="explicit").set_index("row")
    planned = corpus.compare("news", "letter", per="sentences", type="explicit", test="TEMPORAL")
    planned = planned.set_index("row")
    assert planned["planned"].to_dict() == {row: row == "Temporal" for row in usual.index}
    assert planned["low"]["Temporal"] > usual["low"]["Temporal"]
    assert usual["p"]["Temporal"] == pytest.approx(min(1, len(usual) * planned["p"]["Temporal"]))
    assert planned.drop("Temporal")["low"].equals(usual.drop("Temporal")["low"])
    with pytest.raises(discdash.DiscdashError, match="Unknown row .* explicit Contingency"):
        corpus.compare("news", "letter", test="Cause")


def test_too_few_texts_have_no_interval(cli, essays):
    arguments = ("corpus", "rates", "essays")
    status, output, errors = cli(*arguments, "--by", "split", "--compare", "dev", "test")
    assert status == 0 and "too few texts" in output and "dev has 2, test has 2" in errors
    assert "Did you mean 'Old'" in cli(*arguments, "--compare", "Olde", "new")[2]
    assert "Unknown column" in cli(*arguments, "--by", "year")[2]
    assert "1,000 words" in cli(*arguments, "--by", "split")[1]


@pytest.mark.parametrize("measure", [Measure("type"), Measure("sense", 2), Measure("connective")])
def test_every_bar_has_as_many_examples_as_it_counts(measure):
    grouping = Grouping(open_index("sample"))
    rates, members = table.RateTable(grouping, measure), grouping.members("news")
    lines = rates.by_group().query("group == 'news'")
    assert lines["count"].sum() > 20
    for row, count in zip(lines["row"], lines["count"], strict=True):
        assert len(rates.examples(row, [members])) == count


def test_senses_that_lack_the_level_are_reported(rates, cli, home):
    store([text("a/1", 3)])
    assert "lack level 3 count under a coarser sense: 3." in str(
        rates("made", "--level=3")["notes"]
    )
    assert "lack level" not in str(rates("made", "--level=2")["notes"])
    errors = cli("corpus", "search", "made", "--sense", "reason")[2]
    assert "lack level 3 are not among the hits: 3." in errors and "reanalyze made" in errors


def test_the_models_count_on_gum_stands_beside_its_row(cli, essays, monkeypatch):
    counts = {"explicit Comparison": {"gold": 50, "predicted": 87}}
    monkeypatch.setattr(table, "counts_against_gold", {"light": counts}.get)
    [line] = (x for x in cli("corpus", "rates", "essays")[1].splitlines() if "+74%" in x)
    assert "explicit Comparison" in line
    found = relation_counts(essays.documents)
    assert found["explicit Comparison"] == found["connective but"] == 5 < found["explicit"]


def test_a_full_check_of_drawn_texts_corrects_the_rate(rates, home):
    """The model's first "because" in each text is wrong."""
    corpus = store(text(f"a/{n}", 3 + n % 7) for n in range(30))

    def check(position):
        document = with_text(corpus.documents[position])
        for number, spot in enumerate(spots_of(document)):
            decide("made", document, spot.key, spot.relation if number else None)

    everything = np.ones(30, dtype=bool)
    for _ in range(5):
        assert "corrected" not in discdash.open_corpus("made").rates("type")
        check(draw(open_index("made"), everything)[1])
    sample, upcoming = draw(open_index("made"), everything)
    check(next(at for at in range(30) if at not in [*sample, upcoming]))  # one that was not drawn
    fields = rates("made")
    explicit = fields["groups"]["a"]["rates"]["type"]["explicit"]
    truth = 1000 * sum(2 + n % 7 for n in range(30)) / (30 * 220)
    assert explicit["corrected"] == pytest.approx(truth) and explicit["rate"] > truth + 3
    assert explicit["corrected_low"] < truth - explicit["error_margin"] < truth
    assert "5 of 30 texts are fully checked; 5 more would halve" in str(fields["notes"])


def test_the_index_follows_corrections_and_goes_with_its_corpus(essays):
    corpus, plain = (
        discdash.open_corpus("essays"),
        discdash.open_corpus("essays", corrections=False),
    )
    for sense in ("Comparison.Similarity", "Expansion.Manner"):
        accept(essays, "new/text 0", "but", sense)
        assert corpus.relations("Bob", connective="but")["sense"].tolist().count(sense) == 1
        assert len(corpus.relations()) == len(plain.relations()) == 25
    assert set(plain.relations()["origin"]) == {"predicted"}
    assert any(library.index_path("essays").iterdir())
    library.remove_corpus("essays")
    assert not library.index_path("essays").exists()
