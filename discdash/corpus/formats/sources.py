"""The files of a corpus, from a folder, an archive or an upload. No archive is written out."""

import hashlib
import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path, PurePosixPath
from typing import IO

from discdash.corpus import limits
from discdash.errors import DiscdashError
from discdash.files.archives import Member, damage_explained, decompressed, is_hidden, members_of
from discdash.files.decoding import decode, guess_encoding
from discdash.files.folders import UNREADABLE, walk


@dataclass(frozen=True)
class SourceFile:
    path: PurePosixPath  # within the folder or zip
    size: int
    open: Callable[[], IO[bytes]]
    stamp: object = None  # changes when a file on disk, or in a zip, does
    encoding: str = ""  # guessed if empty
    guesses: dict[str, str] = field(default_factory=dict, compare=False)  # notices, by encoding

    @property
    def name(self) -> str:
        return str(self.path)

    def head(self, count: int) -> bytes:
        with damage_explained(self.name), self.open() as stream:
            return stream.read(count)

    def read(self) -> bytes:
        self.require_readable_size()
        return self.head(self.size + 1)

    def require_readable_size(self) -> None:
        if self.size > limits.MAX_FILE_BYTES:
            raise DiscdashError(
                f"{self.name}: {_megabytes(self.size)} is past the limit of "
                f"{_megabytes(limits.MAX_FILE_BYTES)} for one file. Split it."
            )

    def decoded(self) -> str:
        decoded = decode(self.read(), self.name, self.encoding)
        if not self.encoding and (notice := decoded.notice(self.name)):
            self.guesses.setdefault(decoded.encoding, notice)
        return decoded.text

    def text(self) -> str:
        """The content with LF line ends."""
        text = self.decoded().rstrip("\x1a")  # DOS's end-of-file mark
        return text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")

    def lines(self) -> list[str]:
        # Not splitlines(): a form feed or U+2028 is ordinary text within a line.
        lines = [line.lstrip("\ufeff") for line in self.text().split("\n")]
        for number, line in enumerate(lines, 1):
            if len(line) > limits.MAX_LINE_CHARS:
                raise DiscdashError(
                    f"{self.name}, line {number}: {len(line):,} characters are past the limit of "
                    f"{limits.MAX_LINE_CHARS:,} for one line. Check the file's line ends."
                )
        return lines

    def opening(self) -> str:
        """The first lines, decoded leniently: enough to recognise a format."""
        data = self.head(1 << 16)
        encoding = self.encoding or guess_encoding(data) or "utf-8"
        text = data.decode(encoding, errors="replace").lstrip("\ufeff")
        return text.replace("\r\n", "\n").replace("\r", "\n")


def files_at(path: Path, unlisted: dict[str, str] | None = None) -> list[SourceFile]:
    """The files of a folder or zip, or one file with those that its format keeps nearby.

    `unlisted` receives the cause for each part of a folder that was passed over. Without it, a
    subfolder that cannot be read is an error.
    """
    if path.is_dir():
        found, problems = walk(path)
        for place, cause in problems:
            if unlisted is not None:
                unlisted[place.relative_to(path).as_posix()] = cause
            elif cause.startswith(UNREADABLE):
                raise DiscdashError(f"{place}: {cause} Allow that, or move it away.")
        files = [_on_disk(each, each.relative_to(path)) for each in found]
    elif not path.is_file():
        raise DiscdashError(f"{path}: there is no such file or folder.")
    elif len(files := _unpacked(_on_disk(path))) == 1 and files[0].name == path.name:
        files += _companions(path)
    if not any(file.path.name == "splits.md" for file in files):
        above = (folder / "splits.md" for folder in path.parents[:4])
        files += [_on_disk(each) for each in above if each.is_file()][:1]
    return files


def files_from_uploads(uploads: Iterable[tuple[str, bytes]]) -> list[SourceFile]:
    files = []
    for name, data in uploads:
        files += _unpacked(SourceFile(_inner_path(name), len(data), partial(io.BytesIO, data)))
    return files


def content_digest(files: Sequence[SourceFile]) -> str:
    """Covers names too, since they give documents their ids and splits."""
    total = sum(file.size for file in files)
    for file in files:
        file.require_readable_size()
    if total > limits.MAX_UNPACKED_BYTES:
        raise DiscdashError(
            f"These files hold {_megabytes(total)}, past the limit of "
            f"{_megabytes(limits.MAX_UNPACKED_BYTES)}. Name a folder that holds only the corpus."
        )
    digest = hashlib.sha256()
    for file in files:
        digest.update(f"{file.name!a} {hashlib.sha256(file.read()).hexdigest()}\n".encode())
    return digest.hexdigest()[:32]


def checked_members(file: SourceFile) -> list[Member] | None:
    """The members of an archive or a workbook, if its unpacked size is within the limits."""
    allowed = min(limits.MAX_UNPACKED_BYTES, max(file.size * limits.MAX_PACKING_RATIO, 1 << 26))
    with damage_explained(file.name):
        # Unpacked once, since each seek in a compressed tar would start from the beginning.
        data = decompressed(io.BytesIO(file.read())).read(allowed + 1)
        members = members_of(io.BytesIO(data)) if len(data) <= allowed else None
    unpacked = sum(member.size for member in members) if members else len(data)
    if unpacked > allowed or len(members or ()) > limits.MAX_FILES:
        raise DiscdashError(
            f"{file.name}: unpacks to more than {_megabytes(allowed)} or {limits.MAX_FILES:,} "
            "files, the limit for its size. Unpack the corpus yourself and name its folder."
        )
    if members is None and len(data) != file.size:  # a single compressed file
        return [Member(file.path.stem, len(data), partial(io.BytesIO, data))]
    return members


def _unpacked(file: SourceFile) -> list[SourceFile]:
    members = checked_members(file) if b"\0" in file.head(512) else None  # text has no NUL
    if members is None or any(each.name in ("[Content_Types].xml", "mimetype") for each in members):
        return [file]  # also an office document
    files = [
        SourceFile(_inner_path(name), size, opener, file.stamp) for name, size, opener in members
    ]
    return sorted(
        (each for each in files if not is_hidden(each.path.parts)), key=lambda it: it.path
    )


def _inner_path(name: str) -> PurePosixPath:
    parts = name.replace("\\", "/").split("/")
    return PurePosixPath(*(part for part in parts if part != ".."))


def _on_disk(path: Path, shown: Path | None = None) -> SourceFile:
    inner = PurePosixPath(shown.as_posix() if shown else path.name)
    status = path.stat()
    stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    return SourceFile(inner, status.st_size, lambda: path.open("rb"), stamp)


def _companions(path: Path) -> Iterator[SourceFile]:
    suffixes = {".rels": (".conllu", ".tok"), ".conllu": (".rels",), ".tok": (".rels",)}
    nearby = [path.with_suffix(suffix) for suffix in suffixes.get(path.suffix, ())]
    if path.suffix == ".json":
        nearby += [path.with_name("parses.json"), path.with_name("pdtb-parses.json")]
    if path.suffix == ".conllu":
        nearby.append(path.parent.parent / "const" / f"{path.stem}.ptb")
    yield from (_on_disk(each) for each in nearby if each != path and each.is_file())
    raw = path.parent.parent.parent / "raw" / path.parent.name / path.name
    beside = path.parent.parent / path.parent.name.replace("Ann", "Raw") / path.name  # BioDRB
    if found := [each for each in (raw, beside) if each != path and each.is_file()]:
        yield _on_disk(found[0], Path("raw", path.name))


def _megabytes(size: int) -> str:
    return f"{size / (1 << 20):,.0f} MB"
