"""The shape of a template's output."""

from collections.abc import Collection

Features = dict[str, float]
"""Values by name. None is negative, so that naive Bayes can use them."""


def per_side(first: Collection[str], second: Collection[str]) -> Features:
    names = [*(f"Arg1 {item}" for item in first), *(f"Arg2 {item}" for item in second)]
    return dict.fromkeys(names, 1.0)


def crossed(first: Collection[str], second: Collection[str]) -> Features:
    """What each argument has, and every pair of one from each."""
    pairs = (f"Arg1 {left} × Arg2 {right}" for left in first for right in second)
    return per_side(first, second) | dict.fromkeys(pairs, 1.0)
