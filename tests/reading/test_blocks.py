import textwrap

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some

from discdash.reading.blocks import markup_of, with_notes
from discdash.reading.source import Source

PROSE = (
    "The council met on Monday, and Mrs. Lee said that the bridge over the River Ouse - built in "
    "1931 - was closed. Nobody from North Yorkshire objected. I think that J. Smith had left by "
    "10. However, the shops did well, because The Ferry Company ran 12 boats a day."
)


@pytest.mark.parametrize(
    "markers",
    [
        *([bullet + " "] * 3 for bullet in "-*+•–—◦▪·o✓→\uf0b7"),
        ["•", "•", "•"],
        ["-", "-", "-"],
        ["\t• ", "\t\t◦ ", "\t• "],
        ["- [ ] ", "- [x] ", "- [ ] "],
        *(
            [form.format(label) for label in labels]
            for form in ("{}. ", "{}) ", "({}) ", "  {}.\t")
            for labels in ("123", "abc", "ABC", ["i", "ii", "iii"], ["9", "10", "11"])
        ),
        ["1.1 ", "1.2 ", "1.3 "],
        ["1.", "2.", "3."],
        ["1 - ", "2 - ", "3 - "],
    ],
    ids=ascii,
)
@pytest.mark.parametrize("between", ["\n", "\r\n\r\n"], ids=["tight", "loose"])
def test_a_list_of_any_style_is_one_paragraph_of_its_items(outline, markers, between):
    items = ["Boil the water", "Wait until it cools", "Pour it"]
    lines = ["Do this:", *map(str.__add__, markers, items), "Then drink it."]
    text = between.join(lines[:-1]) + "\n\n" + lines[-1]
    assert outline(text) == ["Do this:", " | ".join(items), "Then drink it."]


@pytest.mark.parametrize("quoting", ["", "> ", "    "])
def test_wrapping_at_any_width_changes_nothing(outline, quoting):
    [paragraph] = outline(PROSE)
    for width in range(20, 100):
        wrapped = textwrap.indent(textwrap.fill(PROSE, width), quoting)
        assert outline(f"{wrapped}\n{quoting}\n{wrapped}") == [paragraph] * 2, width


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Why we left\nThe road was closed.", ["# Why we left", "The road was closed."]),
        ("RESULTS\n=======\nPrices rose.", ["# RESULTS", "Prices rose."]),
        (
            "1. Aims\n\nWe asked why.\n\n2. Methods\nWe counted.",
            ["# Aims", "We asked why.", "# Methods", "We counted."],
        ),
        ("While we wait . . . . . . 4\n\nIt rained.", ["It rained."]),
        ("Name the author(s):", ["Name the author(s):"]),
        ("Yes, but only on\nFriday.", ["Yes, but only on Friday."]),
        ("* One.\n\n  More.\n* Two.\n\nEnd.", ["One. | More. | Two.", "End."]),
        (
            "It fell.\nWhat next\nWe build. We pay.",
            ["It fell.", "# What next", "We build. | We pay."],
        ),
        ("#\xa0Title\n\x1b[32mIt rained.\x1b[0m", ["# Title", "It rained."]),
        ("Prices rose", ["Prices rose"]),
        ("We met\nJohn there.", ["We met John there."]),
        ("Pack the van\nLock the door\nDrive off", ["Pack the van | Lock the door | Drive off"]),
        ("eggs\nbrown bread and jam\nmilk\ntea", ["eggs | brown bread and jam | milk | tea"]),
        ("It rained.\nWe stayed in.\nNobody came.", ["It rained. | We stayed in. | Nobody came."]),
        ("It rained.\n\n* * *\n\nWe left.", ["It rained.", "We left."]),
        ("A. Smith came.\n\nJ. Brown left.", ["A. Smith came.", "J. Brown left."]),
        ("ANN: are you there\nBEN: yes I am", ["ANN: are you there | BEN: yes I am"]),
        (
            "- Loosen the nuts before\n  you lift it\n- Raise the\n  Land Rover\nThat is all.",
            ["Loosen the nuts before you lift it | Raise the Land Rover", "That is all."],
        ),
        (
            "   It rained all day and\nall night, so we read.\n   Then the sun came out\nagain.",
            ["It rained all day and all night, so we read.", "Then the sun came out again."],
        ),
        (
            "It fell.\n\nYear   Rate   Note\n2019   4.1    if so\n2020   3.9    but\n\nWe won.",
            ["It fell.", "We won."],
        ),
        ("It fell.\nyear\tnote\n2019\twhile\nWe won.", ["It fell.", "We won."]),
        ("Run it:\n\n    while (x) {\n      go();\n    }\n\nIt stops.", ["Run it:", "It stops."]),
        (
            "See https://a.org/if/when?so=1. Ask <ann@a.org> (www.a.org) _because_ she *knows*.",
            ["See. | Ask because she knows."],
        ),
        (
            "From: Ann <a@a.org>\nTo: Ben\nSubject: The roof\n\nHi Ben,\nThe roof leaks because "
            "a tile came\noff on Monday.\n\nBen wrote:\n> Is it\n> dry?\nIt is not.\n\n-- \nAnn",
            [
                "# The roof",
                "Hi Ben, | The roof leaks because a tile came off on Monday.",
                "Ben wrote:",
                "Is it dry?",
                "It is not.",
                "Ann",
            ],
        ),
    ],
)
def test_plain_text(outline, text, expected):
    assert outline(text) == expected


