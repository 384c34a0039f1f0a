"""What Braud and Denis's claims need of a corpus and its representations, and why it is lacking."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from discdash.corpus.model import Corpus
from discdash.findings.braud_denis.grid import BROWN, EMBEDDING, ONEHOT
from discdash.findings.study import NO_CONSTITUENTS
from discdash.representations.library import SHIPPED, describe, load_representation
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import examples_of

FEWEST_TOKENS = 1_000_000
"""Vectors from less text say more about that text's size than about their method."""
LEAST_COVERAGE = 60  # per cent of the words; another language's vectors know names and little else

NO_REPRESENTATION = "There is no representation for the corpus's language."
TOO_LITTLE_TEXT = f"The vectors come from too little text: under {FEWEST_TOKENS:,} tokens."
TOO_FEW_WORDS = (
    f"The vectors know under {LEAST_COVERAGE}% of the corpus's words: they are for another "
    "language, or come from too little text."
)


@dataclass(frozen=True)
class Lacks:
    """Each field says why something is lacking, and is empty if it is not."""

    unfit: dict[str, str]  # the representations on which no verdict may rest
    examples: str = ""
    dense: str = ""
    brown: str = ""
    embedding: str = ""
    heads: str = ""
    extras: tuple[str, ...] = ()


def traits_of(name: str) -> tuple[str, str, int]:
    """A representation's kind, the family whose curve it lies on, and its size."""
    if name == ONEHOT:
        return ONEHOT, ONEHOT, 0
    about = describe(name)
    if about["kind"] == "clusters":
        return BROWN, BROWN, about["size"]
    return EMBEDDING, re.sub(rf"[-_.]?{about['size']}d?$", "", name) or name, about["size"]


def lacks_of(corpus: Corpus, names: Sequence[str]) -> Lacks:
    if not examples_of(corpus.split("train")):
        return Lacks({}, examples="The corpus has no implicit relations to train on.")
    words = Counter(form for each in corpus.split("train") for form in each.forms if form.isalpha())
    unfit = {name: why for name in names if (why := _unfitness(name, corpus.language, words))}

    def lack(kinds: tuple[str, ...], wording: str) -> str:
        named = [name for name in names if traits_of(name)[0] in kinds]
        if not named:
            return f"The representations that were named include no {wording}."
        return unfit[named[0]] if unfit.keys() >= set(named) else ""

    has_trees = corpus.layers & {"heads", "brackets"}
    return Lacks(
        unfit,
        examples=ImplicitConfig(corpus=corpus.name).obstacle(corpus) or "",
        dense=lack((BROWN, EMBEDDING), "clusters or embedding"),
        brown=lack((BROWN,), "Brown clusters"),
        embedding=lack((EMBEDDING,), "embedding"),
        heads="" if has_trees else "The corpus has no trees, from which head words are read.",
        extras=_lacks_for_extras(corpus),
    )


def _unfitness(name: str, language: str, words: Counter[str]) -> str:
    if name in SHIPPED:
        return "" if language == "en" else NO_REPRESENTATION
    if describe(name).get("tokens", FEWEST_TOKENS) < FEWEST_TOKENS:
        return TOO_LITTLE_TEXT
    is_known = load_representation(name).rows(list(words)) >= 0
    known = np.fromiter(words.values(), int)[is_known].sum()
    return TOO_FEW_WORDS if 100 * known < LEAST_COVERAGE * words.total() else ""


def _lacks_for_extras(corpus: Corpus) -> tuple[str, ...]:
    reasons = [] if "brackets" in corpus.layers else [NO_CONSTITUENTS]
    if corpus.language != "en":
        reasons.append("The extra features rest on English lexicons.")
    config = ImplicitConfig(corpus=corpus.name, extra=("all",))
    return tuple(reasons or filter(None, [config.obstacle(corpus)]))
