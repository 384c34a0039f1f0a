"""Given a text's words, all its explicit and implicit relations."""

from collections.abc import Sequence

from discdash.corpus.model import Corpus, Document, Relation
from discdash.evaluation import slices
from discdash.network.matching import MEASURES
from discdash.network.named import SECONDS_PER_WORD_READ
from discdash.tasks.model import Model
from discdash.tasks.relations.config import PRESETS, RelationsConfig
from discdash.tasks.relations.predictions import KEY, relation_counts, relation_in, with_same_rows
from discdash.tasks.task import Counted, Metric, Row, Setting, Table, Task

_SECONDS_PER_WORD_TRAINED = 0.0075  # on one core with AVX2, for an encoder of roberta-base's size


class RelationsTask(Task):
    title = "Whole parser"
    config_class = RelationsConfig
    key = KEY
    presets = PRESETS
    settings = {
        "start": Setting(
            "start", {"shipped": "trained on from the demo's network"}, "trained from {}"
        ),
        "epochs": Setting("number of epochs", {1: "1 epoch"}, "{} epochs"),
        "seed": Setting("seed", {}, "seed {}"),
    }
    main_settings = ("start",)
    metrics = {
        name: Metric(f"F1, {MEASURES[name].title.lower()}") for name in ["relations", *MEASURES]
    }
    slicings = {
        "connective": ("connective", "Connective"),
        "type": ("type", "Type of relation"),
        "genre": ("genre", "Genre"),
    }
    predicts_labels = False
    paired = staticmethod(with_same_rows)

    def model_class(self, config: RelationsConfig) -> type[Model]:
        from discdash.tasks.relations.model import RelationsModel

        return RelationsModel

    def example(self, document: Document, row: Row) -> Relation:
        return relation_in(row)

    def seconds(self, config: RelationsConfig, corpus: Corpus) -> float:
        trained = sum(len(document.forms) for document in corpus.split("train"))
        held_out = sum(len(document.forms) for document in corpus.documents) - trained
        has_running_text = any(document.connectives for document in corpus.documents)
        passes = 1 if config.also and not has_running_text else config.epochs
        return passes * trained * _SECONDS_PER_WORD_TRAINED + 2 * held_out * SECONDS_PER_WORD_READ

    def texts(self, document: Document, row: Row) -> dict[str, str]:
        arg1, arg2 = relation_in(row).roles
        return {"arg1_text": document.words(arg1), "arg2_text": document.words(arg2)}

    def counts(self, table: Table, labels: Sequence[str]) -> Counted:
        return relation_counts(table)

    def with_outcomes(self, table: Table, aspect: str | None = None) -> Table:
        """A relation with a wrong argument is both missed and spurious, in two rows."""
        in_gold, is_found = table["gold"] != "", table["predicted"] != ""
        errors = {
            "missed": in_gold & ~is_found,
            "spurious": is_found & ~in_gold,
            "wrong sense": in_gold & is_found & ~table["sense_right"],
        }
        return table.assign(outcome=slices.outcomes(errors))
