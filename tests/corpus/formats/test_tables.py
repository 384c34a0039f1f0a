import csv
import io
import json

import openpyxl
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
    table,
    zipped,
)
from hypothesis import given

from discdash.corpus.formats.columns import UnmappedColumns
from discdash.errors import DiscdashError

HEADER = ("arg1", "arg2", "sense")
ROWS = [
    ("It rained, hard", "the café closed", "Contingency.Cause.Result"),
    ('"Go" he said', "NA", "Temporal"),
    ("None", "2024", "Comparison.Contrast"),
]
CLEAN = table(ROWS)


def workbook(**sheets):
    book = openpyxl.Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(buffer := io.BytesIO())
    return buffer.getvalue()


def records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


SAVED = {
    "semicolons": table(ROWS, delimiter=";"),
    "sep line": "sep=;\n" + table(ROWS, delimiter=";"),
    "tabs": table(ROWS, delimiter="\t"),
    "tabs without quoting": "".join("\t".join(row) + "\n" for row in [HEADER, *ROWS]),
    "all quoted": table(ROWS, quoting=csv.QUOTE_ALL),
    "crlf": table(ROWS, lineterminator="\r\n"),
    "cr": table(ROWS, lineterminator="\r"),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-be", "cp1252")},
    "title": 'My "best corpus, by me, in May\n,,\n' + CLEAN,
    "empty rows": CLEAN.replace("\n", "\n,,\n\n"),
    "header repeated": table([ROWS[0], HEADER, *ROWS[1:]]),
    "case": table([(*row[:2], row[2].upper()) for row in ROWS], ("ARG 1", "Arg_2", "Sense")),
    "spaces": table(
        [[f" {cell}\xa0" for cell in row] for row in ROWS], (" arg1", "arg2 ", "sense")
    ),
    "spaces around quotes": table(ROWS, quoting=csv.QUOTE_ALL).replace('","', '" , "'),
    "line break in a cell": CLEAN.replace("rained, ", "rained,\n"),
    "other columns": table(
        [(7, c, b, a, "") for a, b, c in ROWS], ("", "Label", "text2", "text1", "")
    ),
    "decomposed accents": CLEAN.replace("é", "e\u0301"),
    "json lines": json_lines(*records(ROWS)),
    "json array": json.dumps(records(ROWS), indent=1),
    "xlsx": workbook(
        Notes=[["read me"]], Data=[["Title"], [], HEADER, *ROWS[:2], ("None", 2024, ROWS[2][2])]
    ),
    "zip": zipped({"a/b.csv": CLEAN, "a/README": "Hello", "__MACOSX/._b.csv": "\0"}),
}


def test_a_clean_table():
    assert relations_of(read({"t.csv": CLEAN})[0]) == [
        ("implicit", "Contingency.Cause.Result", "It rained , hard", "the café closed"),
        ("implicit", "Temporal", '" Go " he said', "NA"),
        ("implicit", "Comparison.Contrast", "None", "2024"),
    ]


@pytest.mark.parametrize("saved", SAVED)
def test_a_table_gives_the_same_corpus_however_it_is_saved(saved):
    corpus, report = read({"upload": SAVED[saved]})
    assert corpus.digest == read({"t.csv": CLEAN})[0].digest
    assert not report.skips


def test_quotes_on_different_rows_of_a_tsv_do_not_swallow_the_rows_between():
    text = 'arg1\targ2\tsense\n"Go\ta\tTemporal\nb\tc\tTemporal\nnow"\td\tTemporal\n'
    assert len(relations_of(read({"t.tsv": text})[0])) == 3


def test_unknown_headers_are_mapped():
    text = table(ROWS, ("Before", "After", "Tag"))
    with pytest.raises(UnmappedColumns, match="t.csv, line 1: .*--column arg1=HEADER") as error:
        read({"t.csv": text})
    assert error.value.header == ["Before", "After", "Tag"]
    mapped, _ = read({"t.csv": text}, arg1="before", arg2="After", sense="Tag")
    assert mapped.digest == read({"t.csv": CLEAN})[0].digest


def test_own_labels_keep_their_usual_spelling():
    labels = ["cause", "Cause ", "cause", "NA", "temporal", "NoRel"]
    corpus, _ = read({"t.csv": table([("a", "b", label) for label in labels])})
    assert [each[1] for each in relations_of(corpus)] == ["cause"] * 3 + labels[3:]


