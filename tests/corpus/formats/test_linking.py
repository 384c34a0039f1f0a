import pytest
from corpus_files import conllu, read, rels


def linked(words, connectives, *rows):
    written = [
        {"unit1_toks": one, "unit2_toks": two, "orig_label": sense, "rel_type": "explicit"}
        for one, two, sense in rows
    ]
    tokens = conllu(words, misc=dict.fromkeys(connectives, "Conn=B-conn"))
    relations = read({"x.rels": rels(*written), "x.conllu": tokens})[0].documents[0].relations
    assert all(each.connective_inferred == bool(each.connective) for each in relations)
    return [each.connective for each in relations]


@pytest.mark.parametrize(
    ("words", "connectives", "units", "expected"),
    [
        ("when rain fell and we left", (1, 4), ("1-3", "5-6"), "and"),
        ("rain fell , we also left", (5,), ("1-2", "4-6"), "also"),
        ("Because rain fell we left", (1,), ("2-3", "4-5"), "because"),
        ("so he said rain fell we left", (1,), ("4-5", "6-7"), ""),
    ],
)
def test_the_place_of_a_connective(words, connectives, units, expected):
    assert linked(words, connectives, (*units, "temporal")) == [expected]


def test_two_connectives_in_a_row_go_to_the_senses_that_they_have_elsewhere():
    rows = [("1", "2-3", "expansion"), ("3", "4-5", "temporal")]
    rows += [("5", "6-8", "expansion"), ("5", "6-8", "temporal")]
    assert linked("a and b then c and then d", (2, 4, 6, 7), *rows) == ["and", "then"] * 2
