"""The words before an English connective that belong to it, as in "two days after"."""

import re
from itertools import pairwise

from discdash.corpus.model import Document, Span
from discdash.network.excerpts import capitalized, sentence_of, words_of
from discdash.network.lexicon import Words, normalized
from discdash.syntax.sentence import Sentence

_TEMPORAL = frozenset(
    {"after", "before", "later", "earlier", "afterward", "afterwards", "thereafter", "prior"}
)
_MODIFIABLE = _TEMPORAL | {"because", "when", "if", "as", "while", "until", "since", "once"}
_MODIFYING_ADVERB = re.compile(
    "shortly|only|even|partly|largely|mainly|mostly|primarily|chiefly|especially|particularly|"
    "merely|solely"
)
_OTHER_ADVERB = re.compile("soon|long|just|right|immediately|simply|precisely")  # or the verb's
_UNIT = re.compile(
    "(second|minute|moment|hour|day|night|week|fortnight|month|year|decade)s?|century|centuries"
)
_QUANTITY = re.compile(
    r"\d[\d.,]*|an?|few|several|many|some|half|couple|of|about|almost|nearly|barely|just|only|-|"
    r"one|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|\w+ty|hundred|thousand"
)
_LASTING = re.compile(r"(wait|stay|last|remain|work|liv|sle[ep]|spen[dt]|tak|took|serv)\w*")


def with_modifier(document: Document, span: Span) -> Span:
    """The connective's span, extended to the left over its modifier if it has one."""
    index, start = document.locate(span[0])
    sentence = document.sentences[index]
    words = normalized(sentence.forms)
    if start == 0 or words[start] not in _MODIFIABLE or sentence.heads is None:
        return span
    first = start
    if words[start] in _TEMPORAL and _UNIT.fullmatch(words[start - 1]):
        first = _start_of_measure(sentence, words, start)
    elif words[start - 2 : start] == ("not", "only"):  # a connective of its own
        return span
    elif _MODIFYING_ADVERB.fullmatch(words[start - 1]) or (
        _OTHER_ADVERB.fullmatch(words[start - 1]) and _attaches_to_clause(sentence, start)
    ):
        first = start - 1
    return span[0] - (start - first), span[1]


def without_modifier(document: Document, start: int, head: Span) -> tuple[Document, Span]:
    """The connective's sentence and the one before, less the words from `start` to its head."""
    index = document.locate(start)[0]
    bounds = document.sentence_starts[max(index - 1, 0) : index + 2]
    *earlier, own = (range(first, end) for first, end in pairwise(bounds))
    before, after = (
        words_of(document, x) for x in (range(own.start, start), range(head[0], own.stop))
    )
    sentences = [words_of(document, positions) for positions in earlier]
    sentences.append([*before, *after] if before else capitalized(after))
    first = start - bounds[0]
    return Document("", "", tuple(map(sentence_of, sentences))), (first, first + head[1] - head[0])


def _attaches_to_clause(sentence: Sentence, connective: int) -> bool:
    """Whether the word before a connective depends on it, or on the clause that it opens."""
    assert sentence.heads is not None
    return sentence.heads[connective - 1] in (connective, sentence.heads[connective])


def _start_of_measure(sentence: Sentence, words: Words, connective: int) -> int:
    """In "waited for two days after", the days are how long one waited, and no modifier."""
    first = connective - 1
    while first and _QUANTITY.fullmatch(words[first - 1]):
        first -= 1
    if words[first] in ("of", "-"):
        return connective
    previous = words[first - 1] if first else ""
    if previous in ("for", "in", "during", "within", "the") or _LASTING.fullmatch(previous):
        return connective
    is_argument = sentence.deprels and sentence.deprels[connective - 1].startswith(("obj", "nsubj"))
    return connective if is_argument else first
