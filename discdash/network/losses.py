"""The loss of each head on one training window."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from discdash.corpus.model import Relation
from discdash.encoders.training.adapters import device
from discdash.network.examples import IGNORED, Example
from discdash.network.labels import Labels, compatible
from discdash.network.readings import LINKS

# Losses are summed, so the heads with few targets in a window have the larger weights.
_TAG, _ARC, _DEPREL = 0.3, 1.0, 0.5
_SIGNAL, _INNER_START = 10.0, 8.0
_SENSE, _ROLE, _END = 11.0, 0.9, 12.0
_READING, _INNER_READING, _LINK = 21.0, 10.0, 21.0


def tensor(values: Any) -> Tensor:
    return torch.as_tensor(np.asarray(values), device=device())


def word_losses(
    heads: nn.ModuleDict, labels: Labels, example: Example, states: Tensor
) -> Iterator[Tensor]:
    yield from _syntax_losses(heads, labels, example, states)
    spans, are_signals = example.signals()
    if len(spans):
        yield _SIGNAL * _binary_loss(heads["signal"](states, tensor(spans)), are_signals)
    anchors = example.anchors()
    if not example.text.is_excerpt:
        starts, readings = heads["inner"](states)
        if example.text.has_all_relations:
            yield _INNER_START * _binary_loss(starts, example.inner_starts())
        inner = [at for at, each in enumerate(anchors.relations) if each.type == "implicit"]
        rows = anchors.marks[inner].argmax(axis=1)
        relations = [anchors.relations[at] for at in inner]
        yield _INNER_READING * _sense_loss(readings[rows], labels.readings, relations, (1, 3))
    if anchors.relations:
        marks = tensor(anchors.marks)
        distances = map(tensor, example.window.anchor_distances(anchors.marks))
        roles, ends = heads["argument"](states, marks, *distances)
        yield _ROLE * _class_loss(roles.transpose(1, 2), anchors.roles)
        yield _END * _class_loss(ends, anchors.ends)
        explicit = [at for at, each in enumerate(anchors.relations) if each.type == "explicit"]
        relations = [anchors.relations[at] for at in explicit]
        senses = heads["sense"](states, marks)[explicit]
        yield _SENSE * _sense_loss(senses, labels.senses, relations, (2, 3))


def gap_losses(
    heads: nn.ModuleDict, labels: Labels, example: Example, states: Tensor, cue_scores: Tensor
) -> Iterator[Tensor]:
    """For the annotated gaps. Adding the source's prior spares learning how corpora differ."""
    relations = list(example.gap_relations().values())
    readings, links = heads["gap"](states, cue_scores)
    readings = readings + tensor(example.text.prior).float()
    yield _READING * _sense_loss(readings, labels.readings, relations, (1, 3))
    yield _LINK * _class_loss(links, np.array([LINKS.index(each.type) for each in relations]))


def _syntax_losses(
    heads: nn.ModuleDict, labels: Labels, example: Example, states: Tensor
) -> Iterator[Tensor]:
    if example.text.is_excerpt:
        return
    window, governors = example.window, example.heads()
    upos, xpos, arcs = heads["syntax"](states, tensor(window.distances()))
    yield _TAG * _class_loss(upos, example.tags("upos", labels))
    yield _TAG * _class_loss(xpos, example.tags("xpos", labels))
    arcs = arcs.masked_fill(~tensor(window.possible_arcs()), -torch.inf)
    yield _ARC * _class_loss(arcs, governors)
    deprels = heads["deprel"](states, tensor(governors.clip(0)))
    yield _DEPREL * _class_loss(deprels, example.tags("deprels", labels))


def _class_loss(scores: Tensor, targets: np.ndarray) -> Tensor:
    return cross_entropy(scores, tensor(targets), ignore_index=IGNORED, reduction="sum")


def _binary_loss(log_odds: Tensor, targets: np.ndarray) -> Tensor:
    return binary_cross_entropy_with_logits(log_odds, tensor(targets), reduction="sum")


def _sense_loss(
    scores: Tensor, labels: Sequence[str], relations: Sequence[Relation], levels: Sequence[int]
) -> Tensor:
    """At each level, minus the log of the probability of all labels that the annotation allows."""
    loss = scores.new_zeros(())
    for row, relation in zip(scores.log_softmax(dim=1), relations, strict=True):
        if not relation.senses:
            continue
        for level in levels:
            allowed = compatible(labels, relation.senses[0], level)
            if allowed.any():
                loss = loss - row[tensor(allowed)].logsumexp(dim=0)
    return loss
