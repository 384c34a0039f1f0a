"""The corpora at hand: the shipped sample, those that the user stored, and any path.

A corpus is named by its stored name or by a path, optionally followed by `@` and a split scheme.
"""

import math
import re
import shutil
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import lru_cache
from pathlib import Path
from typing import Any, Literal

from filelock import BaseFileLock, FileLock

from discdash.corpus import trash
from discdash.corpus.catalogue import CATALOGUE, INCOMPLETE, published
from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import files_at
from discdash.corpus.ingest import staging
from discdash.corpus.model import Corpus
from discdash.corpus.report import ImportReport
from discdash.corpus.serialization import (
    is_stored_corpus,
    is_whole,
    read_corpus,
    read_header,
    read_report,
    write_corpus,
)
from discdash.corpus.splits import SCHEMES
from discdash.errors import DiscdashError, require_choice
from discdash.files import paths
from discdash.progress import Progress, silent, stage

_SUFFIX = ".json.gz"
_NAME = re.compile(r"[^\W_][\w.-]{0,63}")
_BUILT_IN = ("gum", "sample")

FetchState = Literal["not fetched", "stored", "incomplete", "damaged", "name taken"]

_imported: dict[object, Path] = {}
"""Where the files at a path were stored, as long as their sizes and times stay the same."""


def stored_path(name: str) -> Path:
    if name == "sample":
        return paths.data_dir() / "sample" / "corpus.json.gz"
    return paths.home() / "corpora" / f"{name}{_SUFFIX}"


def index_path(name: str) -> Path:
    """The folder of a corpus's index, which is deleted when the corpus changes or is removed."""
    return paths.home() / "cache" / "relations" / name


def lock() -> BaseFileLock:
    """Hold it briefly, from checking what is stored until the change that depends on that."""
    return FileLock(paths.cache_dir("locks") / "corpora.lock", is_singleton=True)


def downloads_path(name: str) -> Path:
    return paths.home() / "downloads" / name


def download_corpus(name: str, progress: Progress = silent) -> Path:
    """The folder with a published corpus's files, downloading what it lacks."""
    published(name).download(downloads_path(name), progress)
    return downloads_path(name)


def fetch_corpus(name: str, progress: Progress = silent, partial: bool = False) -> Corpus:
    """Download a published corpus and store it under its name, unless that is done already.

    With `partial`, the splits that arrive are stored even if others do not.
    """
    record, folder = published(name), downloads_path(name)
    if (state := fetch_state(name)) == "name taken":
        raise DiscdashError(
            f"A corpus of yours is called {name!r}. To fetch the published one, first add yours "
            f"under another name, and then run: discdash corpus remove {name}"
        )
    if state != "stored":
        try:
            download_corpus(name, stage(progress, 0, 0.3))
        except DiscdashError as error:
            if not (splits := record.splits_in(folder)):
                raise
            if not partial:
                raise DiscdashError(
                    f"{error} To make do with {' and '.join(splits)}: "
                    f"discdash corpus fetch {name} --partial"
                ) from error
        corpus, report = record.read(folder, stage(progress, 0.3, 1))
        write_corpus(corpus, stored_path(name), report.to_json())
    return load_corpus(name)


def fetch_state(name: str) -> FetchState:
    """What is stored under a published corpus's name. A user may have taken it for their own."""
    if not (file := stored_path(name)).is_file():
        return "not fetched"
    if not is_whole(file):
        return "damaged" if name in _BUILT_IN or downloads_path(name).is_dir() else "name taken"
    notes = read_header(file)["notes"]
    # A fetched corpus has a note of credit, which starts with its title.
    if name not in _BUILT_IN and not any(x.startswith(published(name).title) for x in notes):
        return "name taken"
    return "incomplete" if any(note.startswith(INCOMPLETE) for note in notes) else "stored"


def _add_optional_layers(name: str, progress: Progress) -> None:
    """A fetched corpus that was stored without them gains them from its kept download."""
    if name not in CATALOGUE or "optional_digest" in (header := read_header(stored_path(name))):
        return
    if published(name).is_in(downloads_path(name)):
        corpus, report = published(name).read(downloads_path(name), progress)
        if corpus.digest == header["digest"]:
            write_corpus(corpus, stored_path(name), report.to_json())


