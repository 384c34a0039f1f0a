"""The forward pass of any encoder with RoBERTa's architecture, on ONNX Runtime."""

import hashlib
import os
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from pathlib import Path

import numpy as np
import onnxruntime
import psutil
from filelock import FileLock
from scipy.special import erf

from discdash.encoders.checkpoint import Checkpoint
from discdash.files.paths import cache_dir
from discdash.files.storage import atomic

Arrays = Mapping[str, np.ndarray]

_GRAPH_VERSION = 1  # raise it when `graph.py` writes other 8-bit graphs
_GRAPHS_KEPT = 4  # of 85 MB each, for roberta-base
_MOST_THREADS = 4
_WORD_EMBEDDINGS = "embeddings.word_embeddings.weight"


class Encoder:
    """Several threads may use one at once.

    `adapters` has low-rank changes to linear maps, such as `encoder.layer.4.output.dense.down`
    (rank by inputs) and `.up` (outputs by rank). With `activation_ranges`, as the function of that
    name measures them, products are computed in 8 bits, and otherwise in single precision.
    """

    def __init__(
        self,
        folder: Path,
        adapters: Arrays | None = None,
        activation_ranges: Arrays | None = None,
        threads: int | None = None,
    ) -> None:
        self._checkpoint = checkpoint = Checkpoint(folder)
        adapters = adapters or {}
        _require_places(checkpoint, adapters)
        self._embeddings = _Embeddings(checkpoint)
        self.width: int = checkpoint.config["hidden_size"]
        self.max_length = len(self._embeddings.positions)
        if activation_ranges is None:
            self._layers = [open_session(graph, threads) for graph in _graphs(checkpoint, adapters)]
        else:
            self._layers = _quantized_layers(checkpoint, adapters, activation_ranges, threads)

    def states(self, pieces: Sequence[int]) -> np.ndarray:
        """The last layer's state of each word piece, the opening and closing ones included."""
        *_, last = self.hidden_states([pieces])
        return last[0]

    def hidden_states(self, sequences: Sequence[Sequence[int]]) -> Iterator[np.ndarray]:
        """The embeddings, then each layer's states, as sequences by pieces by width.

        The sequences must be equally long. A layer is computed when it is asked for.
        """
        states = self._embeddings(sequences)
        yield states
        for layer in self._layers:
            [states] = layer.run(None, {"states": states})
            yield states

    def head_states(self, states: np.ndarray) -> np.ndarray:
        """States as the masked-word head compares them with each word's embedding."""
        head = self._head
        dense = states @ head["dense.weight"].T + head["dense.bias"]
        active = dense * (1 + erf(dense / 2**0.5)) / 2
        epsilon = self._checkpoint.config["layer_norm_eps"]
        return _layer_norm(active, head["layer_norm.weight"], head["layer_norm.bias"], epsilon)

    def word_scores(self, states: np.ndarray, pieces: Sequence[int]) -> np.ndarray:
        """The masked-word head's logits, as states by the given pieces of the vocabulary."""
        is_tied = self._checkpoint.config.get("tie_word_embeddings", True)
        matrix = _WORD_EMBEDDINGS if is_tied else "lm_head.decoder.weight"
        words = self._checkpoint.rows(matrix, pieces)
        return self.head_states(states) @ words.T + self._head["bias"][list(pieces)]

    @cached_property
    def _head(self) -> Arrays:
        names = ("dense.weight", "dense.bias", "layer_norm.weight", "layer_norm.bias", "bias")
        return {name: self._checkpoint[f"lm_head.{name}"] for name in names}


def activation_ranges(
    folder: Path, adapters: Arrays | None, sequences: Sequence[Sequence[int]]
) -> dict[str, np.ndarray]:
    """The largest size of each input channel of each product. Eight windows of text are enough."""
    from discdash.encoders.graph import PRODUCTS, layer_graph

    checkpoint = Checkpoint(folder)
    _require_places(checkpoint, adapters or {})
    embeddings = _Embeddings(checkpoint)
    states = [embeddings([pieces]) for pieces in sequences]
    ranges: dict[str, np.ndarray] = {}
    for layer in range(checkpoint.config["num_hidden_layers"]):
        session = open_session(layer_graph(checkpoint, layer, adapters or {}, with_inputs=True))
        for at in range(len(states)):
            states[at], *inputs = session.run(None, {"states": states[at]})
            for product, values in zip(PRODUCTS, inputs, strict=True):
                name = f"encoder.layer.{layer}.{product}"
                ranges[name] = np.maximum(ranges.get(name, 0), np.abs(values[0]).max(axis=0))
    return ranges


