"""The terms of the Implicit relations page, in plain words."""

from discdash.tasks.implicit.config import CHOICES
from discdash.tasks.implicit.wording import SETTINGS
from discdash.tasks.wording import capitalised
from discdash.ui.widgets.glossary import SENSES


def _listing(field: str) -> str:
    return " ".join(
        f"{capitalised(SETTINGS[field].say(value))} ({value}): {meaning}."
        for value, meaning in CHOICES[field].items()
    )


TERMS = SENSES | {
    "Representation": "how a word becomes a vector. onehot gives each word its own dimension; "
    "brown gives each cluster of similar words one; cnw, hlbl and hpca are dense embeddings.",
    "Composition": f"how two arguments become one vector. {_listing('composition')}",
    "Normalization": f"how that vector is scaled. {_listing('normalization')}",
    "Heads": "one main word per argument, found in constituent trees (PTB, the Penn Treebank's "
    "style) or in dependency trees (UD, Universal Dependencies).",
    "Precision, recall, F1": "the share of a classifier's yeses that are right, the share of the "
    "sense's examples that it finds, and the harmonic mean of the two.",
    "Trivial baseline": "the score of always answering yes. It is high for a common sense.",
    "Multi-class": "one classifier that picks a single sense, trained beside the yes-or-no ones.",
    "95% interval": "the range of scores over resamples of the documents. To compare two models, "
    "read the interval of their difference, not the overlap of their own.",
    "p": "how often a gap this large would arise between two equally good models.",
}
