"""The random sample of texts that a user checks in full, so that rates can be corrected.

All texts stand in one fixed random order, and a group's sample is its first texts in that order,
up to one that is not fully checked. A text that the user chose, or chose to skip, cannot bias it.
"""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from discdash.evaluation.bootstrap import FEWEST_DOCUMENTS
from discdash.evaluation.prediction_powered import more_to_halve
from discdash.files.storage import digest_of
from discdash.texts.index import RelationIndex


@lru_cache(maxsize=1)
def _random_order(names: tuple[str, ...]) -> np.ndarray:
    """By a hash of each name, so other texts can come and go without moving it."""
    return np.argsort([digest_of(["full check", name]) for name in names])


def draw(index: RelationIndex, members: np.ndarray) -> tuple[np.ndarray, int | None]:
    """The positions of these texts' sample so far, and that of the text to check next."""
    order = _random_order(tuple(text.id for text in index.texts))
    drawn = order[members[order]]
    for count, position in enumerate(drawn):
        if not index.texts[position].is_fully_checked:
            return drawn[:count], int(position)
    return drawn, None


def progress_note(name: str, checked: int, texts: int) -> str:
    opening = f"{name}: {checked:,} of {texts:,} texts are fully checked"
    if checked == texts:
        return f"{opening}."
    if checked < FEWEST_DOCUMENTS:
        return f"{opening}; corrected rates need {FEWEST_DOCUMENTS}."
    more = more_to_halve(checked, texts)
    return f"{opening}; {more:,} more would halve the margin for the model's errors."


def full_check_notes(index: RelationIndex, groups: Sequence[tuple[str, np.ndarray]]) -> list[str]:
    samples = [(name, len(draw(index, mask)[0]), int(mask.sum())) for name, mask in groups]
    notes = [progress_note(*sample) for sample in samples if sample[1]]
    if any(checked < min(FEWEST_DOCUMENTS, texts) for _, checked, texts in samples):
        notes.append(
            "Uncorrected intervals do not cover the model's errors. For rates that do, check "
            f"{FEWEST_DOCUMENTS} or more texts of each group under Full check, on the Correct page."
        )
    return notes
