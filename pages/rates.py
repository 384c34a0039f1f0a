"""Relations per 1,000 words, and how groups of texts differ in them."""

from discdash.ui.rates.views import show_rates
from discdash.ui.texts.state import corrected_corpus
from discdash.ui.widgets.text import page_header, show_terms

page_header("Rates", "Relations per 1,000 words, and how groups of texts differ in them.")
show_rates(corrected_corpus())
show_terms(
    {
        "Rate": "A group's relations, divided by its words. A word is a token with a letter or a "
        "digit, so “don't” is two.",
        "Type": "An explicit relation has a connective, and an implicit one has none. EntRel and "
        "NoRel are adjacent sentences that share only a topic, or nothing.",
        "Interval": "The range that other texts of the same kind would plausibly give. It does not "
        "cover a model's errors, which may be commoner in one group than in another.",
        "Widened": "Among many comparisons, some differ by chance. The intervals are made wider, "
        "so that all of them hold together 95% of the time.",
    }
)
