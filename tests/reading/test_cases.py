from pathlib import Path

import pytest

from discdash.pipeline.tiers import analyze
from discdash.reading.files import read_source

CASES = Path(__file__).with_name("cases")
RIGHT = {
    "abbreviations.txt": [
        "Dr. Lane met the board on Jan. 4 in Leeds. | They spoke about Acme Corp. and its debts. | "
        "The totals are in Fig. 3 of the report."
    ],
    "titles.txt": [
        f"The river rose overnight. | {middle} | Nobody was hurt."
        for middle in (
            "Mrs. Lee closed the bridge.",
            "We asked Prof. Jones about the bridge.",
            "As Fig. 2 shows, the rate fell.",
        )
    ],
    "dialogue.txt": [
        '"Not yet," Mary said, "because the U.S. Dept. of Transportation has not paid." | '
        '"Why not?" Ben asked.'
    ],
    "no-space-after-stop.txt": [
        "The shop was shut. | We went home because it rained. | However, nobody complained."
    ],
    "line-end-hyphen.txt": [
        "The test was repeated three times because the first sample had been spoiled. | "
        "However, the results did not change."
    ],
    "bullets.txt": [
        "# How to change a tyre",
        "Park on level ground | Loosen the nuts before you lift the car | "
        "Raise the car with the jack | Swap the wheel | Tighten the nuts",
    ],
    "numbered.txt": [
        "# How to make tea",
        "Boil the water. | Put a bag in the cup. | Pour the water over it. | "
        "Wait three minutes. | Then remove the bag.",
    ],
    "emphasis.md": ["We stayed in because it rained. | However, the roof leaked."],
    "structure.md": [
        "# Why we left",
        "The road was closed.",
        "# Reasons",
        "The river rose | The bridge was weak | Nobody had a boat",
        "We stayed because it rained. | However, the report was late, we waited.",
        "But nobody came.",
    ],
    "page.html": [
        "# Bridge closed",
        "The council closed the bridge because the river had risen.",
        "However, the shops did well & the residents didn't.",
        "They found a crack.",
    ],
}


@pytest.mark.parametrize("name", RIGHT)
def test_a_case_reads_right_however_it_was_saved_or_pasted(outline, name):
    text = (CASES / name).read_text(encoding="utf-8")
    for saved in (text, text.replace("\n", "\r\n"), text.replace("\n", "\r")):
        assert outline(read_source(saved.encode("utf-16"), name)) == RIGHT[name]
        assert outline(saved) == outline("\ufeff" + saved) == RIGHT[name]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("abbreviations.txt", []),
        ("dialogue.txt", ["because"]),
        ("no-space-after-stop.txt", ["because", "However"]),
        ("line-end-hyphen.txt", ["be-\ncause", "How-\never"]),
        ("bullets.txt", ["before"]),
        ("emphasis.md", ["because", "However"]),
        ("page.html", ["because", "However"]),
    ],
)
def test_the_connectives_are_found_where_they_were_written(name, written):
    text = (CASES / name).read_text(encoding="utf-8")
    found = analyze(text, encoder=False).connectives
    assert [text[each.start : each.end] for each in found] == written
