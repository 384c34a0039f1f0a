import json
from dataclasses import replace

import pytest
from explicit_support import marked

from discdash.corpus.formats.conll2016_output import output_lines, read_output
from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.model import Relation
from discdash.errors import DiscdashError

RELATIONS = (
    Relation.from_roles("explicit", ["Contingency.Cause"], [4, 5], [1, 2], "because", [0]),
    Relation.from_roles("implicit", ["Expansion.Conjunction"], [4, 5], [7, 8], "and"),
    Relation.from_roles("entrel", [], [1, 2], [7, 8]),
)
DOCUMENT = marked("{Because} it rained , we left .", "We ran .", parse=False, relations=RELATIONS)
RECORD = json.loads(next(output_lines([DOCUMENT])))


def read(*lines, encoding="utf-8"):
    [file] = files_from_uploads([("output.json", "\n".join(lines).encode(encoding))])
    return read_output(file, [DOCUMENT])


def test_arguments_are_written_by_role():
    assert RECORD == {
        "DocID": "text",
        "Type": "Explicit",
        "Sense": ["Contingency.Cause"],
        "Connective": {"TokenList": [0], "RawText": "because"},
        "Arg1": {"TokenList": [4, 5]},
        "Arg2": {"TokenList": [1, 2]},
    }


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_relations_come_back_as_predictions_and_norel_is_left_out(encoding):
    unrelated = Relation.from_roles("norel", [], [1], [7])
    lines = list(output_lines([replace(DOCUMENT, relations=(*RELATIONS, unrelated))]))
    assert json.loads(lines[-1])["Sense"] == ["EntRel"]
    expected = [replace(each, origin="predicted") for each in RELATIONS]
    assert read(*lines, encoding=encoding) == {"text": expected}


def test_gold_tokens_of_five_numbers_and_a_bare_sense_are_read():
    record = RECORD | {"Connective": {"TokenList": [[0, 7, 0, 0, 0]]}, "Sense": "contingency.cause"}
    assert read(json.dumps(record))["text"] == [replace(RELATIONS[0], origin="predicted")]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"DocID": "other"}, "no document 'other'"),
        ({"Arg1": {"TokenList": [10]}}, "no token 10 in text"),
        ({"Arg1": {"TokenList": [-1]}}, "something other than positions"),
        ({"Arg1": {"TokenList": []}}, "an argument has no tokens"),
        ({"Arg2": "it rained"}, "Arg2 has no TokenList"),
        ({"Arg2": {"RawText": "it rained"}}, "Arg2 has no TokenList"),
        ({"Sense": [3]}, "Sense is not a list of names"),
        ({"Type": "Explict"}, "the Type is 'Explict'"),
    ],
)
def test_a_bad_relation_is_refused_with_its_line(change, message):
    with pytest.raises(DiscdashError, match=f"output.json, line 2: .*{message}"):
        read(json.dumps(RECORD), json.dumps(RECORD | change))
