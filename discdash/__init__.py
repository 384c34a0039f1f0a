"""Experiments on discourse relations. The names in `__all__` are the whole public API."""

import os
from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from discdash.errors import DiscdashError
    from discdash.neighbourhoods.search import neighbours
    from discdash.pipeline.tiers import analyze
    from discdash.runs.comparing import compare_runs
    from discdash.runs.effects import effects
    from discdash.runs.store import list_runs, open_run
    from discdash.runs.training import train
    from discdash.tasks.connectives.config import ConnectiveConfig
    from discdash.tasks.explicit.config import ExplicitConfig
    from discdash.tasks.implicit.config import ImplicitConfig
    from discdash.tasks.relations.config import RelationsConfig
    from discdash.texts.study import open_corpus

# ONNX Runtime and Hugging Face's libraries report usage unless these are set before their import.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

__all__ = [
    "ConnectiveConfig",
    "DiscdashError",
    "ExplicitConfig",
    "ImplicitConfig",
    "RelationsConfig",
    "analyze",
    "compare_runs",
    "effects",
    "list_runs",
    "neighbours",
    "open_corpus",
    "open_run",
    "train",
]

# Imported on first use, so that the command line and the workers start quickly.
_MODULES = {
    "ConnectiveConfig": "tasks.connectives.config",
    "DiscdashError": "errors",
    "ExplicitConfig": "tasks.explicit.config",
    "ImplicitConfig": "tasks.implicit.config",
    "RelationsConfig": "tasks.relations.config",
    "analyze": "pipeline.tiers",
    "compare_runs": "runs.comparing",
    "effects": "runs.effects",
    "list_runs": "runs.store",
    "neighbours": "neighbourhoods.search",
    "open_corpus": "texts.study",
    "open_run": "runs.store",
    "train": "runs.training",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'discdash' has no attribute {name!r}")
    return getattr(import_module(f"discdash.{_MODULES[name]}"), name)


def __dir__() -> list[str]:
    """For completion in a notebook."""
    return __all__
