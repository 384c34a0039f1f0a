"""A classifier that asks a masked language model which word belongs in a gap."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import nn

from discdash.encoders.training.adapters import adapt, device, mixed_precision, padded

_NEW_WORD = -1


class ClozeNetwork(nn.Module):
    """A class scores the log-sum-exp of its cue words, so it starts from what the model knows.

    `cues` has the word pieces for each class. A class with none gets a new word, from zero.
    """

    def __init__(
        self, model: Any, cues: Sequence[Sequence[int]], mask: int, rank: int, plain_layers: int = 0
    ) -> None:
        super().__init__()
        adapt(model, rank, plain_layers)
        vocabulary = model.get_output_embeddings()
        rows = [(at, piece) for at, pieces in enumerate(cues) for piece in pieces or [_NEW_WORD]]
        words = nn.Linear(vocabulary.in_features, len(rows))
        with torch.no_grad():
            words.weight.zero_()
            words.bias.zero_()
            for row, (_, piece) in enumerate(rows):
                if piece != _NEW_WORD:
                    words.weight[row] = vocabulary.weight[piece]
                    words.bias[row] = 0 if vocabulary.bias is None else vocabulary.bias[piece]
        model.set_output_embeddings(words)
        owners = torch.tensor([at for at, _ in rows])
        self.register_buffer("foreign", owners != torch.arange(len(cues))[:, None])
        self.model = model.eval()  # its dropout costs a fifth of the time on a CPU
        self.mask = mask
        self.to(device())

    def forward(self, sequences: Sequence[Sequence[int]]) -> torch.Tensor:
        """A row of class scores for each sequence, which holds one mask."""
        batch = padded(sequences, self.model.config.pad_token_id or 0)
        with mixed_precision():
            logits = self.model(**batch).logits
        words = logits[batch["input_ids"] == self.mask].float()
        return words[:, None].masked_fill(self.foreign, -torch.inf).logsumexp(dim=-1)
