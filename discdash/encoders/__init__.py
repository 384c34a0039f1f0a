"""Pretrained encoders, an optional extra: batched, cached on disk, and loaded only when needed."""

import threading
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from discdash.corpus.model import Span
from discdash.encoders.encodings import key_of, open_cache
from discdash.encoders.files import is_downloaded
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of, file_digest
from discdash.progress import Progress, silent

if TYPE_CHECKING:
    from discdash.encoders.transformer import Transformer

DEFAULT_ENCODER = "roberta-base"
_WORDS_PER_BATCH = 800


def missing_reason() -> str | None:
    """Why encoders cannot run in this installation, if they cannot."""
    if find_spec("torch") and find_spec("transformers"):
        return None
    return 'Encoders need an optional extra. In the discdash folder, run: pip install ".[encoders]"'


def is_at_hand(name: str) -> bool:
    """Whether an encoder can run with no download."""
    return not missing_reason() and (Path(name).is_dir() or is_downloaded(name))


@cache
def _file_digest(path: Path, size: int, modified: int) -> str:
    return file_digest(path)


def encoder_digest(name: str) -> str:
    """A folder is identified by its content, a published model by its name."""
    if not Path(name).is_dir():
        return digest_of(name)
    files = sorted(path for path in Path(name).iterdir() if path.is_file())
    return digest_of([_file_digest(f, f.stat().st_size, f.stat().st_mtime_ns) for f in files])


class Encoder:
    def __init__(self, name: str, digest: str) -> None:
        self.name = name
        self.digest = digest
        self._transformer: Transformer | None = None
        self._lock = threading.Lock()  # browser tabs are threads, and tokenizers are not shared

    def word_vectors(
        self, sentences: Sequence[Sequence[str]], progress: Progress = silent
    ) -> Iterator[np.ndarray]:
        """Per sentence, one contextual vector per word."""
        sizes = [len(words) for words in sentences]
        return self._encode("words", sentences, sizes, lambda t: t.word_vectors, progress)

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
        """Per pair of texts, the states that `Transformer.cloze_states` describes."""
        sizes = [(len(first) + len(second)) // 5 + 2 for first, second in pairs]
        return self._encode("cloze", pairs, sizes, lambda t: t.cloze_states, progress)

    def _encode(
        self,
        kind: str,
        items: Sequence[Any],
        sizes: Sequence[int],
        method: Callable[["Transformer"], Callable[[Any], list[np.ndarray]]],
        progress: Progress,
    ) -> Iterator[np.ndarray]:
        keys = [key_of(kind, item) for item in items]
        with open_cache(self.digest) as stored:
            missing = {key: at for at, key in enumerate(keys) if key not in stored}
            total, done = sum(sizes[at] for at in missing.values()), 0
            for batch in _batches(sorted(missing.values(), key=sizes.__getitem__), sizes):
                progress(done / total, f"Encoding with {self.name}")
                with self._lock:
                    encoded = method(self._loaded())([items[at] for at in batch])
                stored.add(zip((keys[at] for at in batch), encoded, strict=True))
                done += sum(sizes[at] for at in batch)
            for key in keys:
                yield stored[key]

    def _loaded(self) -> "Transformer":
        if self._transformer is None:
            if reason := missing_reason():
                raise DiscdashError(reason)
            from discdash.encoders.transformer import Transformer

            self._transformer = Transformer(self.name)
        return self._transformer


def _batches(order: Sequence[int], sizes: Sequence[int]) -> Iterator[list[int]]:
    """Runs of items, shortest first, cut where padding would cost more than batching saves."""
    batch: list[int] = []
    for at in order:
        if batch and (
            (len(batch) + 1) * sizes[at] > _WORDS_PER_BATCH or sizes[at] > 1.5 * sizes[batch[0]] + 4
        ):
            yield batch
            batch = []
        batch.append(at)
    if batch:
        yield batch


@cache
def _encoder(name: str, digest: str) -> Encoder:
    return Encoder(name, digest)


def load_encoder(name: str) -> Encoder:
    """An encoder by model name or folder. Its weights are read when first needed."""
    return _encoder(name, encoder_digest(name))
