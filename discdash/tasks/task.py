"""All that generic code knows about a task. The defaults suit one that is scored by accuracy."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias

import numpy as np
import pandas as pd

from discdash.corpus.model import Corpus, Document, Relation, Span
from discdash.errors import require_choice
from discdash.evaluation import slices
from discdash.evaluation.bootstrap import Statistic, estimate, percent
from discdash.evaluation.pairing import paired
from discdash.evaluation.significance import paired_difference
from discdash.tasks.config import Config
from discdash.tasks.model import Model

if TYPE_CHECKING:
    from discdash.tasks.prediction_files import Matching, PredictionFile

Row = Mapping[Hashable, Any]
Table: TypeAlias = pd.DataFrame
"""Predictions, one row per example, with at least the task's `key`, genre, gold and predicted."""


class Metric(NamedTuple):
    title: str
    baseline: str  # what the trivial baseline does, in a few words


class Counted(NamedTuple):
    """Scores as a function of counts that add up over examples, which is what is resampled."""

    counts: np.ndarray  # a row for each example
    statistic: Statistic
    metrics: Sequence[str]  # the statistic's columns


def _counts(right: Mapping[str, pd.Series]) -> np.ndarray:
    columns = np.column_stack(list(right.values()))
    return np.column_stack([columns, np.ones(len(columns))])


def _accuracies(sums: np.ndarray) -> np.ndarray:
    return percent(sums[:, :-1], sums[:, -1:])


class Task(ABC):
    title: str
    config_class: type[Config]
    key: Sequence[str]  # the columns that identify an example, doc first
    presets: Mapping[str, Mapping[str, Any]] = {}
    headline = "accuracy"  # the metric that stands for a run
    headline_title = "accuracy"
    # The settings that decide which examples are scored, each with its values and their meanings.
    example_settings: Mapping[str, Mapping[Any, str]] = {}
    # How errors are grouped, by URL value: a column of `with_outcomes`, and its title.
    slicings: Mapping[str, tuple[str, str]] = {"genre": ("genre", "Genre")}
    predicts_labels = True  # gold and predicted hold labels, and not yes or no
    formats: Sequence[str] = ("csv",)  # of export, the usual one first
    import_columns: Sequence[Sequence[str]] = ()  # a table to import has one of these sets

    @property
    def metrics(self) -> Mapping[str, Metric]:
        """Those that compare runs across corpora, the headline first. `summary` has each."""
        return {self.headline: Metric(self.headline_title, "commonest label")}

    @abstractmethod
    def model_class(self, config: Any) -> type[Model]:
        """Import it in here: pages read configs and predictions without needing the solvers."""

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

    def right_answers(self, table: Table) -> Mapping[str, pd.Series]:
        """For each metric, the examples that count as right."""
        return {"accuracy": table["gold"] == table["predicted"]}

    def counts(self, table: Table, labels: Sequence[str]) -> Counted:
        right = self.right_answers(table)
        return Counted(_counts(right), _accuracies, list(right))

    def scores(self, table: Table, labels: Sequence[str]) -> pd.DataFrame:
        """Rows of metric, value, low, high and n."""
        right = self.right_answers(table)
        found = estimate(table["doc"], _counts(right), _accuracies)
        return pd.DataFrame({"metric": list(right), **found, "n": len(table)})

    def differences(
        self, a: Table, b: Table, labels: Sequence[str], metric: str, comparisons: int = 1
    ) -> pd.DataFrame:
        """`a` minus `b`: rows with at least difference, low and high."""
        a, b = self.paired(a, b)
        ours, theirs = self.right_answers(a), self.right_answers(b)
        require_choice("metric", metric, ours)
        counts, wanted = (_counts(ours), _counts(theirs)), [list(ours).index(metric)]
        return pd.DataFrame(paired_difference(a["doc"], *counts, _accuracies, wanted, comparisons))

    def trivial_baseline(self, table: Table, metric: str) -> Table | None:
        """The same examples as answered without a model, if the predictions hold that."""
        return table.assign(predicted=table["gold"].mode()[0]) if self.predicts_labels else None

    def headline_of(self, table: Table, labels: Sequence[str]) -> str:
        """The headline's title, where its meaning depends on what the predictions hold."""
        return self.headline_title

    def summary(self, table: Table, labels: Sequence[str]) -> dict[str, Any]:
        """Point scores, ready for JSON."""
        shares = {metric: right.mean() for metric, right in self.right_answers(table).items()}
        return {"n": len(table)} | {k: round(100 * float(v), 2) for k, v in shares.items()}

    def printed_scores(self, table: Table, labels: Sequence[str]) -> pd.DataFrame:
        """The scores that the command prints. Further columns, such as a baseline, print too."""
        return self.scores(table, labels)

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
        """The predictions of a model that knew only some of `labels`, with the columns of all."""
        return table

    def lines(
        self, table: Table, documents: Mapping[str, Document], extension: str, column: str
    ) -> Iterable[str]:
        """The gold or predicted `column` as a file in one of `formats` other than CSV."""
        raise NotImplementedError

    def imported_tables(
        self, files: Sequence["PredictionFile"], matching: "Matching", config: Any
    ) -> tuple[list[str], dict[str, Table]]:
        """The labels, and the predictions by split, for a task that has `import_columns`."""
        raise NotImplementedError
