"""The NLTK corpora behind the shipped representations, cleaned of their mark-up."""

import re
from collections.abc import Callable, Iterator
from typing import Any

from discdash.errors import DiscdashError
from discdash.files.decoding import decode_piece
from discdash.progress import Progress
from discdash.representations.induction.tokens import tokenize


def _prose(text: str) -> str:
    """Without headings in capitals, verse numbers, or underscores for italics."""
    lines = (line for line in text.splitlines() if not line.isupper())
    return re.sub(r"(?m)^\d+:\d+ |_", "", "\n".join(lines))


def _reuters(text: str) -> str:
    """Without the headline and the ticker symbols."""
    return _prose(re.sub(r"&lt;(?:[A-Z.]+>)?|>", "", text.partition("\n")[2]))


def _untagged(text: str, separator: str) -> str:
    words = " ".join(token.rpartition(separator)[0] for token in text.split())
    return re.sub("``|''", '"', words)


def _brown(text: str) -> str:
    """The corpus writes each ; ? ! and : that ends a sentence twice."""
    return re.sub(r"([;?!:]) \1", r"\1", _untagged(text, "/"))


def _masc(text: str) -> str:
    return re.sub(r"([^\w\s.-]|_)(?: ?\1){2,}", r"\1", _untagged(text, "_"))


CORPORA: dict[str, Callable[[str], str]] = {
    "abc": _prose,
    "brown": _brown,
    "gutenberg": _prose,
    "masc_tagged": _masc,
    "reuters": _reuters,
    "state_union": _prose,
}


def nltk_passages(progress: Progress) -> Iterator[list[str]]:
    readers = {name: _reader(name) for name in CORPORA}
    for number, (name, clean) in enumerate(CORPORA.items()):
        progress(number / len(CORPORA), f"reading {name}")
        for file in sorted(readers[name].fileids()):
            # MASC holds some Wall Street Journal articles, which PDTB experiments test on.
            if "wsj" not in file.lower():
                yield tokenize(clean(_decoded(readers[name], file)))


def _reader(name: str) -> Any:
    import nltk.corpus

    reader = getattr(nltk.corpus, name)
    try:
        reader.ensure_loaded()
    except LookupError:
        raise DiscdashError(
            f"NLTK's corpus {name!r} is missing. Set NLTK_DATA to a folder that has it, or run: "
            f"python -m nltk.downloader {' '.join(CORPORA)}"
        ) from None
    return reader


def _decoded(reader: Any, file: str) -> str:
    with reader.abspath(file).open() as stream:
        return decode_piece(stream.read()).replace("\ufffd", "")
