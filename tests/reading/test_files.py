import io
import zipfile

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from discdash.errors import DiscdashError
from discdash.reading.files import read_source, text_files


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


def zipped(name):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(name, "It rained.")
    return stream.getvalue()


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
    assert source.notes == (
        "No text on page 3: scanned pages are not read.",
        "Passed over: 1 table.",
    )
    document = segmented(source)
    assert source.text[slice(*document.offsets[document.forms.index("because")])] == "be-\ncause"


def test_a_word_file_is_read_by_its_styles_with_its_changes_accepted(outline, segmented):
    document = docx.Document()
    document.add_heading("Why did we leave?")
    paragraph = document.add_paragraph("We left ")
    for change in (
        "<w:del {}><w:r><w:delText>although</w:delText></w:r></w:del>",
        "<w:ins {}><w:r><w:t>because</w:t></w:r></w:ins>",
    ):
        paragraph._p.append(parse_xml(change.format(nsdecls("w"))))
    paragraph.add_run(" it rained.").bold = True
    for item in ("Pack", "Drive off"):
        document.add_paragraph(item, "List Number")
    document.add_paragraph("")
    document.add_paragraph("That was all.")
    document.add_table(1, 1).cell(0, 0).text = "while"
    for typed in ("• One", "• Two"):
        document.add_paragraph(typed)
    document.save(stream := io.BytesIO())
    source = read_source(stream.getvalue(), "notes.docx")
    assert outline(source) == [
        "# Why did we leave?",
        "We left because it rained.",
        "Pack | Drive off",
        "That was all.",
        "One | Two",
    ]
    assert (source.extracted, source.notes) == (True, ("Passed over: 1 table.",))
    words = segmented(source)
    assert tuple(source.text[start:end] for start, end in words.offsets) == words.forms


LOCKED = f"/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>/ID[(a)(a)]"


@pytest.mark.parametrize(
    ("data", "name", "message"),
    [
        (pdf([], [(300, 30, 10, "2")]), "scan.pdf", "has no text layer.*OCR"),
        (pdf([(50, 700, 10, "So.")], trailer=LOCKED), "a.pdf", "is encrypted"),
        (pdf([])[:40], "a.pdf", "is damaged"),
        (b"", "a.pdf", "is damaged"),
        (zipped("a.txt")[:30], "a.docx", "is damaged"),
        (zipped("content.xml"), "a.odt", "another kind than .docx"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "a.doc", "old Office file, or an encrypted one"),
        (b"{\\rtf1 So.}", "a.txt", "an RTF file"),
        (b"a" * 4_000_005, "a.txt", "past the limit"),
    ],
    ids=range(9),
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
    wanted = ["a.PDF", "b.docx", "c.htm", "d.md", "e"]
    for name in [*wanted, "~$b.docx", ".f.txt", "g.png"]:
        (tmp_path / name).touch()
    assert text_files([str(tmp_path)]) == [str(tmp_path / name) for name in wanted]
