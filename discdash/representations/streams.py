"""Opens a file whatever it is packed in, as bytes that are never UTF-16 or UTF-32."""

import bz2
import codecs
import gzip
import io
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Any

from discdash.errors import DiscdashError

MAX_PACKING = 200  # times; real files shrink to about a third
_ALWAYS_UNPACKED = 16 << 20
HEAD = 1 << 18
_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_WIDE = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
_BROKEN = (
    EOFError,
    OSError,
    UnicodeError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)


@dataclass(frozen=True)
class Source:
    """A file, or one member of a zip or tar archive. Archives are read in place."""

    path: Path
    member: str = ""

    def __str__(self) -> str:
        return f"{self.path.name}/{self.member}" if self.member else self.path.name

    @contextmanager
    def open(self) -> Iterator["Stream"]:
        with ExitStack() as stack:
            with _explained(self):
                file = stack.enter_context(self.path.open("rb"))
                first, length = 0, self.path.stat().st_size
                content: Any = file
                if self.member and _is_zip(self.path):
                    archive = stack.enter_context(zipfile.ZipFile(file))
                    entry = archive.getinfo(self.member)
                    if entry.flag_bits & 1 or entry.compress_type not in (0, 8, 12, 14):
                        raise OSError("it is encrypted, or packed by an unusual method")
                    first, length = entry.header_offset, entry.compress_size
                    content = stack.enter_context(archive.open(entry))
                elif self.member:
                    content = stack.enter_context(tarfile.open(fileobj=file)).extractfile(
                        self.member
                    )
                stream = Stream(
                    self, _unpacked(content), lambda: (file.tell() - first) / max(length, 1)
                )
            yield stream


class Stream:
    """Blocks of UTF-8 or single-byte text, or of binary data. `head` is the first of them."""

    def __init__(self, source: Source, content: IO[bytes], position: Callable[[], float]) -> None:
        self.source, self._content, self._position = source, content, position
        head = content.read(HEAD)
        self.is_short = len(head) < HEAD
        encoding = _wide_encoding(head)
        self._decoder = codecs.getincrementaldecoder(encoding)() if encoding else None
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
            with _explained(self.source):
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
    files = (file for file in path.rglob("*") if _is_shown(file.relative_to(path).parts))
    return sorted(file for file in files if file.is_file())


def sources_in(file: Path) -> list[Source]:
    """An archive's members, or else the file itself."""
    with _explained(Source(file)):
        if _is_zip(file):
            with zipfile.ZipFile(file) as archive:
                members = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
        elif _is_tar(file):
            with tarfile.open(file) as tar:
                members = [entry.name for entry in tar if entry.isfile()]
        else:
            return [Source(file)]
    return [Source(file, name) for name in sorted(members) if _is_shown(PurePosixPath(name).parts)]


def _is_shown(parts: tuple[str, ...]) -> bool:
    return not any(part.startswith((".", "__MACOSX")) for part in parts)


def _is_zip(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) in (b"PK\x03\x04", b"PK\x05\x06")


def _is_tar(path: Path) -> bool:
    with path.open("rb") as file:
        return _unpacked(file).read(512)[257:263] in (b"ustar\0", b"ustar ")


def _unpacked(content: io.BufferedReader) -> IO[bytes]:
    start = content.peek(10)
    opener = next((each for magic, each in _COMPRESSIONS.items() if start.startswith(magic)), None)
    return opener(content) if opener else content


def _wide_encoding(head: bytes) -> str | None:
    marked = next((encoding for mark, encoding in _WIDE.items() if head.startswith(mark)), None)
    if marked or b"\0" not in head[:4]:
        return marked
    for encoding in ("utf-32-le", "utf-32-be", "utf-16-le", "utf-16-be"):
        sample = head[:4096].decode(encoding, errors="replace")
        if 2 * sum(" " <= char <= "~" for char in sample) > len(sample):
            return encoding
    return None


@contextmanager
def _explained(source: Source) -> Iterator[None]:
    try:
        yield
    except _BROKEN as error:
        cause = getattr(error, "strerror", None) or error
        raise DiscdashError(
            f"{source} cannot be read: {cause}. Copy, download or unpack it again."
        ) from None
