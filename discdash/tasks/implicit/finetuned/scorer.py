"""Scoring gaps with a stored fine-tuned model, on ONNX Runtime."""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy.special import logsumexp

from discdash.corpus.model import Document, Relation
from discdash.encoders.networks import batches_by_length, read_pieces
from discdash.encoders.pieces import Pieces
from discdash.encoders.runtime import Encoder
from discdash.progress import Progress, silent

READING = "Reading with the fine-tuned model"
_ENCODER, _WORDS = "model.roberta.", "model.lm_head.decoder"  # as torch names the parts


def pieces_of(
    pieces: Pieces, document: Document, relation: Relation, without: int = -1
) -> list[int]:
    """The word pieces of a relation with its gap, less the token at `without`."""
    first, second = (
        document.words(at for at in argument if at != without)
        for argument in (relation.arg1, relation.arg2)
    )
    return pieces.of_cloze(first, second, document.within_sentence(relation))


def cue_pieces(
    pieces: Pieces, unknown: int | None, cue_words: Sequence[Sequence[str]]
) -> list[list[int]]:
    return [[piece for piece in pieces.of_cues(words) if piece != unknown] for words in cue_words]


class GapScorer:
    """Gives the scores of the `GapNetwork` whose trained `arrays` these are."""

    def __init__(
        self, folder: Path, cue_words: Sequence[Sequence[str]], arrays: Mapping[str, np.ndarray]
    ) -> None:
        self.pieces, self.arrays = read_pieces(folder), arrays
        self.cues = cue_pieces(self.pieces, self.pieces.tokenizer.token_to_id("<unk>"), cue_words)
        adapters = {
            name.removeprefix(_ENCODER): array
            for name, array in arrays.items()
            if name.startswith(_ENCODER)
        }
        self._encoder = Encoder(folder, adapters)

    def scores(self, sequences: Sequence[list[int]], progress: Progress = silent) -> np.ndarray:
        """Sequences by classes. Equal sequences are scored once."""
        distinct = list(dict.fromkeys(map(tuple, sequences)))
        gaps: dict[tuple[int, ...], np.ndarray] = {}
        for indices in batches_by_length(distinct):
            progress(len(gaps) / len(distinct), READING)
            batch = [distinct[at] for at in indices]
            *_, states = self._encoder.hidden_states(batch)
            gaps.update(zip(batch, states[np.array(batch) == self.pieces.mask], strict=True))
        heads = self._encoder.head_states(np.array([gaps[tuple(each)] for each in sequences]))
        words = heads @ self.arrays[f"{_WORDS}.weight"].T + self.arrays[f"{_WORDS}.bias"]
        # A class has a row for each of its cues, or one for the new word that it was given.
        ends = np.cumsum([len(cues) or 1 for cues in self.cues])
        by_class = np.split(words.astype(float), ends[:-1], axis=1)
        return np.column_stack([logsumexp(own, axis=1) for own in by_class])
