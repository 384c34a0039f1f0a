"""Which candidates signal a relation."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy.special import expit

from discdash.corpus.model import Document, Span, Verdict
from discdash.network.candidates import Candidates, overlap
from discdash.network.modifiers import with_modifier, without_modifier
from discdash.network.occlusion import local_window
from discdash.network.runner import Encoded, Runner
from discdash.progress import Progress, silent


def with_signals(
    runner: Runner, candidates: Candidates, document: Document, progress: Progress = silent
) -> Document:
    """A verdict on each candidate. The accepted ones become the document's connectives."""
    by_sentence: dict[int, list[Span]] = {}
    for span in candidates.find(document):
        by_sentence.setdefault(document.locate(span[0])[0], []).append(span)
    probabilities: dict[Span, float] = {}
    accepted: list[Span] = []
    for encoded in runner.windows(document, progress):
        spans = [span for index in encoded.own for span in by_sentence.get(index, ())]
        if not spans:
            continue
        own = dict(zip(spans, expit(signal_odds(runner, encoded, spans)).tolist(), strict=True))
        if runner.weights.language == "en":
            own = _with_modifiers(runner, document, own)
        accepted += _without_overlaps([span for span in own if own[span] > 0.5])
        probabilities |= own
    verdicts = tuple(Verdict(span, probabilities[span]) for span in sorted(probabilities))
    return replace(document, connectives=tuple(sorted(accepted)), verdicts=verdicts)


def _with_modifiers(
    runner: Runner, document: Document, probabilities: dict[Span, float]
) -> dict[Span, float]:
    """Corpora overlook most modified connectives, so each is judged without its modifier."""
    judged = {}
    for span, probability in probabilities.items():
        whole = with_modifier(document, span)
        if whole not in probabilities:  # "even if" is a candidate of its own
            plain, head = without_modifier(document, whole[0], span)
            encoded = runner.encode(local_window(runner, plain, head[0], back=1))
            alone = float(expit(signal_odds(runner, encoded, [head])[0]))
            if alone > 0.5:
                span, probability = whole, alone
        judged[span] = probability
    return judged


def signal_odds(runner: Runner, encoded: Encoded, spans: Sequence[Span]) -> np.ndarray:
    window = encoded.window
    rows = np.array([(window.row(start), window.row(end - 1)) for start, end in spans])
    [log_odds] = runner.head("signal", states=encoded.states, spans=rows)
    return log_odds.astype(float)


def _without_overlaps(spans: Sequence[Span]) -> list[Span]:
    """The longer wins: "as a result" over "as"."""
    kept: list[Span] = []
    for span in sorted(spans, key=lambda span: span[0] - span[1]):
        if not any(overlap(span, other) for other in kept):
            kept.append(span)
    return kept
