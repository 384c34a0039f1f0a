"""Adjacent sentences of raw text, labelled by the connective that is then taken out."""

import random
import re
from collections import defaultdict
from itertools import pairwise

import nltk.corpus

_CORPORA = ("abc", "gutenberg", "reuters")
_ARCHAIC = ("bible", "blake", "milton", "shakespeare", "whitman")
_OPENERS = {
    "Temporal.Asynchronous.Precedence": "Then|Later,|Afterwards,?|After that,|Next,|Finally,|"
    "Eventually,?|Soon|Presently",
    "Temporal.Asynchronous.Succession": "Previously,?|Earlier,|Before that,|Until then,",
    "Temporal.Synchronous": "Meanwhile,|In the meantime,",
    "Contingency.Cause.Reason": "(?:That|This) is because|That's because|After all,|Because",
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
_SENTENCE_END = re.compile(r"(?<=[a-z]{3}[.?!])(?<!Mrs\.) (?=[A-Z])")
_PLAIN_SENTENCE = re.compile(r"[A-Z](?:[\w,;:$%'-]+ ){2,34}\w+[.!]")


def distant_pairs(per_sense: int, chance: random.Random) -> list[tuple[str, str, str]]:
    """First sentence, second sentence and sense, from the NLTK corpora of the shipped vectors."""
    openers = {sense: re.compile(f"(?:{each}) (.+)") for sense, each in _OPENERS.items()}
    found = defaultdict(list)
    for first, second in dict.fromkeys(_adjacent_sentences()):
        if _PLAIN_SENTENCE.fullmatch(first) and _PLAIN_SENTENCE.fullmatch(second):
            for sense, opener in openers.items():
                if match := opener.fullmatch(second):
                    found[sense].append((first, match[1][0].upper() + match[1][1:], sense))
    return [
        pair
        for sense in _OPENERS
        for pair in chance.sample(found[sense], min(per_sense, len(found[sense])))
    ]


def _adjacent_sentences() -> list[tuple[str, str]]:
    texts = [
        reader.raw(file)
        for reader in (getattr(nltk.corpus, name) for name in _CORPORA)
        for file in sorted(reader.fileids())
        if not file.startswith(_ARCHAIC)
    ]
    for file in sorted(nltk.corpus.brown.fileids()):
        words = (token.rpartition("/")[0] for token in nltk.corpus.brown.raw(file).split())
        texts.append(re.sub(r" (?=[.,?!;:])", "", " ".join(words)))
    return [
        pair for text in texts for pair in pairwise(_SENTENCE_END.split(" ".join(text.split())))
    ]
