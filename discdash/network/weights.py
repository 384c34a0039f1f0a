"""All that training produces, as one file of a run."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Any, Self

import numpy as np

from discdash.errors import DiscdashError
from discdash.files.storage import read_bundle, write_bundle
from discdash.network.labels import Labels

_FORMAT = 1


@dataclass(frozen=True, eq=False)
class Weights:
    encoder: str  # the name or folder of the pretrained encoder, whose own weights are not here
    language: str
    labels: Labels
    cues: list[list[int]]  # the word pieces of each reading's cue words
    parameters: Mapping[str, np.ndarray]  # the adapters and heads, in half precision
    activation_ranges: Mapping[str, np.ndarray]  # for computing in 8 bits
    graphs: Mapping[str, bytes]  # each head in ONNX
    fingerprints: np.ndarray  # of the training text

    def part(self, prefix: str) -> dict[str, np.ndarray]:
        """The parameters of one module, by their names within it."""
        return {
            name: array.astype(np.float32)
            for name, array in _under(prefix, self.parameters).items()
        }

    def write(self, file: Path, calibration: dict[str, Any]) -> None:
        header = {
            "format": _FORMAT,
            "encoder": self.encoder,
            "language": self.language,
            "labels": asdict(self.labels),
            "cues": self.cues,
            "calibration": calibration,
        }
        arrays = {"fingerprints": self.fingerprints}
        arrays |= {f"parameters/{name}": each for name, each in self.parameters.items()}
        arrays |= {f"ranges/{name}": each for name, each in self.activation_ranges.items()}
        arrays |= {f"graphs/{name}": np.frombuffer(x, np.uint8) for name, x in self.graphs.items()}
        write_bundle(file, header, arrays, compress=True)

    @classmethod
    def read(cls, file: Path) -> tuple[Self, dict[str, Any]]:
        """Also the calibration that was written with them."""
        header, arrays = read_bundle(file)
        if header["format"] > _FORMAT:
            raise DiscdashError(f"{file} was saved by a newer discdash. Upgrade to use it.")
        weights = cls(
            header["encoder"],
            header["language"],
            Labels(**header["labels"]),
            header["cues"],
            _under("parameters/", arrays),
            _under("ranges/", arrays),
            {name: each.tobytes() for name, each in _under("graphs/", arrays).items()},
            arrays["fingerprints"],
        )
        return weights, header["calibration"]


def _under(prefix: str, arrays: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    return {
        name.removeprefix(prefix): array
        for name, array in arrays.items()
        if name.startswith(prefix)
    }
