import csv
import io
import json
from dataclasses import replace

import pandas as pd
import pytest
from connective_corpus import marked
from prediction_tables import CONNECTIVES, IMPLICIT
from sweep_support import stored
from toy_store import store_toy
from ui_support import open_page, page_text

from discdash.corpus.formats.sources import files_from_uploads
from discdash.corpus.library import load_corpus
from discdash.corpus.serialization import make_corpus
from discdash.errors import DiscdashError
from discdash.runs.exchange.exports import export_predictions
from discdash.runs.exchange.imports import import_predictions
from discdash.runs.store import list_runs, open_run
from discdash.runs.training import cross_validate, train
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import ImplicitConfig

HEADER = (
    "doc\tunit1_toks\tunit2_toks\tunit1_txt\tunit2_txt\tu1_raw\tu2_raw\ts1_toks\ts2_toks\t"
    "unit1_sent\tunit2_sent\tdir\trel_type\torig_label\tlabel"
)


def awkward(document):
    """An id that a spreadsheet would run, a gapped argument, and two relations on one pair."""
    first, *others = document.relations
    gapped = replace(first, arg1=(0, 2, 3))
    relations = (gapped, replace(gapped, senses=("Expansion.Conjunction", "Temporal")), *others)
    connectives = tuple((start, end + start % 2) for start, end in document.connectives)
    return replace(document, id=f"={document.id}", relations=relations, connectives=connectives)


@pytest.fixture
def senses(home):
    store_toy(change=awkward)
    return train(ImplicitConfig(corpus="toy", penalty="l2"))


@pytest.fixture
def connectives(home):
    store_toy(change=awkward)
    return train(ConnectiveConfig("toy"))


def text_of(run, extension, **options):
    return export_predictions(run, extension, **options).decode("utf-8-sig")


def imported(content, name="theirs.csv", corpus="toy", **options):
    data = content if isinstance(content, bytes) else content.encode()
    return import_predictions(files_from_uploads([(name, data)]), corpus, **options)


def scorer_spans(text):
    """Exact spans over the whole file, insisting on what the official scorer assumes."""
    words = [line.split("\t") for line in text.split("\n") if line and not line.startswith("#")]
    assert {len(word) for word in words} == {10}
    spans = []
    for at, label in enumerate(word[-1].split("|")[-1] for word in words):
        assert label in ("Conn=B-conn", "Conn=I-conn", "Conn=O")
        if label == "Conn=B-conn":
            spans.append((at, at))
        elif label == "Conn=I-conn":
            assert spans[-1][1] == at - 1
            spans[-1] = spans[-1][0], at
    return [word[1] for word in words], set(spans)


def test_rels_scored_row_by_row_give_the_runs_accuracy(senses):
    predicted, gold = (
        [line.split("\t") for line in text_of(senses, "rels", gold=gold).splitlines()]
        for gold in (False, True)
    )
    assert "\t".join(predicted[0]) == "\t".join(gold[0]) == HEADER
    assert [row[:14] for row in predicted] == [row[:14] for row in gold]
    right = [ours[14] == theirs[14] for ours, theirs in zip(predicted[1:], gold[1:], strict=True)]
    assert 100 * sum(right) / len(right) == pytest.approx(senses.summary()["accuracy"], abs=0.01)
    assert gold[2][:4] == ["=d13", "1,3-4", "8-12", "It <*> $5 but"]
    assert gold[2][7:9] == ["1-7", "8-12"]
    assert gold[2][12:] == ["implicit", "expansion.conjunction;temporal", "expansion"]


@pytest.mark.parametrize(("extension", "split"), [("conllu", "test"), ("tok", "cv")])
def test_token_files_scored_by_span_give_the_runs_f1(connectives, extension, split):
    if split == "cv":
        cross_validate(connectives)
    (words, found), (gold_words, gold) = (
        scorer_spans(text_of(connectives, extension, split=split, gold=gold))
        for gold in (False, True)
    )
    assert words == gold_words and any(last > first for first, last in gold)
    f1 = 200 * len(found & gold) / (len(found) + len(gold))
    assert f1 == pytest.approx(connectives.summary(split)["span_f1"], abs=0.01)


def test_exported_files_read_as_a_corpus(connectives, tmp_path):
    (path := tmp_path / "zxx.pdtb.toy_test.conllu").write_bytes(
        export_predictions(connectives, "conllu", gold=True)
    )
    again, original = load_corpus(str(path)).documents, load_corpus("toy").split("test")
    assert [(d.id, d.sentences, d.connectives) for d in again] == [
        (d.id, d.sentences, d.connectives) for d in original
    ]


def test_no_csv_cell_is_a_formula(senses):
    rows = list(csv.reader(io.StringIO(text_of(senses, "csv"))))
    assert rows[1][0] == "'=d13" and "It <*> $5 but" in rows[1]
    assert not any(cell.startswith(("=", "+", "@")) for row in rows for cell in row)


