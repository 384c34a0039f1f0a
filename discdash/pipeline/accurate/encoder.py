"""RoBERTa's forward pass on ONNX Runtime. One copy of the base weights serves every adapter."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

import numpy as np
import onnxruntime
import psutil
from safetensors import safe_open
from scipy.special import erf

from discdash.files.storage import read_json

Arrays = Mapping[str, np.ndarray]

LINEAR_MAPS = {
    "query": "attention.self.query",
    "key": "attention.self.key",
    "value": "attention.self.value",
    "mix": "attention.output.dense",
    "widen": "intermediate.dense",
    "narrow": "output.dense",
}
NORMS = {"first_norm": "attention.output.LayerNorm", "second_norm": "output.LayerNorm"}
"""The graph's name for each part of a layer, and the part's name among the weights."""

PLAIN_LAYERS = 4
"""The lowest layers have no adapters, so training is a sixth faster."""

_PACK_PIECES = 320  # beyond this, attention's square cost outweighs the fewer passes
_FIRST_POSITION = 2  # RoBERTa reserves two
_MOST_THREADS = 4


class AdaptedEncoder:
    def __init__(self, base: Path, graph: Path) -> None:
        config = read_json(base / "config.json")
        self._layers, self._heads = config["num_hidden_layers"], config["num_attention_heads"]
        self._weights: dict[str, np.ndarray] = {}
        with safe_open(base / "model.safetensors", "numpy") as file:
            names = list(file.keys())
        for name in names:  # opened anew, or the whole mapped file would stay in memory too
            with safe_open(base / "model.safetensors", "numpy") as file:
                self._weights[name.removeprefix("roberta.")] = file.get_tensor(name)
        options = onnxruntime.SessionOptions()
        cores = psutil.cpu_count(logical=False) or 1
        options.intra_op_num_threads = min(cores, _MOST_THREADS)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(graph, options, ["CPUExecutionProvider"])

    def states(self, sequences: Sequence[Sequence[int]], adapters: Arrays) -> Iterator[np.ndarray]:
        """The last layer's states for each sequence. Short ones share a pass, with no padding."""
        pack: list[Sequence[int]] = []
        for pieces in sequences:
            if pack and sum(map(len, pack)) + len(pieces) > _PACK_PIECES:
                yield from self._encode(pack, adapters)
                pack = []
            pack.append(pieces)
        yield from self._encode(pack, adapters) if pack else ()

    def as_predictions(self, states: np.ndarray) -> np.ndarray:
        """States as the masked-word head compares them with each word."""
        dense = states @ self._weights["lm_head.dense.weight"].T
        dense += self._weights["lm_head.dense.bias"]
        return self._normalized(dense * (1 + erf(dense / 2**0.5)) / 2, "lm_head.layer_norm")

    def _normalized(self, states: np.ndarray, name: str) -> np.ndarray:
        centred = states - states.mean(axis=-1, keepdims=True)
        standard = centred / np.sqrt(centred.var(axis=-1, keepdims=True) + 1e-5)
        return standard * self._weights[f"{name}.weight"] + self._weights[f"{name}.bias"]

    def _encode(self, pack: Sequence[Sequence[int]], adapters: Arrays) -> list[np.ndarray]:
        lengths = [len(pieces) for pieces in pack]
        owners = np.repeat(np.arange(len(pack)), lengths)
        positions = _FIRST_POSITION + np.concatenate([np.arange(length) for length in lengths])
        states = self._normalized(
            self._weights["embeddings.word_embeddings.weight"][np.concatenate(pack)]
            + self._weights["embeddings.position_embeddings.weight"][positions]
            + self._weights["embeddings.token_type_embeddings.weight"][0],
            "embeddings.LayerNorm",
        )
        head_width = states.shape[1] // self._heads
        shared = {
            "barriers": np.where(owners == owners[:, None], 0, -1e9).astype(np.float32),
            "head_shape": np.array([-1, self._heads, head_width], np.int64),
            "scale": np.array(head_width**-0.5, np.float32),
        }
        for layer in range(self._layers):
            inputs = {"states": states, **shared, **self._layer_weights(layer, adapters)}
            [states] = self._session.run(None, inputs)
        return np.split(states, np.cumsum(lengths)[:-1])

    def _layer_weights(self, layer: int, adapters: Arrays) -> dict[str, np.ndarray]:
        weights = {
            f"{name}_{part}": self._weights[f"encoder.layer.{layer}.{place}.{part}"]
            for name, place in (LINEAR_MAPS | NORMS).items()
            for part in ("weight", "bias")
        }
        for name, place in LINEAR_MAPS.items():
            outputs, inputs = weights[f"{name}_weight"].shape
            for part, shape in (("down", (1, inputs)), ("up", (outputs, 1))):
                weights[f"{name}_{part}"] = (
                    np.zeros(shape, np.float32)
                    if layer < PLAIN_LAYERS
                    else adapters[f"encoder.layer.{layer}.{place}.{part}"]
                )
        return weights


def under(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    """The arrays of one part of a network, by their names within it."""
    return {name.removeprefix(prefix): v for name, v in arrays.items() if name.startswith(prefix)}
