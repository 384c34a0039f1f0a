"""Lines up two runs' predictions, example by example."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from discdash.errors import DiscdashError


def paired(
    first: pd.DataFrame, second: pd.DataFrame, columns: Sequence[str]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Both runs' predictions, which must be equal in the columns that describe the examples."""
    if not agree(first, second, columns):
        raise DiscdashError(
            "These runs were scored on different examples, so they cannot be compared. "
            "Choose runs with the same corpus, split, scope and sense level."
        )
    return first.reset_index(drop=True), second.reset_index(drop=True)


def agree(first: pd.DataFrame, second: pd.DataFrame, columns: Sequence[str]) -> bool:
    return len(first) == len(second) and all(
        np.all(first[column].array == second[column].array) for column in columns
    )
