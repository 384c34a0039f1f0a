"""The encoder and the heads on ONNX Runtime."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from tempfile import SpooledTemporaryFile
from typing import TYPE_CHECKING

import numpy as np

from discdash.corpus.model import Document
from discdash.encoders.pieces import MOST_PIECES, Pieces
from discdash.encoders.weights import encoder_folder
from discdash.errors import DiscdashError
from discdash.network.weights import Weights
from discdash.network.windows import SentencePieces, Window, sliding_windows, window_of
from discdash.progress import Progress, silent
from discdash.syntax.sentence import Sentence

if TYPE_CHECKING:
    from onnxruntime import InferenceSession

    from discdash.encoders.runtime import Encoder

_TEXTS_KEPT = 2
_BYTES_IN_MEMORY = 16_000_000  # of one text's states, about 6,000 words; more go to a file


@dataclass(frozen=True)
class Encoded:
    window: Window
    own: range  # the sentences that it answers for; earlier ones are context
    states: np.ndarray  # per row of the window
    gap_states: np.ndarray  # per sentence of the window but the first

    def holds(self, position: int) -> bool:
        """Whether a word of the document lies in the sentences that it answers for."""
        window = self.window
        return position in window.positions and window.sentence_of[window.row(position)] in self.own


class Runner:
    def __init__(self, weights: Weights) -> None:
        self.weights = weights
        self._text = lru_cache(maxsize=_TEXTS_KEPT)(lambda sentences: _EncodedText(self, sentences))

    @cached_property
    def tokenizer(self) -> Pieces:
        from discdash.encoders.networks import read_pieces

        return read_pieces(encoder_folder(self.weights.encoder))

    @cached_property
    def encoder(self) -> "Encoder":
        from discdash.encoders.runtime import Encoder  # ONNX Runtime is slow to import

        folder, adapters = encoder_folder(self.weights.encoder), self.weights.part("encoder.")
        return Encoder(folder, adapters, self.weights.activation_ranges)

    @cached_property
    def _heads(self) -> "dict[str, tuple[InferenceSession, dict[str, np.ndarray]]]":
        from discdash.encoders.runtime import open_session

        return {
            name: (open_session(graph, threads=1), self.weights.part(f"heads.{name}."))
            for name, graph in self.weights.graphs.items()
        }

    def head(self, name: str, **inputs: np.ndarray) -> list[np.ndarray]:
        """The outputs of the head of that name in `heads.py`."""
        session, parameters = self._heads[name]
        return session.run(None, parameters | inputs)

    def gap_scores(self, gap_states: np.ndarray) -> list[np.ndarray]:
        """For the readings, and for the links."""
        cues = [piece for pieces in self.weights.cues for piece in pieces]
        cue_scores = self.encoder.word_scores(gap_states, cues).astype(np.float32)
        return self.head("gap", states=gap_states, cue_scores=cue_scores)

    def windows(self, document: Document, progress: Progress = silent) -> Iterator[Encoded]:
        """The encoder reads a document once, however many stages ask."""
        words = tuple(Sentence(each.forms, glued=each.glued) for each in document.sentences)
        return self._text(words).windows(progress)

    def encode(self, window: Window, own: range | None = None) -> Encoded:
        # Half precision is how states are kept, so a first reading equals a later one.
        states = self.encoder.states(window.pieces).astype(np.float16).astype(np.float32)
        own = own or window.sentences
        return Encoded(window, own, states[window.first_pieces], states[window.gaps])

    def pieces_of(self, sentences: Sequence[Sentence]) -> list[SentencePieces]:
        for sentence in sentences:
            if len(sentence) > MOST_PIECES:
                raise DiscdashError(
                    f"The sentence that starts “{' '.join(sentence.forms[:8])}” has "
                    f"{len(sentence):,} words, and the network reads at most {MOST_PIECES}."
                )
        return [self.tokenizer.of_words(sentence) for sentence in sentences]


class _EncodedText:
    """Each window is encoded when it is first asked for."""

    def __init__(self, runner: Runner, sentences: tuple[Sentence, ...]) -> None:
        self._runner = runner
        self._pieces = runner.pieces_of(sentences)
        self._starts = Document("", "", sentences).sentence_starts
        self._file = SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115
        self._offsets: list[int] = []
        self._lock = threading.Lock()

    def windows(self, progress: Progress) -> Iterator[Encoded]:
        for at, (sentences, own) in enumerate(sliding_windows(self._pieces)):
            progress(own.start / len(self._pieces), "Reading with the encoder")
            start = self._starts[sentences.start]
            window = window_of(self._pieces, sentences, start, self._runner.tokenizer)
            with self._lock:
                is_stored = at < len(self._offsets)
                encoded = self._load(at, window, own) if is_stored else self._store(window, own)
            yield encoded

    def _store(self, window: Window, own: range) -> Encoded:
        encoded = self._runner.encode(window, own)
        self._offsets.append(self._file.seek(0, 2))
        self._file.write(np.vstack([encoded.states, encoded.gap_states]).astype(np.float16).data)
        return encoded

    def _load(self, at: int, window: Window, own: range) -> Encoded:
        rows = np.empty((len(window) + len(window.gaps), self._runner.encoder.width), np.float16)
        self._file.seek(self._offsets[at])
        self._file.readinto(rows.data)
        states, gap_states = np.split(rows.astype(np.float32), [len(window)])
        return Encoded(window, own, states, gap_states)

    def __del__(self) -> None:
        if hasattr(self, "_file"):
            self._file.close()
