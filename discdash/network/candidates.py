"""Where in a document the words of a known signal occur."""

from collections import defaultdict
from collections.abc import Iterable

from discdash.corpus.model import Document, Span, runs_of
from discdash.network.lexicon import Lexicon, Signal, Words, normalized

_COORDINATORS = frozenset({"and", "but", "or", "so"})
_SUBJECTS = frozenset({"i", "you", "he", "she", "it", "we", "they", "there", "the", "anyone"})


class Candidates:
    """The forms that the training corpora annotate as connectives, and the lexicon's."""

    def __init__(self, attested: Iterable[str], lexicon: Lexicon) -> None:
        self.lexicon = lexicon
        self._by_first_word: dict[str, list[Words]] = defaultdict(list)
        self._forms = {tuple(form.split()) for form in attested} | set(lexicon)
        for words in sorted(self._forms):
            self._by_first_word[words[0]].append(words)

    def find(self, document: Document) -> list[Span]:
        """Every match within a sentence, nested ones too, in text order."""
        spans = []
        for sentence, offset in zip(document.sentences, document.sentence_starts, strict=False):
            words = normalized(sentence.forms)
            for start, word in enumerate(words):
                for form in self._by_first_word.get(word, ()):
                    if words[start : start + len(form)] == form and self._fits(words, start, form):
                        spans.append((offset + start, offset + start + len(form)))
        return spans

    def head_of(self, document: Document, signal: tuple[int, ...]) -> tuple[int, ...]:
        """Without its modifier: "after" in "two days after"."""
        words = normalized(document.forms[position] for position in signal)
        if len(runs_of(signal)) == 1:
            for start in range(len(signal)):
                if words[start:] in self._forms:
                    return signal[start:]
        return signal

    def entry_of(self, document: Document, signal: tuple[int, ...]) -> Signal | None:
        """The lexicon's entry. A signal in several pieces has that of its first."""
        head = self.head_of(document, signal)
        return self.lexicon.get(words_at(document, runs_of(head)[0]))

    def type_of(self, document: Document, span: Span) -> str:
        entry = self.entry_of(document, tuple(range(*span)))
        return entry.type if entry else "explicit"

    def _fits(self, words: Words, start: int, form: Words) -> bool:
        """Most uses of "had" have no subject after them, and need not be asked about."""
        if form not in self.lexicon or self.lexicon[form].form != "inversion":
            return True
        return opens_clause(words, start) or not _SUBJECTS.isdisjoint(words[start + 1 : start + 2])


def opens_clause(words: Words, start: int) -> bool:
    """Whether a word comes first, or after punctuation or a coordinator."""
    if start == 0:
        return True
    previous = words[start - 1]
    return previous in _COORDINATORS or not any(map(str.isalnum, previous))


def words_at(document: Document, span: Span) -> Words:
    return normalized(document.forms[span[0] : span[1]])


def overlap(one: Span, other: Span) -> bool:
    return one[0] < other[1] and other[0] < one[1]
