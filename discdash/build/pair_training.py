"""Train the accurate tier's model of implicit relations."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import torch
import transformers
from torch.nn.functional import cross_entropy

from discdash.build.distant_pairs import distant_pairs
from discdash.build.pair_data import (
    Pair,
    allowed_by,
    log_shares,
    pairs_of,
    stripped_pairs,
    unrelated_pairs,
)
from discdash.corpus.model import Document
from discdash.encoders.pieces import Pieces
from discdash.encoders.training.adapters import device, trained_arrays
from discdash.encoders.training.cloze import ClozeNetwork
from discdash.encoders.training.loop import batches_of, fit
from discdash.files.paths import cache_dir
from discdash.files.storage import digest_of
from discdash.pipeline.accurate.encoder import PLAIN_LAYERS
from discdash.pipeline.answers import LINKS
from discdash.progress import Progress
from discdash.tasks.implicit.cues import READINGS

_SEED, _RANK, _RATE, _BATCH_PIECES = 0, 8, 4e-4, 800
_DISTANT_PER_SENSE, _UNRELATED_PER_ROUND = 600, 450
_LINK_WEIGHT = 0.5
_IGNORED = -100


class Lesson(NamedTuple):
    pieces: list[int]
    sense: str
    link: int
    prior: np.ndarray  # log shares of the readings in the pair's source


def train_pairs(
    train: Mapping[str, Sequence[Document]], base: Path, progress: Progress
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The model's header and its numbers, from each corpus's training documents."""
    pieces, chance = Pieces.of_roberta(base / "tokenizer.json"), random.Random(_SEED)
    batches = [
        batch
        for sources in _rounds(train, chance)
        for batch in batches_of(
            [lesson for pairs in sources for lesson in _lessons(pairs, pieces)],
            lambda each: len(each.pieces),
            _BATCH_PIECES,
            chance,
        )
    ]
    torch.manual_seed(_SEED)
    cues = [pieces.of_cues(each.cues.split()) for each in READINGS.values()] + [[]] * len(LINKS)
    model = transformers.AutoModelForMaskedLM.from_pretrained(base)
    network = ClozeNetwork(model, cues, pieces.mask, _RANK, PLAIN_LAYERS)
    taught = [each[:3] for batch in batches for each in batch]
    checkpoint = cache_dir("checkpoints") / f"pairs-{digest_of([taught, cues, _RATE])}.npz"
    fit(network, batches, lambda batch: _loss(network, batch), _RATE, _SEED, checkpoint, progress)
    return {"words_per_class": [len(each) or 1 for each in cues]}, trained_arrays(network)


def _rounds(
    train: Mapping[str, Sequence[Document]], chance: random.Random
) -> list[list[list[Pair]]]:
    """Two passes, each over several sources. The distant pairs mostly come first."""
    gum = pairs_of(train["gum"], "implicit")
    distant = [
        Pair(first, second, False, sense, "implicit")
        for first, second, sense in distant_pairs(_DISTANT_PER_SENSE, chance)
    ]
    always = [
        [pair for pair in gum if pair.within],
        [pair for pair in gum if not pair.within],
        pairs_of(train["sample"], "implicit"),
        pairs_of(train["discogem"], "implicit"),
        pairs_of(train["gum"], *LINKS[1:]),
    ]
    written = [*train["gum"], *train["sample"], *train["sample"]]
    stripped = stripped_pairs([*train["gum"], *train["sample"]])
    return [
        [*sources, unrelated_pairs(written, _UNRELATED_PER_ROUND, chance)]
        for sources in (
            [*always, distant],
            [*always, stripped, chance.sample(distant, len(distant) // 5)],
        )
    ]


def _lessons(pairs: Sequence[Pair], pieces: Pieces) -> list[Lesson]:
    prior = log_shares(pairs)
    return [
        Lesson(
            pieces.of_cloze(pair.first, pair.second, pair.within),
            pair.sense,
            _IGNORED if pair.within else LINKS.index(pair.link),
            prior,
        )
        for pair in pairs
    ]


def _loss(network: ClozeNetwork, batch: Sequence[Lesson]) -> torch.Tensor:
    """Each source's own prior is added, so the network need not learn how corpora differ."""
    scores = network([each.pieces for each in batch])
    priors = torch.tensor(np.array([each.prior for each in batch]), device=device()).float()
    logs = (scores[:, : len(READINGS)] + priors).log_softmax(dim=1)

    def surprise(senses: Sequence[str]) -> torch.Tensor:
        allowed = torch.tensor([allowed_by(sense) for sense in senses], device=device())
        return -logs.masked_fill(~allowed, -torch.inf).logsumexp(dim=1).sum()

    links = torch.tensor([each.link for each in batch], device=device())
    return (
        surprise([each.sense for each in batch])
        + surprise([each.sense.partition(".")[0] for each in batch])
        + 2 * _LINK_WEIGHT * cross_entropy(scores[:, len(READINGS) :], links, reduction="sum")
    ) / 32
