"""The two tiers that come with discdash, as `discdash build models` wrote them."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

from discdash.encoders import weights
from discdash.files.paths import data_dir
from discdash.files.storage import read_json
from discdash.network.confidence import Curves
from discdash.runs.store import Run, read_run

LIGHT, ACCURATE = "light", "accurate"
SCORES, CONFIDENCE = "scores.json", "confidence.json"


@dataclass(frozen=True)
class Tier:
    """A folder with an ordinary run's folder for each task."""

    folder: Path

    @property
    def name(self) -> str:
        return self.folder.name

    @property
    def title(self) -> str:
        if self.name == ACCURATE:
            return f"the accurate tier, with {weights.NAME}"
        return f"the {self.name} tier"

    @cached_property
    def runs(self) -> list[Run]:
        return [read_run(file.parent) for file in sorted(self.folder.glob("*/run.json"))]

    def run(self, task: str) -> Run:
        return read_run(self.folder / task)

    @property
    def confidence(self) -> Curves:
        """For a tier of several runs. A whole parser has curves of its own."""
        file = self.folder / CONFIDENCE
        return read_json(file) if file.is_file() else {}

    @cached_property
    def scores(self) -> dict[str, Any]:
        return read_json(self.folder / SCORES)


@cache
def shipped_tier(name: str) -> Tier:
    return Tier(data_dir() / "models" / name)
