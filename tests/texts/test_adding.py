import gzip
import io
import json
import re
import time
import zipfile
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from corpus_files import write_files
from text_support import TEXTS, reject

from discdash.corpus import library, serialization, trash
from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.predicted import predicted_by
from discdash.corpus.report import ImportReport
from discdash.errors import DiscdashError
from discdash.pipeline import batches
from discdash.pipeline.analyzer import Analyzer
from discdash.reading.files import read_source
from discdash.texts import adding, workers
from discdash.texts.adding import add_texts, remove_texts
from discdash.texts.changes import StoredText, make_plan
from discdash.texts.corrections import Corrections
from discdash.texts.folders import ReadOptions, folder_of, keep_for_job, uploaded_files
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


def stored(name):
    return {x.id: (x.genre, x.columns) for x in library.load_corpus(name).documents}


def test_a_known_name_updates_its_text_and_none_is_lost_unasked(essays, analysed, cli, tmp_path):
    folder = str(write_files(tmp_path / "in", {"new/text 0.txt": "Another text, so it differs."}))
    with pytest.raises(DiscdashError, match="not among these: Old/text 0.* and 4 more"):
        add_texts("essays", folder)
    for updated in (["new/text 0"], []):
        assert add_texts("essays", folder, existing="append")[0].changes()["updated"] == updated
    assert len(analysed) == 1 and set(stored("essays")) == set(essays.by_id)
    assert "9 removed" in cli("corpus", "add", "essays", folder, "--texts", "--replace")[2]
    assert list(stored("essays")) == ["new/text 0"]
    assert cli("corpus", "restore", "essays", "--back", 2)[0] == 0
    assert library.load_corpus("essays") == essays
    add_texts("essays", folder, existing="number")
    assert set(stored("essays")) == {*essays.by_id, "new/text 0 (2)"}
    assert "1 removed" in cli("corpus", "remove", "essays", "new/text 0 (2)")[2]
    listed = json.loads(cli("corpus", "list", "essays", "--json")[1])["texts"]
    assert [each["text"] for each in listed] == list(essays.by_id)


LONG = "One two three four five six seven eight nine ten, and " * 2


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"a/1.txt": LONG + "\n"}, {"a/1": "updated"}),
        ({"1.md": LONG + "more"}, {"a/1": "updated"}),
        ({"b/new.txt": LONG}, {"b/new": "renamed"}),
        ({"b/1.txt": LONG + "\n"}, {"b/1": "added"}),
        ({"1.txt": "Nothing like the other."}, {"1": "added"}),
        ({"a/3.txt": "Yes."}, {"a/3": "added"}),
        ({"a/2.txt": "First.", "a/3.txt": "Yes."}, {"a/2": "added", "a/3": "renamed"}),
    ],
)
def test_a_text_is_known_by_its_name_or_its_words(files, expected):
    before = [StoredText("a/1", "a", {}, LONG, ""), StoredText("a/2", "a", {}, "Yes.", "")]
    folder = folder_of(files_from_uploads((name, text.encode()) for name, text in files.items()))
    plan = make_plan(before, folder, "append", ImportReport())
    assert {x.id: x.change for x in plan.texts if x.change != "unchanged"} == expected


def test_groups_stay_until_others_are_given(cli, analysed, tmp_path):
    files = {"a/001.txt": "It rained, so we left.", "b/002.txt": "We stayed, but he left."}
    folder = write_files(tmp_path / "in", files)
    tables = {"genres.csv": "ID,Genre\n1,news\n2,story\n", "groups.csv": "ID,group\n1,x\n2,y\n"}
    write_files(tmp_path, tables)
    add_texts("e", str(folder), groups=str(tmp_path / "genres.csv"), encoder=False)
    expected = {"a/001": ("a", {"Genre": "news"}), "b/002": ("b", {"Genre": "story"})}
    assert cli("corpus", "export", "e", "-o", folder / "relations.csv")[0] == 0
    assert "2 unchanged" in cli("corpus", "add", "e", folder, "--texts")[2]
    assert stored("e") == expected
    assert "2 regrouped" in cli("corpus", "add", "e", tmp_path / "groups.csv", "--texts")[2]
    add_texts("e", str(folder))
    assert stored("e")["a/001"] == ("x", {"Genre": "news", "subfolder": "a"}) and len(analysed) == 2


