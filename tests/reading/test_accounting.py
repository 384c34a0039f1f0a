import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from discdash.errors import DiscdashError
from discdash.reading.accounting import MARKUP, notes_on
from discdash.reading.document import read_document
from discdash.reading.segmenting import segment
from discdash.reading.source import MARKUPS, Source
from discdash.syntax.parser import load_parser

SIGNS = (
    "word Word é 静 😀 - * ** _ ` ``` # > | 1. a) . ? ' & &amp; &#0; <p> </p> <li> <br> <!-- [ $"
)
PIECES = [
    *SIGNS.split(),
    *["](x)", "Dr.", "http://a.b", "<code>", "</code>", "<nav>", "<td>", "<s>", "~~", ".4 ", "¹"],
    *["\n\n", "\nAnn: ", "\nTo: x", "\n0:01.000 --> 0:02.000\n", "x = 1", "   "],
    *'"  \t\n\r\ufeff\ud83d\0\u0301',
]
SENTENCES = ["We left because it rained.", "I don`t mind the 5$ fee, or the 10$ one."]
SURROUNDINGS = [
    "From: Ann\nTo: Ben\n",
    "<Writer: 12>\n",
    "\n\nYear   Rate\n2019   4.1\n\n",
    "\n\n    x = f(y);\n\n",
    "\nAnn: ",
    "\n- ",
    "\n\n",
    " ",
]


def uncovered(document):
    """The letters and digits that are neither analysed nor left out. None may be both."""
    analysed = {at for start, end in document.offsets for at in range(start, end)}
    left_out = [at for start, end, _ in document.left_out for at in range(start, end)]
    assert left_out == sorted(set(left_out) - analysed)
    words = {match.start() for match in re.finditer(r"[^\W_]", document.text)}
    return words - analysed - set(left_out)


@settings(max_examples=120)
@given(some.lists(some.sampled_from(PIECES)), some.sampled_from(list(MARKUPS)))
def test_every_word_is_analysed_in_its_place_or_left_out(pieces, markup):
    text = "".join(pieces)
    document = segment(Source(text, markup), load_parser())
    assert not uncovered(document)
    assert list(document.offsets) == sorted(document.offsets)
    for form, (start, end) in zip(document.forms, document.offsets, strict=True):
        assert 0 <= start < end <= len(text)
        assert form.lower() != "word" or text[start:end] == form


@settings(max_examples=30)
@given(some.lists(some.tuples(some.sampled_from(SURROUNDINGS), some.sampled_from(SENTENCES))))
def test_prose_is_never_left_out_and_the_rest_has_its_own_reason(parts):
    text = "".join(f"{before}{sentence}\n" for before, sentence in parts)
    document = segment(Source(text, "plain"), load_parser())
    assert not uncovered(document)
    for start, end, reason in document.left_out:
        assert reason != MARKUP and not re.search("left|rained|mind|fee", text[start:end])


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("We left because it rained.", []),
        (
            "```\nx = 1\n```\n\n|a|b|\n|-|-|\n\n1. So we left.",
            ["Taken for Markdown, which is a guess.", "Left out: 4 of 7 words (code 2, table 2)."],
        ),
        (
            "we went to the shop and then we came home because it was late",
            ["The text has little or no punctuation, so its sentences are guesses."],
        ),
    ],
)
def test_guesses_and_losses_are_told(segmented, text, expected):
    assert notes_on(Source(text), segmented(text)) == expected


def test_a_language_with_no_list_is_left_out_and_a_learner_s_spelling_is_not(outline):
    learner = "I lik teh skool becaus my frends ar ther and we plai futbol evry dai after lesons."
    finnish = "Sade oli niin kova, että emme voineet lähteä ulos koko päivänä, vaikka olimme jo."
    assert outline(f"{learner}\n\n{finnish}\n\nШёл дождь.") == [learner]
    with pytest.raises(DiscdashError, match="does not look like English"):
        outline(f"{finnish}\n\nLuku 2")


@pytest.mark.parametrize(
    "wrapper",
    [
        "<html><script>{}</script><p>We left.",
        "<html><img src='data:image/png;base64,{}'>We left.",
        "We left. ![a](data:image/png;base64,{})",
    ],
)
def test_the_limit_counts_prose_and_not_scripts_or_images(wrapper):
    text = wrapper.format("A" * 400_000)
    assert read_document(Source(text), load_parser(), limit=50).forms == ("We", "left", ".")
    with pytest.raises(DiscdashError, match="the limit is 50"):
        read_document(Source(text + " We came back." * 9), load_parser(), limit=50)
