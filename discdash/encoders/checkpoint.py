"""The files of an encoder with RoBERTa's architecture, read a tensor at a time."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open

from discdash.encoders.files import WEIGHTS, content_digest, has_roberta_architecture, read_config
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of


class Checkpoint:
    """Tensors are named as in transformers, without the prefix `roberta.`."""

    def __init__(self, folder: Path) -> None:
        self.folder = Path(folder)
        with self._open() as file:
            self._stored_names = {name.removeprefix("roberta."): name for name in list(file.keys())}
        self.config = read_config(self.folder)
        if not has_roberta_architecture(self.folder):
            raise DiscdashError(
                f"The encoder in {folder} does not have RoBERTa's architecture. Use one that has, "
                "such as roberta-base or xlm-roberta-base."
            )

    def __contains__(self, name: str) -> bool:
        return name in self._stored_names

    def __getitem__(self, name: str) -> np.ndarray:
        with self._open() as file:
            return file.get_tensor(self._stored_name(name)).astype(np.float32, copy=False)

    def rows(self, name: str, rows: Sequence[int]) -> np.ndarray:
        """Some rows of a matrix. The word embeddings are too large to hold in memory."""
        distinct, order = np.unique(np.asarray(rows, int), return_inverse=True)
        with self._open() as file:
            matrix = file.get_slice(self._stored_name(name))
            found = np.empty((len(distinct), matrix.get_shape()[1]), np.float32)
            for at, row in enumerate(distinct.tolist()):
                found[at] = matrix[row : row + 1]
        return found[order]

    def digest(self) -> str:
        return digest_of([self.config, content_digest(self.folder / WEIGHTS)])

    def _stored_name(self, name: str) -> str:
        if name not in self:
            raise DiscdashError(
                f"The encoder in {self.folder} is incomplete: it has no weights for {name}."
            )
        return self._stored_names[name]

    @contextmanager
    def _open(self) -> Iterator[Any]:
        """The file is mapped anew each time, or every page ever read would stay in memory."""
        try:
            with safe_open(self.folder / WEIGHTS, "numpy") as file:
                yield file
        except (OSError, ValueError, SafetensorError) as error:
            raise DiscdashError(f"Cannot load the encoder in {self.folder}: {error}") from error
