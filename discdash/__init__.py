"""Experiments on discourse relations. The names in `__all__` are the whole public API."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from discdash.analysis.pipeline import analyze
    from discdash.connectives.config import ConnectiveConfig
    from discdash.errors import DiscdashError
    from discdash.implicit.config import ImplicitConfig
    from discdash.runs.store import list_runs, open_run
    from discdash.runs.training import train

__all__ = [
    "ConnectiveConfig",
    "DiscdashError",
    "ImplicitConfig",
    "analyze",
    "list_runs",
    "open_run",
    "train",
]

# Imported on first use, so that the command line and the workers start quickly.
_MODULES = {
    "ConnectiveConfig": "connectives.config",
    "DiscdashError": "errors",
    "ImplicitConfig": "implicit.config",
    "analyze": "analysis.pipeline",
    "list_runs": "runs.store",
    "open_run": "runs.store",
    "train": "runs.training",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULES:
        raise AttributeError(f"module 'discdash' has no attribute {name!r}")
    return getattr(import_module(f"discdash.{_MODULES[name]}"), name)