def corpus_names() -> list[str]:
    stored = {path.name.removesuffix(_SUFFIX) for path in paths.home().glob(f"corpora/*{_SUFFIX}")}
    return [*sorted(stored, key=lambda name: (name != "gum", name)), "sample"]


def stored_digests() -> dict[str, str]:
    """The digest of each stored corpus whose header can be read."""
    digests = {}
    for name in corpus_names():
        with suppress(DiscdashError, OSError):
            digests[name] = read_header(stored_path(name))["digest"]
    return digests


def default_corpus() -> str:
    return "gum" if stored_path("gum").is_file() else "sample"


def load_corpus(name_or_path: str = "", progress: Progress = silent) -> Corpus:
    """A corpus by name, or from a file, folder or zip. With neither, the default one."""
    name, file = _resolve(name_or_path, progress)
    _add_optional_layers(name, progress)
    status = file.stat()
    return _load(file, name, (status.st_ino, status.st_mtime_ns, status.st_size))


def corpus_file(name_or_path: str, progress: Progress = silent) -> tuple[str, Path]:
    """A corpus's name and its stored file. Files at a path are read, but not parsed."""
    name, file = _resolve(name_or_path, progress, parse=False)
    _add_optional_layers(name, progress)
    return name, file


def corpus_digest(name_or_path: str) -> str:
    return read_header(_resolve(name_or_path, silent)[1])["digest"]


def corpus_language(name_or_path: str) -> str:
    return read_header(_resolve(name_or_path, silent)[1])["language"]


def corpus_notes(name_or_path: str, progress: Progress = silent) -> list[str]:
    """`Corpus.notes`, without opening the documents of a stored corpus."""
    return read_header(_resolve(name_or_path, progress)[1])["notes"]


def inspect_corpus(
    name_or_path: str, progress: Progress = silent, options: ImportOptions | None = None
) -> tuple[Corpus, ImportReport | None]:
    """A corpus and its report. Files at a path are not parsed, since counts do not depend on it."""
    if options in (None, ImportOptions()):
        name, file = _resolve(name_or_path, progress, parse=False)
    elif options and name_or_path and name_or_path not in corpus_names():
        path = Path(name_or_path).expanduser().resolve()
        name, file = str(path), staging.staged_path(path, options, progress)
    else:
        raise DiscdashError("A stored corpus has been read already. Name its files instead.")
    return read_corpus(file, name), stored_report(file)


def import_report(name_or_path: str) -> ImportReport | None:
    """How the corpus was read; `None` for the sample, which is compiled."""
    return stored_report(_resolve(name_or_path, silent)[1])


def add_corpus(
    name: str,
    path: str | Path,
    language: str = "",
    split: str = "given",
    columns: Mapping[str, str] | None = None,
    progress: Progress = silent,
    **more: Any,
) -> Corpus:
    """Store the corpus at a path under a name. On any error the store stays as it was.

    `more` takes the other fields of `ImportOptions`.
    """
    check_name(name)
    options = ImportOptions(language, dict(columns or {}), **more)
    with prepared(path, options, split, progress) as file, lock():
        header = read_header(file)
        if name not in corpus_names():
            require_free_name(name)
        elif stored_digests().get(name) != header["digest"]:
            raise DiscdashError(
                f"Another corpus is already called {name!r}. Choose another name, or give "
                "--replace to store this one in its place."
            )
        elif read_header(stored_path(name)) != header:
            copy_to_trash(name, "It was added again, from other files.")
        staging.copy_stored(file, stored_path(name))
    return load_corpus(name)


