"""Given a connective, its two arguments and its second-level sense."""

from collections.abc import Iterable, Mapping, Sequence

from discdash.corpus.formats.conll2016_output import output_line
from discdash.corpus.model import Corpus, Document, Relation
from discdash.evaluation import slices
from discdash.tasks.explicit.config import PRESETS, ExplicitConfig
from discdash.tasks.explicit.examples import explicit_relations, wording_of
from discdash.tasks.explicit.exchange import TOKEN_COLUMNS, explicit_tables
from discdash.tasks.explicit.matching import second_level
from discdash.tasks.explicit.predictions import KEY, PARTS, tokens_in
from discdash.tasks.model import Model
from discdash.tasks.task import SYNTAX_SETTINGS, Counted, Metric, Row, Table, Task, accuracies

ERRORS = {"arg1": "wrong Arg1", "arg2": "wrong Arg2", "sense": "wrong sense"}
# Each metric is the share of connectives for which these parts are all right.
_PARTS_SCORED = {
    "both": ("arg1", "arg2"),
    "arg1": ("arg1",),
    "arg2": ("arg2",),
    "sense_accuracy": ("sense",),
    "top_sense_accuracy": ("top_sense",),
    "relation": ("arg1", "arg2", "sense"),
}
_SECONDS_PER_THOUSAND = 7  # relations, timed on GUM


class ExplicitTask(Task):
    title = "Explicit relations"
    config_class = ExplicitConfig
    key = KEY
    presets = PRESETS
    settings = SYNTAX_SETTINGS
    main_settings = ("syntax", "parse")
    metrics = {
        "both": Metric("both arguments exact", "split at connective"),
        "arg1": Metric("Arg1 exact", "split at connective"),
        "arg2": Metric("Arg2 exact", "split at connective"),
        "sense_accuracy": Metric("second-level sense accuracy", "usual sense"),
        "top_sense_accuracy": Metric("top-level sense accuracy", "usual sense"),
        "relation": Metric("arguments and sense right", "split, usual sense"),
    }
    slicings = {
        "connective": ("connective", "Connective"),
        "label": ("gold", "Sense"),
        "place": ("arg1_place", "Place of Arg1"),
        "genre": ("genre", "Genre"),
    }
    predicts_labels = False  # a sense is only part of the answer, so any label set can be scored
    formats = ("json", "csv")
    import_columns = [("doc", *TOKEN_COLUMNS, "predicted")]
    imported_tables = staticmethod(explicit_tables)

    def model_class(self, config: ExplicitConfig) -> type[Model]:
        if config.network:
            from discdash.tasks.explicit.network_model import ExplicitNetworkModel

            return ExplicitNetworkModel
        from discdash.tasks.explicit.model import ExplicitModel

        return ExplicitModel

    def example(self, document: Document, row: Row) -> Relation:
        return _relation(document, row, row["gold"], "gold_")

    def example_labels(self, config: ExplicitConfig, documents: Sequence[Document]) -> list[str]:
        return [second_level(x.senses[0]) for each in documents for x in explicit_relations(each)]

    def seconds(self, config: ExplicitConfig, corpus: Corpus) -> float:
        relations = sum(len(explicit_relations(each)) for each in corpus.split("train"))
        return _SECONDS_PER_THOUSAND * relations / 1000

    def texts(self, document: Document, row: Row) -> dict[str, str]:
        columns = "connective_tokens", "gold_arg1_tokens", "gold_arg2_tokens", *TOKEN_COLUMNS[1:]
        return {c.replace("_tokens", "_text"): document.words(tokens_in(row[c])) for c in columns}

    def counts(self, table: Table, labels: Sequence[str]) -> Counted:
        right = {}
        for metric, parts in _PARTS_SCORED.items():
            columns = [f"{part}_right" for part in parts]
            if all(column in table for column in columns):  # a baseline may lack the senses
                right[metric] = table[columns].all(axis=1)
        return accuracies(right)

    def trivial_baseline(self, table: Table) -> Table:
        verdicts = {f"{part}_right": table[f"baseline_{part}_right"] for part in PARTS}
        baseline = table.assign(**verdicts)
        if table["baseline"].eq("").any():  # with no training split, there is no usual sense
            return baseline.drop(columns=["sense_right", "top_sense_right"])
        return baseline

    def with_outcomes(self, table: Table, aspect: str | None = None) -> Table:
        errors = {name: ~table[f"{part}_right"] for part, name in ERRORS.items()}
        return table.assign(outcome=slices.outcomes(errors))

    def lines(
        self, table: Table, documents: Mapping[str, Document], extension: str, column: str
    ) -> Iterable[str]:
        prefix = "gold_" if column == "gold" else ""
        for row in table.to_dict("records"):
            if row[f"{prefix}arg1_tokens"] and row[f"{prefix}arg2_tokens"]:
                relation = _relation(documents[row["doc"]], row, row[column], prefix)
                yield output_line(row["doc"], relation)


def _relation(document: Document, row: Row, sense: str, prefix: str) -> Relation:
    arg1, arg2 = (tokens_in(row[f"{prefix}{role}_tokens"]) for role in ("arg1", "arg2"))
    connective = tokens_in(row["connective_tokens"])
    wording = wording_of(document, connective)
    return Relation.from_roles("explicit", [sense], arg1, arg2, wording, connective)
