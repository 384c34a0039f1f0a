"""What every task's model offers, and the file that holds a linear model's weights."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Generic, Protocol, Self, TypeVar, runtime_checkable

import numpy as np
import pandas as pd

from discdash.corpus.model import Document, Relation
from discdash.errors import DiscdashError
from discdash.files.storage import read_bundle, write_bundle
from discdash.progress import Progress, silent

WEIGHTS = "model.npz"
WEIGHTS_FORMAT = 1

Stage = Callable[[Document, Progress], Document]
Kept = TypeVar("Kept")


class Model(Protocol):
    @property
    def labels(self) -> list[str]: ...

    @property
    def n_features(self) -> int: ...

    @property
    def chosen(self) -> dict[str, Any]:
        """What tuning on dev chose, as JSON values."""

    @classmethod
    def fit(
        cls,
        config: Any,
        train: Sequence[Document],
        dev: Sequence[Document],
        language: str = "en",
        progress: Progress = silent,
        checkpoints: Path | None = None,
    ) -> Self:
        """A long fit may make the folder `checkpoints`, and finds it again after a crash."""

    def predict(self, documents: Sequence[Document], progress: Progress = silent) -> pd.DataFrame:
        """One row per example, with the corpus's answer and the model's."""

    def annotate(self, document: Document) -> Document:
        """The document with the model's findings in place of its own annotation for the task."""

    def save(self, folder: Path) -> None:
        """Write any files, but no pickle, into a folder that exists."""

    @classmethod
    def load(cls, folder: Path, config: Any) -> Self:
        """`runs.models` has already checked the files and the config's resources."""


@runtime_checkable
class Explaining(Protocol):
    def explain(self, document: Document, example: Any, /) -> list[tuple[str, float]]:
        """Each feature's contribution to the answer on a `Task.example`, largest first."""


@runtime_checkable
class Layered(Protocol):
    """A model that annotates several layers, of which other runs may take over some."""

    @property
    def confidence(self) -> dict[str, list[float]]:
        """Its curves for `network.confidence`."""

    def stages(self) -> Mapping[str, Stage]:
        """By layer: syntax, or the name of the task that the stage does."""


class PairClassifier(Protocol):
    """The extra method of a model of implicit relations."""

    def pair_probabilities(
        self, document: Document, pairs: Sequence[Relation], assume_related: bool
    ) -> list[dict[str, float]]:
        """For each pair the probability of each sense, and of no relation if that is a label."""


class BySplit(Generic[Kept]):
    """A cache of what fitting computed for train and dev, which predicting them can reuse."""

    def __init__(self) -> None:
        self._kept: dict[tuple[int, ...], tuple[Kept, list[Document]]] = {}

    def keep(self, documents: Sequence[Document], value: Kept) -> None:
        # Holding the documents keeps their ids from being used again.
        self._kept[tuple(map(id, documents))] = value, list(documents)

    def get(self, documents: Sequence[Document]) -> Kept | None:
        """The documents are matched by identity and order."""
        found = self._kept.get(tuple(map(id, documents)))
        return found[0] if found else None


def write_weights(
    path: Path, header: dict[str, Any], arrays: Mapping[str, np.ndarray], compress: bool = True
) -> None:
    write_bundle(path, {"format": WEIGHTS_FORMAT, **header}, arrays, compress)


def read_weights(path: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    header, arrays = read_bundle(path)
    if header.get("format", 1) > WEIGHTS_FORMAT:  # release 0.1 did not always write it
        raise DiscdashError(f"{path} was saved by a newer discdash. Upgrade to use it.")
    return header, arrays
