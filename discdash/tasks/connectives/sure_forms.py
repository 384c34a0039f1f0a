"""Forms that are almost always connectives, such as "because".

For these, tagging errors are a large part of the classifier's errors: if "rose" in "the river rose"
is tagged as a noun, it sees no clause. So such a form can be accepted whatever the syntax says.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence

import numpy as np
from scipy.special import logit

from discdash.tasks.connectives.candidates import Candidate

_LEAST_SHARE, _LEAST_COUNT = 0.9, 20


def sure_forms(training: Sequence[Candidate]) -> dict[str, float]:
    """Each sure form, with the share of its uses in which it is a connective."""
    uses = defaultdict(list)
    for at in _standing_alone(training):
        uses[training[at].occurrence.form].append(training[at].gold)
    shares = {form: sum(x) / (len(x) + 1) for form, x in uses.items() if len(x) >= _LEAST_COUNT}
    return {form: round(x, 3) for form, x in sorted(shares.items()) if x >= _LEAST_SHARE}


def with_sure_forms(
    candidates: Sequence[Candidate], scores: np.ndarray, shares: Mapping[str, float]
) -> np.ndarray:
    """A sure form that the classifier rejects gets the log odds of its share."""
    if not shares:
        return scores
    scores = scores.copy()
    for at in _standing_alone(candidates):
        form = candidates[at].occurrence.form
        if form in shares and scores[at] <= 0:
            scores[at] = logit(shares[form])
    return scores


def _standing_alone(candidates: Sequence[Candidate]) -> list[int]:
    """The candidates that start inside no longer one, and that a word follows."""
    longest: dict[tuple[str, int], int] = defaultdict(int)
    for each in candidates:
        for position in range(*each.span):
            place = each.document.id, position
            longest[place] = max(longest[place], each.span[1] - each.span[0])
    indices = []
    for at, each in enumerate(candidates):
        start, end = each.span
        following = "".join(each.document.forms[end : end + 1])
        if longest[each.document.id, start] == end - start and following.isalnum():
            indices.append(at)
    return indices
