"""The structure model in torch. `pipeline/accurate/heads.py` runs the same heads without it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.functional import dropout, relu

from discdash.encoders.training.adapters import adapt, device, mixed_precision, padded
from discdash.pipeline.accurate.encoder import PLAIN_LAYERS
from discdash.pipeline.accurate.windows import DISTANCES, SENTENCE_DISTANCES, Window

_RANK = 16
_HIDDEN, _PAIRED, _MEMORY = 256, 160, 128
_DROPOUT = 0.15


def tensor(values: Any) -> torch.Tensor:
    return torch.as_tensor(np.asarray(values), device=device())


class StructureNetwork(nn.Module):
    """One pass of the encoder serves the tags, the tree, the connectives and their arguments."""

    def __init__(self, encoder: Any, labels: Mapping[str, Sequence[str]]) -> None:
        super().__init__()
        adapt(encoder, _RANK, PLAIN_LAYERS)
        self.encoder = encoder.eval()
        width = encoder.config.hidden_size

        def classifier(classes: int, inputs: int = width) -> nn.Module:
            return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, classes))

        self.taggers = nn.ModuleDict(
            {name: nn.Linear(width, len(labels[name])) for name in ("upos", "xpos")}
            | {"connective": classifier(3), "cut": classifier(2), "inner": classifier(2)}
        )
        self.dependent, self.governor = nn.Linear(width, _HIDDEN), nn.Linear(width, _HIDDEN)
        self.attraction = nn.Linear(_HIDDEN, _HIDDEN)
        self.arc_distance = nn.Embedding(DISTANCES, 1)
        self.deprel = classifier(len(labels["deprels"]), 2 * width)
        self.sense = classifier(len(labels["senses"]))
        self.word, self.anchor = nn.Linear(width, 2 * _PAIRED), nn.Linear(width, 2 * _PAIRED)
        self.distance = nn.Embedding(DISTANCES, _PAIRED)
        self.sentence_distance = nn.Embedding(SENTENCE_DISTANCES, _PAIRED)
        self.mark = nn.Embedding(3, _PAIRED)
        self.memory = nn.LSTM(_PAIRED, _MEMORY, batch_first=True, bidirectional=True)
        self.roles = nn.Linear(2 * _MEMORY, 3 + 4)
        for table in (self.arc_distance, self.distance, self.sentence_distance, self.mark):
            nn.init.normal_(table.weight, std=0.2)
        self.to(device())

    def states(self, windows: Sequence[Window], training: bool = False) -> list[torch.Tensor]:
        batch = padded([each.pieces for each in windows], self.encoder.config.pad_token_id)
        with mixed_precision():
            last = self.encoder(**batch).last_hidden_state.float()
        return [
            dropout(rows[window.first_pieces], _DROPOUT, training)
            for rows, window in zip(last, windows, strict=True)
        ]

    def arcs(self, window: Window, states: torch.Tensor) -> torch.Tensor:
        """Each row's score for each column as its head."""
        scores = self.attraction(relu(self.dependent(states))) @ relu(self.governor(states)).T
        scores = scores / 4 + self.arc_distance(tensor(window.distances()))[..., 0]
        return scores.masked_fill(~tensor(window.possible_arcs()), -torch.inf)

    def deprels(self, states: torch.Tensor, heads: torch.Tensor) -> torch.Tensor:
        return self.deprel(torch.cat([states, states[heads]], dim=1))

    def anchors(self, states: torch.Tensor, marks: np.ndarray) -> torch.Tensor:
        """The mean state of each anchor's words. `marks` is anchors by rows, 0 off the anchor."""
        marked = tensor(marks > 0).float()
        return marked @ states / marked.sum(dim=1, keepdim=True)

    def arguments(self, window: Window, states: torch.Tensor, marks: np.ndarray) -> torch.Tensor:
        """Per anchor and row: three roles, then being Arg1's first and last word, and Arg2's."""
        rows = (marks > 0).argmax(axis=1)
        word, word_match = self.word(states).chunk(2, dim=-1)
        anchor, anchor_match = self.anchor(self.anchors(states, marks))[:, None].chunk(2, dim=-1)
        places = (
            self.distance(tensor(window.distances()[rows]))
            + self.sentence_distance(tensor(window.sentence_distances(rows)))
            + self.mark(tensor(marks))
        )
        remembered, _ = self.memory(relu(word + anchor + word_match * anchor_match + places))
        return self.roles(remembered)
