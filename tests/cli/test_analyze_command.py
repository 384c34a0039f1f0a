import csv
import io
import json

import pytest

from discdash.corpus.library import load_corpus

TEXT = "The café’s closed, as far as I know. We left as soon as it rained.\r\n=Nobody came.\r\n"


@pytest.fixture
def analyze(cli):
    return lambda *arguments: cli("analyze", "--no-encoder", *arguments)


@pytest.fixture
def file(tmp_path):
    (tmp_path / "a note.txt").write_bytes(TEXT.encode())
    return tmp_path / "a note.txt"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
def test_any_encoding_gives_the_same_json(analyze, file, encoding):
    expected = json.loads(analyze(file, "--json")[1])
    assert [TEXT[c["start"] : c["end"]] for c in expected["connectives"]][-1] == "as soon as"
    file.write_bytes(TEXT.encode(encoding))
    found = json.loads(analyze(file, "--json")[1])
    assert found | {"notes": []} == expected
    assert ["guess" in note for note in found["notes"]] == [True] * (encoding == "cp1252")


def test_standard_input_gives_a_list_to_read(analyze, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(TEXT.encode())))
    status, output, _ = analyze("-")
    [line] = [line.split() for line in output.splitlines() if line.endswith("  as soon as")]
    assert (status, line[:2], line[2].split(".")[0]) == (0, ["45-55", "explicit"], "Temporal")
    assert "Arg1  We left\n" in output and "Arg2  it rained\n" in output


def test_a_folder_goes_on_past_a_bad_file_and_says_so(analyze, file, tmp_path):
    (tmp_path / "deeper").mkdir()
    (tmp_path / "deeper" / "z.TXT").write_text("It rained, so we left.")
    (tmp_path / "b.txt").write_text("")
    (tmp_path / ".hidden.txt").write_text("")
    (tmp_path / "picture.png").write_bytes(b"\x89PNG")
    status, output, errors = analyze(tmp_path, "--json")
    names = [each["file"] for each in json.loads(output)["files"]]
    assert names == [str(file), str(tmp_path / "deeper" / "z.TXT")]
    assert status == 1 and "b.txt is empty" in errors and "1 skipped" in errors


def test_csv_has_one_header_and_no_formula(analyze, file, tmp_path):
    (tmp_path / "b.txt").write_text("It rained, so we left.")
    assert analyze(tmp_path, "--output", tmp_path / "out.csv")[:2] == (0, "")
    rows = list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8").splitlines()))
    assert {row["type"] for row in rows} == {"explicit", "implicit"}
    assert [row["arg2"] for row in rows if row["arg2"]][-2:] == ["'=Nobody came.", "we left"]
    assert (rows[-1]["text"], rows[-1]["start"], rows[-1]["sense"]) == ("so", "11", "Contingency")


def test_conllu_reads_back_as_a_corpus(analyze, file, tmp_path):
    expected = [each["text"] for each in json.loads(analyze(file, "--json")[1])["connectives"]]
    analyze(file, "--output", tmp_path / "out.conllu")
    [document] = load_corpus(str(tmp_path / "out.conllu")).documents
    assert [" ".join(document.forms[a:b]) for a, b in document.connectives] == expected
    relation = next(each for each in document.relations if each.connective == "as soon as")
    assert [document.words(part).strip(".") for part in relation.roles] == ["We left", "it rained"]
    assert document.sentences[1].text == "We left as soon as it rained."


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", [], "a note.txt is empty"),
        (b"%PDF-1.7", [], "is not a PDF"),
        (bytes(range(256)), [], "a note.txt"),
        (b"a " * 2_100_000, [], "the limit is 1,000,000"),
        (b"Fine.", ["--format", "xml"], "Unknown format"),
        (b"Fine.", ["--format", "csv", "--json"], "disagree"),
        (b"Fine.", ["--run", "0123456789abcdef"], "There is no run"),
        (b"Fine.", ["--parser", "absent.udpipe"], "no parser model"),
        (b"Fine.", ["absent.txt"], "absent.txt does not exist"),
    ],
    ids=range(9),
)
def test_bad_input_leaves_the_output_as_it_was(analyze, file, tmp_path, content, options, message):
    file.write_bytes(content)
    (tmp_path / "out").write_text("earlier")
    status, output, errors = analyze(file, "--output", tmp_path / "out", *options)
    assert (status, output) == (1, "") and message in errors
    assert (tmp_path / "out").read_text() == "earlier"


def test_conll2016_output_counts_the_tokens_of_the_conllu(analyze, file):
    rows = [line.split("\t") for line in analyze(file, "--format", "conllu")[1].splitlines()]
    forms = [row[1] for row in rows if len(row) == 10]
    records = map(json.loads, analyze(file, "--format", "conll2016")[1].splitlines())
    last = [each for each in records if each["Type"] == "Explicit"][-1]
    assert [forms[at] for at in last["Connective"]["TokenList"]] == ["as", "soon", "as"]
    assert [forms[at] for at in last["Arg1"]["TokenList"]] == ["We", "left"]


def test_evaluate_scores_the_whole_parser_on_any_corpus(analyze, cli, file, tmp_path):
    """Against its own answers, read back as a corpus, it is always right."""
    analyze(file, "--output", tmp_path / "own_test.conllu")
    status, output, _ = cli("evaluate", tmp_path / "own_test.conllu", "--no-encoder", "--json")
    assert status == 0
    assert json.loads(output)["test"]["explicit"]["f1"] == 100
    assert "Unknown split" in cli("evaluate", "sample", "--split", "none", "--no-encoder")[2]


def test_the_input_is_never_overwritten(analyze, file):
    assert "Write to another file" in analyze(file, "--output", file)[2]
    assert file.read_bytes() == TEXT.encode()