class _Embeddings:
    def __init__(self, checkpoint: Checkpoint) -> None:
        self._checkpoint = checkpoint
        first = checkpoint.config["pad_token_id"] + 1  # RoBERTa numbers positions from here
        self.positions = checkpoint["embeddings.position_embeddings.weight"][first:]
        self.positions += checkpoint["embeddings.token_type_embeddings.weight"][0]
        self._weight = checkpoint["embeddings.LayerNorm.weight"]
        self._bias = checkpoint["embeddings.LayerNorm.bias"]

    def __call__(self, sequences: Sequence[Sequence[int]]) -> np.ndarray:
        pieces = np.array(sequences, int)
        length = pieces.shape[1]
        if not 0 < length <= len(self.positions):
            raise ValueError(f"This encoder reads 1 to {len(self.positions)} pieces, not {length}.")
        words = self._checkpoint.rows(_WORD_EMBEDDINGS, pieces.ravel().tolist())
        summed = words.reshape(*pieces.shape, -1) + self.positions[:length]
        epsilon = self._checkpoint.config["layer_norm_eps"]
        return _layer_norm(summed, self._weight, self._bias, epsilon)


def _layer_norm(
    states: np.ndarray, weight: np.ndarray, bias: np.ndarray, epsilon: float
) -> np.ndarray:
    centred = states - states.mean(axis=-1, keepdims=True)
    return centred / np.sqrt(centred.var(axis=-1, keepdims=True) + epsilon) * weight + bias


def _require_places(checkpoint: Checkpoint, adapters: Arrays) -> None:
    """A misnamed adapter would otherwise be left out in silence."""
    for name in adapters:
        place = name.rpartition(".")[0]
        is_whole = f"{place}.up" in adapters and f"{place}.down" in adapters
        if not (is_whole and name.startswith("encoder.") and f"{place}.weight" in checkpoint):
            raise ValueError(f"{name!r} is no adapter of the encoder in {checkpoint.folder}.")


def _graphs(
    checkpoint: Checkpoint, adapters: Arrays, ranges: Arrays | None = None
) -> Iterator[bytes]:
    """One graph per layer, so that only one layer's weights are ever held twice."""
    from discdash.encoders.graph import layer_graph  # a stored graph runs without importing onnx

    for layer in range(checkpoint.config["num_hidden_layers"]):
        yield layer_graph(checkpoint, layer, adapters, ranges)


def _quantized_layers(
    checkpoint: Checkpoint, adapters: Arrays, ranges: Arrays, threads: int | None
) -> list[onnxruntime.InferenceSession]:
    """The graphs are kept in a zip file, whose checksums show any damage as it is read."""
    key = hashlib.sha256(f"{_GRAPH_VERSION} {checkpoint.digest()}".encode())
    for name, array in sorted({**adapters, **ranges}.items()):
        key.update(name.encode() + array.astype(np.float32).tobytes())
    file = cache_dir("graphs") / f"{key.hexdigest()[:16]}.zip"
    names = [f"layer-{layer}.onnx" for layer in range(checkpoint.config["num_hidden_layers"])]

    def load() -> list[onnxruntime.InferenceSession]:
        with zipfile.ZipFile(file) as archive:
            return [open_session(archive.read(name), threads) for name in names]

    with FileLock(file.with_name("graphs.lock")):
        try:
            return load()
        except (OSError, EOFError, KeyError, RuntimeError, ValueError, zipfile.BadZipFile):
            pass  # missing or damaged
        with atomic(file) as temporary, zipfile.ZipFile(temporary, "w") as archive:
            for name, graph in zip(names, _graphs(checkpoint, adapters, ranges), strict=True):
                archive.writestr(name, graph)
        others = sorted(set(file.parent.glob("*.zip")) - {file}, key=os.path.getmtime, reverse=True)
        for old in others[_GRAPHS_KEPT - 1 :]:
            old.unlink()
        return load()


def open_session(graph: bytes, threads: int | None = None) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads or _default_threads()
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    # The fused GELU and layer normalization of the higher levels are five times as slow.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.enable_cpu_mem_arena = False  # or each layer would keep working memory of its own
    options.enable_mem_pattern = False
    session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])
    session._model_bytes = None  # a second copy of the weights, kept only to change providers
    return session


def _default_threads() -> int:
    """Worker processes limit their threads by OMP_NUM_THREADS, which ONNX Runtime ignores."""
    limit = os.environ.get("OMP_NUM_THREADS", "")
    if limit.isdecimal() and int(limit):
        return int(limit)
    return min(psutil.cpu_count(logical=False) or 1, _MOST_THREADS)
