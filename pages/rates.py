"""How often texts use each relation, and how groups of texts differ in that."""

from discdash.ui.rates.views import show_rates
from discdash.ui.texts.state import corrected_index
from discdash.ui.widgets.text import page_header, show_terms

page_header("Rates", "How often texts use each relation, and how groups of texts differ in that.")
show_rates(corrected_index())
show_terms(
    {
        "Rate": "A group's relations, divided by its words, sentences or pairs. A word is a token "
        "with a letter or a digit, so “don't” is two.",
        "Type": "An explicit relation has a connective, an AltLex other wording, and an implicit "
        "one neither. EntRel and NoRel are adjacent sentences that share only a topic, or nothing.",
        "Pairs": "Adjacent sentences of one paragraph that no connective joins. Only there is an "
        "implicit relation between sentences sought, so its rate per word would mostly measure "
        "the length of sentences and paragraphs.",
        "Interval": "The range that other texts of the same kind would plausibly give.",
        "Corrected": "The model's rate, adjusted by its errors on the random texts that you have "
        "checked in full. Only its interval covers those errors; “± for errors” is their part.",
        "Widened": "Among many comparisons, some differ by chance. The intervals and p are made "
        "larger, so that all of them hold together 95% of the time.",
    }
)
