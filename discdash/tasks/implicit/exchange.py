"""Another system's senses, lined up with a corpus's examples."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import pandas as pd

from discdash.corpus.formats.rels_output import token_ranges
from discdash.corpus.formats.spans import token_positions
from discdash.corpus.model import Document, ordered_labels
from discdash.corpus.senses import TYPES_WITHOUT_SENSE, pdtb_sense
from discdash.errors import DiscdashError
from discdash.tasks.implicit.config import CHOICES, ImplicitConfig
from discdash.tasks.implicit.examples import Example, examples_of
from discdash.tasks.implicit.scores import example_table
from discdash.tasks.prediction_files import Matching, PredictionFile, PredictionRow, plain

Answers = dict[tuple[str, int], PredictionRow]
"""By the example's document and index."""

_UNMATCHED = "the row matches no example of this scope"


def implicit_tables(
    files: Sequence[PredictionFile], matching: Matching, config: ImplicitConfig
) -> tuple[list[str], dict[str, pd.DataFrame]]:
    """The run's labels and its predictions by split. Every example of a split needs an answer."""
    corpus = matching.corpus
    examples = {
        each.id: examples_of([each], config.scope, config.level) for each in corpus.documents
    }

    def among(documents: Iterable[Document]) -> list[Example]:
        return [example for document in documents for example in examples[document.id]]

    senses = ordered_labels(example.label for example in among(corpus.documents))
    # The same labels as a run trained here has, so that the two can be compared.
    labels = ordered_labels(example.label for example in among(corpus.split("train"))) or senses
    answers = _answers([record for file in files for record in file.records], examples, matching)
    tables = {}
    for split, documents in matching.splits().items():
        if not (wanted := among(documents)):
            continue
        _require_answers(wanted, answers, split, matching)
        records = [answers[example.document.id, example.index] for example in wanted]
        predicted = [_sense(record, "predicted", senses, config.level) for record in records]
        for record, example in zip(records, wanted, strict=True):
            _require_same_gold(record, example, senses, config.level)
        binary = {
            f"is:{label}": [
                record.truth(f"is:{plain(label)}", sense == label)
                for record, sense in zip(records, predicted, strict=True)
            ]
            for label in labels
        }
        tables[split] = example_table(wanted).assign(predicted=pd.array(predicted, "str"), **binary)
    if not tables:
        raise DiscdashError(
            f"{files[0].name}: its documents have no example among "
            f"{CHOICES['scope'][config.scope]}. Choose another scope, such as untyped."
        )
    return labels, tables


def _answers(
    records: Iterable[PredictionRow], examples: dict[str, list[Example]], matching: Matching
) -> Answers:
    by_key: dict[object, list[Example]] = defaultdict(list)
    for name, listed in examples.items():
        for example in listed:
            by_key[name, example.index].append(example)
            by_key[name, _units([example.relation.arg1, example.relation.arg2])].append(example)
    answers: Answers = {}
    for record in records:
        if plain(record.cells.get("rel_type", "")) not in ("implicit", "_", ""):
            continue
        if not (document := matching.document(record.text("doc"), record.place)):
            continue
        if "unit1_toks" in record.cells:
            spans = (record.cells.get(f"unit{side}_toks", "") for side in (1, 2))
            key: object = _units(token_positions(span, record.place) for span in spans)
        else:
            key = record.integer("relation")
        # Two relations may share their arguments: their rows are taken in order.
        fitting = [(document.id, example.index) for example in by_key.get((document.id, key), ())]
        if open_ones := [each for each in fitting if each not in answers]:
            answers[open_ones[0]] = record
        elif fitting and not _has_twin(document, key, len(fitting)):
            raise record.place.error(
                f"this example already has a prediction, at {answers[fitting[0]].place}",
                "Keep one row for each example.",
            )
        else:
            matching.ignore(_UNMATCHED, record.place)
    return answers


def _units(units: Iterable[Sequence[int]]) -> frozenset[frozenset[int]]:
    return frozenset(map(frozenset, units))


def _has_twin(document: Document, key: object, examples: int) -> bool:
    """Whether a relation that is no example, such as an explicit one, has these arguments too."""
    return sum(_units([each.arg1, each.arg2]) == key for each in document.relations) > examples


def _require_answers(
    wanted: Sequence[Example], answers: Answers, split: str, matching: Matching
) -> None:
    missing = [each for each in wanted if (each.document.id, each.index) not in answers]
    if not missing:
        return
    first = missing[0]
    units = " and ".join(map(token_ranges, (first.relation.arg1, first.relation.arg2)))
    hints = "".join(f" {warning}" for warning in matching.warnings())
    raise DiscdashError(
        f"{matching.first_place(split).file}: {len(missing):,} of the {len(wanted):,} examples of "
        f"{matching.corpus.name} {split} have no prediction, first relation {first.index} of "
        f"{first.document.id} (tokens {units}).{hints} Give a row for every example of a split, "
        "on the corpus's own tokens."
    )


def _known_sense(written: str, senses: Sequence[str], level: int) -> str | None:
    if written in senses:
        return written
    by_spelling = {plain(sense): sense for sense in senses}
    first = written.split(";")[0]
    path = (pdtb_sense(first) or first).split(".")
    return by_spelling.get(plain(written)) or by_spelling.get(plain(".".join(path[:level])))


def _sense(record: PredictionRow, column: str, senses: Sequence[str], level: int) -> str:
    written = record.text(column)
    if known := _known_sense(written, senses, level):
        return known
    # A real answer that no example has is simply wrong.
    if plain(written) in TYPES_WITHOUT_SENSE:
        return plain(written).capitalize()
    path = (pdtb_sense(written.split(";")[0]) or "").split(".")
    if path[0] and len(path) >= level and any(map(pdtb_sense, senses)):
        return ".".join(path[:level])
    raise record.place.error(
        f"the label {written[:40]!r} is not among the corpus's senses ({', '.join(senses[:12])})",
        "Write one of them, or a PDTB sense below it. DISRPT 2025's shared labels, such as "
        "causal and elaboration, cannot be mapped back to the PDTB's.",
    )


def _require_same_gold(
    record: PredictionRow, example: Example, senses: Sequence[str], level: int
) -> None:
    """Refuse a row whose gold label is not the corpus's: the rows are numbered wrongly."""
    written = record.cells.get("gold")
    if written and _known_sense(written, senses, level) != example.label:
        raise record.place.error(
            f"gold is {written[:40]!r}, but the corpus has {example.label} for this example",
            "Check the corpus, the sense level, and that relations are numbered from 0.",
        )
