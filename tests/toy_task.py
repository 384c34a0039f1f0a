"""A third task, as small as one can be: whether a relation's second argument is long."""

from dataclasses import dataclass

import pandas as pd
import pytest

from discdash.files.storage import read_json, write_json
from discdash.progress import silent
from discdash.tasks.config import Config
from discdash.tasks.registry import TASKS
from discdash.tasks.task import Task


@dataclass(frozen=True)
class ToyConfig(Config):
    task = "toy"
    longest_short: int = 10


def size(positions, config):
    return "long" if len(positions) > config.longest_short else "short"


@dataclass
class ToyModel:
    """Guesses that the second argument is like the first."""

    config: ToyConfig
    chosen: dict
    labels = ["long", "short"]
    n_features = 1

    @classmethod
    def fit(cls, config, train, dev, language="en", progress=silent, checkpoints=None):
        return cls(config, {"documents": len(train)})

    def predict(self, documents, progress=silent):
        rows = [
            (each.id, at, each.genre, size(x.arg2, self.config), size(x.arg1, self.config))
            for each in documents
            for at, x in enumerate(each.relations)
        ]
        return pd.DataFrame(rows, columns=["doc", "at", "genre", "gold", "predicted"])

    def annotate(self, document):
        return document

    def save(self, folder):
        write_json(folder / "state" / "chosen.json", self.chosen)

    @classmethod
    def load(cls, folder, config):
        return cls(config, read_json(folder / "state" / "chosen.json"))


class ToyTask(Task):
    title = "Toy lengths"
    config_class = ToyConfig
    key = ("doc", "at")

    def model_class(self, config):
        return ToyModel

    def example(self, document, row):
        return document.relations[row["at"]]


@pytest.fixture
def toy_task(monkeypatch):
    monkeypatch.setitem(TASKS, "toy", "toy_task:ToyTask")
