"""The heads that read the encoder's states. They are trained in torch and exported to ONNX.

`states` has a row for each row of a window. `anchors` has a row for each relation that is asked
about, which is 0 except at the relation's anchor.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from torch.nn.functional import pad, relu

from discdash.network.labels import Labels
from discdash.network.readings import LINKS
from discdash.network.windows import DISTANCE_BUCKETS, SENTENCE_DISTANCE_BUCKETS

_HIDDEN, _PAIR_WIDTH, _LSTM_WIDTH = 256, 160, 128


def _mlp(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(nn.Linear(inputs, _HIDDEN), nn.ReLU(), nn.Linear(_HIDDEN, outputs))


def _embedding(count: int, width: int) -> nn.Embedding:
    table = nn.Embedding(count, width)
    nn.init.normal_(table.weight, std=0.2)
    return table


def _anchor_states(states: Tensor, anchors: Tensor) -> Tensor:
    marked = (anchors > 0).float()
    return marked @ states / marked.sum(dim=1, keepdim=True)


class SyntaxHead(nn.Module):
    """Each row's scores for its two tags, and for each row as its head (biaffine)."""

    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.upos = nn.Linear(width, len(labels.upos) or 1)
        self.xpos = nn.Linear(width, len(labels.xpos) or 1)
        self.dependent = nn.Linear(width, _HIDDEN)
        self.governor = nn.Linear(width, _HIDDEN)
        self.biaffine = nn.Linear(_HIDDEN, _HIDDEN)
        self.distance = _embedding(DISTANCE_BUCKETS, 1)

    def forward(self, states: Tensor, distances: Tensor) -> tuple[Tensor, Tensor, Tensor]:
        dependents, governors = relu(self.dependent(states)), relu(self.governor(states))
        arcs = self.biaffine(dependents) @ governors.T / 4 + self.distance(distances)[..., 0]
        return self.upos(states), self.xpos(states), arcs


class DeprelHead(nn.Module):
    """The label of the arc from each row to the row that `heads` names."""

    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.mlp = _mlp(2 * width, len(labels.deprels) or 1)

    def forward(self, states: Tensor, heads: Tensor) -> Tensor:
        return self.mlp(torch.cat([states, states[heads]], dim=1))


class SignalHead(nn.Module):
    """The log odds that a candidate, given as its first and last row, signals a relation."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.mlp = _mlp(2 * width, 1)

    def forward(self, states: Tensor, spans: Tensor) -> Tensor:
        return self.mlp(states[spans].flatten(start_dim=1))[:, 0]


class SenseHead(nn.Module):
    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.mlp = _mlp(width, len(labels.senses))

    def forward(self, states: Tensor, anchors: Tensor) -> Tensor:
        return self.mlp(_anchor_states(states, anchors))


class InnerHead(nn.Module):
    """The log odds that an implicit Arg2 starts at each row of a sentence, and its readings."""

    def __init__(self, width: int, labels: Labels) -> None:
        super().__init__()
        self.start = _mlp(width, 1)
        self.reading = _mlp(width, len(labels.readings))

    def forward(self, states: Tensor) -> tuple[Tensor, Tensor]:
        return self.start(states)[:, 0], self.reading(states)


class ArgumentHead(nn.Module):
    """Per anchor and row: the three roles, and being Arg1's first and last word, and Arg2's."""

    def __init__(self, width: int) -> None:
        super().__init__()
        self.word = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.anchor = nn.Linear(width, 2 * _PAIR_WIDTH)
        self.distance = _embedding(DISTANCE_BUCKETS, _PAIR_WIDTH)
        self.sentence_distance = _embedding(SENTENCE_DISTANCE_BUCKETS, _PAIR_WIDTH)
        self.anchor_type = _embedding(3, _PAIR_WIDTH)
        self.lstm = nn.LSTM(_PAIR_WIDTH, _LSTM_WIDTH, batch_first=True, bidirectional=True)
        self.roles = nn.Linear(2 * _LSTM_WIDTH, 3)
        self.ends = nn.Linear(2 * _LSTM_WIDTH, 4)

    def forward(
        self, states: Tensor, anchors: Tensor, distances: Tensor, sentence_distances: Tensor
    ) -> tuple[Tensor, Tensor]:
        word, word_match = self.word(states).chunk(2, dim=-1)
        anchor_states = _anchor_states(states, anchors)
        anchor, anchor_match = self.anchor(anchor_states)[:, None].chunk(2, dim=-1)
        places = (
            self.distance(distances)
            + self.sentence_distance(sentence_distances)
            + self.anchor_type(anchors)
        )
        outputs, _ = self.lstm(relu(word + anchor + word_match * anchor_match + places))
        return self.roles(outputs), self.ends(outputs)


class GapHead(nn.Module):
    """Each gap's scores for the readings and for `LINKS`.

    A reading starts from the pretrained model's scores for its cue words in the gap, so it needs
    few examples. `cue_counts` says how many of the columns of `cue_scores` each reading has.
    """

    def __init__(self, width: int, cue_counts: Sequence[int]) -> None:
        super().__init__()
        counts = torch.tensor(cue_counts)
        readings = torch.arange(len(counts))
        owns = readings.repeat_interleave(counts) == readings[:, None]
        # A reading with no cue word takes a last column, of zeros.
        owns = torch.cat([owns, (counts == 0)[:, None]], dim=1)
        self.cue_mask = torch.where(owns, 0.0, -1e4)  # no buffer, so that the graph holds it
        self.correction = nn.Linear(width, len(counts))
        nn.init.zeros_(self.correction.weight)
        nn.init.zeros_(self.correction.bias)
        self.link = _mlp(width, len(LINKS))

    def forward(self, gap_states: Tensor, cue_scores: Tensor) -> tuple[Tensor, Tensor]:
        cue_mask = self.cue_mask.to(cue_scores.device)
        by_cues = (pad(cue_scores, (0, 1))[:, None] + cue_mask).logsumexp(dim=-1)
        return by_cues + self.correction(gap_states), self.link(gap_states)


def all_heads(width: int, labels: Labels, cue_counts: Sequence[int]) -> nn.ModuleDict:
    return nn.ModuleDict(
        {
            "syntax": SyntaxHead(width, labels),
            "deprel": DeprelHead(width, labels),
            "signal": SignalHead(width),
            "sense": SenseHead(width, labels),
            "inner": InnerHead(width, labels),
            "argument": ArgumentHead(width),
            "gap": GapHead(width, cue_counts),
        }
    )
