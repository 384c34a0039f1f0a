"""How often the intervals of effects and of differences by group hold the true value.

A population of documents is simulated, which differ in size, in difficulty, and in how well each
setting and each run suits them. Test splits are drawn from it. An interval is right if it holds
the population's value, and a split is covered if all its intervals are right.
"""

import sys
from itertools import product

import numpy as np
import pandas as pd
from scipy.special import expit

from discdash.evaluation import slices
from discdash.evaluation.bootstrap import estimate
from discdash.evaluation.jackknife import intervals, totals_without_each
from discdash.tasks.registry import task_named

SENSES = {"Temporal": 0.15, "Contingency": 0.27, "Comparison": 0.04, "Expansion": 0.54}  # GUM's
CELLS = np.array(list(product([-0.5, 0.5], repeat=3)))  # three settings with two values each
EFFECTS = np.array([0.3, 0.0, 0.0])  # in log odds of a right answer
POPULATION = 5_000
GROUPS = 40


def population(rng: np.random.Generator) -> list[pd.DataFrame]:
    """Each cell's predictions of implicit relations."""
    sizes = np.ceil(rng.lognormal(2.7, 0.6, POPULATION)).astype(int)
    documents = np.repeat(np.arange(POPULATION), sizes)
    gold = rng.choice(list(SENSES), len(documents), p=list(SENSES.values()))
    frequencies = 1 / np.arange(1, GROUPS + 1)
    groups = rng.choice(GROUPS, len(documents), p=frequencies / frequencies.sum())
    difficulty = rng.normal(0.8, 0.5, POPULATION)
    effects = EFFECTS + rng.normal(0, 0.3, (POPULATION, len(EFFECTS)))
    shared_luck = rng.logistic(size=(len(SENSES), len(documents)))
    tables = []
    for cell in CELLS:
        skill = (difficulty + effects @ cell + rng.normal(0, 0.2, POPULATION))[documents]
        right = rng.random(shared_luck.shape) < expit(2 * (skill + shared_luck))
        answers = {f"is:{x}": (gold == x) == own for x, own in zip(SENSES, right, strict=True)}
        examples = {"doc": documents, "group": groups, "gold": gold, "predicted": gold}
        tables.append(pd.DataFrame(examples | answers))
    return tables


def effects_coverage(tables: list[pd.DataFrame], splits: np.ndarray) -> dict[str, float]:
    counted = [task_named("implicit").counts(table, list(SENSES)) for table in tables]
    column = [each.metric for each in counted[0].scores].index("mean_f1")
    counts = pd.DataFrame(np.hstack([each.counts for each in counted]))
    by_document = counts.groupby(tables[0]["doc"]).sum().to_numpy(float)

    def effects(totals: np.ndarray) -> np.ndarray:
        scores = counted[0].statistic(totals.reshape(len(totals) * len(CELLS), -1))[:, column]
        return scores.reshape(len(totals), -1) @ CELLS * 4 / len(CELLS)

    truth = effects(by_document.sum(axis=0, keepdims=True))[0]
    covered: dict[str, list[bool]] = {"jackknife": [], "percentile bootstrap": []}
    for split in splits:
        units, own = np.arange(len(split)), by_document[split]
        found = (
            intervals(effects(totals_without_each(units, len(split), own)), len(truth)),
            estimate(pd.Series(units), own, effects, len(truth)),
        )
        for method, each in zip(covered, found, strict=True):
            covered[method].append(all((each["low"] <= truth) & (truth <= each["high"])))
    return {f"effects, {method}": 100 * np.mean(each) for method, each in covered.items()}


def groups_coverage(tables: list[pd.DataFrame], splits: np.ndarray) -> dict[str, float]:
    """Between two cells that differ in the setting that matters."""
    first, second = (
        table[["doc", "group"]].assign(
            outcome=slices.binary_outcomes(table["gold"] == "Expansion", table["is:Expansion"])
        )
        for table in (tables[0], tables[4])
    )
    gaps = pd.Series(slices.errors_made(first) - slices.errors_made(second))
    truth = gaps.groupby(first["group"].astype(str)).sum() * splits.shape[1] / POPULATION
    covered = []
    for split in splits:
        rows = first["doc"].isin(split)
        found = slices.error_differences(first[rows], second[rows], "group", ["doc"])
        found = found[found["low"] < found["high"]]  # the runs disagree somewhere in the group
        covered.append(truth[found["group"]].between(*found[["low", "high"]].to_numpy().T).all())
    return {"differences by group": 100 * np.mean(covered)}


def main(repeats: int = 600) -> None:
    rng = np.random.default_rng(0)
    tables, rows = population(rng), {}
    for documents in (6, 30, 200):
        splits = np.array([rng.choice(POPULATION, documents, False) for _ in range(repeats)])
        rows[documents] = effects_coverage(tables, splits) | groups_coverage(tables, splits)
    print(f"% of {repeats} splits in which every interval is right, by their number of documents")
    print(pd.DataFrame(rows).round(1))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
