"""Scores of the demo's models, each with its n and a 95% interval over documents."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from discdash.corpus.model import Document
from discdash.evaluation.bootstrap import estimate, f1, percent
from discdash.learning.calibration import calibration_error
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.explicit_senses import SenseModel, sense_examples
from discdash.pipeline.parsing import ParsedText, parse_text
from discdash.syntax.parser import Parser
from discdash.tasks.connectives.candidates import form_at
from discdash.tasks.implicit.examples import examples_of
from discdash.tasks.implicit.model import ImplicitModel


@dataclass(frozen=True)
class RawText:
    """A document as running text, with no line or paragraph breaks to help the tokenizer."""

    id: str
    text: str
    connectives: frozenset[tuple[int, int]]  # gold, in characters
    parsed: ParsedText


def as_raw_text(document: Document, parser: Parser) -> RawText:
    text = " ".join(sentence.text for sentence in document.sentences)
    offsets, done = [], 0
    for form in document.forms:
        start = text.index(form, done)
        offsets.append((start, done := start + len(form)))
    gold = ParsedText(document, tuple(offsets))
    spans = frozenset(map(gold.characters, document.connectives))
    return RawText(document.id, text, spans, parse_text(text, parser))


def raw_text_scores(analyzer: Analyzer, texts: Sequence[RawText]) -> dict[str, Any]:
    """Exact character spans, so every mistake of the tokenizer and the parser counts."""
    counts, probabilities, truths = [], [], []
    for each in texts:
        analysis = analyzer.annotate(each.text, each.parsed)
        found = {(connective.start, connective.end) for connective in analysis.connectives}
        counts.append((len(found & each.connectives), len(each.connectives), len(found)))
        for candidate in (*analysis.connectives, *analysis.rejected):
            probabilities.append(candidate.probability)
            truths.append((candidate.start, candidate.end) in each.connectives)

    def statistic(totals: np.ndarray) -> np.ndarray:
        hits, gold, found = totals.T
        return np.column_stack([f1(hits, gold, found), percent(hits, found), percent(hits, gold)])

    scores = estimate(pd.Series([each.id for each in texts]), np.array(counts), statistic)
    return {
        "n": sum(gold for _, gold, _ in counts),
        **_intervals(("span_f1", "precision", "recall"), scores),
        "calibration_error": round(calibration_error(np.array(probabilities), np.array(truths)), 2),
    }


def explicit_sense_scores(
    model: SenseModel, train: Sequence[Document], documents: Sequence[Document]
) -> dict[str, Any]:
    """On gold connectives. The second baseline gives each connective its usual sense."""
    seen, train_gold = sense_examples(train)
    by_form: defaultdict[str, Counter[int]] = defaultdict(Counter)
    for each, sense in zip(seen, train_gold.tolist(), strict=True):
        by_form[form_at(*each)][sense] += 1
    majority = int(np.bincount(train_gold).argmax())
    usual = {form: senses.most_common(1)[0][0] for form, senses in by_form.items()}
    examples, gold = sense_examples(documents)
    baselines = {
        "majority": np.full(len(gold), majority),
        "usual_sense": np.array([usual.get(form_at(*each), majority) for each in examples]),
    }
    names = [document.id for document, _ in examples]
    return _sense_scores(names, gold, model.probabilities(examples), baselines)


def implicit_sense_scores(
    model: ImplicitModel, train: Sequence[Document], documents: Sequence[Document]
) -> dict[str, Any]:
    """On gold sentences that no gold connective joins, with "no relation" as a fifth outcome."""
    majority = Counter(each.label for each in examples_of(train, "adjacent")).most_common(1)[0][0]
    examples = examples_of(documents, "adjacent")
    gold = np.array([model.labels.index(each.label) for each in examples])
    probabilities = model.probabilities([(each.document, each.relation) for each in examples])
    baselines = {"majority": np.full(len(gold), model.labels.index(majority))}
    return _sense_scores([each.document.id for each in examples], gold, probabilities, baselines)


def _sense_scores(
    documents: list[str],
    gold: np.ndarray,
    probabilities: np.ndarray,
    baselines: dict[str, np.ndarray],
) -> dict[str, Any]:
    one_hot = np.eye(probabilities.shape[1], dtype=int)

    def statistic(totals: np.ndarray) -> np.ndarray:
        hits, wanted, given = np.hsplit(totals, 3)
        accuracy = percent(hits.sum(axis=1), wanted.sum(axis=1))
        return np.column_stack([accuracy, f1(hits, wanted, given).mean(axis=1)])

    def score(predicted: np.ndarray) -> dict[str, Any]:
        wanted, given = one_hot[gold], one_hot[predicted]
        counts = np.hstack([wanted * given, wanted, given])
        scores = estimate(pd.Series(documents), counts, statistic)
        return _intervals(("accuracy", "macro_f1"), scores)

    predicted = probabilities.argmax(axis=1)
    error = calibration_error(probabilities.max(axis=1), predicted == gold)
    return {
        "n": len(gold),
        "model": score(predicted),
        **{name: score(guesses) for name, guesses in baselines.items()},
        "calibration_error": round(error, 2),
    }


def _intervals(names: Sequence[str], scores: dict[str, np.ndarray]) -> dict[str, Any]:
    return {
        name: {part: round(float(values[at]), 2) for part, values in scores.items()}
        for at, name in enumerate(names)
    }
