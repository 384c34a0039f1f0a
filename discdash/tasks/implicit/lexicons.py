"""The word lists behind three extra templates: open stand-ins, or the user's originals."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from discdash.errors import DiscdashError, require_choice
from discdash.files.paths import cache_dir, home
from discdash.files.storage import file_digest, read_json, write_json
from discdash.progress import Progress, silent
from discdash.tasks.implicit.lexicon_files import read_original, read_stand_in
from discdash.tasks.implicit.templates import TEMPLATES

FORMAT = 1
Entries = dict[str, list[str]]


@dataclass(frozen=True)
class Lexicon:
    original: str
    stand_in: str
    package: str  # the stand-in's name in NLTK's data


LEXICONS = {
    "levin": Lexicon("Levin's verb classes", "VerbNet", "verbnet"),
    "mpqa": Lexicon("the MPQA lexicon", "Hu and Liu's opinion lexicon", "opinion_lexicon"),
    "inquirer": Lexicon("the General Inquirer", "WordNet's lexicographer classes", "wordnet"),
}


def _own_file(name: str) -> Path:
    require_choice("lexicon", name, LEXICONS)
    return home() / "lexicons" / f"{name}.json"


def _stand_in_file(name: str) -> Path:
    return cache_dir("lexicons") / f"{name}-{FORMAT}.json"


def _in_nltk_data(name: str) -> bool:
    import nltk

    package = LEXICONS[name].package
    for resource in (f"corpora/{package}.zip", f"corpora/{package}"):
        try:
            nltk.data.find(resource)
        except LookupError:
            continue
        return True
    return False


def source_of(name: str) -> str | None:
    """What a lexicon's entries come from, in words; `None` if it is missing."""
    if _own_file(name).exists():
        return f"{LEXICONS[name].original} (your copy)"
    if _stand_in_file(name).exists() or _in_nltk_data(name):
        return f"{LEXICONS[name].stand_in}, standing in for {LEXICONS[name].original}"
    return None


def missing_lexicons(extra: Iterable[str]) -> list[str]:
    needed = [TEMPLATES[template].lexicon for template in extra]
    return [name for name in needed if name and source_of(name) is None]


def missing_message(name: str) -> str:
    lexicon = LEXICONS[name]
    return (
        f"{lexicon.stand_in}, the stand-in for {lexicon.original}, is not installed. "
        f"Run `discdash lexicon fetch {name}`, or set NLTK_DATA to a folder that has it."
    )


def fetch_lexicon(name: str, progress: Progress = silent) -> None:
    """Download a stand-in with NLTK's downloader, unless it is there."""
    from nltk.downloader import Downloader

    require_choice("lexicon", name, LEXICONS)
    if _in_nltk_data(name):
        return
    progress(0, f"Downloading {LEXICONS[name].stand_in}")
    try:
        Downloader().download(LEXICONS[name].package, quiet=True, raise_on_error=True)
    except (OSError, ValueError) as error:
        raise DiscdashError(
            f"Cannot download {LEXICONS[name].stand_in}: {error}. "
            "Check the network, or set NLTK_DATA to a folder that has it."
        ) from error


def add_lexicon(name: str, path: Path) -> int:
    """Use the user's original from now on; gives its number of words."""
    target = _own_file(name)
    entries = read_original(name, path)
    write_json(target, {"format": FORMAT, "entries": entries})
    return len(entries)


def remove_lexicon(name: str) -> None:
    if not _own_file(name).exists():
        raise DiscdashError(f"You have added no copy of {LEXICONS[name].original}.")
    _own_file(name).unlink()


def _file_of(name: str) -> Path:
    if _own_file(name).exists():
        return _own_file(name)
    compiled = _stand_in_file(name)
    if not compiled.exists():
        if not _in_nltk_data(name):
            raise DiscdashError(missing_message(name))
        write_json(compiled, {"format": FORMAT, "entries": read_stand_in(name)})
    return compiled


@cache
def _read(path: Path, modified: int) -> tuple[Entries, str]:
    stored = read_json(path)
    if stored["format"] > FORMAT:
        raise DiscdashError(f"{path} comes from a newer discdash. Upgrade to read it.")
    return stored["entries"], file_digest(path)


def load_lexicon(name: str) -> Entries:
    """Each lower-cased word's classes."""
    path = _file_of(name)
    return _read(path, path.stat().st_mtime_ns)[0]


def lexicon_digest(name: str) -> str:
    path = _file_of(name)
    return _read(path, path.stat().st_mtime_ns)[1]
