"""A trained network as one task's model. Such a run trains nothing, and stores only its answers."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from discdash.corpus.model import Document
from discdash.encoders.weights import encoder_folder
from discdash.network.named import network_named
from discdash.network.network import Network
from discdash.progress import Progress, silent, stage
from discdash.tasks.model import WEIGHTS, read_weights, write_weights


@dataclass(frozen=True, eq=False)
class NetworkModel:
    config: Any
    network: Network
    labels: list[str]
    baseline: dict[str, str]  # what the task's trivial baseline learns from the corpus

    @property
    def n_features(self) -> int:
        return self.network.parameter_count

    @property
    def chosen(self) -> dict[str, Any]:
        return {}

    @classmethod
    def labels_of(cls, config: Any, train: Sequence[Document]) -> list[str]:
        """The labels that the task's other models would have, so that scores are comparable."""
        raise NotImplementedError

    @classmethod
    def baseline_of(cls, train: Sequence[Document], language: str) -> dict[str, str]:
        return {}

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
        network = network_named(config.network)
        encoder_folder(network.weights.encoder, stage(progress, 0, 1))
        known = train or dev
        return cls(config, network, cls.labels_of(config, known), cls.baseline_of(known, language))

    def save(self, folder: Path) -> None:
        write_weights(folder / WEIGHTS, {"labels": self.labels, "baseline": self.baseline}, {})

    @classmethod
    def load(cls, folder: Path, config: Any) -> Self:
        header, _ = read_weights(folder / WEIGHTS)
        return cls(config, network_named(config.network), header["labels"], header["baseline"])
