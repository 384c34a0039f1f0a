"""From the structure model's scores for each word to one relation's two arguments."""

from collections.abc import Collection

import numpy as np
from scipy.special import log_softmax

from discdash.pipeline.accurate.windows import ARG1, ARG2, NEITHER, Window

ROLE_WEIGHT = 0.1  # of the words' own roles, beside the scores of an argument's two ends
GAP_MARGIN = 1.0  # by how much a segment inside an argument must lean to neither, to be left out


def choose_arguments(
    window: Window,
    scores: np.ndarray,
    cuts: np.ndarray,
    signal: Collection[int],
    usable: np.ndarray,
) -> tuple[list[int], list[int]]:
    """The rows of Arg1 and of Arg2, less the `signal`. No Arg1 means that it lies further back.

    `cuts` says which rows start a segment, and `usable` which may be in an argument.
    """
    roles, ends = log_softmax(scores[:, :3], axis=1), log_softmax(scores[:, 3:], axis=0)
    free = usable.copy()
    free[[0, *signal]] = False
    gains = np.where(free[:, None], roles - roles[:, [NEITHER]], 0)
    segments = np.cumsum(cuts)

    def best(role: int, firsts: np.ndarray, lasts: np.ndarray) -> tuple[float, list[int]]:
        totals = ROLE_WEIGHT * np.cumsum(np.where(free, gains[:, role], 0))
        table = (firsts - np.r_[0, totals[:-1]])[:, None] + lasts + totals
        table[~np.triu(free & free[:, None])] = -np.inf
        first, last = np.unravel_index(table.argmax(), table.shape)
        rows = [row for row in range(first, last + 1) if free[row]]
        for segment in range(segments[first] + 1, segments[last]):
            if gains[segments == segment, role].mean() < -GAP_MARGIN:
                rows = [row for row in rows if segments[row] != segment]
        return table[first, last], rows

    _, arg2 = best(ARG2, ends[:, 2], ends[:, 3])
    free[arg2] = False
    score, arg1 = best(ARG1, ends[:, 0], ends[:, 1])
    return (arg1 if score > ends[0, 0] + ends[0, 1] else []), arg2
