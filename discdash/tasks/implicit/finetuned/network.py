"""A masked language model with adapters in torch, which learns to score a gap."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from discdash.encoders.training import loop
from discdash.encoders.training.adapters import device, trained_arrays
from discdash.encoders.training.cloze import ClozeNetwork
from discdash.encoders.transformer import load_masked_model
from discdash.progress import Progress, silent
from discdash.tasks.implicit.finetuned.estimate import BATCH_PIECES, RANK
from discdash.tasks.implicit.finetuned.scorer import READING, cue_pieces

_LEARNING_RATE = 4e-4
_LOSS_SCALE = 32  # not the batch's size, or long examples would weigh more
_INIT_EXAMPLES = 32


class TrainingExample(NamedTuple):
    pieces: list[int]
    prior: np.ndarray
    allowed: np.ndarray  # as `Classes.allowed` gives it


class GapNetwork:
    def __init__(self, encoder: str, cue_words: Sequence[Sequence[str]], seed: int) -> None:
        self.pieces, unknown, model = load_masked_model(encoder)
        self.cues = cue_pieces(self.pieces, unknown, cue_words)
        self.seed = seed
        torch.manual_seed(seed)
        self.module = ClozeNetwork(model, self.cues, self.pieces.mask, RANK)

    @property
    def arrays(self) -> dict[str, np.ndarray]:
        return trained_arrays(self.module)

    def scores(self, sequences: Sequence[list[int]], progress: Progress = silent) -> np.ndarray:
        """Sequences by classes. Equal sequences are scored once."""
        distinct = list(dict.fromkeys(map(tuple, sequences)))
        batches = loop.batches_of(distinct, len, BATCH_PIECES, random.Random(0)) if distinct else []
        found: dict[tuple[int, ...], list[float]] = {}
        for batch in batches:
            progress(len(found) / len(distinct), READING)
            with torch.no_grad():
                found.update(zip(batch, self.module(batch).tolist(), strict=True))
        return np.reshape([found[tuple(each)] for each in sequences], (-1, len(self.cues)))

    def learn(
        self, examples: Sequence[TrainingExample], epochs: int, checkpoint: Path, progress: Progress
    ) -> None:
        rng = random.Random(self.seed)
        self._init_new_words(rng.choices(examples, k=_INIT_EXAMPLES))
        batches = [
            batch
            for _ in range(epochs)
            for batch in loop.batches_of(examples, lambda x: len(x.pieces), BATCH_PIECES, rng)
        ]
        loop.fit(self.module, batches, self._loss, _LEARNING_RATE, self.seed, checkpoint, progress)

    def _init_new_words(self, examples: Sequence[TrainingExample]) -> None:
        """Give a class without cue words the others' mean score. From zero it would not learn."""
        known = np.array([bool(each) for each in self.cues])
        if known.all() or not known.any():
            return
        usual = self.scores([each.pieces for each in examples])[:, known].mean()
        rows = np.repeat(~known, [len(each) or 1 for each in self.cues])
        with torch.no_grad():
            self.module.model.get_output_embeddings().bias[torch.tensor(rows)] = float(usual)

    def _loss(self, batch: Sequence[TrainingExample]) -> torch.Tensor:
        """With the prior added here, the network need not learn which senses are common."""
        sequences, priors, allowed = zip(*batch, strict=True)
        scores = self.module(sequences) + torch.tensor(np.array(priors)).float().to(device())
        excluded = ~torch.tensor(np.array(allowed), device=device())
        log_probs = scores.log_softmax(dim=1)[:, None].masked_fill(excluded, -torch.inf)
        return -log_probs.logsumexp(dim=-1).sum() / _LOSS_SCALE
