"""A frozen encoder's vectors for words and for gaps, cached on disk."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from discdash.corpus.model import Span
from discdash.encoders import encoder_digest
from discdash.encoders.encodings import key_of, open_cache
from discdash.encoders.networks import PretrainedModel, batches_by_length, load_model
from discdash.errors import DiscdashError
from discdash.progress import Progress, silent

_WORDS_PER_STEP = 2000  # between two writes to the cache
_CLOZE_SIDE = 120  # word pieces kept on each side of the mask


class FrozenEncoder:
    def __init__(self, name: str, digest: str) -> None:
        self.name = name
        self.digest = digest
        self._model: PretrainedModel | None = None
        self._lock = threading.Lock()  # browser tabs are threads, and tokenizers are not shared

    def word_vectors(
        self, sentences: Sequence[Sequence[str]], progress: Progress = silent
    ) -> Iterator[np.ndarray]:
        """Per sentence, a row per word: its pieces averaged over the upper half of the layers."""
        sizes = [len(words) for words in sentences]
        return self._encode("words", sentences, sizes, _word_vectors, progress)

    def span_vectors(
        self, items: Sequence[tuple[Sequence[str], Sequence[Span]]], progress: Progress = silent
    ) -> list[np.ndarray]:
        """Per sentence and its spans, one row per span: the mean of its words' vectors."""
        matrices = self.word_vectors([words for words, _ in items], progress)
        return [
            np.array([rows[a:b].mean(0) for a, b in spans], np.float32).reshape(-1, rows.shape[1])
            for rows, (_, spans) in zip(matrices, items, strict=True)
        ]

    def cloze_states(
        self, pairs: Sequence[tuple[str, str]], progress: Progress = silent
    ) -> Iterator[np.ndarray]:
        """Per pair of texts, four rows from one pass over `first <mask>, second`.

        They are the mask's state in the last layer and two thirds of the way up, and the mean
        state of each text at that height.
        """
        sizes = [(len(first) + len(second)) // 5 + 2 for first, second in pairs]
        return self._encode("cloze", pairs, sizes, _cloze_states, progress)

    def _encode(
        self,
        kind: str,
        items: Sequence[Any],
        sizes: Sequence[int],
        encode: Callable[[PretrainedModel, Sequence[Any]], list[np.ndarray]],
        progress: Progress,
    ) -> Iterator[np.ndarray]:
        keys = [key_of(kind, item) for item in items]
        with open_cache(self.digest) as stored:
            missing = {key: at for at, key in enumerate(keys) if key not in stored}
            total, done = sum(sizes[at] for at in missing.values()), 0
            for step in _steps(sorted(missing.values(), key=sizes.__getitem__), sizes):
                progress(done / total, f"Encoding with {self.name}")
                with self._lock:
                    if self._model is None:
                        self._model = load_model(self.name, progress)
                    encoded = encode(self._model, [items[at] for at in step])
                stored.add(zip((keys[at] for at in step), encoded, strict=True))
                done += sum(sizes[at] for at in step)
            for key in keys:
                yield stored[key]


def load_encoder(name: str) -> FrozenEncoder:
    """An encoder by model name or folder. Its weights are read when first needed."""
    return _encoder(name, encoder_digest(name))


@cache
def _encoder(name: str, digest: str) -> FrozenEncoder:
    return FrozenEncoder(name, digest)


def _steps(order: Sequence[int], sizes: Sequence[int]) -> Iterator[list[int]]:
    step: list[int] = []
    for at in order:
        if step and (len(step) + 1) * sizes[at] > _WORDS_PER_STEP:
            yield step
            step = []
        step.append(at)
    if step:
        yield step


def _word_vectors(model: PretrainedModel, sentences: Sequence[Sequence[str]]) -> list[np.ndarray]:
    window = _window(model)
    windows: list[list[int]] = []
    word_sizes: list[int] = []
    for words in sentences:
        by_word = [_pieces(model, _spaced(word, at)) for at, word in enumerate(words)]
        pieces = [piece for word in by_word for piece in word]
        windows += [pieces[start : start + window] for start in range(0, len(pieces), window)]
        word_sizes += map(len, by_word)
    states = {at: layers[len(layers) // 2 :].mean(axis=0) for at, layers in _layers(model, windows)}
    rows = np.concatenate([states[at] for at in range(len(windows))])
    sizes = np.array(word_sizes)
    means = np.add.reduceat(rows, np.cumsum(sizes) - sizes) / sizes[:, None]
    return np.split(means, np.cumsum([len(words) for words in sentences])[:-1])


def _spaced(word: str, position: int) -> str:
    is_attached = position == 0 or word in ",.;:!?)" or word[0] in "'’"
    return word if is_attached else f" {word}"


def _cloze_states(model: PretrainedModel, pairs: Sequence[tuple[str, str]]) -> list[np.ndarray]:
    if model.mask is None:
        raise DiscdashError(
            "The encoder has no mask token, which the cloze state needs. "
            "Use a masked language model, such as roberta-base."
        )
    side = min(_CLOZE_SIDE, (_window(model) - 1) // 2)
    firsts = [_pieces(model, first)[-side:] for first, _ in pairs]
    seconds = [_pieces(model, f", {second}")[:side] for _, second in pairs]
    sequences = [[*a, model.mask, *b] for a, b in zip(firsts, seconds, strict=True)]
    states = {}
    for at, layers in _layers(model, sequences):
        gap, top, inner = len(firsts[at]), layers[-1], layers[2 * len(layers) // 3]
        states[at] = np.stack([top[gap], inner[gap], inner[:gap].mean(0), inner[gap + 1 :].mean(0)])
    return [states[at] for at in range(len(pairs))]


def _window(model: PretrainedModel) -> int:
    """Leaves room for the special tokens, and for RoBERTa's two reserved positions."""
    return min(model.positions, 512) - 4


def _pieces(model: PretrainedModel, text: str) -> list[int]:
    return model.pieces(text) or [model.unknown]


def _layers(
    model: PretrainedModel, sequences: Sequence[list[int]]
) -> Iterator[tuple[int, np.ndarray]]:
    """Each sequence's index, and its states as layers by pieces by width, in no fixed order."""
    opening = [] if model.opening is None else [model.opening]
    closing = [] if model.closing is None else [model.closing]
    for batch in batches_by_length(sequences):
        framed = [[*opening, *sequences[at], *closing] for at in batch]
        layers = np.stack(list(model.hidden_states(framed)), axis=1)
        for at, own in zip(batch, layers, strict=True):
            yield at, own[:, len(opening) : len(opening) + len(sequences[at])]
