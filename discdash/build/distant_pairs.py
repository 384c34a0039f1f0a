"""Pairs of sentences from raw text, labelled by a connective that is then taken out."""

import random
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import nltk.corpus

from discdash.corpus.model import Document
from discdash.network.excerpts import capitalized, excerpt, tokenized

_CORPORA = ("abc", "gutenberg", "reuters")
_ARCHAIC = ("bible", "blake", "milton", "shakespeare", "whitman")
_REASON = "Contingency.Cause.Reason"
_OPENERS = {
    "Temporal.Asynchronous.Precedence": "Then|Later,|Afterwards,?|After that,|Next,|Finally,|"
    "Eventually,?|Soon|Presently",
    "Temporal.Asynchronous.Succession": "Previously,?|Earlier,|Before that,|Until then,",
    "Temporal.Synchronous": "Meanwhile,|In the meantime,",
    _REASON: "(?:That|This) is because|That's because|After all,|Because",
    "Contingency.Cause.Result": "As a result,|Therefore,?|Consequently,?|Thus,|Accordingly,?|So,?",
    "Comparison.Concession": "Nevertheless,?|Nonetheless,?|Even so,|Yet|Still,",
    "Comparison.Contrast": "(?:By|In) (?:contrast|comparison),?|On the other hand,|Conversely,",
    "Comparison": "However,|But",
    "Comparison.Similarity": "Similarly,|Likewise,",
    "Expansion.Conjunction": "In addition,|Moreover,|Furthermore,|Also,|Besides,",
    "Expansion.Instantiation": "For (?:example|instance),",
    "Expansion.Level-of-detail": "Specifically,|In particular,|In fact,|Indeed,",
    "Expansion.Equivalence": "In other words,|That is,",
    "Expansion.Substitution": "Instead,|Rather,",
}
_OPENING = {sense: re.compile(f"(?:{words}) (.+)") for sense, words in _OPENERS.items()}
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!])(?<!Mrs\.) (?=[A-Z])")
_PLAIN_SENTENCE = re.compile(r"[A-Z](?:[\w,;:$%'-]+ ){2,34}\w+[.!]")
# Few sentences open with a word for a reason, so these are cut in two as well.
_BECAUSE = re.compile(r"([^,;:]{15,}?)(?<!not)(?<!ly)(?<!just)(?<! is),? because (?!of )([^,;:]+)")


def distant_pairs(per_sense: int, rng: random.Random) -> list[Document]:
    """From the NLTK corpora of the shipped vectors. Short pairs go first, as they train faster."""
    found = defaultdict(list)
    for first, second, sense in dict.fromkeys(_labelled_pairs()):
        found[sense].append((first, second))
    documents: list[Document] = []
    for sense in _OPENERS:
        shortest = sorted(found[sense], key=lambda pair: len("".join(pair)))[: 2 * per_sense]
        for first, second in rng.sample(shortest, min(per_sense, len(shortest))):
            sentences = [tokenized(first, "arg1"), capitalized(tokenized(second, "arg2"))]
            document = excerpt(sentences, "implicit", sense)
            documents.append(replace(document, id=f"distant-{len(documents)}"))
    return documents


def _labelled_pairs() -> Iterator[tuple[str, str, str]]:
    for text in _texts():
        for first, second in pairwise(_SENTENCE_END.split(" ".join(text.split()))):
            if not _PLAIN_SENTENCE.fullmatch(second):
                continue
            if match := _BECAUSE.fullmatch(second):
                yield f"{match[1]}.", match[2], _REASON
            if _PLAIN_SENTENCE.fullmatch(first):
                for sense, opening in _OPENING.items():
                    if match := opening.fullmatch(second):
                        yield first, match[1], sense


def _texts() -> Iterator[str]:
    for name in _CORPORA:
        reader = getattr(nltk.corpus, name)
        for file in sorted(reader.fileids()):
            if not file.startswith(_ARCHAIC):
                yield reader.raw(file)
    for file in sorted(nltk.corpus.brown.fileids()):
        words = (token.rpartition("/")[0] for token in nltk.corpus.brown.raw(file).split())
        yield re.sub(r" (?=[.,?!;:])", "", " ".join(words))
