import textwrap

import pytest

from discdash.reading.formats import markup_of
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
    for width in range(20, 100, 3):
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
        ("ANN: are you there\nBEN: yes I am", ["are you there", "yes I am"]),
        (
            "[0:01] P1: we left\nand ran [00:01:02]\nAnn (0:12): So?\nP1:\nSo.",
            ["we left and ran", "So?", "So."],
        ),
        (
            "Ann Lee  0:03\nWe left.\n\nBen  0:09\nWhy?\n\nBen  0:12\nOh.",
            ["We left.", "Why?", "Oh."],
        ),
        ("However: it rained.\nHowever: we left.", ["However: it rained. | However: we left."]),
        (
            Source("<ICLE-1>\n<p>It is <q>small</q>.</p>So x <y.", "plain"),
            ["It is small. | So x <y."],
        ),
        ("Name: Ann\nDate: 3 May\nIt rained.", ["It rained."]),
        ("It rained.\n\nEnd of Project Gutenberg's Rain\n\nPay us.", ["It rained."]),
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
            ["See https://a.org/if/when?so=1. | Ask <ann@a.org> (www.a.org) because she knows."],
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
        (
            "**Costs**\n\nIt is $5-$10 if $x+y$ holds.",
            ["# Costs", "It is $5-$10 if `$x+y$` holds."],
        ),
        (
            "<div>\nIt <b>rained</b>.\n</div>\n\nWe <code>if</code> left<!-- so -->.",
            ["It rained.", "We `if` left."],
        ),
        (
            "I don`t go, so it isn`t 5~6 or 7~8 <km or so>.",
            ["I don't go, so it isn't 5~6 or 7~8 <km or so>."],
        ),
        (
            "\tWe all left.\n\n|a|b|\n|-|-|\n|1|It rained all day.|",
            ["We all left.", "It rained all day."],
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
        (
            "<header><p>News, so read.</header><div class='with-sidebar'><h1>Rain</h1><p>Use "
            "<code>if x</code> now.<div class=sidebar>Join us today.</div></div><a href=a>Next</a>",
            ["# Rain", "Use `if x` now."],
        ),
        ("<p>Join us today.<main><pre>It rained all\nday.</pre></main>", ["It rained all day."]),
        ("<table><tr><td>" + "It rained all day. " * 6, [" | ".join(["It rained all day."] * 6)]),
    ],
)
def test_html(outline, text, expected):
    assert outline(Source(text, "html")) == expected


@pytest.mark.parametrize(
    "text",
    ["2 * 3 * 4 < x > y", "``So,'' he said, ``no.''", "#1 is snake_case", "I don`t, he doesn`t"],
)
def test_stray_signs_are_no_markup(text):
    assert markup_of(Source(text)) == "plain"


def test_subtitles_run_on_across_cues_and_each_turn_is_a_paragraph(outline):
    text = (
        "WEBVTT\nKind: captions\n\nNOTE so\n\nintro\n00:01.000 --> 00:02.000 align:start\n"
        "<v Ann>We were <i>only</i>\n12\n\n00:02.000 --> 00:03.000\nthen. [music]\n\n"
        "3\n00:04.000 --> 00:05.000\n- But why?\n- BEN: It&#39;s wet.\n"
    )
    assert outline(text) == ["We were only 12 then.", "But why?", "It's wet."]


@pytest.mark.parametrize("width", [30, 45, 72])
def test_justified_or_double_spaced_prose_reads_as_any_other(outline, width):
    lines = textwrap.wrap(PROSE, width)
    assert outline("\n".join(line.replace(" ", "   ") for line in lines)) == outline(PROSE)
    assert outline("\n\n\n".join(["\n\n".join(lines)] * 2)) == outline(PROSE) * 2
