"""Choose a network's calibration on dev. What dev has too few examples for stays as it is."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import product

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import logsumexp

from discdash.corpus.model import Document
from discdash.evaluation.bootstrap import f1
from discdash.network import confidence
from discdash.network.answers import cut_to, summed_to
from discdash.network.calibration import Calibration
from discdash.network.examples import is_fully_annotated, relations_by_gap
from discdash.network.implicit import given_gaps, inner_relations
from discdash.network.matching import as_running_text, matches
from discdash.network.network import Network
from discdash.network.readings import LINKS
from discdash.progress import Progress, silent, stage

_FEWEST = 100  # examples, to choose anything by
_GRID = (0.0, 0.25, 0.5, 0.75, 1.0)
_MOST_LOST = 0.04  # of the related pairs in running text, to "no relation"
_SHIFTS = np.arange(1, -6, -0.1).round(1).tolist()
_INNER_CUTOFFS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_LEAST_INNER_PRECISION = 0.6


@dataclass(frozen=True)
class DevGaps:
    """One corpus's annotated gaps, with the gap head's scores."""

    prior: np.ndarray | None  # of its training split, if it has one
    readings: np.ndarray
    links: np.ndarray
    gold: np.ndarray  # the class of senses, as a column of `classes`; -1 for none
    classes: np.ndarray  # readings by classes

    def shares(self, calibration: Calibration) -> np.ndarray:
        return calibration.readings(self.readings) @ self.classes

    def macro_f1(self, calibration: Calibration) -> float:
        related = self.gold >= 0
        columns = np.arange(self.classes.shape[1])
        gold = self.gold[related, None] == columns
        found = self.shares(calibration).argmax(axis=1)[related, None] == columns
        return float(f1((gold & found).sum(axis=0), gold.sum(axis=0), found.sum(axis=0)).mean())

    def lost_share(self, calibration: Calibration) -> float:
        """Of the related pairs, those that would be called unrelated."""
        unrelated = calibration.unrelated(self.links)
        is_lost = unrelated > (1 - unrelated) * self.shares(calibration).max(axis=1)
        return float(is_lost[self.gold >= 0].mean())


def tuned(
    network: Network,
    corpora: Sequence[tuple[Sequence[Document], np.ndarray | None]],
    progress: Progress = silent,
) -> Network:
    """`corpora` has each one's dev documents and training prior, the main corpus first."""
    sets = []
    for at, (documents, prior) in enumerate(corpora):
        step = stage(progress, 0.7 * at / len(corpora), 0.7 * (at + 1) / len(corpora))
        if gaps := _dev_gaps(network, documents, prior, step):
            sets.append(gaps)
    if sum(int((each.gold >= 0).sum()) for each in sets) >= _FEWEST:
        network = replace(network, calibration=_with_prior(network.calibration, sets))
    documents = [document for own, _ in corpora for document in own]
    running = [as_running_text(x) for x in documents if x.connectives and is_fully_annotated(x)]
    return _tuned_on_running_text(network, running, stage(progress, 0.7, 1))


def _dev_gaps(
    network: Network, documents: Sequence[Document], prior: np.ndarray | None, progress: Progress
) -> DevGaps | None:
    readings = network.weights.labels.readings
    classes = list(summed_to(1, dict.fromkeys(readings, 0.0)))
    gaps, gold = [], []
    for done, document in enumerate(documents):
        progress(done / len(documents), "Choosing on dev")
        pairs = []
        for relation in relations_by_gap(document).values():
            if relation.type != LINKS[0]:
                gold.append(-1)
            elif relation.senses and cut_to(1, relation.senses[0]) in classes:
                gold.append(classes.index(cut_to(1, relation.senses[0])))
            else:
                continue
            pairs.append(relation)
        gaps += given_gaps(network.runner, document, pairs)
    if max(gold, default=-1) < 0:
        return None
    membership = np.array([[cut_to(1, each) == name for name in classes] for each in readings])
    scores, links = (np.array(column) for column in zip(*gaps, strict=True))
    return DevGaps(prior, scores, links, np.array(gold), membership)