def test_among_pdtb_senses_a_stray_is_skipped_and_entrel_is_a_type():
    rows = [("a", "b", "temporal; expansion")] * 20 + [("a", "b", "EntRel"), ("a", "b", "Tmporal")]
    corpus, report = read({"t.csv": table(rows)})
    assert corpus.documents[0].relations[0].senses == ("Temporal", "Expansion")
    assert relations_of(corpus)[-1][0] == "entrel"
    assert report.skips == [("relation", "sense outside the PDTB's four", "t.csv", 23)]


def test_optional_columns():
    rows = [
        ("it rained", "So we left", "Contingency", "Training", "007", "Explicit", "so"),
        ("we left", "it rained", "Contingency", "train", "007", "explicit", "because"),
        ("a", "b", "Temporal", "Validation", "8", "IMPLICIT", "then"),
        ("c", "d", "Temporal", "test", "8", "implicit", ""),
        ("e", "f", "Temporal", "", "9", "implicit", ""),
    ]
    header = (*HEADER, "Split", "doc_id", "Relation type", "Connective")
    corpus, report = read({"t.csv": table(rows, header)})
    assert {each.id: each.split for each in corpus.documents} == {
        "007": "train",
        "8": "dev",
        "8 (test)": "test",
    }
    assert connectives_of(corpus) == ["So", "because"]
    assert "then" not in corpus.by_id["8"].forms
    assert report.by_reason() == {"no split, unlike other rows": 1}


def test_a_type_column_that_holds_something_else_is_not_used():
    corpus, report = read({"t.csv": table([("a", "b", "x", "news")], (*HEADER, "type"))})
    assert relations_of(corpus) == [("implicit", "x", "a", "b")]
    assert "'type' holds no known type" in report.warnings[0]


def test_files_and_sheets_name_the_splits():
    parts = {"train": ROWS[:1], "dev": ROWS[1:2], "test": ROWS[2:]}
    files, _ = read({f"my_{split}.csv": table(rows) for split, rows in parts.items()})
    sheets, _ = read(
        {"t.xlsx": workbook(**{split: [HEADER, *rows] for split, rows in parts.items()})}
    )
    assert [each.split for each in files.documents] == list(parts)
    assert files.digest == sheets.digest


def test_incomplete_and_masked_rows_are_counted_with_their_line():
    _, report = read({"t.csv": CLEAN + '"two\nlines",,Temporal\na,b\n___ __,____,Temporal\n'})
    assert [(skip.reason, skip.line) for skip in report.skips] == [
        ("empty argument", 5),
        ("no sense", 7),
        ("relation in a document with masked text", 8),
    ]


def test_rows_stand_in_for_documents_that_are_too_few_to_split():
    corpus, _ = read({"t.csv": table([(*row, "all.txt") for row in ROWS], (*HEADER, "file"))})
    assert corpus.splits == ("train", "dev", "test")
    assert "too few documents" in corpus.notes[0]


def test_other_office_files_in_the_folder_are_passed_over():
    corpus, _ = read({"t.csv": CLEAN, "guide.docx": zipped({"[Content_Types].xml": ""})})
    assert len(corpus.documents) == 3


def test_a_masked_row_is_left_out_of_a_document_that_is_not_masked():
    rows = [("It rained hard", "so we left", "Temporal", name) for name in "abc"]
    rows.append(("__", "___", "Temporal", "a"))
    assert read({"t.csv": table(rows, (*HEADER, "doc"))})[0].skipped == {
        "relation with masked text": 1
    }


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (table(ROWS, (*HEADER, "Sense")), "t, line 1: 2 columns are called 'sense'"),
        (table([("a", "b", n) for n in range(300)]), "300 different values"),
        (CLEAN + "a " * 600_000, "t, line 5: .* past the limit of 1,000,000 for one line"),
        (zipped({"[Content_Types].xml": "<"}), "t: not a readable xlsx"),
        ("Just some prose.\n", "t, line 1: this is neither a known corpus format"),
        (table([]), "t: no relations"),
        ("", "t: the file is empty"),
        (bytes(range(256)), "t: this is binary data"),
    ],
    # A zip's bytes hold the time, and parallel workers must agree on the ids.
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_bad_input_names_file_line_and_cause(content, message):
    with pytest.raises(DiscdashError, match=message):
        read({"t": content})


@given(PAIRS)
def test_what_is_written_is_read_back(pairs):
    texts = [table(pairs, delimiter=mark) for mark in ",;\t"]
    for content in (*texts, json_lines(*records(pairs)), workbook(Data=[HEADER, *pairs])):
        assert relations_of(read({"t": content})[0]) == expected_from(pairs)


@given(PAIRS, DAMAGE)
def test_damage_never_crashes(pairs, damage):
    for text in (table(pairs), table(pairs, delimiter="\t"), json_lines(*records(pairs))):
        read_damaged({"t": text}, damage)
