"""How many words a representation has, and how many of a corpus's it lacks."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence

import numpy as np
import pandas as pd

from discdash.progress import Progress, silent, stage
from discdash.representations.library import load_representation


def coverage_table(
    names: Sequence[str], word_lists: Mapping[str, Iterable[str]], progress: Progress = silent
) -> pd.DataFrame:
    """One row per representation and list of words (`among`), such as all words and heads.

    `missing` counts the distinct words that a model finds no entry for, out of `distinct`, and
    `missing_tokens` their occurrences, out of `tokens`. The last two columns count distinct words
    again: exactly as written, and with both the list and the vocabulary lower-cased.
    """
    counted = {among: Counter(words) for among, words in word_lists.items()}
    rows = []
    for number, name in enumerate(names):
        share = stage(progress, number / len(names), (number + 1) / len(names))
        representation = load_representation(name, share)
        lowered = {word.lower() for word in representation.words}
        for among, counts in counted.items():
            unknown = representation.rows(list(counts)) < 0
            rows.append(
                {
                    "representation": name,
                    "among": among,
                    "words": len(representation.words),
                    "distinct": len(counts),
                    "missing": int(unknown.sum()),
                    "tokens": counts.total(),
                    "missing_tokens": int(np.fromiter(counts.values(), int)[unknown].sum()),
                    "missing_as_written": sum(word not in representation.index for word in counts),
                    "missing_lowercased": sum(word.lower() not in lowered for word in counts),
                }
            )
    return pd.DataFrame(rows)
