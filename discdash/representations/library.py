"""Finds a representation by name or path: shipped, in the user's store, or in a file."""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

from filelock import FileLock

from discdash.errors import DiscdashError, require_choice
from discdash.files.paths import cache_dir, data_dir, home
from discdash.files.storage import atomic, digest_of
from discdash.progress import Progress, silent
from discdash.representations.base import Representation
from discdash.representations.catalogue import CATALOGUE
from discdash.representations.readers import convert, source_files
from discdash.representations.store import ABOUT, About, read_about, read_representation

SHIPPED_SIZES = {
    "brown": (100, 320, 1000, 3200),
    "cnw": (25, 50, 100, 200),
    "hlbl": (50, 100),
    "hpca": (50, 100, 200),
}
SHIPPED = tuple(f"{method}-{size}" for method, sizes in SHIPPED_SIZES.items() for size in sizes)
_PREFIX_OF = {"hpca-50": "hpca-200", "hpca-100": "hpca-200"}
_RESERVED = (*SHIPPED, "onehot", "encoder", "cloze")
_NAME = re.compile(r"\w(?:[\w.-]{0,62}\w)?")


def user_names() -> list[str]:
    stored = (about.parent.name for about in (home() / "vectors").glob(f"*/{ABOUT}"))
    return sorted(name for name in stored if _NAME.fullmatch(name))


def representation_names() -> list[str]:
    return [*SHIPPED, *user_names()]


def load_representation(name_or_path: str | Path, progress: Progress = silent) -> Representation:
    """A file is converted on first use; after that it opens at once."""
    name = str(name_or_path)
    return _load(name, _folder(name, progress), representation_digest(name))


def representation_digest(name_or_path: str | Path) -> str:
    """A hash of the content, whatever the name or the file format."""
    return describe(name_or_path)["digest"]


def describe(name_or_path: str | Path) -> About:
    """What is known of a representation without loading it."""
    name = str(name_or_path)
    about = read_about(_folder(name, silent))
    if name in _PREFIX_OF:
        size = int(name.partition("-")[2])
        about |= {"size": size, "digest": digest_of([about["digest"], size])}
    return about


def describe_all() -> tuple[dict[str, About], dict[str, str]]:
    """Every stored representation that can be read, and why each other one cannot."""
    described, problems = {}, {}
    for name in representation_names():
        try:
            described[name] = describe(name)
        except DiscdashError as error:
            problems[name] = str(error)
    return described, problems


@lru_cache(maxsize=24)
def _load(name: str, folder: Path, digest: str) -> Representation:
    return read_representation(folder, name, describe(name))


def require_known(name: str, choices: list[str]) -> None:
    """Refuse what is neither one of `choices` nor the path of a file or folder."""
    path = Path(name).expanduser()
    if name in choices or (name and path.exists()):
        return
    if name in CATALOGUE:
        raise DiscdashError(f"{name} is not here yet. First run: discdash vectors fetch {name}")
    if path.name != name:
        raise DiscdashError(f"{path} does not exist. Name a file or folder of word vectors.")
    require_choice("representation", name, choices)


def _folder(name: str, progress: Progress) -> Path:
    if name in SHIPPED:
        return data_dir() / "vectors" / _PREFIX_OF.get(name, name)
    if name in user_names():
        return home() / "vectors" / name
    require_known(name, representation_names())
    path = Path(name).expanduser()
    return path if (path / ABOUT).is_file() else _converted(path, progress)


def _converted(path: Path, progress: Progress) -> Path:
    folder = _cache_entry(path)
    place = folder.name.partition("-")[0]
    if not folder.exists():
        with FileLock(folder.with_name(f"{place}.lock")):
            if not folder.exists():
                for outdated in folder.parent.glob(f"{place}-*"):
                    shutil.rmtree(outdated, ignore_errors=True)
                with atomic(folder) as temporary:
                    convert(path, temporary, progress)
    return folder


def _cache_entry(path: Path) -> Path:
    """Named after where the file is, and after its size and times, which any change alters."""
    stats = {str(file.resolve()): file.stat() for file in source_files(path)}
    stamps = {file: (s.st_size, s.st_mtime_ns, s.st_ctime_ns) for file, s in stats.items()}
    return cache_dir("vectors") / f"{digest_of(str(path.resolve()))}-{digest_of(stamps)}"


@contextmanager
def new_entry(name: str) -> Iterator[Path]:
    """Yields the path at which to write a representation; it is stored only on success."""
    if not _NAME.fullmatch(name):
        raise DiscdashError(
            f"{name!r} cannot name a representation. Use up to 64 letters and digits, "
            "with - _ or . between them."
        )
    if name.lower() in _RESERVED:
        raise DiscdashError(f"{name!r} names a built-in representation. Choose another name.")
    _refuse_taken(name)
    with atomic(home() / "vectors" / name) as temporary:
        yield temporary
        _refuse_taken(name)


def _refuse_taken(name: str) -> None:
    if name.lower() in map(str.lower, user_names()):
        raise DiscdashError(
            f"There are already vectors named {name!r}. Choose another name, or first run: "
            f"discdash vectors remove {name}"
        )


def add_representation(
    name: str, path: str | Path, progress: Progress = silent, encoding: str = ""
) -> About:
    """Copies a file of vectors or clusters, in any known format, into the user's store."""
    path = Path(path).expanduser()
    with new_entry(name) as temporary:
        ready = path if (path / ABOUT).is_file() else _cache_entry(path)
        if ready == path or (ready.exists() and not encoding):
            read_representation(ready, name, read_about(ready))
            shutil.copytree(ready, temporary)
        else:
            convert(path, temporary, progress, encoding)
    return describe(name)


def fetch_representation(name: str, progress: Progress = silent) -> About:
    """Puts vectors of the catalogue into the user's store, unless they are there."""
    require_choice("vectors", name, CATALOGUE)
    record = CATALOGUE[name]
    origin = f"{record.origin}, under {record.terms}"
    with FileLock(cache_dir("locks") / f"vectors-{name}.lock"):
        if name not in user_names() or describe(name)["origin"] != origin:
            with new_entry(name) as temporary:
                record.write(temporary, {"origin": origin}, progress)
    return describe(name)


def remove_representation(name: str) -> None:
    if name in SHIPPED:
        raise DiscdashError(f"{name} comes with discdash and cannot be removed.")
    if name not in user_names():
        yours = ", ".join(user_names()) or "none"
        raise DiscdashError(f"You have no vectors named {name!r}. Yours: {yours}.")
    _load.cache_clear()  # Windows does not delete a file that is still mapped
    shutil.rmtree(home() / "vectors" / name)


def name_from(file_name: str) -> str:
    """A name that the store accepts, made of a file's."""
    stem = re.sub(r"(\.(txt|vec|bin|gz|bz2|xz|zip|tar|tgz))+$", "", file_name, flags=re.IGNORECASE)
    return re.sub(r"[^\w.]+", "-", stem)[:48].strip("-.") or "mine"