@pytest.mark.parametrize("extension", ["rels", "csv"])
def test_senses_come_back_as_a_run_that_compares_with_the_original(senses, extension):
    run = imported(export_predictions(senses, extension), f"theirs.{extension}")
    ours, theirs = senses.predictions(), run.predictions()
    kept = [name for name in theirs if extension == "csv" or not name.startswith("is:")]
    pd.testing.assert_frame_equal(theirs[kept], ours[kept])
    assert (run.imported, run.label, run.labels, run.warnings) == (
        True,
        "theirs",
        senses.labels,
        [],
    )
    assert [each.split for each in run.evaluations()] == ["test"]
    if extension == "rels":
        assert theirs["is:Temporal"].equals(theirs["predicted"] == "Temporal")
    assert len(IMPLICIT.differences(ours, theirs)) == 5
    assert export_predictions(run, "rels") == export_predictions(senses, "rels")


@pytest.mark.parametrize("extension", ["conllu", "tok", "csv"])
def test_connectives_come_back_as_a_run_that_compares_with_the_original(connectives, extension):
    run = imported(export_predictions(connectives, extension), f"theirs.{extension}")
    ours, theirs = connectives.predictions(), run.predictions()
    lost = [] if extension == "csv" else ["probability", "accepted"]
    pd.testing.assert_frame_equal(theirs.drop(columns=lost), ours.drop(columns=lost))
    assert CONNECTIVES.differences(ours, theirs)["difference"][0] == 0


def test_a_table_as_people_save_it_gives_the_same_run(senses):
    table = senses.predictions()[["doc", "relation", "predicted"]]
    clean = imported(table.to_csv(index=False))
    untidy = table.assign(predicted=" " + table["predicted"].str.upper() + ".Finer").iloc[::-1]
    text = untidy.to_csv(index=False, sep=";", header=["Document", "Relation ", "Prediction"])
    assert imported(f"Our system\r\n\r\n{text};;\r\n".encode("utf-16")).id == clean.id
    book = io.BytesIO()
    table.assign(doc="'" + table["doc"]).to_excel(book, index=False)
    assert imported(book.getvalue(), "theirs.xlsx").id == clean.id


def test_rows_that_are_no_examples_are_ignored_with_a_warning(senses):
    header, first, *others = text_of(senses, "rels").splitlines()
    extra = [first.replace("implicit", "explicit"), first.replace("=d13", "masked")]
    run = imported("\n".join([header, *extra, first, *others]), "all.rels")
    assert run.summary()["accuracy"] == senses.summary()["accuracy"]
    assert run.warnings == ["all.rels, line 3: the document is not in toy. Ignored, 1 in all."]


def test_the_2023_dialect_is_read(senses):
    rows = [line.split("\t") for line in text_of(senses, "rels").splitlines()]
    older = "\r\n".join("\t".join(row[:5] + row[7:12] + row[13:]) for row in rows)
    assert imported(older, "old.rels").summary()["accuracy"] == senses.summary()["accuracy"]


def changed(text, line, change):
    lines = text.split("\n")
    lines[line - 1 : line] = change(lines[line - 1])
    return "\n".join(lines)


def last_field(value):
    return lambda line: [line.rpartition("\t")[0] + "\t" + value]


@pytest.mark.parametrize(
    ("extension", "line", "change", "message"),
    [
        ("rels", 4, lambda line: [], ": 1 of the 54 examples of toy test have no prediction"),
        ("rels", 4, lambda line: [line, line], "line 5: this example already has a prediction"),
        ("rels", 4, last_field("causal"), "line 4: the label 'causal' is not among"),
        ("rels", 4, last_field(""), "line 4: 14 fields"),
        ("rels", 4, lambda line: [line.replace("13-19", "13-18", 1)], "line 4: the row matches no"),
        ("csv", 1, lambda line: [line.replace("predicted", "x")], "line 1: the columns are"),
        ("csv", 2, lambda line: [line.replace(",0,", ",first,", 1)], "line 2: relation is 'first'"),
        ("csv", 2, lambda line: [line.replace("Temporal", "Expansion", 1)], "line 2: gold is"),
    ],
)
def test_mismatched_relations_are_refused(senses, extension, line, change, message):
    with pytest.raises(DiscdashError, match=f"theirs.{extension}.*{message}"):
        imported(changed(text_of(senses, extension), line, change), f"theirs.{extension}")
    assert list_runs() == [open_run(senses.id)]


def token_file(*words, name="b"):
    lines = [f"{at}\t{word}\t_\t_\t_\t_\t_\t_\t_\t{tag}" for at, (word, tag) in enumerate(words, 1)]
    return "\n".join([f"# newdoc id = {name}", *lines])


@pytest.fixture
def tiny(home):
    documents = [marked("x [so] y"), marked("[so] [so that]", name="b", split="test")]
    return stored(make_corpus("", documents, language="zxx"))


