"""Reads the user's text files, or a corpus's training text, as tokens."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.files.decoding import decode_piece, encoding_label, guess_encoding
from discdash.progress import Progress
from discdash.representations.induction.tokens import tokenize
from discdash.representations.streams import Stream, files_in, sources_in

_MAX_TOKEN = 1 << 16  # bytes without a space


def file_passages(
    paths: Sequence[Path], tokenized: bool, progress: Progress, encoding: str = ""
) -> Iterator[list[str]]:
    """Files, folders and archives, a block at a time. `tokenized` text is split at spaces only."""
    sources = [each for path in paths for file in files_in(path) for each in sources_in(file)]
    for number, source in enumerate(sources):
        with source.open(encoding) as stream:
            for text in _texts(stream):
                progress((number + stream.fraction) / len(sources), f"reading {source}")
                yield unicodedata.normalize("NFC", text).split() if tokenized else tokenize(text)


def corpus_passages(corpus: Corpus, progress: Progress) -> Iterator[list[str]]:
    """The training split only, so that no representation has seen what it is tested on."""
    documents = corpus.split("train")
    for number, document in enumerate(documents):
        progress(number / len(documents), f"reading {corpus.name}")
        yield [" ".join(form.split()) for form in document.forms]


def _texts(stream: Stream) -> Iterator[str]:
    if b"\0" in stream.head or stream.head.startswith(b"%PDF"):
        raise DiscdashError(f"{stream.source} is not plain text. Leave it out, or save it as text.")
    guess = guess_encoding(stream.head[: stream.head.rfind(b" ")]) or "utf-8"
    if guess != "cp1252" and not guess.startswith("utf"):
        raise DiscdashError(
            f"{stream.source} is not Unicode, and may be {encoding_label(guess)}. Save it as "
            f"UTF-8, or name its encoding: --encoding {guess}"
        )
    rest = b""
    for block in stream.blocks():
        block = rest + block
        end = max(block.rfind(space) for space in (b" ", b"\n", b"\r", b"\t")) + 1
        if len(block) - end > _MAX_TOKEN:  # a script without spaces: cut between two characters
            end = len(block.rstrip(bytes(range(0x80, 0xC0)))) - 1
        yield decode_piece(block[:end])
        rest = block[end:]
    yield decode_piece(rest)