def test_each_row_of_a_table_is_a_text(cli, tmp_path):
    def table(name, *texts):
        rows = "".join(
            f'B{n},"{text} We left early, because it rained."\n' for n, text in enumerate(texts)
        )
        return write_files(tmp_path, {name: "level,essay\n" + rows}) / name

    assert (
        cli("corpus", "add", "r", table("one.csv", "Hi.", "Ho."), "--texts", "--no-encoder")[0] == 0
    )
    add_texts("r", str(table("two.csv", "Other words.")), existing="append")
    levels = {"one/1": "B0", "one/2": "B1", "two/1": "B0"}
    assert stored("r") == {name: ("", {"level": level}) for name, level in levels.items()}


@pytest.mark.parametrize(
    ("first_cell", "existing", "text_column", "change"),
    [
        ("e1", "", "", "regrouped"),  # its prose may be a prompt
        ("e1", "replace", "", "updated"),
        ("e1", "", "essay", "updated"),
        ("", "", "", "updated"),  # it has no ids, so it cannot group anything
    ],
)
def test_a_table_with_other_prose_updates_its_texts(first_cell, existing, text_column, change):
    table = f"id,essay\n{first_cell},We left early because it rained.\n"
    files = files_from_uploads([("t.csv", table.encode())])
    folder = folder_of(files, options=ReadOptions(text_column=text_column))
    before = [StoredText(folder.texts[0].id, "", {}, LONG, "")]
    assert make_plan(before, folder, existing, ImportReport()).texts[0].change == change


def test_no_part_of_a_folder_vanishes_unmentioned(cli, tmp_path, monkeypatch):
    def odd(data, name, *more):
        return {}[name] if name == "odd.txt" else read_source(data, name, *more)

    monkeypatch.setattr(batches, "read_source", odd)
    files = {
        "odd.txt": "Fine.",
        "closed/a.txt": "Fine.",
        "b.md": "We left.\n\n```\nx = a b c\n```\n",
    }
    folder = write_files(tmp_path / "in", files)
    (folder / "linked").symlink_to(write_files(tmp_path / "elsewhere", {"c.txt": "We left."}))
    (folder / "loop").symlink_to(folder)
    iterdir = Path.iterdir

    def refusing(path):
        if path.name == "closed":
            raise PermissionError(13, "Permission denied")
        return iterdir(path)

    monkeypatch.setattr(Path, "iterdir", refusing)
    errors = cli("corpus", "add", "x", folder, "--texts", "--no-encoder")[2]
    assert list(stored("x")) == ["b", "linked/c"]
    assert re.findall(r"Skipped: (\S+):", errors) == ["closed", "loop", "odd.txt"]


def holders(home, word):
    """The files in the data folder that have this word, however they are packed."""
    found = []
    for file in filter(Path.is_file, home.rglob("*")):
        data = gzip.decompress(file.read_bytes()) if file.suffix == ".gz" else file.read_bytes()
        if word.encode() in data or file.name == "shelf.sqlite":
            found.append(file.relative_to(home).parts[0])
    return found


