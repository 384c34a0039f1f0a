import io
import zipfile

import pytest

from discdash.errors import DiscdashError
from discdash.reading.accounting import words_left_out
from discdash.reading.files import read_source, text_files
from discdash.reading.source import Source


def pdf(*pages, trailer=""):
    """Each page is a list of lines: left, bottom, size and text."""
    kids = " ".join(f"{4 + 2 * at} 0 R" for at in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}/MediaBox[0 0 600 800]>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        drawn = "\n".join(
            f"BT /F {size} Tf {x} {y} Td ({text}) Tj ET" for x, y, size, text in lines
        )
        contents = f"/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/Resources<</Font<</F 3 0 R>>>>{contents}>>")
        objects.append(f"<</Length {len(drawn)}>>stream\n{drawn}\nendstream")
    body = "".join(f"{at} 0 obj\n{each}\nendobj\n" for at, each in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer\n<</Root 1 0 R{trailer}>>\n%%EOF".encode()


def zipped(files):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return stream.getvalue()


def run(text, properties=""):
    return f"<r><rPr>{properties}</rPr><t>{text}</t></r>"


def paragraph(*runs, style=""):
    return f"<p><pPr><pStyle val='{style}'/></pPr>{''.join(runs)}</p>"


def word_file():
    box = f"<txbxContent>{paragraph(run('A box holds this.'))}</txbxContent>"
    body = [
        paragraph(run("Why did we leave?"), style="Mine"),
        paragraph(
            run("We left "),
            "<del><r><delText>although</delText></r></del>",
            f"<ins>{run('because')}</ins>",
            run(" so", "<strike/>"),
            run(" if", "<rStyle val='Secret'/>"),
            run(" it rained", "<strike val='0'/>"),
            run("12", "<vertAlign val='superscript'/>"),
            run("."),
        ),
        *(paragraph(run(item), style="Steps") for item in ("Pack", "Drive off")),
        paragraph(),
        paragraph(run("That was all."), f"<r><Choice>{box}</Choice><Fallback>{box}</Fallback></r>"),
        f"<tbl><tr><tc>{paragraph(run('while'))}</tc></tr></tbl>",
        *(paragraph(run(typed)) for typed in ("• One", "• Two")),
    ]
    styles = (  # none has a type, and one is based on itself
        "<style styleId='H'><name val='heading 1'/></style>"
        "<style styleId='Mine'><basedOn val='H'/></style>"
        "<style styleId='Secret'><basedOn val='Secret'/><rPr><vanish/></rPr></style>"
        "<style styleId='Steps'><pPr><numPr><numId val='1'/></numPr></pPr></style>"
    )
    parts = {"document": "".join(body), "styles": styles, "footnotes": paragraph(run("Or not."))}
    return zipped(
        {f"word/{name}.xml": f"<w xmlns='urn:w'>{xml}</w>" for name, xml in parts.items()}
    )


WORD_OUTLINE = [
    "# Why did we leave?",
    "We left because it rained.",
    "Pack | Drive off",
    "That was all.",
    "A box holds this.",
    "One | Two",
]


def test_a_pdf_s_paragraphs_run_on_past_footnotes_and_running_heads(outline, segmented):
    first = [
        (50, 770, 10, "Annual report"),
        (50, 700, 16, "The bridge"),
        (50, 670, 10, "The council closed the bridge be-"),
        (50, 658, 10, "cause the river rose. It was a well-"),
        (50, 646, 10, "known risk, said the engineers."),
        (50, 620, 10, "However, the shops did well and"),
        (50, 60, 7, "Figures are for May."),
        (300, 30, 10, "1"),
    ]
    second = [
        (50, 770, 10, "Annual report"),
        (50, 700, 10, "nobody in the town complained."),
        (70, 688, 10, "Then the river fell again."),
        *((x, y, 10, "so") for y in (650, 638) for x in (50, 150, 250)),
        (300, 30, 10, "2"),
    ]
    source = read_source(pdf(first, second, []), "report")
    assert outline(source) == [
        "# The bridge",
        "The council closed the bridge because the river rose. | "
        "It was a well-known risk, said the engineers.",
        "However, the shops did well and nobody in the town complained.",
        "Figures are for May.",
        "Then the river fell again.",
    ]
    assert source.extracted
    assert source.notes == ("Pages with no text, as scanned ones have none, are not read: 3.",)
    document = segmented(source)
    assert words_left_out(document) == {"running head": 6, "table": 6}
    assert source.text[slice(*document.offsets[document.forms.index("because")])] == "be-\ncause"


def test_a_word_file_is_read_by_its_styles_with_its_changes_accepted(outline, segmented):
    source = read_source(word_file(), "notes.docx")
    assert outline(source) == WORD_OUTLINE
    assert (source.extracted, source.notes) == (True, ("Tracked deletions are not read.",))
    words = segmented(source)
    assert tuple(source.text[start:end] for start, end in words.offsets) == words.forms
    lost = {"struck out": 1, "hidden": 1, "citation mark": 1, "table": 1, "footnote": 2}
    assert words_left_out(words) == lost


def test_a_layout_outlasts_an_edit_and_being_kept(outline):
    source = read_source(word_file(), "notes.docx")
    edited = source.edited(
        "Hello there.\n\n" + source.text.replace("Pack", "Pack up") + "\n\nOr so."
    )
    assert outline(edited) == [
        "Hello there.",
        *(line.replace("Pack", "Pack up") for line in WORD_OUTLINE),
        "Or so.",
    ]
    assert [edited.text[a:b] for kind, a, b in edited.layout if kind == "item"][0] == "Pack up"
    assert read_source(edited.to_json().encode(), "kept.txt") == edited
    assert source.edited("Quite another text.") == Source("Quite another text.")


def test_line_numbers_may_be_drawn_apart_and_in_either_margin(outline):
    words = ["The council closed the old bridge", "because the river rose, and then", "it fell."]
    lines = [(100, 700 - 12 * at, 10, text) for at, text in enumerate(words)]
    for x in (40, 500):
        numbers = [(x, 700 - 12 * at, 8, 98 + at) for at in range(3)]
        assert outline(read_source(pdf(numbers + lines), "a.pdf")) == [" ".join(words)]


def test_only_standard_input_is_guessed_at():
    data = b"# It rained\n\nWe **left**."
    names = ("a.txt", "a", "a.md", "Standard input")
    assert [read_source(data, name).markup for name in names] == ["plain", "plain", "markdown", ""]
    assert read_source(b"<!DOCTYPE html><p>So.", "a.txt").markup == "html"


LOCKED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (pdf([], [(300, 30, 10, "2")]), "scan.pdf", "has no text layer.*OCR"),
        (pdf([(50, 700, 10, "So.")], trailer=LOCKED), "a.pdf", "is encrypted"),
        (pdf([])[:40], "a.pdf", "is damaged"),
        (b"", "a.pdf", "is damaged"),
        (word_file()[:30], "a.docx", "is damaged"),
        (zipped({"a.xml": "<a/>"}), "a.docx", "another kind than .docx"),
        (zipped({"word/document.xml": "<a>"}), "a.docx", "is damaged"),
        (zipped({"content.xml": ""}), "a.odt", "an OpenDocument file"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "a.doc", "old Office file, or an encrypted one"),
        (b"{\\rtf1 So.}", "a.txt", "an RTF file"),
        (b"a,b", "a.csv", "is a table"),
    ],
    ids=range(11),
)
def test_a_file_that_cannot_be_read_gets_a_message(data, name, message):
    with pytest.raises(DiscdashError, match=f"{name} .*{message}"):
        read_source(data, name)


def test_a_guessed_encoding_is_told_and_can_be_overruled():
    data = "The café was shut.".encode("cp1252")
    [note] = read_source(data, "a.txt").notes
    assert "Windows-1252" in note
    chosen = read_source("uzavřen".encode("cp1250"), "a.txt", "cp1250")
    assert (chosen.text, chosen.notes) == ("uzavřen", ())


def test_a_folder_gives_the_files_that_can_be_read(tmp_path):
    wanted = ["a.PDF", "b.docx", "c.htm", "d.md", "e", "f.rtf"]
    for name in [*wanted, "~$b.docx", ".f.txt", "g.png"]:
        (tmp_path / name).touch()
    assert text_files([str(tmp_path)]) == [str(tmp_path / name) for name in wanted]
