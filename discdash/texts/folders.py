"""The texts in a folder, a zip or an upload: their names, and the groups that subfolders make."""

import io
import shutil
import unicodedata
import uuid
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from discdash.corpus.formats.sources import SourceFile, files_at, files_from_uploads
from discdash.errors import DiscdashError
from discdash.files.archives import is_hidden
from discdash.files.paths import cache_dir
from discdash.files.storage import atomic
from discdash.pipeline.batches import text_names
from discdash.reading.files import MAX_BYTES, SUFFIXES, read_source
from discdash.reading.source import Source

TABLE_SUFFIXES = (".csv", ".tsv", ".xlsx")
_ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_LEFT_BY_SYSTEMS = ("thumbs.db", "desktop.ini", "splits.md")  # the last comes from `files_at`


@dataclass(frozen=True)
class TextFile:
    file: SourceFile
    id: str
    group: str

    def read(self, encoding: str) -> Source:
        return read_source(self.file.head(MAX_BYTES + 1), self.file.name, encoding)


@dataclass(frozen=True)
class Folder:
    texts: Sequence[TextFile] = ()
    tables: Sequence[SourceFile] = ()  # one of which may give the texts' groups
    others: Sequence[SourceFile] = ()


def folder_at(path: Path) -> Folder:
    files = files_at(path)
    return folder_of(files if path.is_dir() else _without_shared_folder(files))


def folder_of(files: Sequence[SourceFile]) -> Folder:
    texts, tables, others = [], [], []
    for file in files:
        if (suffix := file.path.suffix.lower()) in TABLE_SUFFIXES:
            tables.append(file)
        elif file.path.name.lower() in _LEFT_BY_SYSTEMS:
            continue
        elif suffix in SUFFIXES:
            texts.append(file)
        else:
            others.append(file)
    names = text_names([file.path for file in texts])
    return Folder(
        [TextFile(x, *name) for x, name in zip(texts, names, strict=True)], tables, others
    )


def uploaded_files(uploads: Sequence[tuple[str, bytes]], group: str = "") -> list[SourceFile]:
    """Uploads laid out as one folder, under `group` if there is one.

    Each of several archives is a subfolder. Files of the same name are numbered.
    """
    several = sum(name.lower().endswith(_ARCHIVES) for name, _ in uploads) > 1
    files: list[SourceFile] = []
    loose: list[SourceFile] = []
    for name, data in uploads:
        path = PurePosixPath(name.replace("\\", "/"))
        if name.lower().endswith(_ARCHIVES):
            found = _without_shared_folder(files_from_uploads([(name, data)]))
            files += _under(path.name.partition(".")[0] * several, found)
        elif not is_hidden(path.parts):  # not opened yet: a damaged one must cost only itself
            loose.append(SourceFile(path, len(data), partial(io.BytesIO, data)))
    seen: Counter[str] = Counter()
    distinct = []
    for file in _under(group, [*files, *_without_shared_folder(loose)]):
        seen[key := unicodedata.normalize("NFC", file.name).casefold()] += 1
        stem = file.path.stem + f" ({seen[key]})" * (seen[key] > 1)
        distinct.append(replace(file, path=file.path.with_stem(stem)))
    return distinct


def keep_for_job(files: Iterable[SourceFile]) -> Path:
    """A folder of these files, which stays until `discard_upload`, so that a job can resume."""
    folder = cache_dir("uploads") / uuid.uuid4().hex
    with atomic(folder) as temporary:
        temporary.mkdir()
        for file in files:
            if not (target := temporary / file.path).resolve().is_relative_to(temporary.resolve()):
                raise DiscdashError(f"{file.name} leads out of its folder. Rename it.")
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(file.read())
    return folder


def discard_upload(path: Path) -> None:
    """Any other path is the user's own, and stays."""
    if path.parent == cache_dir("uploads"):
        shutil.rmtree(path, ignore_errors=True)


def _under(folder: str, files: Sequence[SourceFile]) -> list[SourceFile]:
    name = folder.replace("/", "-").replace("\\", "-").strip(". ")
    return [replace(file, path=name / file.path) for file in files]


def _without_shared_folder(files: Sequence[SourceFile]) -> list[SourceFile]:
    """An archive of a folder holds that folder, which is no group."""
    inner = [file for file in files if file.path.name.lower() not in _LEFT_BY_SYSTEMS]
    while len({file.path.parts[0] for file in inner}) == 1 and inner[0].path.parent.name:
        inner = [replace(file, path=PurePosixPath(*file.path.parts[1:])) for file in inner]
    return inner
