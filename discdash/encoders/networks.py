"""A pretrained network with its tokenizer, on ONNX Runtime if it can be and else on torch."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from discdash.encoders import missing_reason
from discdash.encoders.files import CONFIG, TOKENIZER, has_roberta_architecture, runs_without_torch
from discdash.encoders.pieces import Pieces
from discdash.encoders.weights import NAME, encoder_folder, local_folder
from discdash.errors import DiscdashError
from discdash.progress import Progress

_BATCH_PIECES = 800


class PretrainedModel(Protocol):
    opening: int | None
    closing: int | None
    mask: int | None
    unknown: int
    positions: int

    def pieces(self, text: str) -> list[int]: ...

    def hidden_states(self, sequences: Sequence[Sequence[int]]) -> Iterable[np.ndarray]:
        """For equally long sequences, the embeddings and then each layer's states."""
        ...


class OnnxModel:
    def __init__(self, folder: Path) -> None:
        from discdash.encoders.runtime import Encoder  # ONNX Runtime is slow to import

        pieces = read_pieces(folder)
        self._tokenizer, self._encoder = pieces.tokenizer, Encoder(folder)
        self.opening: int | None = pieces.opening
        self.closing: int | None = pieces.closing
        self.mask: int | None = pieces.mask
        self.unknown = pieces.tokenizer.token_to_id("<unk>") or 0
        self.positions = self._encoder.max_length + 2  # as config.json counts them

    def pieces(self, text: str) -> list[int]:
        return self._tokenizer.encode(text, add_special_tokens=False).ids

    def hidden_states(self, sequences: Sequence[Sequence[int]]) -> Iterator[np.ndarray]:
        return self._encoder.hidden_states(sequences)


def load_model(name: str, progress: Progress) -> PretrainedModel:
    if folder := onnx_folder(name, progress):
        return OnnxModel(folder)
    from discdash.encoders.transformer import TorchModel

    return TorchModel(name)


def onnx_folder(name: str, progress: Progress) -> Path | None:
    """The encoder's folder, fetched if need be. None means that it needs torch, which is here."""
    reason = missing_reason()
    if reason and name != NAME and not local_folder(name):
        from discdash.encoders import hub

        if not has_roberta_architecture(hub.download(name, CONFIG).parent):
            raise DiscdashError(reason)  # before its weights are fetched in vain
    folder = encoder_folder(name, progress)
    if runs_without_torch(folder):
        return folder
    if reason:
        raise DiscdashError(reason)
    return None


def read_pieces(folder: Path) -> Pieces:
    try:
        return Pieces.of_roberta(folder / TOKENIZER)
    except Exception as error:  # tokenizers raises nothing more specific
        raise DiscdashError(f"Cannot load the tokenizer in {folder}: {error}") from error


def batches_by_length(sequences: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """The sequences' indices, in batches of one length, which need no padding."""
    by_length = defaultdict(list)
    for at, pieces in enumerate(sequences):
        by_length[len(pieces)].append(at)
    for length, indices in by_length.items():
        size = max(_BATCH_PIECES // length, 1)
        for start in range(0, len(indices), size):
            yield indices[start : start + size]
