"""Text as an encoder's word pieces, cut in the same way in training and in use."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tokenizers import Tokenizer

from discdash.syntax.sentence import Sentence

MOST_PIECES = 500  # of a sentence, within the 512 positions that encoders have
_CLOZE_SIDE = 44
_MOST_PER_WORD = 8
_STRAIGHT_QUOTES = str.maketrans("‘’“”", "''\"\"")


@dataclass(frozen=True)
class Pieces:
    tokenizer: Tokenizer
    opening: int
    closing: int
    mask: int

    def __post_init__(self) -> None:
        self.tokenizer.encode_special_tokens = True  # a "<mask>" in the user's text is text
        self.tokenizer.no_padding()
        self.tokenizer.no_truncation()

    @classmethod
    def of_roberta(cls, file: Path) -> "Pieces":
        tokenizer = Tokenizer.from_file(str(file))
        vocabulary = tokenizer.get_vocab()
        return cls(tokenizer, vocabulary["<s>"], vocabulary["</s>"], vocabulary["<mask>"])

    def of_text(self, text: str) -> list[int]:
        plain = text.translate(_STRAIGHT_QUOTES)
        return self.tokenizer.encode(plain, add_special_tokens=False).ids

    def of_words(self, sentence: Sentence) -> list[list[int]]:
        """At least one piece for each word."""
        most = max(min(_MOST_PER_WORD, MOST_PIECES // len(sentence)), 1)
        return [
            self.of_text(form if at - 1 in sentence.glued else f" {form}")[:most]
            or self.of_text("?")
            for at, form in enumerate(sentence.forms)
        ]

    def of_cues(self, words: Sequence[str]) -> list[int]:
        """Those of the words that are a single piece, in both letter cases."""
        cut = (self.of_text(f" {form}") for word in words for form in (word, word.capitalize()))
        return list(dict.fromkeys(pieces[0] for pieces in cut if len(pieces) == 1))

    def of_cloze(self, first: str, second: str, within: bool) -> list[int]:
        """`first <mask>, second`, with no comma inside one sentence."""
        after = self.of_text(f"{' ' if within else ', '}{self._uncapitalized(second)}")
        before = self.of_text(first)[-_CLOZE_SIDE:]
        return [self.opening, *before, self.mask, *after[:_CLOZE_SIDE], self.closing]

    def _uncapitalized(self, text: str) -> str:
        """Names keep their capital: pieces are numbered by frequency, and theirs come earlier."""
        word, space, rest = text.partition(" ")
        cuts = {form: self.of_text(f" {form}") for form in (word[:1].lower() + word[1:], word)}
        return min(cuts, key=lambda form: (len(cuts[form]), cuts[form])) + space + rest
