"""Zip and tar archives and compressed files, recognised by content and read in place."""

import bz2
import gzip
import lzma
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import IO, Any, NamedTuple

from discdash.errors import DiscdashError

_COMPRESSIONS: dict[bytes, Callable[..., Any]] = {
    b"\x1f\x8b": gzip.open,
    b"\xfd7zXZ": lzma.open,
    **{b"BZh%d1AY&SY" % level: bz2.open for level in range(1, 10)},
}
_BROKEN = (EOFError, OSError, ValueError, NotImplementedError, zlib.error, lzma.LZMAError)


class Member(NamedTuple):
    name: str
    size: int
    open: Callable[[], Any]  # gives a binary stream, as long as the archive's file is open


def members_of(file: IO[bytes]) -> list[Member] | None:
    """The files in an archive, or `None` if this is not one."""
    if _start(file, 4) in (b"PK\x03\x04", b"PK\x05\x06"):
        archive = zipfile.ZipFile(file)
        entries = [entry for entry in archive.infolist() if not entry.is_dir()]
        if any(entry.flag_bits & 1 for entry in entries):
            raise OSError("it needs a password")
        return [Member(it.filename, it.file_size, partial(archive.open, it)) for it in entries]
    is_tar = decompressed(file).read(512)[257:263] in (b"ustar\0", b"ustar ")
    file.seek(0)
    if not is_tar:
        return None
    tar = tarfile.open(fileobj=file)  # noqa: SIM115 - the members read from it
    return [Member(it.name, it.size, partial(tar.extractfile, it)) for it in tar if it.isfile()]


def decompressed(file: IO[bytes]) -> IO[bytes]:
    """What a gzip, bzip2 or xz file holds; any other file as it is."""
    start = _start(file, 10)
    opener = next((each for magic, each in _COMPRESSIONS.items() if start.startswith(magic)), None)
    return opener(file) if opener else file


def is_hidden(parts: Iterable[str]) -> bool:
    """Whether a path is one of those that systems and office programs leave behind."""
    return any(part.startswith((".", "~$", "__MACOSX")) and part != ".." for part in parts)


@contextmanager
def damage_explained(name: object) -> Iterator[None]:
    try:
        yield
    except (*_BROKEN, tarfile.TarError, zipfile.BadZipFile) as error:
        cause = getattr(error, "strerror", None) or error
        raise DiscdashError(
            f"{name} cannot be read: {cause}. If it is damaged, copy or download it again; "
            "otherwise unpack it yourself."
        ) from None


def _start(file: IO[bytes], count: int) -> bytes:
    start = file.read(count)
    file.seek(0)
    return start
