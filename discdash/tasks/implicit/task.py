"""Given two arguments and no connective, which sense holds between them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

import pandas as pd

from discdash.corpus.formats.rels_output import rels_lines, words_at
from discdash.corpus.model import Document, Relation
from discdash.evaluation import slices
from discdash.tasks.implicit.config import CHOICES, PRESETS, ImplicitConfig
from discdash.tasks.implicit.effort import implicit_seconds
from discdash.tasks.implicit.examples import examples_of, relation_at
from discdash.tasks.implicit.exchange import implicit_tables
from discdash.tasks.implicit.scores import (
    KEY,
    all_senses,
    fold_tests,
    implicit_counts,
    is_multi_class_only,
)
from discdash.tasks.implicit.wording import SETTINGS
from discdash.tasks.model import Model
from discdash.tasks.task import Metric, Row, Table, Task

POSITIONS = ("within a sentence", "across sentences")


class ImplicitTask(Task):
    title = "Implicit relations"
    config_class = ImplicitConfig
    key = KEY
    presets = PRESETS
    settings = SETTINGS
    main_settings = ("representation", "composition", "normalization")
    metrics = {
        "mean_f1": Metric("mean binary F1", "always yes", "f1"),
        "mean_precision": Metric("mean binary precision", "always yes", "precision"),
        "mean_recall": Metric("mean binary recall", "always yes", "recall"),
        "macro_f1": Metric("multi-class macro F1", "commonest sense"),
        "accuracy": Metric("multi-class accuracy", "commonest sense"),
    }
    example_settings = {name: CHOICES[name] for name in ("scope", "level")}
    slicings = {
        "connective": ("connective", "Inserted connective"),
        "genre": ("genre", "Genre"),
        "length": ("length_band", "Argument length"),
        "position": ("position", "Within or across sentences"),
    }
    formats = ("rels", "csv")
    import_columns = [(*key, "predicted"), ("doc", "unit1_toks", "unit2_toks", "predicted")]
    seconds = staticmethod(implicit_seconds)
    counts = staticmethod(implicit_counts)
    imported_tables = staticmethod(implicit_tables)

    def model_class(self, config: ImplicitConfig) -> type[Model]:
        if config.network:
            from discdash.tasks.implicit.network_model import ImplicitNetworkModel

            return ImplicitNetworkModel
        if config.is_finetuned:
            from discdash.tasks.implicit.finetuned.model import FinetunedModel

            return FinetunedModel
        from discdash.tasks.implicit.model import ImplicitModel

        return ImplicitModel

    def example(self, document: Document, row: Row) -> Relation:
        """The features call the earlier argument Arg1, so the example does too."""
        return replace(relation_at(document, row["relation"]), arg2_first=False)

    def example_labels(self, config: ImplicitConfig, documents: Sequence[Document]) -> list[str]:
        return [each.label for each in examples_of(documents, config.scope, config.level)]

    def texts(self, document: Document, row: Row) -> dict[str, str]:
        relation = self.example(document, row)
        arguments = {"arg1": relation.arg1, "arg2": relation.arg2}
        return {name: words_at(document, each, as_written=True) for name, each in arguments.items()}

    def trivial_baseline(self, table: Table) -> Table | None:
        if table.empty:
            return None
        always_yes = dict.fromkeys(table.filter(regex="^is:"), True)
        return table.assign(predicted=table["gold"].mode()[0], **always_yes)

    def p_values(
        self, a: Table, b: Table, labels: Sequence[str], metric: str
    ) -> Mapping[str, Sequence[float]]:
        return fold_tests(a, b, labels) if metric == "mean_f1" else {}

    def headline_of(self, table: Table, labels: Sequence[str]) -> str:
        return "mean multi-class F1" if is_multi_class_only(table, labels) else self.headline_title

    def aspects(self, labels: Sequence[str]) -> dict[str, str]:
        binary = {label: f"{label} or not" for label in labels}
        return {all_senses(labels): "All senses at once"} | binary

    def with_outcomes(self, table: Table, aspect: str | None = None) -> Table:
        """The outcomes of the binary classifier for the sense `aspect`, or the multi-class one."""
        table = super().with_outcomes(table)
        if aspect is not None:
            gold = table["gold"] == aspect
            table["outcome"] = slices.binary_outcomes(gold, table[f"is:{aspect}"])
        position = pd.Categorical.from_codes(1 - table["within"].to_numpy(int), POSITIONS)
        return table.assign(length_band=slices.length_bands(table["length"]), position=position)

    def completed(self, table: Table, labels: Sequence[str]) -> Table:
        never = {"is": False, "p": 0.0, "q": 0.0}
        absent = {f"{kind}:{label}": value for kind, value in never.items() for label in labels}
        return table.assign(**{name: value for name, value in absent.items() if name not in table})

    def lines(
        self, table: Table, documents: Mapping[str, Document], extension: str, column: str
    ) -> Iterable[str]:
        rows = table[["doc", "relation", column]].itertuples(index=False)
        return rels_lines(
            (documents[name], relation_at(documents[name], index), label)
            for name, index, label in rows
        )
