"""What every method of induction gives back."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class HeldOut(NamedTuple):
    """The method's own loss on text that it did not see; lower is better."""

    trained: float
    untrained: float


@dataclass(frozen=True)
class Induced:
    """Either `vectors` or `paths`, one per word of the text's vocabulary."""

    held_out: dict[int, HeldOut]  # by size: H-PCA's smaller sizes are prefixes of its vectors
    vectors: np.ndarray | None = None
    paths: list[str] | None = None


def rescaled(vectors: np.ndarray) -> np.ndarray:
    """Scaled to a standard deviation of 0.1, as Turian et al. (2010) scale theirs."""
    return vectors * (0.1 / vectors.std())