def _with_prior(calibration: Calibration, sets: Sequence[DevGaps]) -> Calibration:
    """The scale by likelihood, one prior by macro F1, and then a cautious "no relation"."""
    priors = [each.prior for each in sets if each.prior is not None]
    if not priors:
        return calibration

    def loss(scale: float) -> float:
        total = 0.0
        for each in sets:
            if each.prior is not None:
                shares = each.shares(Calibration(each.prior.tolist(), scale))
                total -= np.log(shares[np.arange(len(shares)), each.gold])[each.gold >= 0].sum()
        return total

    def quality(option: Calibration) -> float:
        # A score's noise falls with the root of its size, so a small set counts less.
        return sum((each.gold >= 0).sum() ** 0.5 * each.macro_f1(option) for each in sets)

    scale = round(float(minimize_scalar(loss, bounds=(0.1, 3), method="bounded").x), 4)
    others = np.exp(priors[1:] or priors).mean(axis=0)
    options = []
    for mix, levelling in product(_GRID, _GRID):
        prior = np.log(mix * np.exp(priors[0]) + (1 - mix) * others)
        # At a levelling of 1 the classes are equally likely; the shares within each stay.
        classes = sets[0].classes
        prior -= levelling * classes @ logsumexp(prior[:, None], b=classes, axis=0)
        options.append(replace(calibration, prior=prior.round(4).tolist(), scale=scale))
    best = max(options, key=quality)
    if (sets[0].gold >= 0).sum() < _FEWEST:
        return best
    shifted = [replace(best, unrelated_shift=shift) for shift in _SHIFTS]
    return next((x for x in shifted if sets[0].lost_share(x) <= _MOST_LOST), shifted[-1])


def _tuned_on_running_text(
    network: Network, documents: Sequence[Document], progress: Progress
) -> Network:
    """The cut-off for relations inside a sentence, and the curves of confidence."""
    lowest = _INNER_CUTOFFS[0]
    eager = replace(network, calibration=replace(network.calibration, inner_cutoff=lowest))
    inner: list[tuple[float, bool]] = []
    examples: list[confidence.Outcome] = []
    gold_inner = 0
    for done, gold in enumerate(documents):
        progress(done / len(documents), "Choosing on dev")
        found = eager.uncalibrated(gold)
        examples += confidence_examples(gold, found)
        pairs = matches(gold, found)
        gold_inner += sum(x.type == "implicit" and x.within and bool(x.gold) for x in pairs)
        right = {match.found for match in pairs if match.is_right(0)}
        signalled = replace(
            found, relations=tuple(x for x in found.relations if x.connective_tokens)
        )
        inner += [
            (share, relation in right)
            for relation, share in inner_relations(network.runner, signalled, lowest)
        ]
    calibration = network.calibration
    curves = calibration.confidence | confidence.fit_curves(examples)
    if gold_inner >= _FEWEST:
        calibration = replace(calibration, inner_cutoff=_best_cutoff(inner, gold_inner))
    return replace(network, calibration=replace(calibration, confidence=curves))


def _best_cutoff(found: Sequence[tuple[float, bool]], gold: int) -> float:
    """By F1, among the cut-offs that are precise enough."""
    scores = {1.0: 0.0}
    for cutoff in _INNER_CUTOFFS:
        kept = [is_right for share, is_right in found if share > cutoff]
        if kept and np.mean(kept) >= _LEAST_INNER_PRECISION:
            scores[cutoff] = 2 * sum(kept) / (gold + len(kept))
    return max(scores, key=scores.__getitem__)


def confidence_examples(gold: Document, found: Document) -> Iterator[confidence.Outcome]:
    """For `fit_curves`. Corpora leave many related sentences unlabelled, so those are left out."""
    right = {match.found for match in matches(gold, found) if match.is_right(2)}
    labelled = {
        gold.offsets[gold.sentence_starts[gold.locate(each.arg2[0])[0]]][0]
        for each in gold.relations
        if not gold.within_sentence(each)
    }
    for relation, features in confidence.features_of(found):
        kind = confidence.kind_of(found, relation)
        if relation.type == "altlex":  # which corpora seldom annotate
            continue
        if kind != "between" or found.offsets[relation.arg2[0]][0] in labelled:
            yield kind, features, relation in right