OUTSIDE = ("so", "Conn=O")


@pytest.mark.parametrize(
    ("content", "f1", "warned"),
    [
        (token_file(("so", "Conn=B-conn"), ("so", "Conn=B-conn"), ("that", "Conn=I-conn")), 100, 0),
        (token_file(("so", "_"), ("so", "A=b|Seg=B-Conn"), ("that", "Seg=I-Conn")), 66.67, 0),
        (token_file(("so", "Conn=B-conn"), OUTSIDE, ("that", "Conn=I-conn")), 66.67, 1),
        (token_file(OUTSIDE, OUTSIDE, ("that", "Conn=O")), 0, 0),
        ("doc,start,end\nb,0,1\nb,1,2", 50, 0),
        ('doc,start,end,predicted,probability\nb,0,1,yes,"0,9"\nb,1,2,0,0.1', 66.67, 0),
    ],
)
def test_connective_labels(tiny, content, f1, warned):
    run = imported(content, "theirs.txt")
    assert (run.summary()["span_f1"], len(run.warnings)) == (f1, warned)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (token_file(OUTSIDE, ("sew", "Conn=O")), "line 3: the token is 'sew', but b has 'so'"),
        (token_file(OUTSIDE, OUTSIDE), "line 3: b ends after 2 tokens, not 3"),
        (token_file(OUTSIDE, name="c"), "line 2: neither this nor any other document"),
        (token_file(OUTSIDE, name=""), "line 2: this document has no id"),
        (token_file(("so", "_")), "no token has a connective label"),
        ("doc,start,end\nb,2,9", "line 2: 2 to 9 is no span"),
        ("doc,start,end,text\nb,2,3,so", "line 2: the text is 'so', but tokens 2 to 3 are 'that'"),
        ("doc,start,end\nb,0,1\nb,0,1", "line 3: this span already has a row"),
        ("doc,start,end,predicted\nb,0,1,maybe", "line 2: predicted is 'maybe'"),
        ("doc,start,end,probability\nb,0,1,0.2", "line 2: there is a probability but no decision"),
        ("", "no rows of predictions"),
    ],
)
def test_mismatched_connectives_are_refused(tiny, content, message):
    with pytest.raises(DiscdashError, match=f"theirs.txt.*{message}"):
        imported(content, "theirs.txt")
    assert not list_runs()


def test_the_commands_make_a_round_trip(senses, cli, tmp_path):
    files = [tmp_path / f"{split}.rels" for split in ("dev", "test")]
    for file in files:
        assert cli("export", senses.id, "--split", file.stem, "--output", file)[0] == 0
    status, out, _ = cli("import", *files, "--corpus", "toy", "--name", "Theirs", "--json")
    result = json.loads(out)
    assert status == 0 and open_run(result["run"]).label == "Theirs"
    assert [result[s]["macro_f1"] for s in ("dev", "test")] == [
        senses.summary(s)["macro_f1"] for s in ("dev", "test")
    ]
    assert cli("export", senses.id)[1] == files[1].read_text()
    status, _, err = cli("export", senses.id, "--format", "tok")
    assert status == 1 and "rels, csv" in err


def test_an_upload_on_the_runs_page_becomes_a_run_with_errors_to_see(senses):
    app = open_page("runs", corpus="toy")
    app.file_uploader(key="import-files").upload("theirs.csv", b"doc,relation\n$5 *x*,1")
    assert "theirs.csv, line 1: the columns are" in page_text(
        app.button(key="import").click().run()
    )
    upload = ("theirs.rels", export_predictions(senses, "rels"), "text/plain")
    app.file_uploader(key="import-files").set_value([upload])
    app.button(key="import").click().run()
    [run] = [each for each in list_runs() if each.imported]
    assert not app.exception and app.selectbox(key="run").value == run.id
    errors = open_page("errors", corpus="toy", task="implicit", run=run.id, versus=senses.id)
    assert not errors.error and not errors.warning


def test_gums_own_disrpt_files_import_with_full_marks(gum, mirror):
    paths = [mirror / "gum/rst/gdtb/disrpt" / f"{each.id}.rels" for each in gum.split("test")]
    files = files_from_uploads((path.name, path.read_bytes()) for path in paths)
    run = import_predictions(files, "gum")
    assert (run.summary()["n"], run.summary()["accuracy"]) == (571, 100)


@pytest.mark.parametrize("dialect", ["2023", "latest", "2025"])
def test_real_token_files_import_with_full_marks(samples, home, dialect):
    folder = samples / "disrpt"
    file = folder / dialect / "eng.pdtb.tedm_dev.tok"
    run = imported(file.read_bytes(), file.name, str(folder / "2025" / "eng.pdtb.tedm_dev.conllu"))
    assert (run.summary("dev")["n"], run.summary("dev")["span_f1"]) == (110, 100)
