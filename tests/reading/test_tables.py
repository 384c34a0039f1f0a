import io
import json
from pathlib import Path

import pytest

from discdash.corpus.formats.sources import files_from_uploads
from discdash.errors import DiscdashError
from discdash.files.spreadsheet import write_xlsx
from discdash.reading.tables import read_text_table

ESSAY = "I like the city, because it is loud.\n\nHowever, the rent is high."
SHORT = "We left; it rained, too."
ROWS = [("e1", ESSAY, "B1"), ("e2", SHORT, "B2")]
HEADER = ("essay_id", "full_text", "level")


def table(content, name="a.csv", **options):
    data = content.encode() if isinstance(content, str) else content
    [file] = files_from_uploads([(name, data)])
    return read_text_table(file, **options)


def delimited(separator):
    return "".join(f'{a}{separator}"{b}"{separator}{c}\n' for a, b, c in [HEADER, *ROWS])


def workbook():
    write_xlsx(HEADER, ROWS, stream := io.BytesIO())
    return stream.getvalue()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.csv", delimited(",")),
        ("a.csv", "sep=;\r\n" + delimited(";").replace("\n", "\r\n")),
        ("a.csv", "Essays of 2021\n\n" + delimited(",") + ",,\n"),
        ("a.tsv", delimited("\t").encode("utf-16")),
        ("a.xlsx", workbook()),
        ("a.jsonl", "\n".join(json.dumps(dict(zip(HEADER, row, strict=True))) for row in ROWS)),
    ],
    ids=range(6),
)
def test_each_row_is_a_text_with_its_paragraphs_and_groups(name, content):
    read = table(content, name)
    assert [(row.id, row.source.text, row.columns) for row in read.rows] == [
        ("e1", ESSAY, {"level": "B1"}),
        ("e2", SHORT, {"level": "B2"}),
    ]
    assert "from the column 'full_text'" in read.notes[0]


@pytest.mark.parametrize("header", ["PK,text", ",text"])
def test_a_header_is_taken_neither_for_a_zip_nor_for_a_title(header):
    read = table(f"{header}\n0,We all left.\n1,They came too.\n", column="text")
    assert [row.source.text for row in read.rows] == ["We all left.", "They came too."]


def test_a_published_table_of_essays():
    read = table((Path(__file__).with_name("cases") / "essays-in-rows.csv").read_bytes())
    assert [row.columns["level"] for row in read.rows] == ["B1", "B2", "B1"]


def test_the_text_column_can_be_chosen_and_a_repeated_prompt_is_a_group():
    prompt = "Write a long letter to a friend about the place where you grew up."
    content = "prompt,draft,final\n" + "".join(
        f"{prompt},We left at {hour}.,We left at {hour} because it rained.\n" for hour in "123"
    )
    read = table(content)
    assert (read.text_column, read.rows[0].columns) == ("final", {"prompt": prompt})
    assert "not read: draft" in read.notes[1]
    assert table(content, column="draft").rows[2].source.text == "We left at 3."
    with pytest.raises(DiscdashError, match="drafts"):
        table(content, column="drafts")


@pytest.mark.parametrize(
    "content",
    [
        "text\nIt rained, so we left.\nThey came, too.\n",
        "It rained, so we left.\nThey came, too.\n",
        '"It rained, so we left."\n"They came, too."\n',
        '4,"It rained, so we left."\n5,"They came, too."\n',
        'Why did you go?,age\n"It rained, so we left.",20\n"They came, too.",21\n,22\n',
    ],
)
def test_no_text_is_taken_for_a_header_or_cut_at_a_comma(content):
    texts = [(row.id, row.source.text) for row in table(content).rows]
    assert texts == [("1", "It rained, so we left."), ("2", "They came, too.")]


@pytest.mark.parametrize(
    "content", ["", "file,level\na,B1\n", "arg1,arg2\nWe all left.,It rained."]
)
def test_other_tables_hold_no_texts(content):
    assert table(content) is None


def test_an_unquoted_separator_is_refused_with_its_line():
    with pytest.raises(DiscdashError, match=r"line 3.*more cells"):
        table("id,text\n1,We all left.\n2,It rained, so we left.\n3,They came too.\n")
