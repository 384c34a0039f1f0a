import pytest

from discdash.corpus.formats.tokenizing import segmenter_for


@pytest.mark.parametrize(
    "marked",
    [
        "I met J. K. Rowling and John F. Kennedy. | A. A. Milne was away.",
        "Mr. Speaker, Sen. Dole and Lt. Col. Ames agree. | Gov. May does not.",
        "We left at 5 p.m. | It was dark. | At 6 a.m. Monday we were back.",
        "She moved to the U.S. | Then she joined the U.S. Army.",
        "He works for Acme Inc. | However, Acme Inc. Chairman Roy Lee does not know him.",
        "Bring fruit, e.g. Cox apples, etc. and a knife. | We have jam, etc. | It is free.",
        "Smith et al. (2019) agree, cf. Sec. 2, Eq. (4) and pp. 10-12. | See No. 5 in Vol. II too.",
        "They live on Elm St. | We live in St. Louis.",
        "The answer was no. | We left. | So did I. | Ann stayed.",
        "It costs $3.50 now. | Version 2.1 came in 2019. | Nobody bought it.",
        "We chose plan B. | It failed.",
        "The cat sat. | Dogs barked. | She was ill. | Tom came.",
        '"Stop!" she cried. | "Who is there?" Mr. Lee asked. | "Me!" | Ben opened the door.',
        '"Where?" asked Ann. | "Here!" the boy shouted. | "Really?" I said.',
        "He left (nobody knows why). | She stayed. | (It was late.) | We slept.",
        "Well... maybe not. | Yahoo! is a firm.",
        "The rate fell.[3] | Prices rose.",
        "Add 2 tbsp. of oil and approx. 3 oz. flour. | Stir.",
        "The report was last updated 2 October 2018 by the board.",
        "They met on Jan. 4. | Rain fell. | See Fig. 2. | It shows why.",
        "She works at Acme Inc. | Sales rose. | We left at 6 p.m. | Mr. Lee stayed.",
        "At 5 p.m. I left. | In the U.S. I drive.",
        "The vote was 5 to 4. | 12 members left. | Prices rose 3%. | $5 was enough.",
        "Do this: 1. Boil it. | 2. Pour it.",
        "Q: Why did you go? | Are you coming? asked Ann.",
        "It fell in Nov. | Maria Ortiz took vitamin D. | Doctors thanked J. Kelly, who left.",
        "it was late. | we went home.",
    ],
)
def test_sentences_end_where_marked(outline, marked):
    assert outline(marked.replace(" | ", " ")) == [marked]


def test_a_missing_space_ends_a_sentence_but_a_name_s_dot_does_not(outline):
    text = 'Is it?Yes.I saw "Jaws."Then Dr.Lane opened notes.txt in ASP.NET.'
    assert outline(text) == [
        'Is it? | Yes. | I saw "Jaws." | Then Dr. Lane opened notes.txt in ASP.NET.'
    ]


def test_words_are_cut_as_in_gum(segmented):
    forms = segmented("Dr. Lane's well-known dog can't come at 5 p.m. today.").forms
    assert " ".join(forms) == "Dr. Lane 's well - known dog ca n't come at 5 p.m. today ."


def test_a_single_quote_is_no_part_of_the_word_that_it_opens(segmented):
    forms = segmented("She said, ‘Oh dear!’ ‘However, it’s late.’").forms
    assert " ".join(forms) == "She said , ' Oh dear ! ' ' However , it 's late . '"


def test_a_citation_mark_ends_its_sentence_and_is_no_word(outline):
    text = "It helps.4,5 See Fig.2 Left for the UK.7 It is 3 km² wide¹² now.³ We left."
    assert outline(text) == [
        "It helps. | See Fig.2 Left for the UK. | It is 3 km² wide now. | We left."
    ]


def test_importers_split_english_as_analyze_does(segmented):
    text = "We asked Prof. Jones,  who\nwasn’t “in.”Then we left a@b.org.\n\n"
    text += "So it ended in Nov. Dr. Lee came."
    document = segmented(text)
    sentences = segmenter_for("en", [text])(text)
    assert [len(each) for each in sentences] == [len(each) for each in document.sentences]
    assert tuple(span for each in sentences for span in each) == document.offsets
    assert len(sentences) == 4


def test_english_rules_are_for_english_only(outline):
    assert outline("Dr. Lane met the board.", "fr") == ["Dr. | Lane met the board."]


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("never-\ntheless", "nevertheless"),
        ("con-\r\n   sequently", "consequently"),
        ("al\xad\nthough", "although"),
        ("token-\nization", "tokenization"),
        ("un-\nwrapped", "unwrapped"),
        ("well-\nknown", "well-known"),
        ("long-\nterm", "long-term"),
        ("decision-\nmaking", "decision-making"),
        ("self-\ncalibrating", "self-calibrating"),
        ("anti-\nAmerican", "anti-American"),
        ("state-of-\nthe-art", "state-of-the-art"),
        ("mother-in-\nlaw", "mother-in-law"),
        ("12-\nyear", "12-year"),
        ("pre-\nand post-war", "pre- and post-war"),
        ("re-\nform or re-form", "re-form or re-form"),
    ],
)
def test_a_broken_word_is_mended_and_a_compound_keeps_its_hyphen(outline, broken, whole):
    assert outline(f"They said {broken} twice.") == [f"They said {whole} twice."]
