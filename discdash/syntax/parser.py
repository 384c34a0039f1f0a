"""UDPipe models behind the project's `Sentence`: the shipped English one, or the user's."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from ufal import udpipe

from discdash.errors import DiscdashError
from discdash.files.storage import file_digest
from discdash.syntax.constituents import with_brackets
from discdash.syntax.parser_files import parser_file, shipped_parser_file
from discdash.syntax.sentence import ROOT, Sentence

Word = tuple[str, int, int]
"""A word's form, and its first and last character (excluded) in a text."""


class Parser:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.digest = file_digest(file)
        self._model = udpipe.Model.load(str(file))
        self._lock = threading.Lock()
        if self._model is None:
            raise DiscdashError(
                f"{file} is not a UDPipe 1 model. Give a .udpipe file that can tokenize, tag "
                "and parse."
            )

    def words(self, text: str) -> Iterator[list[Word]]:
        """Split text into sentences of syntactic words. An empty line always ends a sentence."""
        tokenizer = self._model.newTokenizer(udpipe.Model.TOKENIZER_RANGES)
        if tokenizer is None:
            raise DiscdashError(f"{self.file} has no tokenizer. Use a complete UDPipe model.")
        tokenizer.setText(text)
        while tokenizer.nextSentence(sentence := udpipe.Sentence()):
            yield _located_words(sentence)

    def segment(self, text: str) -> list[list[tuple[int, int]]]:
        """Sentences, as the character spans of their words."""
        return [[(start, end) for _, start, end in words] for words in self.words(text)]

    def parse_tokens(self, sentences: Iterable[Sequence[str]]) -> list[Sentence]:
        """Every layer for sentences that are already split into words."""
        return [with_brackets(self._annotate(forms, parse=True)) for forms in sentences]

    def lemmas(self, forms: Sequence[str]) -> tuple[str, ...] | None:
        return self._annotate(forms, parse=False).lemmas

    def _annotate(self, forms: Sequence[str], parse: bool) -> Sentence:
        sentence, error = udpipe.Sentence(), udpipe.ProcessingError()
        for form in forms:
            sentence.addWord(form)
        with self._lock:
            self._model.tag(sentence, udpipe.Model.DEFAULT, error)
            if parse and not error.occurred():
                self._model.parse(sentence, udpipe.Model.DEFAULT, error)
        if error.occurred():
            raise DiscdashError(f"{self.file}: {error.message} Use a complete UDPipe model.")
        return replace(from_udpipe(sentence), forms=tuple(forms))


def from_udpipe(sentence: udpipe.Sentence) -> Sentence:
    words = list(sentence.words)[1:]
    xpos = tuple(word.xpostag or "_" for word in words)
    return Sentence(
        forms=tuple(word.form for word in words),
        lemmas=tuple(word.form if word.lemma in ("", "_") else word.lemma for word in words),
        upos=tuple(word.upostag for word in words),
        xpos=xpos if set(xpos) != {"_"} else None,
        heads=tuple(max(word.head - 1, ROOT) for word in words),
        deprels=tuple(word.deprel for word in words),
    )


def _located_words(sentence: udpipe.Sentence) -> list[Word]:
    """`don't` is cut into `do` and `n't`; both words of French `du` get the whole token."""
    multiwords = {token.idFirst: token for token in sentence.multiwordTokens}
    words = list(sentence.words)
    located: list[Word] = []
    while (at := len(located) + 1) < len(words):
        token = multiwords.get(at, words[at])
        start, end = token.getTokenRangeStart(), token.getTokenRangeEnd()
        parts = [word.form for word in words[at : getattr(token, "idLast", at) + 1]]
        if "".join(parts).lower() != token.form.lower() or len(token.form) != end - start:
            located += [(part, start, end) for part in parts]
            continue
        cut = 0
        for part in parts:
            located.append(
                (token.form[cut : cut + len(part)], start + cut, start + cut + len(part))
            )
            cut += len(part)
    return located


def load_parser(model: str | Path | None = None) -> Parser:
    """The UDPipe model in a file, or the shipped English one."""
    file = Path(model).expanduser() if model else shipped_parser_file()
    if not file.is_file():
        raise DiscdashError(f"There is no parser model at {file}. Give the path of a .udpipe file.")
    status = file.stat()
    return _load(file.resolve(), status.st_mtime_ns, status.st_size)


@lru_cache(maxsize=4)
def _load(file: Path, modified: int, size: int) -> Parser:
    return Parser(file)


def parser_for(language: str) -> Parser | None:
    """The model that the user added for a language, else the shipped one for English."""
    file = parser_file(language)
    return load_parser(file) if file else None
