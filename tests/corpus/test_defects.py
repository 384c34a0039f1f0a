"""Damage stays local: to its row, its layer, its file."""

import errno
import gzip
import io
import tarfile

import pytest
from corpus_files import (
    NO_PARSER,
    conllu,
    json_lines,
    pdtb2_pipe,
    read,
    relations_of,
    rels,
    standoff,
    table,
    write_files,
)

from discdash.corpus import library
from discdash.errors import DiscdashError
from discdash.files.storage import atomic

TABLE = table([("a", "b", "Temporal")] * 2)
RECORD = json_lines({"arg1": "a", "arg2": "b", "sense": "Temporal"})
TOKENS = conllu("Rain fell ; we left .")


@pytest.mark.parametrize(
    ("name", "good", "bad", "reason"),
    [
        ("t.csv", TABLE, "one, two,three,Temporal\n", "too many cells"),
        ("t.csv", TABLE, '"open,b\n', "unclosed quote"),
        ("t.jsonl", RECORD * 2, "{oops}\n", "malformed JSON"),
        ("x.rels", rels({}, {}), "d1\t1-2\n", "wrong number of fields"),
        ("x.rels", rels({}, {}), rels({"unit1_toks": "0-2"}).partition("\n")[2], "malformed span"),
        ("a.pipe", pdtb2_pipe("a", "b") * 2, "Implicit|02|01\n", "wrong number of fields"),
        ("gold/a", standoff("0..2", "3..5") * 2, standoff("0..2", "x"), "malformed span"),
    ],
    ids=lambda value: value[:12],
)
def test_a_bad_row_costs_that_row_and_mostly_bad_rows_the_file(name, good, bad, reason):
    raw = {"raw/a": "go on"} if name == "gold/a" else {}
    last = good.splitlines(keepends=True)[-1]
    corpus, report = read({name: good + bad + last + bad} | raw)
    assert len(relations_of(corpus)) == 3 and corpus.skipped == {reason: 2}
    assert report.skips[0].line == good.count("\n") + 1
    assert sum(reason in warning for warning in report.warnings) == 1
    with pytest.raises(DiscdashError, match="Most of this file is malformed: 3 of 5"):
        read({name: good + bad * 3} | raw)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("fell\tfell", "fell", "line 3: 9 columns"),
        ("2\tfell", "7\tfell", "line 3: the word's id"),
        ("0\troot", "9\troot", "line 2: the head '9'"),
        ("3\t;", "stray text\n3\t;", "line 4: 1 columns"),
    ],
)
def test_a_bad_conllu_line_moves_no_span_and_is_told_once(old, new, told):
    documents = TOKENS + conllu("Rain fell ; we left .", "d2")
    files = {"x.rels": rels({}, {"doc": "d2"}), "x.conllu": documents.replace(old, new)}
    corpus, report = read(files)
    assert [each[2:] for each in relations_of(corpus)] == [("Rain fell", "we left")] * 2
    [warning] = report.warnings
    assert "(2): x.conllu, " + told in warning


def test_a_conllu_file_of_bad_lines_is_refused():
    with pytest.raises(DiscdashError, match="line 2: 9 columns.* Most of this file"):
        read({"x.conllu": TOKENS.replace("\tXX", "")})


def test_arguments_that_are_the_same_span_are_kept_and_reported():
    corpus, report = read({"x.rels": rels({"unit2_toks": "1-2", "unit2_txt": "Rain fell"})})
    assert len(relations_of(corpus)) == 1 and "same span, kept (1): x.rels" in report.warnings[0]


def test_a_tar_and_a_compressed_file_read_like_the_plain_one():
    with tarfile.open(fileobj=(packed := io.BytesIO()), mode="w:gz") as archive:
        for name in ("./a/t.csv", "./a/._t.csv"):
            (entry := tarfile.TarInfo(name)).size = len(TABLE)
            archive.addfile(entry, io.BytesIO(TABLE.encode()))
    for files in ({"c.tar.gz": packed.getvalue()}, {"t.csv.gz": gzip.compress(TABLE.encode())}):
        assert read(files)[0].digest == read({"t.csv": TABLE})[0].digest
    with pytest.raises(DiscdashError, match="c.tar.gz cannot be read"):
        read({"c.tar.gz": packed.getvalue()[:-30]})


def test_a_truncated_cache_entry_is_rebuilt(home, tmp_path):
    folder = write_files(tmp_path / "in", {"t.csv": TABLE})
    first = library.add_corpus("one", folder, NO_PARSER)
    for entry in home.glob("cache/corpora/*.json.gz"):
        entry.write_bytes(entry.read_bytes()[:-20])
    assert library.add_corpus("two", folder, NO_PARSER).documents == first.documents


def test_a_damaged_corpus_is_listed_as_such(home, cli):
    write_files(home / "corpora", {"empty.json.gz": b""})
    status, output, errors = cli("corpus", "list")
    assert status == 0 and "sample" in output and "empty is damaged" in errors
    assert list(library.stored_digests()) == ["sample"]


def test_a_full_disk_names_the_folder(tmp_path):
    with pytest.raises(DiscdashError) as error, atomic(tmp_path / "corpora" / "a"):
        raise OSError(errno.ENOSPC, "No space left on device")
    assert f"holds {tmp_path / 'corpora'}. Free" in str(error.value)
