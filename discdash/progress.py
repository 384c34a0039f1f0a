"""How long work reports on itself, to a terminal, a page or a job file alike."""

from collections.abc import Callable

Progress = Callable[[float, str], None]
"""Called with the share of the work done, from 0 to 1, and what is being done."""


def silent(fraction: float, message: str) -> None:
    """Report to nobody."""


def duration(seconds: float) -> str:
    """An estimate in words, no more exact than it deserves."""
    if seconds < 30:
        return "under a minute"
    if seconds < 90:
        return "a minute or so"
    if seconds < 2 * 3600:
        return f"about {seconds / 60:.0f} minutes"
    return f"about {seconds / 3600:.0f} hours"


def stage(progress: Progress, start: float, end: float, prefix: str = "") -> Progress:
    """Map one step's 0 to 1 onto its share of the whole."""
    return lambda fraction, message: progress(start + (end - start) * fraction, prefix + message)
