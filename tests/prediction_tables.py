"""Seeded tables of predictions, in the layout that runs store."""

import numpy as np
import pandas as pd

from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer

LABELS = ["Temporal", "Contingency", "Comparison", "Expansion"]
IMPLICIT, CONNECTIVES = (
    Scorer(task_named("implicit"), LABELS),
    Scorer(task_named("connectives"), ()),
)


def implicit_table(skill=0.6, seed=1, size=400, documents=20, labels=LABELS):
    """The examples depend only on their number, so any two tables can be compared."""
    examples, guesses = np.random.default_rng(0), np.random.default_rng(seed)
    shares = np.arange(1, len(labels) + 1)
    gold = examples.choice(labels, size, p=shares / shares.sum())

    def guess():
        return np.where(guesses.random(size) < skill, gold, guesses.choice(labels, size))

    columns = {
        "doc": [f"d{at * documents // size}" for at in range(size)],
        "relation": np.arange(size),
        "genre": examples.choice(["news", "fiction"], size),
        "connective": examples.choice(["so", "then", "but"], size),
        "length": examples.integers(2, 70, size),
        "within": examples.random(size) < 0.3,
        "gold": gold,
        "predicted": guess(),
    }
    return pd.DataFrame(columns | {f"is:{label}": guess() == label for label in labels})


def connective_table(skill=0.8, seed=1, size=600, documents=20):
    examples, guesses = np.random.default_rng(0), np.random.default_rng(seed)
    gold = examples.random(size) < 0.3
    candidate = ~gold | (examples.random(size) < 0.95)
    accepted = candidate & (gold == (guesses.random(size) < skill))
    columns = {
        "doc": [f"d{at * documents // size}" for at in range(size)],
        "start": np.arange(size),
        "end": np.arange(size) + 1,
        "genre": examples.choice(["news", "fiction"], size),
        "connective": examples.choice(["and", "when", "but"], size),
        "length": examples.integers(2, 70, size),
        "gold": gold,
        "candidate": candidate,
        "probability": accepted * 0.9,
        "accepted": accepted,
        "predicted": accepted & (guesses.random(size) < 0.95),
    }
    return pd.DataFrame(columns)
