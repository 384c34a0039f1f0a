"""How long fine-tuning will take here, found with no weights and no download."""

import time
from collections.abc import Sequence
from functools import cache

from discdash.corpus.model import Corpus, Document
from discdash.encoders.files import layer_weights
from discdash.encoders.weights import local_folder
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import examples_of

RANK, BATCH_PIECES = 8, 800
_PIECES_PER_WORD, _PIECES_PER_SIDE, _SPECIAL_PIECES = 1.1, 44, 4
_FORWARD_COST = 0.45  # the cost of a forward pass, as a share of a training step's
_OVERHEAD = 1.1  # attention, padding and the optimizer, which the probe leaves out
_WIDTH = 768
_BASE_WEIGHTS = 12 * 12 * _WIDTH**2


def finetuning_seconds(config: ImplicitConfig, corpus: Corpus) -> float:
    work = config.epochs * _pieces(corpus.split("train"), config)
    work += _FORWARD_COST * _pieces(corpus.documents, config)
    return _OVERHEAD * work * (_layer_weights(config.encoder) or _BASE_WEIGHTS) / _probe()


def _layer_weights(encoder: str) -> int | None:
    folder = local_folder(encoder)
    return layer_weights(folder) if folder else None


def _pieces(documents: Sequence[Document], config: ImplicitConfig) -> float:
    return sum(
        min(_PIECES_PER_WORD * len(argument), _PIECES_PER_SIDE) + _SPECIAL_PIECES / 2
        for example in examples_of(documents, config.scope, config.level)
        for argument in (example.relation.arg1, example.relation.arg2)
    )


@cache
def _probe() -> float:
    """Weights times word pieces that are trained per second."""
    import torch
    from torch import nn

    from discdash.encoders.training.adapters import LowRank, device, mixed_precision

    up, down = (
        LowRank(nn.Linear(*shape).requires_grad_(False), RANK)
        for shape in ((_WIDTH, 4 * _WIDTH), (4 * _WIDTH, _WIDTH))
    )
    block = nn.Sequential(up, nn.GELU(), down).to(device())
    states = torch.ones(BATCH_PIECES, _WIDTH, device=device(), requires_grad=True)

    def step() -> float:
        started = time.perf_counter()
        with mixed_precision():
            total = block(states).sum()
        total.backward()
        states.grad.sum().item()  # waits for a GPU
        return time.perf_counter() - started

    step()  # the first one prepares the kernels
    seconds = sum(step() for _ in range(3)) / 3
    return 8 * _WIDTH**2 * BATCH_PIECES / seconds
