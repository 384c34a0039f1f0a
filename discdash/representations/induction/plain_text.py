"""Reads the user's text files, or a corpus's training text, as tokens."""

import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.progress import Progress
from discdash.representations.induction.tokens import tokenize
from discdash.representations.streams import Stream, files_in, sources_in

_MAX_TOKEN = 1 << 16  # bytes without a space


def file_passages(
    paths: Sequence[Path], tokenized: bool, progress: Progress
) -> Iterator[list[str]]:
    """Files, folders and archives, a block at a time. `tokenized` text is split at spaces only."""
    sources = [each for path in paths for file in files_in(path) for each in sources_in(file)]
    for number, source in enumerate(sources):
        with source.open() as stream:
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
    rest = b""
    for block in stream.blocks():
        block = rest + block
        end = max(block.rfind(space) for space in (b" ", b"\n", b"\r", b"\t")) + 1
        if len(block) - end > _MAX_TOKEN:  # a script without spaces: cut between two characters
            end = len(block.rstrip(bytes(range(0x80, 0xC0)))) - 1
        yield _decoded(block[:end], stream)
        rest = block[end:]
    yield _decoded(rest, stream)


def _decoded(block: bytes, stream: Stream) -> str:
    text = block.decode("utf-8", errors="replace")
    broken = text.count("\ufffd") - block.count("\ufffd".encode())
    if not broken or 2 * broken < len(block) - len(text):  # UTF-8, but for a few stray bytes
        return text
    if broken > 100 and 3 * broken > len(block):
        raise DiscdashError(
            f"{stream.source} is neither Unicode nor Windows-1252 text. Save it as UTF-8."
        )
    return block.decode("cp1252", errors="replace")
