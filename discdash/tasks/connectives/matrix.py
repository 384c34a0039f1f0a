"""From candidates to rows of a feature matrix."""

from collections.abc import Iterator, Sequence
from itertools import groupby

import numpy as np
from scipy import sparse

from discdash.encoders import frozen
from discdash.learning.feature_index import FeatureIndex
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
    rows = _rows(candidates, config, progress)
    index, matrix = FeatureIndex.learn(rows, FEATURE_SETS[config.features].cutoff)
    names = sorted(index.names)
    return names, matrix.astype(float)[:, [index.columns[name] for name in names]]


def one_hot(
    candidates: Sequence[Candidate],
    config: ConnectiveConfig,
    index: FeatureIndex,
    progress: Progress,
) -> sparse.csr_array:
    return index.matrix(_rows(candidates, config, progress)).astype(float)


def _rows(
    candidates: Sequence[Candidate], config: ConnectiveConfig, progress: Progress
) -> Iterator[list[str]]:
    for at, candidate in enumerate(candidates):
        if at % _REPORT_EVERY == 0:
            progress(at / len(candidates), "Extracting features")
        yield features_of(candidate, config)


def contextual_vectors(
    candidates: Sequence[Candidate], encoder: str, progress: Progress
) -> np.ndarray:
    """The mean encoder state of each candidate's words. `candidates` must not be empty."""
    items = []
    occurrences = (candidate.occurrence for candidate in candidates)
    for words, group in groupby(occurrences, key=lambda each: each.sentence.forms):
        items.append((words, [(each.start, each.end) for each in group]))
    return np.vstack(frozen.load_encoder(encoder).span_vectors(items, progress))
