"""Opens a file whatever it is packed in, as bytes that are never UTF-16 or UTF-32."""

import codecs
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from discdash.errors import DiscdashError
from discdash.files.archives import damage_explained, decompressed, is_hidden, members_of
from discdash.files.decoding import codec_name, guess_encoding

MAX_PACKING = 200  # times; real files shrink to about a third
_ALWAYS_UNPACKED = 16 << 20
HEAD = 1 << 18


@dataclass(frozen=True)
class InputFile:
    """A file, or one member of a zip or tar archive. Archives are read in place."""

    path: Path
    member: str = ""

    def __str__(self) -> str:
        return f"{self.path.name}/{self.member}" if self.member else self.path.name

    @contextmanager
    def open(self, encoding: str = "") -> Iterator["Stream"]:
        with ExitStack() as stack:
            with damage_explained(self):
                file: IO[bytes] = stack.enter_context(self.path.open("rb"))
                size = self.path.stat().st_size
                if self.member:
                    member = {each.name: each for each in members_of(file) or ()}[self.member]
                    file, size = stack.enter_context(member.open()), member.size
                stream = Stream(
                    self, decompressed(file), lambda: file.tell() / max(size, 1), encoding
                )
            yield stream


class Stream:
    """Blocks of UTF-8 or single-byte text, or of binary data. `head` is the first of them."""

    def __init__(
        self, source: InputFile, content: IO[bytes], position: Callable[[], float], encoding: str
    ) -> None:
        self.source, self._content, self._position = source, content, position
        head = content.read(HEAD)
        self.is_short = len(head) < HEAD
        is_wide = b"\0" in head[:4] or head.startswith((codecs.BOM_LE, codecs.BOM_BE))
        codec = codec_name(encoding) if encoding else None
        if is_wide and not codec:
            codec = guess_encoding(head)
        self._decoder = codecs.getincrementaldecoder(codec)() if codec else None
        self.head = self._narrowed(head).removeprefix(codecs.BOM_UTF8)

    @property
    def fraction(self) -> float:
        return min(max(self._position(), 0), 1)

    def blocks(self) -> Iterator[bytes]:
        block, total = self.head, 0
        plausible = max(MAX_PACKING * self.source.path.stat().st_size, _ALWAYS_UNPACKED)
        while block:
            yield block
            total += len(block)
            if total > plausible:
                raise DiscdashError(
                    f"{self.source} unpacks to more than {MAX_PACKING} times its size, which real "
                    "text and vectors do not. If you trust it, unpack it first."
                )
            with damage_explained(self.source):
                block = self._narrowed(self._content.read(1 << 21))

    def _narrowed(self, block: bytes) -> bytes:
        return self._decoder.decode(block).encode() if self._decoder else block


def files_in(path: Path) -> list[Path]:
    """The file itself, or every file under a folder that is not hidden."""
    if not path.exists():
        raise DiscdashError(f"{path} does not exist. Check the path.")
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise DiscdashError(f"{path} is a pipe or a device. Save its content to a file first.")
    files = (file for file in path.rglob("*") if not is_hidden(file.relative_to(path).parts))
    return sorted(file for file in files if file.is_file())


def sources_in(file: Path) -> list[InputFile]:
    """An archive's members, or else the file itself."""
    with damage_explained(file.name), file.open("rb") as content:
        members = members_of(content)
    if members is None:
        return [InputFile(file)]
    names = sorted(member.name for member in members)
    return [InputFile(file, name) for name in names if not is_hidden(PurePosixPath(name).parts)]
