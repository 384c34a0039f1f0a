"""The models that come with discdash, as `discdash build models` wrote them."""

from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from discdash.encoders.weights import fetch_weights, require_intact
from discdash.files.paths import data_dir
from discdash.files.storage import read_json
from discdash.pipeline.light_pairs import LinearScorer
from discdash.pipeline.pairs import Scorer
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.connectives.model import ConnectiveModel
from discdash.tasks.explicit.config import ExplicitConfig
from discdash.tasks.explicit.model import ExplicitModel
from discdash.tasks.model import read_weights

if TYPE_CHECKING:
    from discdash.pipeline.accurate.structure import StructureModel

LIGHT, ACCURATE = "light", "accurate"
CONNECTIVE_CONFIGS = {
    syntax: ConnectiveConfig(features="rich", syntax=syntax, parse="predicted")
    for syntax in ("ptb", "ud")
}
EXPLICIT_CONFIG = ExplicitConfig(syntax="ud", parse="predicted")
CHOICES, SCORES = "choices.json", "scores.json"  # in each tier's folder
PAIRS, STRUCTURE, GRAPH = "pairs.npz", "structure.npz", "layer.onnx"


def read_arrays(file: Path) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """They are stored at half precision, to ship less."""
    header, arrays = read_weights(file)
    return header, {name: array.astype(np.float32) for name, array in arrays.items()}


@dataclass(frozen=True)
class ModelFolder:
    """Each model is read when it is first needed."""

    path: Path

    def choices(self, tier: str) -> dict[str, Any]:
        return read_json(self.path / tier / CHOICES)

    def scores(self, tier: str) -> dict[str, Any]:
        return read_json(self.path / tier / SCORES)

    @cached_property
    def judges(self) -> dict[str, ConnectiveModel]:
        return {
            syntax: ConnectiveModel.load(self.path / LIGHT / f"connectives-{syntax}", config)
            for syntax, config in CONNECTIVE_CONFIGS.items()
        }

    @cached_property
    def explicit(self) -> ExplicitModel:
        return ExplicitModel.load(self.path / LIGHT / "explicit", EXPLICIT_CONFIG)

    @cached_property
    def light_scorer(self) -> Scorer:
        header, arrays = read_arrays(self.path / LIGHT / PAIRS)
        return LinearScorer(header["features"], arrays["weights"], arrays["bias"])

    @cached_property
    def accurate(self) -> "tuple[StructureModel, Scorer]":
        """Downloads the base weights unless they are here."""
        # The light tier need not wait for ONNX Runtime to be imported.
        from discdash.encoders.pieces import Pieces
        from discdash.pipeline.accurate.encoder import AdaptedEncoder
        from discdash.pipeline.accurate.pairs import ClozeScorer
        from discdash.pipeline.accurate.structure import StructureModel

        require_intact(base := fetch_weights())
        folder = self.path / ACCURATE
        shared = AdaptedEncoder(base, folder / GRAPH), Pieces.of_roberta(base / "tokenizer.json")
        structure = StructureModel(*shared, *read_arrays(folder / STRUCTURE))
        return structure, ClozeScorer(*shared, *read_arrays(folder / PAIRS))


@cache
def shipped_models() -> ModelFolder:
    return ModelFolder(data_dir() / "models")
