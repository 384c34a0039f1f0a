"""The texts in a folder, a zip, a table or an upload: their names, and their subfolders."""

import io
import shutil
import unicodedata
import uuid
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path, PurePosixPath

from discdash.corpus.formats.sources import SourceFile, files_at, files_from_uploads
from discdash.corpus.ingest import own_export
from discdash.errors import DiscdashError, require_choice
from discdash.files.archives import is_hidden
from discdash.files.decoding import codec_name
from discdash.files.paths import cache_dir
from discdash.files.storage import atomic, digest_of
from discdash.pipeline.batches import read_text, text_names
from discdash.reading.files import MAX_BYTES, SUFFIXES, TABLE_SUFFIXES
from discdash.reading.source import MARKUPS, Source
from discdash.reading.tables import TextRow, TextTable, read_text_table
from discdash.texts.group_table import names_texts

_ARCHIVES = (".zip", ".tar", ".tgz", ".gz", ".bz2", ".xz")
_LEFT_BY_SYSTEMS = ("thumbs.db", "desktop.ini", "splits.md")  # the last comes from `files_at`
_EXPORTED = b"A corpus from discdash."  # how the README of an exported zip starts
_KINDS = ", ".join(filter(None, SUFFIXES))


@dataclass(frozen=True)
class ReadOptions:
    encoding: str = ""
    markup: str = ""
    text_column: str = ""


@dataclass(frozen=True)
class GivenText:
    """A file, or a table's row. It is read when first needed."""

    id: str
    group: str
    name: str  # in reports
    read: Callable[[], Source]
    columns: Mapping[str, str] = field(default_factory=dict)
    table: SourceFile | None = None  # a row's file, unless the user chose the column of texts

    @cached_property
    def _outcome(self) -> tuple[Source, str]:
        try:
            return self.read(), ""
        except DiscdashError as error:
            return Source(""), str(error)

    @property
    def source(self) -> Source:
        return self._outcome[0]

    @property
    def problem(self) -> str:
        """Why it cannot be read, or "". An unreadable file's text is empty."""
        return self._outcome[1]

    @property
    def text(self) -> str:
        return self.source.text

    @cached_property
    def digest(self) -> str:
        """Covers the text and its format, which is all that its analysis depends on."""
        return digest_of(repr(replace(self.source, notes=())))


@dataclass(frozen=True)
class Folder:
    """The texts and tables in a folder, an archive or an upload."""

    texts: Sequence[GivenText] = ()
    tables: Sequence[SourceFile] = ()  # which may give the texts' groups
    passed_over: Mapping[str, str] = field(default_factory=dict)  # the cause, by name
    notes: Sequence[str] = ()
    requires_groups: bool = False  # the user named its table as one of groups
    headers: Sequence[str] = ()  # of the tables whose rows are texts

    def require_texts(self, where: str, or_table: bool) -> None:
        """A table of groups is enough for a corpus that has its texts already."""
        if self.texts or (or_table and (self.tables or not where)):
            return
        causes = "".join(f" {name}: {cause}" for name, cause in [*self.passed_over.items()][:3])
        raise DiscdashError(
            f"There is no text in {where or 'what was given'}. Give files that end in {_KINDS}, "
            f"or a table with a text in each row.{causes}"
        )


def folder_at(
    path: str, groups: str | Sequence[SourceFile] = "", options: ReadOptions | None = None
) -> Folder:
    """`groups` is a table of groups, or its path. Either it or `path` may be empty."""
    files: list[SourceFile] = []
    unlisted: dict[str, str] = {}
    if path:
        files = files_at(root := Path(path).expanduser(), unlisted)
        files = files if root.is_dir() else _without_shared_folder(files)
    if isinstance(groups, str):
        groups = files_at(Path(groups).expanduser())[:1] if groups else []
    folder = folder_of(files, groups, options)
    return replace(folder, passed_over={**unlisted, **folder.passed_over})


