import json

import openpyxl
import pytest
from corpus_files import read, table

from discdash import DiscdashError
from discdash.corpus.model import Document, Relation
from discdash.corpus.search import Query
from discdash.corpus.senses import find_sense, lacks_level
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.syntax.sentence import Sentence
from discdash.texts.hits import find
from discdash.texts.index import open_index

HEADER = ("arg1", "arg2", "sense", "type", "connective", "split", "genre")
ROWS = [
    ("It cost $5 (a lot)", "so we left", "Contingency.Cause", "explicit", "so", "train", "news"),
    ("It was so cold", "So that we froze", "Temporal", "explicit", "so that", "dev", "blog"),
    ("We do n't mind", "It is dry", "Contingency.Condition", "implicit", "so", "train", "blog"),
    ("Owls hunt", "Mice hide", "Temporal", "implicit", "", "test", "news"),
]
FORMS = ("Ancak,", "Leone'da", "için", "ışık", "do", "n’t", "cafe\u0301", "北京市", "outside")
RELATION = Relation("explicit", ("Temporal",), (1, 2, 3), (4, 5, 6, 7), "ancak,", (0,))


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    rows = read({"t.csv": table(ROWS, HEADER)})[0].documents
    documents = [*rows, Document("row-5", "train", (Sentence(FORMS),), (RELATION,))]
    write_corpus(make_corpus("c", documents), file := tmp_path_factory.mktemp("c") / "c.json.gz")
    return open_index(str(file))


@pytest.mark.parametrize(
    ("query", "rows"),
    [
        (Query(), [1, 2, 3, 4, 5]),
        (Query(words="WE"), [1, 2, 3]),
        (Query(words="don't mind"), [3]),
        (Query(words="$5 (a"), [1]),
        *((Query(words=x), []) for x in (".*", "col", "Leo", '" OR "we', "outside", "mind we")),
        *((Query(words=x), [5]) for x in ("Ancak, Leone", "İÇİN", "IŞIK", "CAFÉ", "北京")),
        (Query(connective="So "), [1, 3]),
        (Query(connective="ANCAK"), [5]),
        (Query(sense="contingency"), [1, 3]),
        (Query(sense="Cause"), [1]),
        (Query(genre="blog", type="Implicit "), [3]),
    ],
)
def test_search_finds_what_is_on_screen(index, query, rows):
    assert [hit.document.id for hit in find(index, query)] == [f"row-{row}" for row in rows]


def test_nothing_found_is_told_from_nothing_there(index):
    assert "no relation of the type altlex" in find(index, Query(type="Alt-Lex")).notes[0]
    assert "with the sense Expansion.Manner" in find(index, Query(sense="manner")).notes[0]
    for query in (Query(sense="Contingancy"), Query(type="explict"), Query(genre="blogs")):
        with pytest.raises(DiscdashError, match="Did you mean .* Choose from"):
            find(index, query)


@pytest.mark.parametrize(
    ("written", "sense"),
    [
        ("level of detail", "Expansion.Level-of-detail"),
        (" CAUSE . reason", "Contingency.Cause.Reason"),
        ("Temporal.Synchrony", "Temporal.Synchronous"),
        ("arg2-as-excpt", "Expansion.Exception.Arg2-as-except"),
        ("causation", "Contingency.causation"),
    ],
)
def test_a_sense_is_known_by_any_spelling(written, sense):
    present = ["Expansion.Exception.Arg2-as-except", "Contingency.causation"]
    assert find_sense(written, present) == sense


def test_senses_that_are_ambiguous_or_complete():
    with pytest.raises(DiscdashError, match="any of: a.other, b.other"):
        find_sense("other", ["a.other", "b.other"])
    assert lacks_level("Contingency.Cause", 3) and not lacks_level("Comparison.Contrast", 3)


def test_the_concordance_sorts_outwards_from_the_connective():
    hits = find(open_index("sample"), Query(connective="but", type="explicit"))
    for side, at in (("left", -1), ("right", 0)):
        rows = list(hits.sorted(side).rows())
        assert {row["node"].lower() for row in rows} == {"but"}
        nearest = [row[side].split()[at].strip(".,") for row in rows if row[side]]
        words = [word.lower() for word in nearest if word.isalpha()]
        assert len(words) > 10 and words == sorted(words)


def test_hits_are_printed_aligned_and_saved_as_text(cli, essays, tmp_path):
    lines = cli("corpus", "search", "essays", "--connective", "because")[1].splitlines()
    assert len(lines) == 5 and len({line.index("because") for line in lines}) == 1
    output = cli("corpus", "search", "essays", "sad", "-o", tmp_path / "hits.xlsx", "--json")[1]
    assert [x["document"] for x in json.loads(output)["hits"]] == [
        f"new/text {n}" for n in range(5)
    ]
    header, row, *_ = openpyxl.load_workbook(tmp_path / "hits.xlsx").active.rows
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    assert (cells["arg1"].value, cells["arg1"].data_type) == ("=He was sad.", "s")
    assert "light tier" in cells["predicted_by"].value
