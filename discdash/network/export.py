"""The heads as ONNX graphs. Their weights are inputs, so each number is stored only once."""

import io
import warnings

import torch
from torch import nn

_INPUTS = {
    "syntax": ("states", "arc_distances"),
    "deprel": ("states", "heads"),
    "signal": ("states", "spans"),
    "sense": ("states", "anchors"),
    "inner": ("states",),
    "argument": ("states", "anchors", "distances", "sentence_distances"),
    "gap": ("states", "cue_scores"),
}
_ROWS, _ANCHORS = 5, 2  # of the sample inputs; the graphs take any number


def export_heads(heads: nn.ModuleDict, width: int, cue_count: int) -> dict[str, bytes]:
    anchors = torch.eye(_ANCHORS, _ROWS, dtype=torch.int64)
    samples = {
        "states": torch.zeros(_ROWS, width),
        "arc_distances": torch.zeros(_ROWS, _ROWS, dtype=torch.int64),
        "heads": torch.zeros(_ROWS, dtype=torch.int64),
        "spans": torch.zeros(_ANCHORS, 2, dtype=torch.int64),
        "anchors": anchors,
        "distances": anchors.clone(),
        "sentence_distances": anchors.clone(),
        "cue_scores": torch.zeros(_ROWS, cue_count),
    }
    graphs = {}
    for name, inputs in _INPUTS.items():
        graph = io.BytesIO()
        with warnings.catch_warnings(action="ignore"):
            torch.onnx.export(
                heads[name].cpu(),
                tuple(samples[each] for each in inputs),
                graph,
                input_names=list(inputs),
                dynamic_axes={each: _open_axes(each) for each in inputs},
                export_params=False,
                do_constant_folding=False,
                dynamo=False,  # the newer exporter needs a further package
            )
        graphs[name] = graph.getvalue()
    return graphs


def _open_axes(name: str) -> dict[int, str]:
    axes = {0: f"{name}_rows"}
    if name not in ("states", "heads", "spans", "cue_scores"):
        axes[1] = f"{name}_columns"
    return axes
