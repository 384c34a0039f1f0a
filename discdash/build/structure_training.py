"""Train the accurate tier's structure model on GUM train."""

import random
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
import transformers
from torch.nn.functional import cross_entropy

from discdash.build.structure_network import StructureNetwork, tensor
from discdash.corpus.model import Document, Relation
from discdash.encoders.pieces import Pieces
from discdash.encoders.training.adapters import trained_arrays
from discdash.encoders.training.loop import batches_of, fit
from discdash.files.paths import cache_dir
from discdash.files.storage import digest_of
from discdash.pipeline.accurate import windows as layout
from discdash.pipeline.accurate.windows import Window, fitting, window_of
from discdash.progress import Progress
from discdash.syntax.conllu import read_conllu

EPOCHS = 4
_SEED, _RATE, _BATCH_PIECES = 0, 1e-3, 680
_LIMITS = (24, 96, 160, 224, 224, layout.WINDOW_PIECES)  # users give short texts too
# Few words are connectives or cuts, so a mean over words needs more weight there.
_WEIGHTS = {"upos": 0.3, "xpos": 0.3, "connective": 8.0, "cut": 3.0, "inner": 8.0}
_IGNORED = -100
_RAREST_SENSE = 5


@dataclass(frozen=True)
class Lesson:
    """A window with what each head should say of it."""

    window: Window
    tags: Mapping[str, np.ndarray]  # per row
    marks: np.ndarray  # per anchor and row, as are the roles
    roles: np.ndarray
    edges: np.ndarray  # per anchor: the first and last row of Arg1, and of Arg2
    senses: np.ndarray


def train_structure(
    documents: Sequence[Document], treebank: Path, base: Path, progress: Progress
) -> tuple[dict[str, Any], dict[str, np.ndarray]]:
    """The model's labels and its numbers. `treebank` has GUM's files, for their segments."""
    pieces, chance = Pieces.of_roberta(base / "tokenizer.json"), random.Random(_SEED)
    labels = _labels(documents)
    prepared = [
        (each, [*map(pieces.of_words, each.sentences)], _tags(each, labels, treebank))
        for each in documents
    ]
    batches = []
    for _ in range(EPOCHS):
        lessons = [
            _lesson(document, window, tags, labels["senses"])
            for document, cut, tags in prepared
            for window in _random_windows(document, cut, pieces, chance)
        ]
        batches += batches_of(lessons, lambda each: len(each.window.pieces), _BATCH_PIECES, chance)
    torch.manual_seed(_SEED)
    encoder = transformers.AutoModel.from_pretrained(base, add_pooling_layer=False)
    network = StructureNetwork(encoder, labels)
    taught = [[each.window.pieces, each.edges.tolist()] for batch in batches for each in batch]
    checkpoint = cache_dir("checkpoints") / f"structure-{digest_of([taught, _RATE, _WEIGHTS])}.npz"
    fit(network, batches, lambda batch: _loss(network, batch), _RATE, _SEED, checkpoint, progress)
    return {"labels": labels}, trained_arrays(network)


def _labels(documents: Sequence[Document]) -> dict[str, list[str]]:
    sentences = [sentence for document in documents for sentence in document.sentences]
    senses = Counter(
        each.sense(2) for doc in documents for each in doc.relations if each.type == "explicit"
    )
    return {
        layer: sorted({value for each in sentences for value in getattr(each, layer)})
        for layer in ("upos", "xpos", "deprels")
    } | {"senses": sorted(name for name, n in senses.items() if name and n >= _RAREST_SENSE)}


def _anchored(document: Document) -> dict[tuple[int, ...], Relation]:
    """Relations by their connective or, if implicit in one sentence, by Arg2's first word."""
    anchored: dict[tuple[int, ...], Relation] = {}
    for each in document.relations:
        if each.type == "explicit" and each.connective_tokens:
            anchored.setdefault(each.connective_tokens, each)
        elif each.type == "implicit" and document.within_sentence(each):
            anchored.setdefault(each.roles[1][:1], each)
    return anchored


