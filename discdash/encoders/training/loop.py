"""The training loop: seeded, and resumed from its checkpoint as if it had never stopped."""

import random
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import torch
from torch import nn

from discdash.encoders.training.adapters import restore, trained_arrays, trained_parameters
from discdash.files.storage import read_bundle, write_bundle
from discdash.progress import Progress

Item = TypeVar("Item")

CHECKPOINT_SECONDS = 60
_WARM_UP = 0.06  # of the steps
_BATCHES_PER_SORT = 40
_MOMENTS = ("exp_avg", "exp_avg_sq", "step")


def batches_of(
    items: Sequence[Item], length: Callable[[Item], int], pieces: int, rng: random.Random
) -> list[list[Item]]:
    """One epoch in batches of about `pieces` word pieces; like lengths go together, to pad less."""
    shuffled = rng.sample(list(items), len(items))
    pool = _BATCHES_PER_SORT * pieces * len(items) // sum(map(length, items)) + 1
    batches: list[list[Item]] = []
    for start in range(0, len(shuffled), pool):
        batches.append([])
        for item in sorted(shuffled[start : start + pool], key=length):
            if batches[-1] and length(item) * (len(batches[-1]) + 0.5) > pieces:
                batches.append([])
            batches[-1].append(item)
    rng.shuffle(batches)
    return batches


def fit(
    network: nn.Module,
    batches: Sequence[Item],
    loss: Callable[[Item], torch.Tensor],
    rate: float,
    seed: int,
    checkpoint: Path,
    progress: Progress,
) -> None:
    """AdamW, one step per batch, with a warm-up and then a linear decay to zero."""
    parameters = trained_parameters(network)
    optimizer = torch.optim.AdamW(parameters.values(), rate, weight_decay=0.01, fused=True)
    first = _resume(network, optimizer, checkpoint) if checkpoint.is_file() else 0
    started = saved = time.monotonic()
    for step in range(first, len(batches)):
        torch.manual_seed(seed * len(batches) + step)
        done = (step + 0.5) / len(batches)
        optimizer.param_groups[0]["lr"] = rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        loss(batches[step]).backward()
        nn.utils.clip_grad_norm_(parameters.values(), 1.0)
        optimizer.step()
        optimizer.zero_grad()
        now, left = time.monotonic(), len(batches) - step - 1
        if now - saved > CHECKPOINT_SECONDS or not left:
            _save(network, optimizer, step + 1, checkpoint)
            saved = now
        minutes = (now - started) / (step + 1 - first) * left / 60
        progress(done, f"Fine-tuning, about {minutes:.0f} min left")


def _save(network: nn.Module, optimizer: torch.optim.AdamW, steps: int, file: Path) -> None:
    moments = {
        f"{name}/{moment}": value.cpu().numpy()
        for name, parameter in trained_parameters(network).items()
        for moment, value in optimizer.state[parameter].items()
    }
    write_bundle(file, {"steps": steps}, trained_arrays(network) | moments)


def _resume(network: nn.Module, optimizer: torch.optim.AdamW, file: Path) -> int:
    header, arrays = read_bundle(file)
    restore(network, arrays)
    for name, parameter in trained_parameters(network).items():
        if f"{name}/step" in arrays:
            optimizer.state[parameter] = {
                moment: torch.tensor(arrays[f"{name}/{moment}"], device=parameter.device)
                for moment in _MOMENTS
            }
    return header["steps"]
