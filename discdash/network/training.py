"""Train adapters on a frozen encoder together with the heads."""

import random
from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
import torch
import transformers
from torch import Tensor, nn
from torch.nn.functional import dropout

from discdash.encoders.training import adapters
from discdash.encoders.training.loop import batches_of, fit
from discdash.files.storage import digest_of
from discdash.network.examples import Example
from discdash.network.heads import all_heads
from discdash.network.labels import Labels
from discdash.network.losses import gap_losses, word_losses
from discdash.progress import Progress

_RANK = 16
_BATCH_PIECES = 640
_DROPOUT = 0.15


class TrainableNetwork(nn.Module):
    """`cues` has the word pieces of each reading's cue words."""

    def __init__(self, folder: Path, labels: Labels, cues: Sequence[Sequence[int]]) -> None:
        super().__init__()
        transformers.logging.disable_progress_bar()
        model = transformers.AutoModelForMaskedLM.from_pretrained(folder)
        # The lowest third gets no adapters, which spares it the backward pass.
        adapters.adapt(model, _RANK, plain_layers=model.config.num_hidden_layers // 3)
        model.set_output_embeddings(_only(model.get_output_embeddings(), cues))
        model.eval()  # its dropout costs a fifth of the time on a CPU
        self.encoder, self.masked_word_head = model.base_model, model.lm_head
        self.heads = all_heads(model.config.hidden_size, labels, [len(each) for each in cues])
        self.labels = labels
        self.to(adapters.device())

    def loss(self, batch: Sequence[Example]) -> Tensor:
        sequences = [example.window.pieces for example in batch]
        with adapters.mixed_precision():
            inputs = adapters.padded(sequences, self.encoder.config.pad_token_id)
            encoded = self.encoder(**inputs).last_hidden_state.float()
        losses = [0 * encoded.sum()]  # a batch may have nothing annotated
        for example, states in zip(batch, encoded, strict=True):
            words = dropout(states[example.window.first_pieces], _DROPOUT)
            losses += word_losses(self.heads, self.labels, example, words)
            if annotated := example.gap_relations():
                gaps = states[[example.window.gaps[at] for at in annotated]]
                cue_scores = self.masked_word_head(gaps)
                gaps = dropout(gaps, _DROPOUT)
                losses += gap_losses(self.heads, self.labels, example, gaps, cue_scores)
        return torch.stack(losses).sum() / _BATCH_PIECES


def _only(vocabulary: nn.Linear, cues: Sequence[Sequence[int]]) -> nn.Linear:
    """The masked-word head's last layer, for the cue words alone."""
    rows = [piece for pieces in cues for piece in pieces]
    layer = nn.Linear(vocabulary.in_features, len(rows) or 1)
    layer.weight.data, layer.bias.data = vocabulary.weight[rows], vocabulary.bias[rows]
    return layer.requires_grad_(False)


def train_network(
    folder: Path,
    labels: Labels,
    cues: Sequence[Sequence[int]],
    epochs: Sequence[Sequence[Example]],
    start: Mapping[str, np.ndarray],
    learning_rate: float,
    seed: int,
    checkpoints: Path,
    progress: Progress,
) -> TrainableNetwork:
    """From the weights in `start`, if it has any."""
    rng = random.Random(seed)
    batches = [
        batch
        for examples in epochs
        for batch in batches_of(examples, lambda each: len(each.window.pieces), _BATCH_PIECES, rng)
    ]
    torch.manual_seed(seed)
    network = TrainableNetwork(folder, labels, cues)
    if start:
        adapters.restore(network, start)
    # A checkpoint of other batches must not be resumed.
    digest = digest_of([[example.window.pieces for example in batch] for batch in batches])
    fit(
        network, batches, network.loss, learning_rate, seed, checkpoints / f"{digest}.npz", progress
    )
    return network
