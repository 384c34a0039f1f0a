import json
from dataclasses import replace

import pytest
from use_support import stand_in_encoder

from discdash.corpus.library import load_corpus, remove_corpus, stored_path
from discdash.corpus.model import Document, Relation
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.errors import DiscdashError
from discdash.neighbourhoods import outcomes
from discdash.neighbourhoods.index import open_index
from discdash.neighbourhoods.search import nearest_uses, neighbours
from discdash.neighbourhoods.uses import implicit_uses, use_of, word_uses
from discdash.runs.training import train
from discdash.syntax.sentence import Sentence
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import ImplicitConfig


def document(name, *texts, sense=None):
    """With a sense, its third word is a connective."""
    plain = Document(name, "train", tuple(Sentence(tuple(text.split())) for text in texts))
    if not sense:
        return plain
    return plain.with_relations([Relation("explicit", (sense,), (0, 1), (3, 4), "since", (2,))])


DOCUMENTS = [
    document("cause", "We left since it rained .", sense="Contingency.Cause.Reason"),
    document("time", "I slept Since you came .", sense="Temporal.Asynchronous.Succession"),
    document("noun", "Shut since May .", "Open since June ."),
    document("copy", "We left since it rained ."),
]


@pytest.fixture
def encoded(home, monkeypatch):
    write_corpus(make_corpus("small", DOCUMENTS), stored_path("small"))
    return stand_in_encoder(monkeypatch)


def test_the_command_lists_the_nearest_uses_and_builds_its_index_once(encoded, cli, home):
    command = ["neighbours", "since", "--corpus", "small", "--in"]
    first, *others = json.loads(cli(*command, "All wept since you did.", "--json")[1])["neighbours"]
    assert first == {
        "document": "time",
        "text": "I slept Since you came .",
        "connective": True,
        "sense": "Temporal.Asynchronous",
        "similarity": 1.0,
    }
    assert len(others) == 4 and None in [each["sense"] for each in others]
    files = sorted(home.rglob("*"))
    encoded.clear()
    _, output, errors = cli(*command, "Since you ask: since May.", "--occurrence", 2)
    assert output.startswith("1.000  not a connective  (noun)") and not errors
    assert len(encoded) == 1 and sorted(home.rglob("*")) == files
    remove_corpus("small")
    assert not list(home.rglob("*.npy"))


@pytest.mark.parametrize("copy", ["We left since it rained.", "we left, since it rained"])
def test_no_copy_of_a_text_is_its_neighbour(encoded, copy):
    found = neighbours("since", sentence=copy, corpus="small")
    assert sorted(found["document"]) == ["noun", "noun", "time"]


def test_a_use_in_the_corpus_is_not_encoded_again_and_skips_its_own_document(encoded):
    (index := open_index("small")).build()
    encoded.clear()
    found = nearest_uses(index, use_of(DOCUMENTS[2], (1, 2)))
    assert {each.use.document.id for each in found} == {"cause", "time", "copy"} and not encoded
    long = document("mine", *["A b c ."] * 9, "Gone since you did .", *["A b c ."] * 9)
    [(use, similarity)] = nearest_uses(index, word_uses(long, "since")[0], 1)
    assert (use.document.id, similarity) == ("time", 1) and len(encoded[0].sentences) < 5


def test_a_stopped_or_damaged_index_is_completed(encoded, home):
    def stop(fraction, message):
        if fraction:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        open_index("small").build(stop)
    [file] = home.rglob("*.npy")
    file.write_bytes(file.read_bytes()[:-9])
    with pytest.raises(DiscdashError, match="Ask again"):
        neighbours("since", sentence="Gone since May.", corpus="small")
    assert len(neighbours("since", sentence="Gone since May.", corpus="small")) == 5
    assert [each.id for each in encoded[:4]] == ["cause", "time", "noun", "cause"]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["since", "--in", "We left."], "does not have the word 'since'"),
        (["", "--in", "We left."], "does not have the word"),
        (["wept", "--in", "We wept."], "does not occur in small"),
        (["since", "--in", "Since May.", "--occurrence", 2], "It has 1"),
        (["since", "--in", "since " * 900], "2,000"),
        (["since"], "give a sentence with --in"),
    ],
)
def test_a_bad_question_is_refused_before_anything_is_encoded(encoded, cli, arguments, cause):
    status, _, errors = cli("neighbours", *arguments, "--corpus", "small")
    assert status and cause in errors and not encoded


def test_phrases_match_as_written_or_as_tokens_within_a_sentence():
    forms = ("As", "a", "result", "I", "do", "n’t", "go", "in", "to", "it", "as")
    text = replace(DOCUMENTS[3], sentences=(Sentence(forms, glued=frozenset({4})),) * 2)
    spans = {
        phrase: [use.span for use in word_uses(text, phrase)][:1]
        for phrase in ("as a  RESULT", "don't", "do n't", "into", "as as")
    }
    assert list(spans.values()) == [[(0, 3)], [(4, 6)], [(4, 6)], [], []]


def test_a_runs_errors_fall_on_the_uses_that_it_got_wrong():
    corpus = load_corpus("sample")
    run = train(ConnectiveConfig(corpus="sample", features="string"))
    uses = [use for each in corpus.split("test") for use in word_uses(each, "as")]
    wrong = run.predictions().query("gold != predicted")
    places = {(row.doc, (row.start, row.end)) for row in wrong.itertuples()}
    names = outcomes.outcomes_of(run, corpus, uses)
    assert {"miss", "right"} <= set(names)
    assert [x != "right" for x in names] == [(x.document.id, x.span) in places for x in uses]

    run = train(ImplicitConfig(corpus="sample", penalty="l2", cutoff=2))
    uses = [use for each in corpus.documents for use in implicit_uses(each, "between")]
    names = outcomes.outcomes_of(run, corpus, uses)
    assert [x == "not scored" for x in names] == [x.document.split == "train" for x in uses]
    assert {"right", "wrong"} <= set(names)
