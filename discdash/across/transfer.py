"""The transfer table: train on each corpus, and test on each."""

from collections.abc import Sequence
from dataclasses import replace

import pandas as pd

from discdash.across.entries import Entry, cell_for, predictions_of
from discdash.runs.training_data import training_obstacle
from discdash.sweeps.cells import Cell
from discdash.tasks.config import Config
from discdash.tasks.scoring import Interval, worded


def transfer_cells(
    models: Sequence[Config], trained: Sequence[str], tested: Sequence[str], together: bool = False
) -> list[Cell]:
    """With `together`, each model also learns from all the corpora that support it, at once."""
    configs = []
    for model in models:
        alone = [replace(model, corpus=name) for name in trained]
        configs += alone
        able = [each.corpus for each in alone if together and not training_obstacle(each)]
        if len(able) > 1:
            configs.append(replace(model, corpus=able[0], also=tuple(able[1:])))
    cells = (cell_for(config, name) for config in configs for name in (*trained, *tested))
    return list(dict.fromkeys(cells))


def transfer_table(entries: Sequence[Entry], metric: str) -> pd.DataFrame:
    """A row for each entry. The gains over the baseline share one 5% chance of error."""
    tables, scorer = predictions_of(entries)
    rows = []
    comparisons = sum(bool(entry.run) or entry.is_waiting for entry in entries)
    for entry in entries:
        own = [tables[entry.cell]] if entry.run else []
        trivial, mismatches = scorer.trivial(own, metric), entry.mismatches()
        drawn = replace(entry.cell.config, also=()).data_labels()
        rows.append(
            {
                "model": entry.model,
                "trained_on": " · ".join([entry.trained_on, *drawn]),
                "tested_on": entry.tested_on,
                "n": scorer.size(own[0], metric) if own else None,
                **scorer.mean(own, metric).named("score"),
                **scorer.mean(trivial, metric).named("baseline"),
                **scorer.difference_of_means(own, trivial, metric, comparisons).named("gain"),
                "mismatch": ", ".join(dict.fromkeys(each.kind for each in mismatches)),
                "note": entry.reason or " ".join(each.text for each in mismatches),
                "run": entry.run.id if entry.run else "",
            }
        )
    return pd.DataFrame(rows).astype({"n": "Int64"})


def row_names(table: pd.DataFrame) -> pd.Series:
    """The model is named only where there are several."""
    several = table["model"].nunique() > 1
    return table["trained_on"] + ": " + table["model"] if several else table["trained_on"]


def transfer_matrix(table: pd.DataFrame, baseline: str) -> pd.DataFrame:
    """As a paper would print it. The baseline has one row, unless it depends on the training."""
    scored = table.assign(row=row_names(table))[table["run"] != ""]
    shared = (scored.groupby("tested_on")["baseline"].nunique() <= 1).all()
    scores: dict[str, dict[str, str]] = {}
    baselines: dict[str, dict[str, str]] = {}
    for row in scored.to_dict("records"):
        score, trivial = (
            worded(*(row[column] for column in Interval().named(name)))
            for name in ("score", "baseline")
        )
        if row["mismatch"]:
            score += f", {row['mismatch']}"
        scores.setdefault(row["row"], {})[row["tested_on"]] = score
        name = f"Baseline: {baseline}"
        if not shared:
            name += f", from {row['trained_on']}"
        baselines.setdefault(name, {})[row["tested_on"]] = trivial
    sizes = {"n": scored.groupby("tested_on")["n"].first().map("{:,}".format).to_dict()}
    matrix = pd.DataFrame.from_dict(scores | baselines | sizes, orient="index")
    matrix = matrix.reindex(index=[*scores, *baselines, "n"], columns=table["tested_on"].unique())
    return matrix.astype(object).fillna("–").rename_axis("Trained on / tested on").reset_index()