@contextmanager
def prepared(
    path: str | Path, options: ImportOptions, split: str, progress: Progress = silent
) -> Iterator[Path]:
    """Import the corpus at a path as a file to store. A failure leaves no copy in the cache."""
    require_choice("split", split, SCHEMES)
    path = Path(path).expanduser().resolve()
    steps = [staging.staged_path(path, options, stage(progress, 0, 0.3))]
    try:
        steps.append(staging.with_split(steps[0], split))  # refused before the slow step
        steps.append(staging.with_parses(steps[0], stage(progress, 0.3, 1)))
        steps.append(staging.with_split(steps[-1], split))
        yield steps[-1]
    except (DiscdashError, OSError):
        for file in set(steps) - {path}:
            file.unlink(missing_ok=True)
        raise


def require_free_name(name: str) -> None:
    check_name(name)
    if taken := [each for each in corpus_names() if each.casefold() == name.casefold()]:
        raise DiscdashError(
            f"Another corpus is already called {taken[0]!r}. Choose another name, or remove it "
            f"first: discdash corpus remove {taken[0]}"
        )


def check_name(name: str) -> None:
    if name.casefold() in _BUILT_IN:
        raise DiscdashError(f"The name {name!r} is reserved for a built-in corpus. Choose another.")
    if not _NAME.fullmatch(name):
        raise DiscdashError(
            f"{name!r} cannot name a corpus. Start with a letter or digit, and use up to 64 "
            "letters, digits, dots, hyphens and underscores."
        )


def remove_corpus(name: str) -> None:
    """Move a stored corpus to the trash. Its runs, and the files it was read from, stay."""
    if name == "sample":
        raise DiscdashError("The sample corpus is part of discdash and cannot be removed.")
    with lock():
        require_choice("corpus", name, corpus_names())
        copy_to_trash(name, trash.REMOVED)
        stored_path(name).unlink()
        purge_expired()
    shutil.rmtree(downloads_path(name), ignore_errors=True)


def copy_to_trash(name: str, why: str, set_aside: Sequence[trash.SetAside] = ()) -> None:
    """Keep the present state for a week. The caller holds the lock, and then replaces the file."""
    trash.put(name, stored_path(name), why, set_aside)
    shutil.rmtree(index_path(name), ignore_errors=True)


def purge(states: list[trash.Trashed], cached_before: float = math.inf) -> None:
    with lock():
        stored = dict.fromkeys(corpus_names(), "") | stored_digests()  # damaged ones stay too
        trash.purge(states, stored, cached_before)


def purge_expired() -> None:
    if expired := trash.expired():
        purge(expired, cached_before=expired[0].time)


def _resolve(written: str, progress: Progress, parse: bool = True) -> tuple[str, Path]:
    """The name under which the corpus can be loaded again from any folder, and its stored file."""
    written = str(written) or default_corpus()
    if written in corpus_names():
        return written, stored_path(written)
    path = Path(written).expanduser()
    if path.exists():
        return str(path.resolve()), _import(path.resolve(), progress, parse)
    base, _, scheme = written.rpartition("@")
    if base and (scheme in SCHEMES or base in corpus_names()):
        name, file = _resolve(base, progress, parse)
        return f"{name}@{scheme}", staging.with_split(file, scheme)
    if written in CATALOGUE:
        raise DiscdashError(
            f"{published(written).title} is not here yet. Download it with: "
            f"discdash corpus fetch {written}"
        )
    raise DiscdashError(
        f"{written}: there is no such corpus, file or folder. Give a path, or one of: "
        f"{', '.join(corpus_names())}."
    )


def _import(path: Path, progress: Progress, parse: bool) -> Path:
    if is_stored_corpus(path):
        return staging.with_parses(path, progress) if parse else path
    stamps = tuple((file.name, file.stamp) for file in files_at(path))
    key = (paths.home(), path, stamps, staging.tokenizers())
    if key not in _imported or not is_whole(_imported[key]):
        _imported[key] = staging.staged_path(
            path, ImportOptions(), stage(progress, 0, 0.3 if parse else 1)
        )
    return staging.with_parses(_imported[key], stage(progress, 0.3, 1)) if parse else _imported[key]


def stored_report(file: Path) -> ImportReport | None:
    fields = read_report(file)
    return ImportReport.from_json(fields) if fields else None


@lru_cache(maxsize=4)
def _load(file: Path, name: str, stamp: object) -> Corpus:
    return read_corpus(file, name)
