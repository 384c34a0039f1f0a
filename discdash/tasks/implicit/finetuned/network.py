"""A masked language model with adapters, which scores the gap between two arguments."""

import random
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch

from discdash.corpus.model import Document, Relation
from discdash.encoders.training import loop
from discdash.encoders.training.adapters import device
from discdash.encoders.training.cloze import ClozeNetwork
from discdash.encoders.transformer import load_masked_model
from discdash.progress import Progress, silent
from discdash.tasks.implicit.finetuned.estimate import BATCH_PIECES, RANK

_RATE = 4e-4
_LOSS_SCALE = 32  # not the batch's size, or long examples would weigh more
_LEVELLING_EXAMPLES = 32


class Lesson(NamedTuple):
    pieces: list[int]
    prior: np.ndarray
    allowed: np.ndarray  # as `Classes.allowed` gives it


class GapNetwork:
    def __init__(self, encoder: str, cue_words: Sequence[Sequence[str]], seed: int) -> None:
        self.pieces, unknown, model = load_masked_model(encoder)
        self.cues = [[x for x in self.pieces.of_cues(each) if x != unknown] for each in cue_words]
        self.seed = seed
        torch.manual_seed(seed)
        self.module = ClozeNetwork(model, self.cues, self.pieces.mask, RANK)

    def cut(self, document: Document, relation: Relation, without: int = -1) -> list[int]:
        """The word pieces of a relation, less the token at `without`."""
        first, second = (
            document.words(at for at in argument if at != without)
            for argument in (relation.arg1, relation.arg2)
        )
        return self.pieces.of_cloze(first, second, document.within_sentence(relation))

    def scores(self, sequences: Sequence[list[int]], progress: Progress = silent) -> np.ndarray:
        """Sequences by classes. Equal sequences are scored once."""
        distinct = list(dict.fromkeys(map(tuple, sequences)))
        batches = loop.batches_of(distinct, len, BATCH_PIECES, random.Random(0)) if distinct else []
        found: dict[tuple[int, ...], list[float]] = {}
        for batch in batches:
            progress(len(found) / len(distinct), "Reading with the fine-tuned model")
            with torch.no_grad():
                found.update(zip(batch, self.module(batch).tolist(), strict=True))
        return np.reshape([found[tuple(each)] for each in sequences], (-1, len(self.cues)))

    def learn(
        self, lessons: Sequence[Lesson], epochs: int, checkpoint: Path, progress: Progress
    ) -> None:
        chance = random.Random(self.seed)
        self._level_fresh_words(chance.choices(lessons, k=_LEVELLING_EXAMPLES))
        batches = [
            batch
            for _ in range(epochs)
            for batch in loop.batches_of(lessons, lambda x: len(x.pieces), BATCH_PIECES, chance)
        ]
        loop.fit(self.module, batches, self._loss, _RATE, self.seed, checkpoint, progress)

    def _level_fresh_words(self, lessons: Sequence[Lesson]) -> None:
        """A fresh word scores zero, so far below real ones that a short training never uses it."""
        known = np.array([bool(each) for each in self.cues])
        if known.all() or not known.any():
            return
        usual = self.scores([each.pieces for each in lessons])[:, known].mean()
        rows = np.repeat(~known, [len(each) or 1 for each in self.cues])
        with torch.no_grad():
            self.module.model.get_output_embeddings().bias[torch.tensor(rows)] = float(usual)

    def _loss(self, batch: Sequence[Lesson]) -> torch.Tensor:
        """With the prior added here, the network need not learn which senses are common."""
        sequences, priors, allowed = zip(*batch, strict=True)
        scores = self.module(sequences) + torch.tensor(np.array(priors)).float().to(device())
        barred = ~torch.tensor(np.array(allowed), device=device())
        logs = scores.log_softmax(dim=1)[:, None].masked_fill(barred, -torch.inf)
        return -logs.logsumexp(dim=-1).sum() / _LOSS_SCALE
