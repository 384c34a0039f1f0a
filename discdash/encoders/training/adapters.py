"""Low-rank adapters (LoRA) on a frozen encoder, and the numbers that training changes."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from functools import cache
from typing import Any

import numpy as np
import torch
from torch import nn
from torch.nn.utils.rnn import pad_sequence


class LowRank(nn.Module):
    """A frozen linear map plus `up @ down`, which starts at zero."""

    def __init__(self, frozen: nn.Linear, rank: int) -> None:
        super().__init__()
        self.frozen = frozen.to(working_type())
        self.down = nn.Parameter(torch.randn(rank, frozen.in_features) / frozen.in_features**0.5)
        self.up = nn.Parameter(torch.zeros(frozen.out_features, rank))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        rows = states.flatten(end_dim=-2).to(self.frozen.weight.dtype)
        changed = torch.addmm(self.frozen(rows), rows @ self.down.T, self.up.T)
        return changed.unflatten(0, states.shape[:-1])


def adapt(model: nn.Module, rank: int, plain_layers: int = 0) -> None:
    """Freeze a transformers model, and put an adapter on each linear map of its encoder.

    The lowest `plain_layers` get none, which spares them the backward pass.
    """
    model.requires_grad_(False)
    if device() == "cpu":  # where the fused attention's gradient takes a quarter of each step
        model.set_attn_implementation("eager")
    adapted = model.base_model.encoder.layer[plain_layers:] if plain_layers else model.base_model
    for parent in list(adapted.modules()):
        for name, child in parent.named_children():
            if isinstance(child, nn.Linear):
                setattr(parent, name, LowRank(child, rank))


def device() -> str:
    return "cuda" if torch.cuda.is_available() else "cpu"


@cache
def working_type() -> torch.dtype:
    """bfloat16 is four times as fast where the hardware has it, and far slower elsewhere."""
    native = torch.cpu._is_avx512_bf16_supported
    is_fast = torch.cuda.is_bf16_supported(False) if device() == "cuda" else native()
    return torch.bfloat16 if is_fast else torch.float32


def mixed_precision() -> AbstractContextManager[Any]:
    return torch.autocast(device(), torch.bfloat16, enabled=working_type() == torch.bfloat16)


def padded(sequences: Sequence[Sequence[int]], padding: int) -> dict[str, torch.Tensor]:
    """A batch of word pieces as an encoder's keyword arguments."""
    rows = [torch.tensor(pieces, device=device()) for pieces in sequences]
    return {
        "input_ids": pad_sequence(rows, batch_first=True, padding_value=padding),
        "attention_mask": pad_sequence([torch.ones_like(row) for row in rows], batch_first=True),
    }


def trained_parameters(network: nn.Module) -> dict[str, nn.Parameter]:
    return {name: each for name, each in network.named_parameters() if each.requires_grad}


def trained_arrays(network: nn.Module) -> dict[str, np.ndarray]:
    return {name: each.detach().cpu().numpy() for name, each in trained_parameters(network).items()}


def restore(network: nn.Module, arrays: Mapping[str, np.ndarray]) -> None:
    with torch.no_grad():
        for name, parameter in trained_parameters(network).items():
            parameter.copy_(torch.tensor(arrays[name]))
