from corpus_files import read, table

from discdash.corpus.search import find_uses
from discdash.corpus.statistics import NOT_A_CONNECTIVE, connective_ambiguity, duplicate_warning

HEADER = ("arg1", "arg2", "sense", "type", "connective", "split", "genre")
ROWS = [
    ("It cost $5 (a lot)", "so we left", "Contingency.Cause", "explicit", "so", "train", "news"),
    ("It was so cold", "So that we froze", "Temporal", "explicit", "so that", "dev", "blog"),
    ("We do n't mind", "It is dry", "Contingency.Condition", "implicit", "so", "train", "blog"),
    ("Owls hunt", "Mice hide", "Temporal", "implicit", "", "test", "news"),
]


def corpus_of(rows):
    return read({"t.csv": table(rows, HEADER)})[0]


def test_ambiguity_leads_to_its_examples():
    corpus = corpus_of(ROWS)
    assert connective_ambiguity(corpus) == {
        "so": {"Contingency": 1, NOT_A_CONNECTIVE: 1},
        "so that": {"Temporal": 1},
    }
    assert find_uses(corpus, "so", NOT_A_CONNECTIVE) == [(corpus.by_id["row-2"], (2, 3))]


def test_identical_examples_in_train_and_test_raise_a_warning():
    assert duplicate_warning(corpus_of(ROWS)) is None
    copy = ("owls hunt", "Mice hide", "Expansion", "implicit", "", "train", "")
    assert "1 of the 1 test examples" in duplicate_warning(corpus_of([*ROWS, copy]))