def test_a_removed_corpus_comes_back_until_it_is_purged(essays, cli, home, tmp_path):
    reject(essays, "Old/text 0", "because")
    assert cli("corpus", "export", "essays", "-o", tmp_path / "out.zip")[0] == 0
    assert cli("corpus", "add", "essays", tmp_path / "out.zip")[0] == 1
    assert holders(home, "cakes") == ["corpora"]
    library.load_corpus("essays@seeded")
    assert cli("corpus", "remove", "essays")[0] == cli("corpus", "restore", "essays")[0] == 0
    assert library.load_corpus("essays") == essays and Corrections("essays").count == 1
    assert cli("corpus", "remove", "essays")[0] == 0 and "trash" in holders(home, "cakes")
    assert "removed" in cli("corpus", "list", "--deleted")[1]
    assert cli("corpus", "purge")[0] == 0 and cli("corpus", "restore", "essays")[0] == 1
    assert not holders(home, "cakes") and not any((home / "corrections").iterdir())


def test_the_trash_empties_itself_after_a_week(essays, cli, monkeypatch):
    remove_texts("essays", ["new/text 0"])
    remove_texts("essays", ["new/text 1"])
    week_on = time.time_ns() + 8 * 86_400 * 10**9
    monkeypatch.setattr(
        trash, "time", SimpleNamespace(time=lambda: week_on / 1e9, time_ns=lambda: week_on)
    )
    assert cli("corpus", "restore", "essays", "--back", 2)[0] == 0
    assert library.load_corpus("essays") == essays
    assert [each.why for each in trash.contents()] == ["An earlier state was restored."]


def test_a_failed_add_leaves_no_copy(home):
    upload = keep_for_job(uploaded_files([("a.txt", b"We sold cakes.")]))
    with pytest.raises(DiscdashError, match="has only one"):
        add_texts("x", str(upload), encoder=False, split="seeded")
    assert not holders(home, "cakes")


def test_a_new_corpus_gets_the_accurate_tier_or_none(cli, tmp_path, monkeypatch):
    monkeypatch.setattr(adding, "load_analyzer", lambda *given: refuse(given[2]))
    status, _, errors = cli("corpus", "add", "x", write_files(tmp_path / "in", TEXTS), "--texts")
    assert status == 1 and "asked for True" in errors and library.corpus_names() == ["sample"]


def refuse(encoder):
    raise DiscdashError(f"No weights; asked for {encoder}.")


@pytest.mark.parametrize("where", ["cores", "cluster"])
def test_workers_make_the_same_corpus(essays, analysed, tmp_path, where):
    folder = str(write_files(tmp_path / "in", TEXTS))
    if where == "cores":
        add_texts("again", folder, encoder=False, jobs=2)
        assert not analysed
    else:
        distributed = pytest.importorskip("distributed")
        loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "protocol": "tcp"}
        with distributed.LocalCluster(
            n_workers=1, threads_per_worker=2, processes=False, **loopback
        ) as cluster:
            add_texts("again", folder, encoder=False, scheduler=cluster.scheduler_address)
            assert workers._worker_analyzer.cache_info().hits
    assert library.stored_path("again").read_bytes() == library.stored_path("essays").read_bytes()


@pytest.mark.parametrize(
    ("files", "options", "message"),
    [
        ({"a.png": "x"}, [], "There is no text in"),
        ({"a.txt": "", "b.txt": "123"}, [], "None of the files could be analysed. a.txt"),
        ({"raw/a.txt": "Fine.", "discdash-corpus.json.gz": ""}, [], "hold an export"),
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


@pytest.mark.parametrize(
    ("name", "table"),
    [
        ("t.csv", "Essays of 2021\nfile,level\na,B1\nb,B2\n"),
        ("t.csv", "sep=;\nfile;level\na;B1\nb;B2\n"),
        ("t.csv", ",level\na,B1\nb,B2\n"),
        ("t.jsonl", '{"file": "a", "level": "B1"}\n{"file": "b", "level": "B2"}\n'),
    ],
)
def test_a_table_of_groups_is_read_as_one_of_texts_is(name, table):
    files = files_from_uploads([(name, table.encode())])
    columns = columns_from(files, ["a", "b"], ImportReport(), insist=True)
    assert columns == {"a": {"level": "B1"}, "b": {"level": "B2"}}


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
