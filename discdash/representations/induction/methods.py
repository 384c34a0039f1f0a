"""Runs a method of induction on a text and stores the result."""

import importlib
import shutil
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import NamedTuple

from discdash.errors import DiscdashError, require_choice
from discdash.files.paths import cache_dir
from discdash.files.storage import atomic
from discdash.progress import Progress, silent, stage
from discdash.representations import library, store
from discdash.representations.induction.text import NumberedText, Spool

Passages = Callable[[Progress], Iterable[Sequence[str]]]
"""Reads a text as lists of tokens, reporting how far it is."""


class Method(NamedTuple):
    title: str
    loss: str
    max_size: int
    lowercase: bool = False


METHODS = {  # each is the module of that name in this package
    "brown": Method("Brown clusters", "bits per word of the class bigram model", 5000),
    "cnw": Method("CnW", "ranking loss", 1000),
    "hlbl": Method("HLBL", "bits per word", 1000),
    "hpca": Method("H-PCA", "squared Hellinger residual", 1000, lowercase=True),
}


def induce(
    name: str,
    passages: Passages,
    source: str,
    method: str = "hpca",
    size: int = 100,
    min_count: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> store.About:
    """Induces a representation and keeps it in the user's store under `name`."""
    require_choice("method", method, METHODS)
    if not 2 <= size <= METHODS[method].max_size:
        raise DiscdashError(
            f"The size of {method} runs from 2 to {METHODS[method].max_size:,}, not {size:,}."
        )
    with library.new_entry(name) as temporary, _spooled(passages, stage(progress, 0, 0.1)) as spool:
        progress(0.1, "counting words")
        text = spool.text(METHODS[method].lowercase, min_count)
        _write(temporary, text, source, method, size, seed, stage(progress, 0.15, 1))
    return library.describe(name)


def induce_shipped(folder: Path, methods: Sequence[str], progress: Progress = silent) -> None:
    """Rebuilds the representations that come with discdash, from NLTK's corpora."""
    from discdash.representations.induction.nltk_text import CORPORA, nltk_passages

    for method in methods:
        require_choice("method", method, METHODS)
    source = f"NLTK's corpora {', '.join(CORPORA)}"
    with _spooled(nltk_passages, stage(progress, 0, 0.05)) as spool:
        for number, method in enumerate(methods):
            text = spool.text(METHODS[method].lowercase, None)
            sizes = library.SHIPPED_SIZES[method]
            if method == "hpca":  # its smaller sizes are prefixes of the largest
                sizes = sizes[-1:]
            share = 0.95 / len(methods) / len(sizes)
            for step, size in enumerate(sizes, number * len(sizes)):
                name, start = f"{method}-{size}", 0.05 + step * share
                report = stage(progress, start, start + share, f"{name}: ")
                with atomic(folder / name) as temporary:
                    _write(temporary, text, source, method, size, 0, report)
                    shutil.rmtree(folder / name, ignore_errors=True)


@contextmanager
def _spooled(passages: Passages, progress: Progress) -> Iterator[Spool]:
    # Not the system's temporary folder, which may be held in memory.
    parent = cache_dir("induction")
    with tempfile.TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder:
        yield Spool.write(passages(progress), Path(folder))


def _write(
    folder: Path,
    text: NumberedText,
    source: str,
    method: str,
    size: int,
    seed: int,
    progress: Progress,
) -> None:
    if size >= len(text.words):
        raise DiscdashError(
            f"Only {len(text.words):,} words occur at least {text.min_count} times, which is too "
            f"few for a size of {size:,}. Give more text, or lower --size or --min-count."
        )
    module = importlib.import_module(f"{__package__}.{method}")
    induced = module.induce(text, size, seed, progress)
    about = {
        "lowercased": METHODS[method].lowercase,
        "origin": f"{METHODS[method].title} induced from {source}",
        "method": method,
        "tokens": len(text.train),
        "min_count": text.min_count,
        "seed": seed,
        "loss": METHODS[method].loss,
        "held_out": {
            str(size): {key: round(float(loss), 4) for key, loss in losses._asdict().items()}
            for size, losses in induced.held_out.items()
        },
    }
    if induced.paths is None:
        store.write_quantised(folder, text.words, induced.vectors, about)
    else:
        store.write_clusters(folder, text.words, induced.paths, text.counts[:-1].tolist(), about)
