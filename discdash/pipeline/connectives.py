"""The stage that decides which candidates are connectives, from several models' verdicts."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

import numpy as np
from scipy.special import expit, logit

from discdash.corpus.model import Document, Verdict
from discdash.progress import Progress, silent
from discdash.tasks.connectives.candidates import Candidate, form_at, resolve_overlaps
from discdash.tasks.connectives.model import ConnectiveModel

if TYPE_CHECKING:
    from discdash.pipeline.accurate.structure import StructureModel

ENCODER, OWN_RUN, WORD = "encoder", "run", "word"
_SURE_SHARE, _SURE_COUNT = 0.9, 20
_SUREST = 1e-6  # keeps log odds finite


@dataclass(frozen=True)
class ConnectiveFinder:
    judges: Mapping[str, ConnectiveModel]  # the last one's candidates are judged
    weights: Mapping[str, float]  # of each verdict's log odds in the decision
    tagger: "StructureModel | None" = None
    sure_forms: Mapping[str, float] = field(default_factory=dict)  # see `sure_forms`

    def __call__(self, document: Document, progress: Progress = silent) -> Document:
        candidates = [*self.judges.values()][-1].candidates.find([document])
        if not candidates:
            return replace(document, connectives=(), verdicts=())
        spans = [each.span for each in candidates]
        opinions = {
            name: {each.span: each.probability for each in judge.annotate(document).verdicts}
            for name, judge in self.judges.items()
        }
        if self.tagger:
            opinions[ENCODER] = dict(zip(spans, self.tagger.judge(document, spans), strict=True))
        votes = np.array([[opinions[name][span] for name in self.weights] for span in spans])
        scores = logit(votes.clip(_SUREST, 1 - _SUREST)) @ np.array([*self.weights.values()])
        known = ((x.span, form_at(document, x.span)) for x in _outermost(candidates))
        opinions[WORD] = {
            at: self.sure_forms[form] for at, form in known if form in self.sure_forms
        }
        floors = np.array([opinions[WORD].get(span, 0) for span in spans])
        scores = np.where((floors > 0) & (scores <= 0), logit(floors.clip(_SUREST)), scores)
        verdicts = tuple(
            Verdict(span, share, {name: own[span] for name, own in opinions.items() if span in own})
            for span, share in zip(spans, expit(scores).tolist(), strict=True)
        )
        accepted = [spans[at] for at in np.flatnonzero(resolve_overlaps(candidates, scores))]
        return replace(document, connectives=tuple(accepted), verdicts=verdicts)


def _outermost(candidates: Sequence[Candidate]) -> list[Candidate]:
    """Not "because" in "because of", nor one that no word follows."""
    longest: dict[int, int] = defaultdict(int)
    for start, end in (each.span for each in candidates):
        longest.update({at: max(longest[at], end - start) for at in range(start, end)})
    return [
        each
        for each in candidates
        for start, end in [each.span]
        if longest[start] == end - start and "".join(each.document.forms[end : end + 1]).isalnum()
    ]


def sure_forms(judge: ConnectiveModel, train: Iterable[Document]) -> dict[str, float]:
    """Forms that are almost always connectives, with how often.

    The parser errs about as often, as when it takes "the river rose" for a flower, and the
    judges then see no clause. So these forms are accepted whatever the syntax says.
    """
    uses = defaultdict(list)
    for document in train:
        for each in _outermost(judge.candidates.find([document])):
            uses[form_at(document, each.span)].append(each.gold)
    shares = {form: sum(x) / (len(x) + 1) for form, x in uses.items() if len(x) >= _SURE_COUNT}
    return {form: round(share, 3) for form, share in sorted(shares.items()) if share >= _SURE_SHARE}


def accurate_finder(
    judges: Mapping[str, ConnectiveModel], tagger: "StructureModel", say: float
) -> ConnectiveFinder:
    """The encoder has this share of the `say`, and the judges share the rest."""
    weights = {ENCODER: say, **dict.fromkeys(judges, (1 - say) / len(judges))}
    return ConnectiveFinder(judges, weights, tagger)
