"""The corpora at hand: the shipped sample, those that the user stored, and any path."""

from functools import lru_cache
from pathlib import Path

from discdash import paths
from discdash.corpus.model import Corpus
from discdash.corpus.serialization import read_corpus, read_header
from discdash.errors import require_choice
from discdash.progress import Progress, silent

_SUFFIX = ".json.gz"


def stored_path(name: str) -> Path:
    if name == "sample":
        return paths.data_dir() / "sample" / "corpus.json.gz"
    return paths.home() / "corpora" / f"{name}{_SUFFIX}"


def corpus_names() -> list[str]:
    stored = {path.name.removesuffix(_SUFFIX) for path in paths.home().glob(f"corpora/*{_SUFFIX}")}
    return [*sorted(stored, key=lambda name: (name != "gum", name)), "sample"]


def default_corpus() -> str:
    return "gum" if stored_path("gum").is_file() else "sample"


def load_corpus(name_or_path: str, progress: Progress = silent) -> Corpus:
    name = name_or_path or default_corpus()
    return _load(stored_path(name), name, corpus_digest(name))


def corpus_digest(name_or_path: str) -> str:
    name = name_or_path or default_corpus()
    require_choice("corpus", name, corpus_names())
    return read_header(stored_path(name))["digest"]


@lru_cache(maxsize=4)
def _load(path: Path, name: str, digest: str) -> Corpus:
    return read_corpus(path, name)
