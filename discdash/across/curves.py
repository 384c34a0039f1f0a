"""Learning curves: scores by the share of the training documents, over several draws of them."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import pandas as pd

from discdash.across.entries import Entry, cell_for, predictions_of
from discdash.corpus.library import load_corpus
from discdash.corpus.model import Document
from discdash.runs.training_data import drawn, whole_splits
from discdash.sweeps.cells import Cell
from discdash.tasks.config import Config
from discdash.tasks.scoring import Interval, worded

SHARES = (10, 25, 50, 100)
SEEDS = 3


def curve_cells(
    models: Sequence[Config],
    trained: Sequence[str],
    tested: Sequence[str] = (),
    shares: Sequence[int] = SHARES,
    seeds: int = SEEDS,
) -> list[Cell]:
    """The corpora in `trained` are learned from at once. Every model gets the same draws."""
    configs = (
        replace(model, corpus=trained[0], also=tuple(trained[1:]), share=share, share_seed=seed)
        for share in sorted(shares)
        for model in models
        for seed in range(seeds)
    )
    cells = (cell_for(config, name) for config in configs for name in (*trained, *tested))
    return list(dict.fromkeys(cells))


def curve_table(entries: Sequence[Entry], metric: str) -> pd.DataFrame:
    """A row for each point whose seeds are all in. The first curve is the others' reference."""
    tables, scorer = predictions_of(entries)
    points: dict[tuple[tuple[str, str], str, int], dict[int, Entry]] = {}
    for entry in entries:
        config, curve = entry.cell.config, (entry.model, entry.trained_on)
        points.setdefault((curve, entry.tested_on, config.share), {})[config.share_seed] = entry
    [(reference, _, _), *_] = points
    comparisons = sum(curve != reference for curve, _, _ in points)
    rows = []
    for (curve, tested_on, share), group in points.items():
        done = {seed: entry for seed, entry in group.items() if entry.run}
        if not done or any(entry.is_waiting for entry in group.values()):
            continue
        own = {seed: tables[entry.cell] for seed, entry in done.items()}
        rivals = points.get((reference, tested_on, share), {}) if curve != reference else {}
        theirs = [tables[x.cell] for seed, x in rivals.items() if x.run and seed in own]
        ours = list(own.values())
        alone = [scorer.value(table, metric) for table in ours]
        gap = Interval()
        if len(theirs) == len(ours):
            gap = scorer.difference_of_means(ours, theirs, metric, comparisons)
        against = reference[0] if reference[1] == curve[1] else " on ".join(reference)
        [first, *_] = done.values()
        rows.append(
            {
                "model": curve[0],
                "trained_on": curve[1],
                "tested_on": tested_on,
                "share": share,
                "documents": round(fmean(len(_documents(x.cell.config)) for x in done.values())),
                "seeds": len(done),
                "n": scorer.size(ours[0], metric),
                **scorer.mean(ours, metric).named("score"),
                "worst_seed": min(alone),
                "best_seed": max(alone),
                **scorer.mean(scorer.trivial(ours, metric), metric).named("baseline"),
                "reference": against,
                **gap.named("difference"),
                "mismatch": ", ".join(dict.fromkeys(each.kind for each in first.mismatches())),
                "runs": " ".join(entry.run.id for entry in done.values() if entry.run),
            }
        )
    return pd.DataFrame(rows)


def _documents(config: Config) -> list[Document]:
    parts = (whole_splits(load_corpus(name))[0] for name in config.corpora)
    return [document for part in parts for document in drawn(part, config)]


def curve_names(table: pd.DataFrame) -> pd.Series:
    """The training corpora are named only where they differ."""
    several = table["trained_on"].nunique() > 1
    return table["model"] + " on " + table["trained_on"] if several else table["model"]


def curve_listing(table: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """The table in words, as a paper would print it."""

    def intervals(name: str, sign: str = "") -> list[str]:
        rows = table[list(Interval().named(name))].itertuples(index=False)
        return [worded(value, low, high, sign) for value, low, high in rows]

    tested = zip(table["tested_on"], table["mismatch"], strict=True)
    ends = table[["worst_seed", "best_seed", "seeds"]].itertuples(index=False)
    listing = pd.DataFrame(
        {
            "Tested on": [f"{name}, {mismatch}" if mismatch else name for name, mismatch in tested],
            "Share": table["share"].map("{}%".format),
            "Documents": table["documents"],
            "Model": curve_names(table),
            "Score": intervals("score"),
            "Seeds": [f"{a:.1f} to {b:.1f} in {n}" if n > 1 else "–" for a, b, n in ends],
            f"Baseline: {baseline}": table["baseline"],
            "n": table["n"],
        }
    )
    if table["difference"].notna().any():
        listing.insert(6, "Minus the first model", intervals("difference", "+"))
    order = table.assign(corpus=pd.factorize(table["tested_on"])[0]).sort_values(
        ["corpus", "share"], kind="stable"
    )
    return listing.loc[order.index].reset_index(drop=True)
