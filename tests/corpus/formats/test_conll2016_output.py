import json

import pytest
from explicit_support import marked

from discdash.corpus.formats.conll2016_output import output_line, output_relations
from discdash.corpus.formats.conll2016_senses import conll2016_sense
from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.model import Relation
from discdash.corpus.senses import SECOND_LEVEL, leaf_sense
from discdash.errors import DiscdashError

RELATIONS = (
    Relation.from_roles("explicit", ["Contingency.Cause"], [4, 5], [1, 2], "because", [0]),
    Relation.from_roles("implicit", ["Expansion.Conjunction"], [4, 5], [7, 8], "and"),
    Relation.from_roles("entrel", [], [1, 2], [7, 8]),
)
DOCUMENT = marked("{Because} it rained , we left .", "We ran .", parse=False, relations=RELATIONS)
RECORD = json.loads(output_line(DOCUMENT.id, RELATIONS[0]))


def read(*lines, encoding="utf-8"):
    [file] = files_from_uploads([("output.json", "\n".join(lines).encode(encoding))])
    found = output_relations(file)
    for each in found:
        each.require_within(DOCUMENT)
    return [(x.type, x.senses, (x.arg1, x.arg2), x.connective_tokens) for x in found]


def parts(relation):
    return relation.type, relation.senses, relation.roles, relation.connective_tokens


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
def test_relations_come_back(encoding):
    lines = [output_line(DOCUMENT.id, each) for each in RELATIONS]
    assert json.loads(lines[-1])["Sense"] == ["EntRel"]
    assert read(*lines, encoding=encoding) == list(map(parts, RELATIONS))


@pytest.mark.parametrize(
    ("sense", "nearest"),
    [
        ("Temporal.Synchronous", "Temporal.Synchrony"),
        ("Temporal.Asynchronous.Succession", "Temporal.Asynchronous.Succession"),
        ("Contingency.Cause+speechact.Result+speechact", "Contingency.Cause.Result"),
        ("Contingency.Cause", "Contingency.Cause.Reason"),
        ("Contingency.Condition.Arg2-as-cond", "Contingency.Condition"),
        ("Expansion.Level-of-detail.Arg2-as-detail", "Expansion.Restatement"),
        ("Banter", "Banter"),
    ],
)
def test_a_sense_becomes_the_shared_tasks_nearest(sense, nearest):
    assert conll2016_sense(sense) == nearest


def test_the_pdtb_3s_senses_fall_into_the_fourteen_that_the_validator_accepts():
    leaves = ("precedence", "succession", "reason", "result")
    assert set(map(conll2016_sense, [*SECOND_LEVEL, *map(leaf_sense, leaves)])) == {
        *("Temporal.Asynchronous.Precedence", "Temporal.Asynchronous.Succession"),
        *("Temporal.Synchrony", "Contingency.Cause.Reason", "Contingency.Cause.Result"),
        *("Contingency.Condition", "Comparison.Contrast", "Comparison.Concession"),
        *("Expansion.Conjunction", "Expansion.Instantiation", "Expansion.Restatement"),
        *("Expansion.Alternative", "Expansion.Alternative.Chosen alternative"),
        "Expansion.Exception",
    }


def test_gold_tokens_of_five_numbers_and_a_bare_sense_are_read():
    record = RECORD | {"Connective": {"TokenList": [[0, 7, 0, 0, 0]]}, "Sense": "contingency.cause"}
    assert read(json.dumps(record)) == [parts(RELATIONS[0])]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"Arg1": {"TokenList": [10]}}, "no token 10 in text"),
        ({"Arg1": {"TokenList": [-1]}}, "something other than positions"),
        ({"Arg2": "it rained"}, "Arg2 has no TokenList"),
        ({"Arg2": {"RawText": "it rained"}}, "Arg2 has no TokenList"),
        ({"Sense": [3]}, "Sense is not a list of names"),
        ({"Type": "Explict"}, "the Type is 'Explict'"),
    ],
)
def test_a_bad_relation_is_refused_with_its_line(change, message):
    with pytest.raises(DiscdashError, match=f"output.json, line 2: .*{message}"):
        read(json.dumps(RECORD), json.dumps(RECORD | change))
