"""The trained grid of representations, from which "best" rows are chosen on dev."""

from collections.abc import Container
from dataclasses import dataclass
from typing import Any

from discdash.findings.claims import System
from discdash.runs.store import Run
from discdash.tasks.implicit.config import ImplicitConfig

ONEHOT, BROWN, EMBEDDING = "onehot", "brown", "embedding"


@dataclass(frozen=True)
class GridEntry:
    run: Run
    config: ImplicitConfig
    kind: str
    family: str
    size: int
    dev: dict[str, Any]  # the run's summary

    def traits(self) -> dict[str, Any]:
        return {
            "representation": self.config.representation,
            "kind": self.kind,
            "family": self.family,
            "size": self.size,
            "words": self.config.words,
            "composition": self.config.composition,
        }


@dataclass(frozen=True)
class TrainedGrid:
    entries: list[GridEntry]

    @property
    def labels(self) -> list[str]:
        return self.entries[0].run.labels if self.entries else []

    @property
    def brown_sizes(self) -> list[int]:
        return sorted({entry.size for entry in self.where(kind=BROWN)})

    def without(self, names: Container[str]) -> "TrainedGrid":
        return TrainedGrid(
            [each for each in self.entries if each.config.representation not in names]
        )

    def where(self, **traits: Any) -> list[GridEntry]:
        """The entries with these traits; a tuple allows any of its values."""
        allowed = {k: v if isinstance(v, tuple) else (v,) for k, v in traits.items()}
        return [
            entry
            for entry in self.entries
            if all(entry.traits()[name] in values for name, values in allowed.items())
        ]

    def best(self, **traits: Any) -> System:
        """For each sense, the run with these traits that does best on dev. Empty if none has."""
        entries = self.where(**traits)
        return {
            sense: max(entries, key=lambda entry: entry.dev["f1"][sense]).run
            for sense in (self.labels if entries else ())
        }

    def best_overall(self, **traits: Any) -> System:
        """The one run with these traits whose mean over the senses is best on dev."""
        entries = sorted(self.where(**traits), key=lambda entry: -entry.dev["mean_f1"])
        return dict.fromkeys(self.labels, entries[0].run) if entries else {}