def folder_of(
    files: Sequence[SourceFile],
    groups: Sequence[SourceFile] = (),
    options: ReadOptions | None = None,
) -> Folder:
    options = options or ReadOptions()
    if options.markup:
        require_choice("markup", options.markup, MARKUPS)
    encoding = options.encoding and codec_name(options.encoding)
    if any(file.path.name == own_export.LAYERS for file in files):
        raise DiscdashError(
            "These files hold an export, whose texts have been analysed already. Add it on the "
            "Data page, or without --texts: its groups and decisions then come with it."
        )
    if any(x.path.name == "README.txt" and x.head(64).startswith(_EXPORTED) for x in files):
        raise DiscdashError(
            "These files hold an export of relations, and no raw texts. Add it on the Data page, "
            "or without --texts."
        )
    loose, tables, passed_over = [], [], {}
    for file in files:
        suffix = file.path.suffix.lower()
        if suffix in TABLE_SUFFIXES:
            if not any(file.read() == table.read() for table in groups):
                tables.append(replace(file, encoding=encoding))
        elif file.path.name.lower() in _LEFT_BY_SYSTEMS:
            continue
        elif suffix in SUFFIXES:
            loose.append(file)
        else:
            passed_over[file.name] = f"Only files that end in {_KINDS} are read."

    def read(file: SourceFile) -> Source:
        return read_text(file.head(MAX_BYTES + 1), file.name, encoding, options.markup)

    paths = [file.path for file in loose]
    texts = [
        GivenText(identifier, group, file.name, partial(read, file))
        for file, (identifier, group) in zip(loose, text_names(paths), strict=True)
    ]
    ids, is_alone = [text.id for text in texts], len(loose) + len(tables) == 1
    table_names = text_names(paths + [file.path for file in tables])[len(loose) :]
    others: list[SourceFile] = []
    notes: list[str] = []
    headers: list[str] = []
    for file, (stem, group) in zip(tables, table_names, strict=True):
        if ids and names_texts(file, ids):
            others.append(file)
            continue
        try:
            table = read_text_table(file, options.text_column, options.markup)
        except DiscdashError as error:
            if is_alone:
                raise
            passed_over[file.name] = str(error)
            continue
        if not table:
            others.append(file)
            continue
        # The next table may number its rows too, so such rows are named after their table.
        prefix = "" if is_alone and not _is_numbered(table) else f"{stem}/"
        for row in table.rows:
            text = _row_text(row, prefix, group, file.name)
            texts.append(text if options.text_column else replace(text, table=file))
        notes += table.notes
        headers += table.columns
    return Folder(texts, groups or others, passed_over, notes, bool(groups), headers)


def _is_numbered(table: TextTable) -> bool:
    """Whether its ids merely count the rows."""
    numbers = [int(row.id) for row in table.rows if row.id.isdecimal()]
    return len(numbers) == len(table.rows) and min(numbers, default=0) < 10


def _row_text(row: TextRow, prefix: str, group: str, file: str) -> GivenText:
    return GivenText(prefix + row.id, group, f"{file}#{row.id}", lambda: row.source, row.columns)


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
            files += _under(path.name.partition(".")[0] if several else "", found)
        elif not is_hidden(path.parts):  # not opened yet: a damaged one must cost only itself
            loose.append(SourceFile(path, len(data), partial(io.BytesIO, data)))
    seen: Counter[str] = Counter()
    distinct = []
    for file in _under(group, [*files, *_without_shared_folder(loose)]):
        seen[key := unicodedata.normalize("NFC", file.name).casefold()] += 1
        stem = f"{file.path.stem} ({seen[key]})" if seen[key] > 1 else file.path.stem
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
    """Delete a folder that `keep_for_job` made. Any other path is the user's own, and stays."""
    if path.parent == cache_dir("uploads"):
        shutil.rmtree(path, ignore_errors=True)


def _under(folder: str, files: Sequence[SourceFile]) -> list[SourceFile]:
    name = folder.replace("/", "-").replace("\\", "-").strip(". ")
    return [replace(file, path=name / file.path) for file in files]


def _without_shared_folder(files: Sequence[SourceFile]) -> list[SourceFile]:
    """Strip the folders that all the files lie in, which are no groups."""
    inner = [file for file in files if file.path.name.lower() not in _LEFT_BY_SYSTEMS]
    while len({file.path.parts[0] for file in inner}) == 1 and inner[0].path.parent.name:
        inner = [replace(file, path=PurePosixPath(*file.path.parts[1:])) for file in inner]
    return inner
