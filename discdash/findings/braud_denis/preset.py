"""Braud and Denis (2015): tables 1 to 4 with the curves."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from discdash.corpus.model import Corpus, ordered_labels
from discdash.findings.braud_denis.cells import (
    BASELINE,
    BEST_WITH_EXTRAS,
    encoder_vector_configs,
    extra_configs,
    grid_configs,
    grid_of,
    head_syntax,
)
from discdash.findings.braud_denis.claims import claims_about
from discdash.findings.braud_denis.grid import BROWN, EMBEDDING, ONEHOT, TrainedGrid
from discdash.findings.braud_denis.needs import lacks_of
from discdash.findings.claims import Claim, System
from discdash.findings.study import (
    Estimate,
    Study,
    cell_record,
    measured_effects,
    rounded,
    scores_by,
)
from discdash.representations.coverage import coverage_table
from discdash.representations.library import SHIPPED
from discdash.runs.store import Run
from discdash.tasks.implicit.arguments import pairs_of
from discdash.tasks.implicit.examples import examples_of
from discdash.tasks.implicit.scores import all_senses
from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer

SPLITS = ("train", "dev", "test")

Rows = Mapping[tuple[str, str], System]
"""By the row's name and its choice of words."""


def measure(study: Study, representations: Sequence[str]) -> tuple[dict[str, Any], list[Claim]]:
    corpus, syntax = study.corpus, head_syntax(study.corpus)
    names = list(dict.fromkeys(representations or SHIPPED))
    configs, foreign = grid_configs(corpus, names)
    study.leave_out(foreign)
    lacks = lacks_of(corpus, names)
    grid = grid_of(study.compute(configs, (0, 0.27)))
    if not grid.entries:
        return {}, claims_about(grid, {}, lacks)
    better = study.compute(encoder_vector_configs(corpus, representations), (0.27, 0.3))
    enriched, further = _with_extra_features(study, grid)
    test = grid.entries[0].run.summary()
    tables = {
        "labels": grid.labels,
        "all_positive": test["baseline_f1"] | {all_senses(grid.labels): test["mean_baseline_f1"]},
        "head_syntax": syntax,
        "coverage": _coverage(corpus, [x for x in names if grid.where(representation=x)], syntax),
        "examples": _example_counts(corpus),
        "cells": [
            cell_record(entry.run, ("dev", "test"), cell_scores) | entry.traits()
            for entry in grid.entries
        ]
        + [cell_record(run, ("dev", "test"), cell_scores) for run in further],
        **measured_effects([*(entry.run for entry in grid.entries), *better.values()]),
        "lexical": _table(_lexical_rows(grid), grid),
        "extra": _table(enriched, grid),
    }
    return tables, claims_about(grid, enriched[BEST_WITH_EXTRAS, "all"], lacks)


def _lexical_rows(grid: TrainedGrid) -> Rows:
    finest = grid.brown_sizes[-1] if grid.brown_sizes else 3200
    choices: dict[str, dict[str, Any]] = {
        BASELINE: {"kind": ONEHOT, "composition": "product"},
        "one-hot concat": {"kind": ONEHOT, "composition": "concat"},
        f"Brown {finest:,} product": {"kind": BROWN, "size": finest, "composition": "product"},
        "best Brown product": {"kind": BROWN, "composition": "product"},
        "best Brown concat": {"kind": BROWN, "composition": "concat"},
        "best embedding product": {"kind": EMBEDDING, "composition": "product"},
        "best embedding concat": {"kind": EMBEDDING, "composition": "concat"},
    }
    return {
        (name, words): grid.best(words=words, **traits)
        for words in ("all", "heads")
        for name, traits in choices.items()
    }


def _with_extra_features(study: Study, grid: TrainedGrid) -> tuple[Rows, list[Run]]:
    """Table 4's rows, and the runs that it adds to the grid's."""
    best, pairs = grid.best(words="all"), grid.best(words="all", kind=ONEHOT, composition="product")
    wanted = extra_configs(grid, study.corpus)
    runs = study.compute((each for row in wanted.values() for each in row.values()), (0.3, 0.4))
    rows = {(BASELINE, "all"): pairs, ("best", "all"): best}
    for name, row in wanted.items():
        complete = all(config in runs for config in row.values())
        rows[name, "all"] = {sense: runs[config] for sense, config in row.items() if complete}
    return rows, list(runs.values())


def _test_predictions(system: System) -> pd.DataFrame:
    """One table in which each sense's yes-or-no answers come from that sense's run."""
    answers = {f"is:{sense}": run.predictions()[f"is:{sense}"] for sense, run in system.items()}
    return next(iter(system.values())).predictions().assign(**answers)


def _table(rows: Rows, grid: TrainedGrid) -> list[dict[str, Any]]:
    """Test scores, each row compared with the one-hot product of the same words."""
    tables = {key: _test_predictions(system) for key, system in rows.items() if system}
    comparisons = sum(name != BASELINE for name, _ in tables) * (len(grid.labels) + 1)
    scorer, records = Scorer(task_named("implicit"), grid.labels), []
    for (name, words), table in tables.items():
        record = {
            "row": name,
            "words": words,
            "chosen": {sense: run.label for sense, run in rows[name, words].items()},
            "f1": cell_scores(table, grid.labels),
            "difference": {},
            "p": {},
        }
        if name != BASELINE and (baseline := tables.get((BASELINE, words))) is not None:
            gaps = scorer.differences(table, baseline, "mean_f1", comparisons).set_index("sense")
            by_sense = gaps.to_dict("index").items()
            record["difference"] = {
                sense: rounded([gap["difference"], gap["low"], gap["high"]])
                for sense, gap in by_sense
            }
            record["p"] = {
                sense: [round(gap["t_p"], 4), round(gap["wilcoxon_p"], 4)]
                for sense, gap in by_sense
            }
        records.append(record)
    return records


def _coverage(corpus: Corpus, names: Sequence[str], syntax: str) -> list[dict[str, Any]]:
    documents = [document for document in corpus.documents if document.split in SPLITS]
    pairs = pairs_of(((each.document, each.relation) for each in examples_of(documents)), syntax)
    kinds = ["all", "heads"] if corpus.layers & {"heads", "brackets"} else ["all"]
    words = {
        kind: [word for pair in pairs for argument in pair for word in argument.words(kind)]
        for kind in kinds
    }
    rows = coverage_table(names, words).to_dict("records")
    return [{str(column): value for column, value in row.items()} for row in rows]


def _example_counts(corpus: Corpus) -> list[dict[str, Any]]:
    counts = {
        split: Counter(example.label for example in examples_of(corpus.split(split)))
        for split in SPLITS
    }
    senses = ordered_labels(label for each in counts.values() for label in each)
    return [
        {"sense": sense} | {split: counts[split][sense] for split in SPLITS} for sense in senses
    ]


def cell_scores(predictions: pd.DataFrame, labels: Sequence[str]) -> dict[str, Estimate]:
    """Each sense's binary F1, and their mean."""
    scores = Scorer(task_named("implicit"), labels).scores(predictions)
    return scores_by(scores.query("metric in ('f1', 'mean_f1')"), "sense")
