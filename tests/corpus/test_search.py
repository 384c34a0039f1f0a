import pytest

from discdash.corpus.model import Corpus, Document, Relation
from discdash.corpus.search import Query, find_hits, word_positions
from discdash.syntax.sentence import Sentence

FORMS = ("Ancak,", "Leone'da", "için", "ışık", "do", "n’t", "cafe\u0301", "北京市")
RELATION = Relation("explicit", ("Temporal",), (1,), (2,), "ancak,", (0,))
DOCUMENT = Document("d", "train", (Sentence(FORMS),), (RELATION,))


@pytest.mark.parametrize(
    ("words", "positions"),
    [
        ("ancak", [0]),
        ("Ancak, Leone", [0, 1]),
        ("Leone", [1]),
        ("İÇİN", [2]),
        ("IŞIK", [3]),
        ("don't", [4, 5]),
        ("CAFÉ", [6]),
        ("北京", [7]),
        ("Leo", []),
        (".*", []),
    ],
)
def test_search_finds_what_is_on_screen(words, positions):
    assert word_positions(DOCUMENT, words) == positions


def test_a_connective_is_found_without_its_punctuation():
    for query in (Query(connective="ANCAK"), Query(words="ancak")):
        assert [*find_hits(Corpus("c", "", (DOCUMENT,)), query)] == [(DOCUMENT, RELATION, (0,))]
