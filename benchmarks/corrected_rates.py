"""How often the 95% intervals of corrected rates cover the truth, with GUM's gold as the checker.

    python benchmarks/corrected_rates.py [--tier accurate] [--studies 2000]

GUM dev is analysed from its raw text. A study draws a corpus from those texts with replacement,
and checks some of them. Its interval must hold the gold rate of all GUM dev, and its margin for the
model's errors must reach the gold rate of the corpus drawn.
"""

import argparse
from collections import Counter
from collections.abc import Sequence

import numpy as np
import pandas as pd

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Document, is_word
from discdash.corpus.search import hits_in, kind_of
from discdash.evaluation.prediction_powered import corrected_rates
from discdash.evaluation.rates import Rates, interval
from discdash.network.matching import as_running_text
from discdash.pipeline.scoring import from_raw_text
from discdash.pipeline.tiers import load_analyzer
from discdash.texts.rates.measures import SCALES, Measure, Row, is_pair

DESIGNS = ((30, 5), (30, 10), (200, 10), (200, 30))  # texts, and how many of them are checked
CONNECTIVES = 10


def rates_of(documents: Sequence[Document], measure: Measure, row: Row) -> Rates:
    kinds = [[kind_of(hit) for hit in hits_in(document)] for document in documents]
    counts = [sum(measure.row_of(kind) == row for kind in own) for own in kinds]
    if row.unit == "pairs":
        sizes = [sum(map(is_pair, own)) for own in kinds]
    else:
        sizes = [sum(map(is_word, document.forms)) for document in documents]
    return Rates(np.array(counts, float), np.array(sizes, float), row.unit == "pairs")


def simulate(model: Rates, gold: Rates, texts: int, checked: int, studies: int) -> dict[str, float]:
    """Each study is a column."""
    drawn = np.random.default_rng(0).integers(len(gold.counts), size=(texts, studies))
    answers, truth, sample = (
        Rates(rates.counts[at], rates.sizes[at], rates.is_share)
        for rates, at in ((model, drawn), (gold, drawn), (gold, drawn[:checked]))
    )
    corrected, margin = corrected_rates(answers, sample, np.arange(checked))

    def coverage(rates: Rates) -> float:
        low, high = interval(rates)
        return 100 * np.mean(((low <= gold.value) & (gold.value <= high))[~np.isnan(low)])

    return {
        "uncorrected": coverage(answers),
        "corrected": coverage(corrected),
        "margin": 100 * np.mean(abs(corrected.value - truth.value) <= margin),
        "width": np.nanmean(np.diff(interval(corrected), axis=0)),
        "width of sample alone": np.nanmean(np.diff(interval(sample), axis=0)),
    }


def report(gold: Sequence[Document], analysed: Sequence[Document], studies: int) -> None:
    kinds = Counter(kind_of(hit) for document in gold for hit in hits_in(document))
    senses = [x for x in Measure("sense").rows(kinds) if x.type in ("explicit", "implicit")]
    rows = [(Measure("sense"), row) for row in senses if not row.is_inner]
    rows += [(Measure("connective"), x) for x in Measure("connective").rows(kinds)[:CONNECTIVES]]
    counted = {row: [rates_of(x, measure, row) for x in (analysed, gold)] for measure, row in rows}
    for texts, checked in DESIGNS:
        lines = {}
        for row, (model, truth) in counted.items():
            line = {"gold": float(truth.value), "model": float(model.value)}
            line |= simulate(model, truth, texts, checked, studies)
            for name in ("gold", "model", "width", "width of sample alone"):
                line[name] *= SCALES[row.unit]
            lines[row.full_name] = line
        table = pd.DataFrame(lines).T
        print(f"\n{checked} of {texts} texts checked; coverage in percent")
        print(table.round(1).to_string())
        coverages = table[["uncorrected", "corrected", "margin"]].agg(["mean", "min"])
        print(coverages.round(1).to_string())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--tier", choices=["light", "accurate"], default="accurate")
    parser.add_argument("--studies", type=int, default=2000)
    options = parser.parse_args()
    gold = [as_running_text(document) for document in load_corpus("gum").split("dev")]
    analyzer = load_analyzer(encoder=options.tier == "accurate")
    report(gold, [analyzer.annotate(from_raw_text(analyzer, x)) for x in gold], options.studies)


if __name__ == "__main__":
    main()