def _tags(
    document: Document, labels: Mapping[str, list[str]], treebank: Path
) -> dict[str, np.ndarray]:
    """Per word of the document. A head is a position in it, or -1."""
    tags = {
        layer: np.array(
            [
                labels[layer].index(tag)
                for each in document.sentences
                for tag in getattr(each, layer)
            ]
        )
        for layer in ("upos", "xpos", "deprels")
    }
    starts = zip(document.sentences, document.sentence_starts, strict=False)
    tags["heads"] = np.array(
        [head if head < 0 else start + head for each, start in starts for head in each.heads or ()]
    )
    lines = (treebank / f"{document.id}.conllu").read_text(encoding="utf-8").split("\n")
    column = [misc for block in read_conllu(lines, document.id) for misc in block.misc]
    tags["cut"] = np.array(["Discourse=" in misc for misc in column], int)
    tags["connective"], tags["inner"] = np.zeros((2, len(column)), int)
    for start, end in document.connectives:
        tags["connective"][start:end] = [layout.BEGINS] + [layout.INSIDE] * (end - start - 1)
    for anchor, relation in _anchored(document).items():
        tags["inner"][anchor[0]] |= relation.type == "implicit"
    return tags


def _random_windows(
    document: Document, cut: Sequence[layout.CutSentence], pieces: Pieces, chance: random.Random
) -> Iterator[Window]:
    first = 0
    while first < len(cut):
        end = first + max(fitting(cut, range(first, len(cut)), chance.choice(_LIMITS)), 1)
        yield window_of(cut, range(first, end), document.sentence_starts[first], pieces)
        first = end


def _lesson(
    document: Document, window: Window, tags: Mapping[str, np.ndarray], senses: list[str]
) -> Lesson:
    inside = range(window.start, window.start + len(window) - 1)
    own = {name: np.r_[_IGNORED, each[inside.start : inside.stop]] for name, each in tags.items()}
    own["heads"][1:] = [window.row(head) for head in own["heads"][1:]]
    anchored = [
        (anchor, each)
        for anchor, each in _anchored(document).items()
        if anchor[0] in inside and each.roles[1][0] in inside and each.roles[0][0] < inside.stop
    ]
    marks, roles = np.zeros((2, len(anchored), len(window)), int)
    edges, wanted = np.zeros((len(anchored), 4), int), np.full(len(anchored), _IGNORED)
    for at, (anchor, relation) in enumerate(anchored):
        signal, arg1, arg2 = (
            [window.row(word) for word in part if word in inside] or [0]
            for part in (anchor, *relation.roles)
        )
        roles[at, arg1], roles[at, arg2] = layout.ARG1, layout.ARG2
        edges[at] = arg1[0], arg1[-1], arg2[0], arg2[-1]
        marks[at, signal] = layout.IMPLICIT_ANCHOR
        if relation.type == "explicit":
            marks[at, signal], roles[at, signal] = layout.EXPLICIT_ANCHOR, _IGNORED
            sense = relation.sense(2)
            wanted[at] = senses.index(sense) if sense in senses else _IGNORED
    return Lesson(window, own, marks, roles, edges, wanted)


def _loss(network: StructureNetwork, batch: Sequence[Lesson]) -> torch.Tensor:
    def summed(scores: torch.Tensor, wanted: np.ndarray) -> torch.Tensor:
        return cross_entropy(scores, tensor(wanted), reduction="sum")

    by_word, by_anchor = [], []
    states_of = network.states([each.window for each in batch], training=True)
    for each, states in zip(batch, states_of, strict=True):
        heads = each.tags["heads"]
        by_word += [
            *(w * summed(network.taggers[n](states), each.tags[n]) for n, w in _WEIGHTS.items()),
            summed(network.arcs(each.window, states), heads),
            0.5 * summed(network.deprels(states, tensor(heads.clip(0))), each.tags["deprels"]),
        ]
        if len(each.marks):
            scores = network.arguments(each.window, states, each.marks)
            by_anchor += [
                0.7 * summed(network.sense(network.anchors(states, each.marks)), each.senses),
                0.03 * summed(scores[..., :3].transpose(1, 2), each.roles),
                0.35 * summed(scores[..., 3:], each.edges),
            ]
    # About one word in thirty is an anchor.
    return torch.stack(by_word + [30 * each for each in by_anchor]).sum() / _BATCH_PIECES
