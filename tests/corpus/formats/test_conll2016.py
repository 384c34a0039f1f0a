import json
import re

import pytest
from corpus_files import (
    DAMAGE,
    PAIRS,
    connectives_of,
    expected_from,
    json_lines,
    read,
    read_damaged,
    relations_of,
)
from hypothesis import given

from discdash.errors import DiscdashError

TEXT = "Rain fell so well-fed cats left"


def span(text, first, last):
    words = list(re.finditer(r"\S+", text))
    tokens = [[*words[at].span(), at, 0, at] for at in range(first, last)]
    start, end = tokens[0][0], tokens[-1][1]
    return {"RawText": text[start:end], "CharacterSpanList": [[start, end]], "TokenList": tokens}


def relation(**changes):
    arguments = {"Arg1": span(TEXT, 0, 2), "Arg2": span(TEXT, 3, 6), "Connective": span(TEXT, 2, 3)}
    return {
        "DocID": "d",
        "ID": 1,
        "Type": "Explicit",
        "Sense": ["Temporal"],
        **arguments,
        **changes,
    }


def parses(text=TEXT, **changes):
    words = [
        [
            word[0],
            {
                "CharacterOffsetBegin": word.start(),
                "CharacterOffsetEnd": word.end(),
                "PartOfSpeech": "NN",
                "Linkers": ["arg1_1"],
            },
        ]
        for word in re.finditer(r"\S+", text)
    ]
    tree = f"( (S {' '.join(f'(NN {word})' for word in text.split())}) )\n"
    arcs = [["root", "ROOT-0", "fell-2"], ["nn", "cats-5", "well-fed-4"]]
    sentence = {"words": words, "parsetree": tree, "dependencies": arcs, **changes}
    return json.dumps({"d": {"sentences": [sentence]}})


@pytest.mark.parametrize(
    "beside", [{"parses.json": parses()}, {"pdtb-parses.json": parses()}, {"raw/d": TEXT}, {}]
)
def test_relations_with_parses_raw_text_or_neither(beside):
    corpus, _ = read({"relations.json": json_lines(relation()), **beside})
    ((kind, sense, first, second),) = relations_of(corpus)
    assert (kind, sense, first) == ("explicit", "Temporal", "Rain fell")
    assert second.replace(" ", "") == "well-fedcatsleft"
    assert connectives_of(corpus) == ["so"]


def read_parsed(*relations, **changes):
    return read({"relations.json": json_lines(*relations), "parses.json": parses(**changes)})


def test_dependencies_split_at_the_last_hyphen_and_may_leave_words_out():
    sentence = read_parsed(relation())[0].documents[0].sentences[0]
    assert sentence.heads == (-1, -1, -1, 4, -1, -1)
    assert sentence.deprels[3] == "nn"
    assert sentence.tree.end == 6


def test_a_failed_parse_has_no_tree():
    assert read_parsed(relation(), parsetree="(())\n")[0].documents[0].sentences[0].tree is None


def test_system_output_gives_single_indices_and_no_text():
    parts = {
        "Arg1": {"TokenList": [0]},
        "Arg2": {"TokenList": [5]},
        "Connective": {"TokenList": []},
    }
    assert relations_of(read_parsed(relation(**parts))[0])[0][2:] == ("Rain", "left")


def test_the_type_decides_and_not_the_connective():
    inserted = {"RawText": "because", "CharacterSpanList": [], "TokenList": []}
    entities = relation(Type="EntRel", Sense=["EntRel"], Connective=inserted)
    corpus, report = read_parsed(
        relation(Type="Implicit", Connective=inserted),
        entities,
        relation(Type="", Sense=[], Connective={}),
    )
    assert [each[:2] for each in relations_of(corpus)] == [("entrel", ""), ("implicit", "Temporal")]
    assert not connectives_of(corpus)
    assert report.skips == [("relation", "no sense", "relations.json", 3)]


def test_folders_give_the_splits_and_the_copy_without_senses_is_passed_over():
    files = {}
    for split in ("train", "dev", "test"):
        files[f"en-01-12-16-{split}/relations.json"] = json_lines(relation(DocID=split))
        files[f"en-01-12-16-{split}/relations-no-senses.json"] = json_lines(relation(Sense=[]))
    corpus, report = read(files)
    assert corpus.splits == ("train", "dev", "test")
    assert not report.skips


@pytest.mark.parametrize(
    ("more", "parsed", "message"),
    [
        ('{"DocID": "d"}\n' * 2, parses(), "relations.json, line 2: .*no key 'Type'"),
        ('{"DocID": \n' * 2, parses(), "relations.json, line 2: not valid JSON"),
        ("", parses()[:-9], "parses.json, line 1: not JSON"),
    ],
)
def test_bad_input_names_file_line_and_cause(more, parsed, message):
    with pytest.raises(DiscdashError, match=message):
        read({"relations.json": json_lines(relation()) + more, "parses.json": parsed})


def files_for(pairs):
    text = " ".join(f"{first} {second}" for first, second, _ in pairs)
    records, end = [], 0
    for first, second, sense in pairs:
        start, middle = end, end + len(first.split())
        end = middle + len(second.split())
        arguments = {"Arg1": span(text, start, middle), "Arg2": span(text, middle, end)}
        records.append(relation(Type="Implicit", Sense=[sense], **arguments))
    relations = {"relations.json": json_lines(*records)}
    return [relations, relations | {"parses.json": parses(text)}]


@given(PAIRS)
def test_what_is_written_is_read_back(pairs):
    for files in files_for(pairs):
        assert relations_of(read(files)[0]) == expected_from(pairs)


@given(PAIRS, DAMAGE)
def test_damage_never_crashes(pairs, damage):
    for files in files_for(pairs):
        read_damaged(files, damage)


def test_malformed_parses_cost_that_layer_only():
    files = {"relations.json": json_lines(relation()), "raw/d": TEXT}
    for damage, kind in [({"dependencies": [["nn"]]}, "parses"), ({"parsetree": "((S"}, "trees")]:
        corpus, report = read(files | {"parses.json": parses(**damage)})
        assert connectives_of(corpus) == ["so"] and kind in report.warnings[0]


def test_raw_text_beside_the_parses_gives_offsets():
    files = {"relations.json": json_lines(relation()), "raw/d": TEXT, "parses.json": parses()}
    [document] = read(files)[0].documents
    assert [document.text[a:b] for a, b in document.characters([2])] == ["so"]
