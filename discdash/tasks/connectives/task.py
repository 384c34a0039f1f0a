"""Which occurrences of words such as "when" and "and" are discourse connectives."""

from collections.abc import Iterable, Mapping, Sequence

from discdash.corpus.model import Corpus, Document, Span
from discdash.evaluation import slices
from discdash.tasks.connectives.config import PRESETS, ConnectiveConfig
from discdash.tasks.connectives.exchange import connective_tables, token_lines
from discdash.tasks.connectives.scores import (
    KEY,
    connective_counts,
    every_candidate,
    paired_spans,
    wilcoxon_tests,
)
from discdash.tasks.model import Model
from discdash.tasks.task import SYNTAX_SETTINGS, Metric, Row, Setting, Table, Task

_SECONDS_PER_THOUSAND = {"li": 0.4, "rich": 3, "combined": 4}  # connectives, timed on GUM
_PAPER_SLOWDOWN = 3  # from its cross-validation
_FEATURE_SETS = {
    "string": "the word alone",
    "li": "nearby tags (Li)",
    "li-self": "nearby tags and own phrase",
    "pitler": "phrases (Pitler)",
    "lin": "tags and phrases (Lin)",
    "structure": "tags and dependencies",
    "rich": "wide context",
    "combined": "wide context in both frameworks",
}


class ConnectiveTask(Task):
    title = "Connectives"
    config_class = ConnectiveConfig
    key = KEY
    presets = PRESETS
    settings = {
        "features": Setting("feature set", _FEATURE_SETS, "{} features"),
        **SYNTAX_SETTINGS,
        "protocol": Setting("protocol", {"dev": "tuned on dev", "paper": "tuned as in the paper"}),
        "sure_forms": Setting(
            "treatment of sure forms",
            {"judge": "all forms judged", "accept": "sure forms accepted"},
        ),
        "encoder": Setting("encoder", {"": "no encoder"}, "vectors from {}"),
    }
    main_settings = ("features", "syntax")
    metrics = {
        "span_f1": Metric("exact-span F1", "every candidate"),
        "span_precision": Metric("exact-span precision", "every candidate"),
        "span_recall": Metric("exact-span recall", "every candidate"),
        "candidate_recall": Metric("candidate recall", "every candidate"),
        "accuracy": Metric("accuracy on candidates", "every candidate"),
        "macro_f1": Metric("macro F1 on candidates", "every candidate"),
        "micro_f1": Metric("micro F1 on candidates", "every candidate"),
        "weighted_f1": Metric("weighted F1 on candidates", "every candidate"),
    }
    slicings = {
        "connective": ("connective", "Connective"),
        "genre": ("genre", "Genre"),
        "length": ("length_band", "Sentence length"),
    }
    predicts_labels = False
    formats = ("conllu", "tok", "csv")
    import_columns = [KEY]
    counts = staticmethod(connective_counts)
    trivial_baseline = staticmethod(every_candidate)
    paired = staticmethod(paired_spans)
    imported_tables = staticmethod(connective_tables)

    def model_class(self, config: ConnectiveConfig) -> type[Model]:
        if config.network:
            from discdash.tasks.connectives.network_model import ConnectiveNetworkModel

            return ConnectiveNetworkModel
        from discdash.tasks.connectives.model import ConnectiveModel

        return ConnectiveModel

    def example(self, document: Document, row: Row) -> Span:
        return row["start"], row["end"]

    def example_labels(self, config: ConnectiveConfig, documents: Sequence[Document]) -> list[str]:
        return ["connective"] * sum(len(each.connectives) for each in documents)

    def seconds(self, config: ConnectiveConfig, corpus: Corpus) -> float:
        rate = _SECONDS_PER_THOUSAND.get(config.features, _SECONDS_PER_THOUSAND["li"])
        if config.protocol == "paper":
            rate *= _PAPER_SLOWDOWN
        return rate * sum(len(each.connectives) for each in corpus.split("train")) / 1000

    def texts(self, document: Document, row: Row) -> dict[str, str]:
        start, end = self.example(document, row)
        sentence = document.sentences[document.locate(start)[0]]
        return {"text": " ".join(document.forms[start:end]), "sentence": sentence.text}

    def p_values(
        self, a: Table, b: Table, labels: Sequence[str], metric: str
    ) -> Mapping[str, Sequence[float]]:
        return wilcoxon_tests(a, b)

    def with_outcomes(self, table: Table, aspect: str | None = None) -> Table:
        outcome = slices.binary_outcomes(table["gold"], table["predicted"])
        return table.assign(outcome=outcome, length_band=slices.length_bands(table["length"]))

    def lines(
        self, table: Table, documents: Mapping[str, Document], extension: str, column: str
    ) -> Iterable[str]:
        return token_lines(table[table[column]], documents.values(), extension == "conllu")
