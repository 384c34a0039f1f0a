"""Refuses work that would not fit in memory."""

import psutil

from discdash.errors import DiscdashError


def require_memory(needed: float, what: str, remedy: str) -> None:
    available = psutil.virtual_memory().available
    if needed > available:
        raise DiscdashError(
            f"{what} would need about {needed / 2**30:,.1f} GB of memory, "
            f"and {available / 2**30:,.1f} GB is free. {remedy}"
        )
