from pathlib import Path

import pytest

from discdash.errors import DiscdashError
from discdash.pipeline.tiers import analyze
from discdash.reading.accounting import words_left_out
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
        "We stayed because it rained. | However, the report was late, `so` we waited.",
        "But nobody came.",
    ],
    "page.html": [
        "# Bridge closed",
        "The council closed the bridge because the river had risen.",
        "However, the shops did well & the residents didn't.",
        "They found a crack.",
    ],
}
LIBRARY = [
    "The library closed early because the heating had failed. | "
    "However, the reading room stayed warm."
]
HARBOUR = [
    "The harbour was dredged in the spring of that year because the larger ferries could no longer "
    "reach the quay at low tide. | The work took eleven weeks. | However, the silt returned within "
    "a year, and the council had to pay for the same job twice. | Nobody on the council resigned."
]
AS_CLEAN = None
FILES = {  # the paragraphs, and the reasons for which words are left out
    "backtick-apostrophes.txt": (
        [
            "I don't walk to school because the road is dangerous. | "
            "However, my brother doesn't mind it. | He leaves at seven."
        ],
        [],
    ),
    "money.md": (["He paid 5$, because it rained, and she paid 10$. | We left."], []),
    "addresses.md": (
        [
            "Write to help@example.com if you are stuck. | "
            "Run `rsync -a` every night, because disks fail."
        ],
        [],
    ),
    "mail.txt": (
        [
            "We left because it rained. | The road was closed, so we walked. | "
            "However, the bus came late. | Date: Friday is best for me. | Thanks a lot."
        ],
        ["header"],
    ),
    "essay-in-table.docx": (
        [
            "Write your answer in the box below.",
            "I prefer the train because it gives me time to read. | The journey takes an hour. | "
            "However, the tickets cost more every year.",
            "My sister drives to work, although the roads are always full.",
        ],
        [],
    ),
    "header-tags.txt": (
        ["I cycle to school because the bus is slow. | However, the winter makes it hard."],
        ["header"],
    ),
    "gutenberg.txt": (
        ["Marta lit the lantern because the lane was dark. | Nobody followed her."],
        ["licence"],
    ),
    "page-furniture.html": (
        [
            "# Bridge reopens",
            "The bridge reopened on Monday, although one lane is still shut. | Traffic was light.",
        ],
        ["page furniture"],
    ),
    "struck-and-hidden.docx": (
        ["I missed the bus because I woke up late. | My teacher was not pleased."],
        ["struck out", "hidden"],
    ),
    "subtitles.srt": (
        [
            "We moved the hives in May because the clover had finished. | "
            "The bees settled quickly. | However, one colony lost its queen."
        ],
        ["time"],
    ),
    "speakers.txt": (
        [
            "She hates crowds, so we will probably stay in.",
            "But you promised.",
            "I know. | We can go on Sunday if it is dry.",
        ],
        ["speaker"],
    ),
    "citation-marks.txt": (
        [
            "Sleep improves memory. | Students rarely get enough. | Shift workers fare worse. | "
            "Their rest is broken. | However, short naps help."
        ],
        ["citation mark"],
    ),
    "abbreviation-ends.txt": (
        [
            "Unemployment rose to 3.4% in Nov. | Dr. Ortiz expects a fall. | "
            "Patients took vitamin D. | Collectively, the trials failed."
        ],
        [],
    ),
    "line-numbers.pdf": (HARBOUR, ["line number"]),
    "rotated-page.pdf": (HARBOUR, []),
    "strict.docx": (LIBRARY, []),
    "dangling-link.docx": (LIBRARY, []),
    "justified.txt": (AS_CLEAN, []),
    "double-spaced.txt": (AS_CLEAN, []),
    "footnotes.txt": (AS_CLEAN, ["citation mark"]),
    "mixed.txt": (AS_CLEAN, ["another language"]),
    "marks.docx": (AS_CLEAN, ["struck out", "hidden"]),
    "head.pdf": (AS_CLEAN, ["running head"]),
}


def source_of(name):
    return read_source((CASES / name).read_bytes(), name)


@pytest.mark.parametrize("name", FILES)
def test_a_file_s_prose_is_read_and_the_rest_is_reported(outline, segmented, name):
    paragraphs, reasons = FILES[name]
    assert outline(source_of(name)) == (paragraphs or outline(source_of("clean.txt")))
    assert list(words_left_out(segmented(source_of(name)))) == reasons


@pytest.mark.parametrize(
    ("name", "kind"), [("tei.xml", "TEI"), ("sentence-tags.xml", "XML"), ("transcript.cha", "CHAT")]
)
def test_a_format_that_is_not_read_is_refused_by_name_also_as_txt_or_pasted(outline, name, kind):
    data = (CASES / name).read_bytes()
    for read in (lambda: read_source(data, "a.txt"), lambda: outline(data.decode())):
        with pytest.raises(DiscdashError, match=f"is an? {kind}"):
            read()
    assert outline(read_source(data, name, markup="plain"))


@pytest.mark.parametrize("name", RIGHT)
def test_a_case_reads_right_however_it_was_saved_or_pasted(outline, name):
    text = (CASES / name).read_text(encoding="utf-8")
    for saved in (text, text.replace("\n", "\r\n"), text.replace("\n", "\r")):
        assert outline(read_source(saved.encode("utf-16"), name)) == RIGHT[name]
        assert outline(saved) == outline("\ufeff" + saved) == RIGHT[name]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("no-space-after-stop.txt", ["because", "However"]),
        ("line-end-hyphen.txt", ["be-\ncause", "How-\never"]),
        ("structure.md", ["because", "However", "But"]),
        ("page.html", ["because", "However"]),
    ],
)
def test_the_connectives_are_found_where_they_were_written(name, written):
    text = (CASES / name).read_text(encoding="utf-8")
    found = analyze(text, encoder=False).connectives
    assert [text[each.start : each.end] for each in found] == written
