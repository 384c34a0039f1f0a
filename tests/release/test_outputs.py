"""What commands print keeps its keys, their types and its columns. Answers may change."""

import csv
import io
import re
from pathlib import Path

import pytest
from release import corpus_formats
from release.support import CONNECTIVES, IMPLICIT, TEXT, json_of, key_paths, recorded

KEYS, COLUMNS = recorded("json_keys"), recorded("csv_columns")


@pytest.fixture(autouse=True)
def inputs(released_home):
    for name in ("a.txt", "b.txt"):
        Path(name).write_text(TEXT)


@pytest.fixture
def cli(cli, released_home):
    """Analyses use the shipped parser: the stored one is too small to find a connective with."""

    def run(*arguments):
        if arguments[0] == "analyze":
            (released_home / "parsers" / "en.udpipe").unlink()
        return cli(*arguments)

    return run


def printed(cli, command):
    status, output, errors = cli(*command.split())
    assert status == 0, errors
    return output


@pytest.mark.parametrize("command", KEYS)
def test_json_keeps_its_keys(cli, command):
    found = key_paths(json_of(cli, *command.split()))
    assert [path for path in KEYS[command] if path not in found] == []


@pytest.mark.parametrize("command", COLUMNS)
def test_csv_keeps_its_columns(cli, command):
    header, first, *_ = csv.reader(io.StringIO(printed(cli, command).removeprefix("\ufeff")))
    assert len(first) == len(header)
    assert [name for name in COLUMNS[command] if name not in header] == []


def test_an_analysis_as_conllu_keeps_its_comments_and_labels(cli):
    output = printed(cli, "analyze a.txt --no-encoder --format conllu")
    comments = set(re.findall(r"^# (.+?) = ", output, re.MULTILINE))
    assert comments >= {"newdoc id", "sent_id", "text", "implicit"}
    rows = [line.split("\t") for line in output.splitlines() if line[:1].isdigit()]
    misc = {row[1]: dict(item.split("=", 1) for item in row[9].split("|")) for row in rows}
    assert {len(row) for row in rows} == {10}
    assert misc["because"]["Conn"] == "B-conn"
    assert misc["because"]["ConnSense"] in {"Temporal", "Contingency", "Comparison", "Expansion"}
    assert misc["table"].items() >= {("Conn", "O"), ("SpaceAfter", "No"), ("TokenRange", "56:61")}


def test_an_analysis_as_text_names_the_file_and_the_connective(cli):
    output = printed(cli, "analyze a.txt --no-encoder --format text")
    assert "a.txt" in output and "because" in output


@pytest.mark.parametrize("extension", ["conllu", "tok"])
def test_exported_connectives_keep_their_labels(cli, extension):
    output = printed(cli, f"export {CONNECTIVES} --format {extension} --gold")
    assert output.startswith("# newdoc id = ")
    assert set(re.findall(r"Conn=[\w-]+", output)) == {"Conn=B-conn", "Conn=I-conn", "Conn=O"}


def test_exported_relations_keep_the_columns_of_disrpt(cli):
    header = printed(cli, f"export {IMPLICIT} --format rels").splitlines()[0]
    assert header == corpus_formats.rels_alone()["eng.pdtb.toy_dev.rels"].splitlines()[0]
