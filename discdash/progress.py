"""How long work reports on itself, to a terminal, a page or a job file alike."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share of the work done, from 0 to 1, and what is being done."""


def silent(fraction: float, message: str) -> None:
    """Report to nobody."""


def stage(progress: Progress, start: float, end: float, prefix: str = "") -> Progress:
    """Map one step's 0 to 1 onto its share of the whole."""
    return lambda fraction, message: progress(start + (end - start) * fraction, prefix + message)
