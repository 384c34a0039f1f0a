import pytest

from discdash.reading.document import read_document
from discdash.reading.gaps import gaps_of
from discdash.reading.source import Source
from discdash.syntax.parser import load_parser


@pytest.mark.parametrize(
    ("text", "markup", "expected"),
    [
        (
            "<Writer: 4>\n\nAsk  a@b.org\nnow:\n1. Go.\n2. Run. 🎉",
            "plain",
            "[<Writer: 4>]\n\nAsk a@b.org\nnow:\n[1.] Go.\n[2.] Run. 🎉",
        ),
        ("# Aims\n\n- We **left** ~~so~~.", "markdown", "Aims\n\n[-] We left [~~so~~]."),
        (
            "<nav><a>Home</a>\n<a>Sport</a></nav><p>We <b>left</b>.<ul><li>One.<li>Two.</ul>",
            "html",
            "[Home Sport]\n\nWe left.\n\n• One.\n• Two.\n",
        ),
    ],
)
def test_lines_and_list_marks_stay_and_what_is_left_out_is_in_place(text, markup, expected):
    source = Source(text, markup)
    document = read_document(source, load_parser())
    shown = ""
    for gap, form in zip(gaps_of(document, source), [*document.forms, ""], strict=True):
        shown += "".join(f"[{piece}]" if reason else piece for piece, reason in gap) + form
    assert shown == expected
