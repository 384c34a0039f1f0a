"""All that generic code knows about a task. The defaults suit one that is scored by accuracy."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from discdash.corpus.model import Corpus, Document, Relation, Span
from discdash.evaluation import slices
from discdash.evaluation.bootstrap import Statistic, percent
from discdash.evaluation.pairing import paired
from discdash.tasks.config import Config
from discdash.tasks.model import Model
from discdash.tasks.prediction_files import Matching, PredictionFile

Row = Mapping[Hashable, Any]
Table: TypeAlias = pd.DataFrame
"""Predictions, one row per example, with at least the task's `key`, genre, gold and predicted."""


class Metric(NamedTuple):
    title: str
    baseline: str = ""  # what the trivial baseline does, in a few words
    per_sense: str = ""  # the metric of which this one is the mean over the senses


class Setting(NamedTuple):
    """A field of the task's config, in words."""

    title: str  # a singular noun
    values: Mapping[Any, str]  # effects are measured against the first
    wording: str = "{}"  # for any other value

    def say(self, value: Any) -> str:
        text = ", ".join(value) if isinstance(value, tuple) else value
        return self.values.get(value) or self.wording.format(text)


SYNTAX_SETTINGS = {
    "syntax": Setting("syntax framework", {"ptb": "PTB", "ud": "UD"}),
    "parse": Setting(
        "source of syntax", {"corpus": "corpus's syntax", "predicted": "parser's syntax"}
    ),
}


class Score(NamedTuple):
    """Names one column of a statistic."""

    metric: str
    n: int  # how many examples it rests on
    sense: str = ""  # empty unless it scores one sense alone


class Counted(NamedTuple):
    """Scores as a function of counts that add up over examples, which is what is resampled."""

    counts: np.ndarray  # a row for each example
    statistic: Statistic
    scores: Sequence[Score]
    sizes: Mapping[str, Any] = {}  # further counts for a run's JSON


def accuracies(right: Mapping[str, pd.Series]) -> Counted:
    """Metrics that are each the share of examples answered rightly."""
    columns = np.column_stack(list(right.values()))
    return Counted(
        np.column_stack([columns, np.ones(len(columns))]),
        lambda totals: percent(totals[:, :-1], totals[:, -1:]),
        [Score(metric, len(columns)) for metric in right],
    )


class Task(ABC):
    title: str
    config_class: type[Config]
    key: Sequence[str]  # the columns that identify an example, doc first
    presets: Mapping[str, Mapping[str, Any]] = {}
    settings: Mapping[str, Setting] = {}
    main_settings: Sequence[str] = ()  # those that a description names even at their default
    # The metrics that runs are compared by. The first is the headline, which stands for a run.
    metrics: Mapping[str, Metric] = {"accuracy": Metric("accuracy", "commonest label")}
    # The settings that decide which examples are scored, each with its values and their meanings.
    example_settings: Mapping[str, Mapping[Any, str]] = {}
    # How errors are grouped, by URL value: a column of `with_outcomes`, and its title.
    slicings: Mapping[str, tuple[str, str]] = {"genre": ("genre", "Genre")}
    predicts_labels = True  # gold and predicted hold labels, and not yes or no
    formats: Sequence[str] = ("csv",)  # of export, the usual one first
    import_columns: Sequence[Sequence[str]] = ()  # a table to import has one of these sets

    @property
    def headline(self) -> str:
        return next(iter(self.metrics))

    @property
    def headline_title(self) -> str:
        return self.metrics[self.headline].title

    @abstractmethod
    def model_class(self, config: Any) -> type[Model]:
        """Import the class inside this method, so that pages start without the solvers."""

    @abstractmethod
    def example(self, document: Document, row: Row) -> Relation | Span:
        """What a row of predictions stands for."""

    def example_labels(self, config: Any, documents: Sequence[Document]) -> list[str] | None:
        """The gold label of each example, if the task can tell them without a model."""
        return None

    def seconds(self, config: Any, corpus: Corpus) -> float:
        """Roughly how long a run takes on one core. Stored runs correct it for the machine."""
        return sum(each.sentence_starts[-1] for each in corpus.split("train")) / 50_000

    def texts(self, document: Document, row: Row) -> dict[str, str]:
        """The example's words, as further columns of a CSV."""
        return {}

    def counts(self, table: Table, labels: Sequence[str]) -> Counted:
        """`tasks.scoring` derives every score, interval and difference from this."""
        return accuracies({"accuracy": table["gold"] == table["predicted"]})

    def trivial_baseline(self, table: Table) -> Table | None:
        """The same examples as answered without a model, if the task has such answers."""
        if not self.predicts_labels or table.empty:
            return None
        return table.assign(predicted=table["gold"].mode()[0])

    def p_values(
        self, a: Table, b: Table, labels: Sequence[str], metric: str
    ) -> Mapping[str, Sequence[float]]:
        """A paper's own tests on paired tables, each with a value per sense and one overall."""
        return {}

    def headline_of(self, table: Table, labels: Sequence[str]) -> str:
        """The headline's title, where its meaning depends on what the predictions hold."""
        return self.headline_title

    def aspects(self, labels: Sequence[str]) -> dict[str, str]:
        """Titles for the parts of an answer whose errors can be studied alone, the whole first."""
        return {}

    def with_outcomes(self, table: Table, aspect: str | None = None) -> Table:
        """Add the column `outcome`, as `evaluation.slices` makes it, and those of `slicings`."""
        wrong = table["gold"] != table["predicted"]
        return table.assign(outcome=slices.outcomes({slices.WRONG: wrong}))

    def paired(self, first: Table, second: Table) -> tuple[Table, Table]:
        """Two runs' predictions with the same examples in the same order."""
        return paired(first, second, [*self.key, "gold"])

    def completed(self, table: Table, labels: Sequence[str]) -> Table:
        """Add the columns for those of `labels` that the model did not know."""
        return table

    def lines(
        self, table: Table, documents: Mapping[str, Document], extension: str, column: str
    ) -> Iterable[str]:
        """The gold or predicted `column` as a file in one of `formats` other than CSV."""
        raise NotImplementedError

    def imported_tables(
        self, files: Sequence[PredictionFile], matching: Matching, config: Any
    ) -> tuple[list[str], dict[str, Table]]:
        """The labels, and the predictions by split, for a task that has `import_columns`."""
        raise NotImplementedError
