"""What is chosen on dev for the accurate tier, and every stored score of a tier."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from discdash.build.pair_measuring import pair_scores, scored_sets
from discdash.corpus.model import Corpus, Document
from discdash.evaluation.bootstrap import f1, percent
from discdash.pipeline.accurate.structure import StructureModel
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.connectives import accurate_finder
from discdash.pipeline.pairs import ShippedPairs
from discdash.pipeline.scoring import (
    f1_scores,
    from_raw_text,
    match_counts,
    score_parser,
    with_text,
)
from discdash.progress import Progress, silent, stage
from discdash.syntax.scoring import word_scores
from discdash.syntax.sentence import Sentence

SPLITS = ("test", "test2")
_ENCODER_WEIGHTS = (1.0, 0.8, 0.6)
_INNER_CUTOFFS = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
_LEAST_INNER_PRECISION = 0.6


def choose_for_structure(
    analyzer: Analyzer, structure: StructureModel, dev: Sequence[Document]
) -> dict[str, float]:
    """The encoder's say on connectives, and the cut-off for relations inside a sentence."""
    assert analyzer.connectives is not None
    finders = {
        weight: accurate_finder(analyzer.connectives.judges, structure, weight)
        for weight in _ENCODER_WEIGHTS
    }
    by_weight = {weight: np.zeros(3) for weight in _ENCODER_WEIGHTS}
    by_cutoff = {cutoff: np.zeros(3) for cutoff in _INNER_CUTOFFS}
    for gold in map(with_text, dev):  # outermost, so that each document is encoded once
        parsed = analyzer.syntax(from_raw_text(analyzer, gold), silent)
        for weight, finder in finders.items():
            judged = finder(parsed)
            by_weight[weight] += match_counts(gold, judged)["connectives"]
        for cutoff in _INNER_CUTOFFS:
            found = structure.find_inner(cutoff, judged)
            by_cutoff[cutoff] += match_counts(gold, found)["inner_arguments"]
    precise = [
        x for x, (hits, _, found) in by_cutoff.items() if hits >= _LEAST_INNER_PRECISION * found
    ]
    cutoff = max(precise, key=lambda x: float(f1(*by_cutoff[x])), default=1.0)
    counts = by_cutoff.get(cutoff, np.zeros(3))
    return {
        "encoder_weight": max(by_weight, key=lambda x: float(f1(*by_weight[x]))),
        "inner_cutoff": cutoff,
        "inner_precision_on_dev": round(float(percent(counts[0], counts[2])), 2),
    }


def tier_scores(
    analyzer: Analyzer, corpora: Mapping[str, Corpus], progress: Progress
) -> dict[str, Any]:
    """By split: from raw text, on gold words and connectives, and on gold arguments."""
    assert isinstance(analyzer.pairs, ShippedPairs)
    scores = {}
    for at, split in enumerate(SPLITS):
        step = stage(progress, at / len(SPLITS), (at + 1) / len(SPLITS), f"Scoring {split}: ")
        documents = corpora["gum"].split(split)
        pairs = scored_sets(analyzer.pairs.scorer, corpora, split)
        scores[split] = {
            "raw_text": score_parser(analyzer, documents, step),
            **_given_connectives(analyzer, documents),
            "pairs": {
                name: pair_scores(x, analyzer.pairs.calibration) for name, x in pairs.items()
            },
        }
    return scores


def _given_connectives(analyzer: Analyzer, documents: Sequence[Document]) -> dict[str, Any]:
    """On the corpus's own words, sentences and connectives, with the tier's syntax."""
    assert analyzer.explicit is not None
    counts = []
    sentences: list[Sentence] = []
    for gold in map(with_text, documents):
        parsed = analyzer.syntax(replace(gold, relations=()), silent)
        sentences += parsed.sentences
        counts.append(match_counts(gold, analyzer.explicit.annotate(parsed)))
    names = pd.Series([document.id for document in documents])
    syntax = word_scores([each for document in documents for each in document.sentences], sentences)
    return {
        "syntax": {name: round(value, 2) for name, value in syntax.items()},
        "given_connectives": {
            measure: f1_scores(names, np.array([each[measure] for each in counts]))
            for measure in ("explicit_arguments", "explicit")
        },
    }
