import io
import json
import zipfile
from dataclasses import replace

import pytest
from corpus_files import write_files
from text_support import TEXTS

from discdash.corpus import library, serialization
from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.predicted import predicted_by
from discdash.corpus.report import ImportReport
from discdash.errors import DiscdashError
from discdash.pipeline.analyzer import Analyzer
from discdash.texts.adding import add_texts
from discdash.texts.folders import folder_of, uploaded_files
from discdash.texts.group_table import columns_from

pytestmark = pytest.mark.usefixtures("home")


@pytest.fixture
def analysed(monkeypatch):
    """The names of the files that the models are asked about."""
    names, analyze = [], Analyzer.analyze

    def watched(self, source, name, *more):
        names.append(name)
        return analyze(self, source, name, *more)

    monkeypatch.setattr(Analyzer, "analyze", watched)
    return names


def test_a_folder_becomes_a_corpus_past_its_bad_files(cli, tmp_path):
    files = {"a/one.txt": "It rained, so we left.", "a/one.md": "We *stayed*, but he left."}
    files |= {"b/deep/two.txt": "Prices rose. Sales fell.", "b/empty.txt": "", "b/x.png": "PNG"}
    files["about.csv"] = "Year;File\n1990;ONE.md\n2020;b\\deep\\two.txt\n1;gone.txt\n"
    folder = write_files(tmp_path / "in", files)
    status, output, errors = cli("corpus", "add", "x", folder, "--texts", "--no-encoder", "--json")
    assert status == 0 and json.loads(output)["kept"]["document"] == 3
    assert "Skipped: b/empty.txt: The file is empty" in errors and "Skipped: b/x.png" in errors
    assert "name no text (1): about.csv, line 4" in errors and "no row for (2): a/one.txt" in errors
    corpus = library.load_corpus("x")
    assert [(each.id, each.genre, each.columns) for each in corpus.documents] == [
        ("a/one.md", "a", {"Year": "1990"}),
        ("a/one.txt", "a", {}),
        ("b/deep/two", "b", {"Year": "2020"}),
    ]
    assert "Hits: 1." in cli("corpus", "search", "x", "--group", "Year: 1990")[2]
    by_year = json.loads(cli("corpus", "rates", "x", "--by", "Year", "--json")[1])["groups"]
    assert list(by_year) == ["1990", "2020", "(no group)"]
    assert "light tier" in predicted_by(corpus) and "on GUM test" in errors
    assert corpus.digest == serialization.make_corpus("", corpus.documents).digest
    assert library.load_corpus("x@seeded").documents[0].columns == {"Year": "1990"}


def test_work_that_was_cut_short_goes_on(essays, analysed, tmp_path, home):
    def stop(fraction, message):
        if message.startswith("Text 7 "):
            raise KeyboardInterrupt

    folder = str(write_files(tmp_path / "in", TEXTS))
    with pytest.raises(KeyboardInterrupt):
        add_texts("again", folder, encoder=False, progress=stop)
    assert "again" not in library.corpus_names()
    analysed.clear()
    add_texts("again", folder, encoder=False)
    assert len(analysed) == 4 and library.load_corpus("again").documents == essays.documents
    assert not any((home / "cache" / "texts").iterdir())


def test_no_stored_text_is_lost_unless_that_is_asked_for(essays, analysed, tmp_path):
    folder = str(write_files(tmp_path / "in", {"new/text 0.txt": "Another text, so it differs."}))
    with pytest.raises(DiscdashError, match="10 of its texts"):
        add_texts("essays", folder)
    for _ in range(2):
        add_texts("essays", folder, existing="append")
    assert len(analysed) == 1
    assert set(library.load_corpus("essays").by_id) == {*essays.by_id, "new/text 0 (2)"}
    add_texts("essays", folder, existing="replace")
    assert list(library.load_corpus("essays").by_id) == ["new/text 0"]


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"a.png": "x"}, [], "There is no text in"),
        ({"a.txt": "", "b.txt": "123"}, [], "None of the files could be analysed. a.txt"),
        ({"a.txt": "Fine."}, ["--sheet", "x"], "only --encoding applies"),
        ({"a.txt": "Fine."}, ["--groups", "absent.csv"], "no such file"),
    ],
)
def test_bad_input_stores_nothing(cli, tmp_path, files, options, message):
    folder = write_files(tmp_path / "in", files)
    status, _, errors = cli("corpus", "add", "x", folder, "--texts", "--no-encoder", *options)
    assert status == 1 and message in errors and library.corpus_names() == ["sample"]


def zipped(*names):
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as archive:
        for name in names:
            archive.writestr(name, "Text.")
    return stream.getvalue()


@pytest.mark.parametrize(
    ("uploads", "expected"),
    [
        ({"all.zip": zipped("all/a/1.txt", "all/b/1.txt", "__MACOSX/x.txt")}, ["a/1", "b/1"]),
        ({"a.zip": zipped("a/1.txt"), "b.zip": zipped("../1.txt")}, ["a/1", "b/1"]),
        ({"mine/a/1.txt": b"x", "mine/2.txt": b"x"}, ["a/1", "2"]),
        ({"cut.docx": zipped("a")[:40], ".DS_Store": b"x"}, ["cut"]),
        ({"1.txt": b"x", "1.TXT": b"y"}, ["1", "1 (2)"]),
    ],
)
def test_uploads_are_laid_out_as_one_folder(uploads, expected):
    assert [each.id for each in folder_of(uploaded_files([*uploads.items()])).texts] == expected


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("file,level\none,A\n", "'one' could be a/one or b/one"),
        ("file,level\ntwo,A\ntwo.txt,B\n", "line 3: a second row"),
        ("file,level\nthree,A\n", "no column of the texts' names"),
    ],
)
def test_an_unclear_table_of_groups_is_refused(table, message):
    files = files_from_uploads([("t.csv", table.encode())])
    with pytest.raises(DiscdashError, match=message):
        columns_from(files, ["a/one", "b/one", "b/two"], ImportReport(), insist=True)


def test_groups_that_differ_only_in_case_are_pointed_out():
    files, report = files_from_uploads([("t.csv", b"file,level\na,B1\nb,b1\n")]), ImportReport()
    assert columns_from(files, ["a", "b"], report, insist=True)["b"] == {"level": "b1"}
    report.warn_of_flaws()
    assert "'B1' and 'b1' in level" in report.warnings[0]


def test_a_corpus_in_parts_reads_back_and_its_damage_is_seen(essays, tmp_path, monkeypatch):
    monkeypatch.setattr(serialization, "_TOKENS_IN_A_PART", 40)
    file = tmp_path / "parts.json.gz"
    serialization.write_in_parts(essays.documents, file, replace(essays, documents=()), dict)
    assert serialization.read_header(file)["parts"] > 2
    assert serialization.read_corpus(file, "essays") == essays
    file.write_bytes(file.read_bytes()[: file.read_bytes().rindex(b"\x1f\x8b\x08")])
    with pytest.raises(DiscdashError, match="damaged"):
        serialization.read_corpus(file, "")
