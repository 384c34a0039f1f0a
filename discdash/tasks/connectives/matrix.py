"""From candidates to rows of a feature matrix."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from itertools import count, groupby

import numpy as np
from scipy import sparse

from discdash.encoders import frozen
from discdash.progress import Progress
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
    seen: dict[str, int] = defaultdict(count().__next__)
    matrix = _rows(candidates, config, partial(map, seen.__getitem__), seen, progress)
    counts = np.bincount(matrix.indices).tolist()
    cutoff = FEATURE_SETS[config.features].cutoff
    names = sorted(name for name, times in zip(seen, counts, strict=True) if times >= cutoff)
    return names, matrix[:, [seen[name] for name in names]]


def one_hot(
    candidates: Sequence[Candidate],
    config: ConnectiveConfig,
    index: Mapping[str, int],
    progress: Progress,
) -> sparse.csr_array:
    """The matrix over known features; others are ignored."""

    def columns(names: Iterable[str]) -> list[int]:
        return [index[name] for name in names if name in index]

    return _rows(candidates, config, columns, index, progress)


def _rows(
    candidates: Sequence[Candidate],
    config: ConnectiveConfig,
    columns: Callable[[Iterable[str]], Iterable[int]],
    index: Mapping[str, int],
    progress: Progress,
) -> sparse.csr_array:
    extract = FEATURE_SETS[config.features].extract
    indices: list[int] = []
    row_starts = [0]
    for at, candidate in enumerate(candidates):
        if at % _REPORT_EVERY == 0:
            progress(at / len(candidates), "Extracting features")
        indices += columns(extract(candidate.occurrence, config.syntax))
        row_starts.append(len(indices))
    parts = np.ones(len(indices)), np.array(indices, np.int32), np.array(row_starts, np.int32)
    matrix = sparse.csr_array(parts, shape=(len(candidates), len(index)))
    matrix.sum_duplicates()
    matrix.data[:] = 1  # a feature that is named twice counts once
    return matrix


def contextual_vectors(
    candidates: Sequence[Candidate], encoder: str, progress: Progress
) -> np.ndarray:
    """One row per candidate, of which there is at least one: its words' mean state."""
    items = []
    occurrences = (candidate.occurrence for candidate in candidates)
    for words, group in groupby(occurrences, key=lambda each: each.sentence.forms):
        items.append((words, [(each.start, each.end) for each in group]))
    return np.vstack(frozen.load_encoder(encoder).span_vectors(items, progress))
