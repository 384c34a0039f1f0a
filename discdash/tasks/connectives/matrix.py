"""From candidates to rows of a feature matrix."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby

import numpy as np
from scipy import sparse

from discdash.progress import Progress
from discdash.representations import encoders
from discdash.tasks.connectives.candidates import Candidate
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.connectives.features import FEATURE_SETS

_REPORT_EVERY = 1_000


def features_of(candidate: Candidate, config: ConnectiveConfig) -> list[str]:
    extracted = FEATURE_SETS[config.features].extract(candidate.occurrence, config.syntax)
    return list(dict.fromkeys(extracted))


def learn_features(
    candidates: Sequence[Candidate], config: ConnectiveConfig, progress: Progress
) -> tuple[list[str], sparse.csr_array]:
    """The names of the features that training candidates have, sorted, and their matrix."""
    seen: dict[str, int] = {}

    def columns(names: list[str]) -> list[int]:
        return [seen.setdefault(name, len(seen)) for name in names]

    indices, row_starts = _rows(candidates, config, columns, progress)
    counts = np.bincount(indices).tolist()
    cutoff = FEATURE_SETS[config.features].cutoff
    names = sorted(name for name, count in zip(seen, counts, strict=True) if count >= cutoff)
    return names, _ones(indices, row_starts, len(seen))[:, [seen[name] for name in names]]


def one_hot(
    candidates: Sequence[Candidate],
    config: ConnectiveConfig,
    index: Mapping[str, int],
    progress: Progress,
) -> sparse.csr_array:
    """The matrix over known features; others are ignored."""

    def columns(names: list[str]) -> list[int]:
        return [index[name] for name in names if name in index]

    return _ones(*_rows(candidates, config, columns, progress), len(index))


def _rows(
    candidates: Sequence[Candidate],
    config: ConnectiveConfig,
    columns: Callable[[list[str]], Iterable[int]],
    progress: Progress,
) -> tuple[np.ndarray, np.ndarray]:
    indices, row_starts = array("i"), array("i", [0])
    for at, candidate in enumerate(candidates):
        if at % _REPORT_EVERY == 0:
            progress(at / len(candidates), "Extracting features")
        indices.extend(columns(features_of(candidate, config)))
        row_starts.append(len(indices))
    return np.array(indices, np.int32), np.array(row_starts, np.int32)


def _ones(indices: np.ndarray, row_starts: np.ndarray, width: int) -> sparse.csr_array:
    shape = len(row_starts) - 1, width
    return sparse.csr_array((np.ones(len(indices)), indices, row_starts), shape=shape)


def contextual_vectors(
    candidates: Sequence[Candidate], encoder: str, progress: Progress
) -> np.ndarray:
    """One row per candidate, of which there is at least one: its words' mean state."""
    items = []
    occurrences = (candidate.occurrence for candidate in candidates)
    for words, group in groupby(occurrences, key=lambda each: each.sentence.forms):
        items.append((words, [(each.start, each.end) for each in group]))
    return np.vstack(encoders.load_encoder(encoder).span_vectors(items, progress))