def test_long_lines_with_no_empty_one_between_them_are_paragraphs(outline):
    assert outline(f"Bridges\n{PROSE}\n{PROSE}") == ["# Bridges", *outline(PROSE) * 2]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("---\ntitle: If so\n---\nTitle\n===\nIt é ~~if~~ rained.", ["# Title", "It é rained."]),
        (
            "## 2.1 Results {#r}\nA ![so](a.png) dog[^1] &amp; I.\n\n[^1]: Mine.",
            ["# Results", "A dog & I.", "Mine."],
        ),
        (
            "1. One\n   - two\n\n   ```\n   if\n   ```\n2. Three\n\n- Four",
            ["One | two | Three", "Four"],
        ),
        ("**Costs**\n\nIt is $5-$10 if $x+y$ holds.", ["# Costs", "It is $5-$10 if holds."]),
        (
            "<div>\nIt <b>rained</b>.\n</div>\n\nWe <code>if</code> left<!-- so -->.",
            ["It rained.", "We left."],
        ),
        (
            "It ran.\n\n    if so then\n\nWe [left][a].\n\n[a]: http://a.org/if",
            ["It ran.", "We left."],
        ),
    ],
)
def test_markdown(outline, text, expected):
    assert outline(Source(text, "markdown")) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "<p>It rained.<p>We left<ul><li>One<li><p>Two</ul><ol><li>Three</ol>",
            ["It rained.", "# We left", "One | Two", "Three"],
        ),
        (
            "<p>AT&T fell\n\n  be<i>cause</i>&nbsp;it&#x27;s old.<sup>[1]</sup></p>",
            ["AT&T fell because it's old."],
        ),
        (
            "<nav>So</nav><p hidden>If</p><pre>while</pre><table><tr><td>but</table><p>Yes.",
            ["Yes."],
        ),
        (
            "<div>It rained.<br>We left.<br> <br>\nThey came.</div><![if x]><!-- so -->",
            ["It rained. | We left.", "They came."],
        ),
        ("<table><tr><td>" + "It rained all day. " * 6, [" | ".join(["It rained all day."] * 6)]),
    ],
)
def test_html(outline, text, expected):
    assert outline(Source(text, "html")) == expected


@pytest.mark.parametrize(
    "text", ["2 * 3 * 4 < x > y", "``So,'' he said, ``no.''", "#1 is snake_case"]
)
def test_stray_signs_are_no_markup(text):
    assert markup_of(text) == "plain"


def test_what_is_passed_over_is_told():
    source = Source("```\na\n```\n\n```\nb\n```\n\n|a|\n|-|\n\nSo.")
    assert with_notes(source).notes == ("Passed over: 2 code blocks and 1 table.",)
    assert with_notes(Source("So.")).notes == ()


WRITTEN = (
    "word Word é 静 😀 - * ** _ ` ``` # > | 1. a) . ? ' & &amp; &#0; <p> </p> <li> <br> <!-- ["
)
PIECES = [*WRITTEN.split(), "](x)", "Dr.", "http://a.b", "\n\n", *'"  \t\n\r\ufeff\ud83d\0\u0301']


@settings(max_examples=300)
@given(some.lists(some.sampled_from(PIECES)), some.sampled_from(["plain", "markdown", "html"]))
def test_every_word_leads_back_to_its_place(segmented, pieces, markup):
    text = "".join(pieces)
    document = segmented(Source(text, markup))
    assert len(document.offsets) == len(document.forms)
    assert list(document.offsets) == sorted(document.offsets)
    for form, (start, end) in zip(document.forms, document.offsets, strict=True):
        assert 0 <= start < end <= len(text)
        assert form.lower() != "word" or text[start:end] == form
