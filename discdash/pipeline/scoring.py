"""The whole pipeline against a corpus, from raw text, so that every stage's mistakes count."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.evaluation.bootstrap import estimate, f1, percent
from discdash.network.fingerprints import seen_share
from discdash.network.matching import MEASURES, as_running_text, match_counts
from discdash.network.named import SHIPPED, network_named
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.tiers import NO_TIER
from discdash.progress import Progress, silent
from discdash.reading.segmenting import segment
from discdash.reading.source import Source

TITLES = {"connectives": "Connectives"} | {name: each.title for name, each in MEASURES.items()}


def require_held_out(analyzer: Analyzer, documents: Sequence[Document]) -> None:
    """Both tiers were trained on the text that the shipped network has fingerprints of."""
    names = [run.id if run.task == "relations" else run.config.network for run in analyzer.runs]
    if analyzer.tier != NO_TIER:
        names.append(SHIPPED)
    for name in filter(None, names):
        if share := seen_share(network_named(name).weights.fingerprints, documents):
            raise DiscdashError(
                f"These models were trained on {share:.0%} of this text, so a score on it would be "
                "too high. Choose another split or corpus."
            )


def from_raw_text(analyzer: Analyzer, gold: Document) -> Document:
    """Split anew, and given only the corpus's paragraphs, across which no pair is annotated."""
    read = segment(Source(gold.text, "plain"), analyzer.parser, analyzer.language)
    starts = [read.offsets[at][0] for at in read.sentence_starts[:-1]]
    breaks = (gold.offsets[gold.sentence_starts[each.start]][0] for each in gold.paragraphs)
    paragraphs = {*read.paragraph_starts, *(bisect_left(starts, each) for each in breaks)}
    return replace(read, id=gold.id, paragraph_starts=tuple(sorted(paragraphs)))


def analysed(
    analyzer: Analyzer, documents: Sequence[Document], progress: Progress = silent
) -> Iterator[tuple[Document, Document]]:
    """Each document with its text, and the analysis of that text."""
    for done, gold in enumerate(map(as_running_text, documents)):
        progress(done / len(documents), f"Analysing document {done + 1} of {len(documents)}")
        read = from_raw_text(analyzer, gold)
        yield gold, analyzer.annotate(read) if read.sentences else read


def score_analyses(pairs: Iterable[tuple[Document, Document]]) -> dict[str, dict[str, Any]]:
    """Each measure that the documents have examples for, with a 95% interval over documents."""
    counts = [match_counts(gold, found) for gold, found in pairs]
    tables = {name: np.array([each[name] for each in counts]) for name in TITLES}
    return {name: f1_scores(table) for name, table in tables.items() if table[:, 1].any()}


def f1_scores(counts: np.ndarray) -> dict[str, Any]:
    """From each document's hits, gold and found."""
    documents = pd.Series(range(len(counts)))
    scores = estimate(documents, counts, lambda totals: f1(*totals.T)[:, None])
    hits, gold, found = counts.sum(axis=0)
    shares = {"precision": percent(hits, found), "recall": percent(hits, gold)}
    figures = {"f1": scores["value"][0], "low": scores["low"][0], "high": scores["high"][0]}
    return {"n": int(gold)} | {name: round(float(x), 2) for name, x in (figures | shares).items()}
