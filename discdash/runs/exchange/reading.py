"""Reading a file of predictions, and telling which task it is for."""

import re
from collections.abc import Collection

from discdash.corpus.formats.conll2016_output import output_relations
from discdash.corpus.formats.grids import read_grids
from discdash.corpus.formats.recognition import Kind, kind_of
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.report import Place
from discdash.syntax.conllu import read_conllu
from discdash.tasks.prediction_files import PredictionFile, PredictionRow, plain
from discdash.tasks.registry import TASKS, task_named

_ALIASES = {
    **dict.fromkeys(("doc_id", "docid", "document", "document_id"), "doc"),
    **dict.fromkeys(("pred", "prediction", "predicted_label", "predicted_sense"), "predicted"),
}
_DIRECTIONS = ("1<2", "1>2", "_")


def read_prediction_file(file: SourceFile) -> PredictionFile:
    kind = kind_of(file)
    if kind is Kind.CONLLU:
        blocks = list(read_conllu(file.lines(), file.name))
        return PredictionFile(file.name, _task_writing("conllu"), blocks=blocks)
    if kind is Kind.CONLL_RELATIONS:
        return PredictionFile(file.name, _task_writing("json"), relations=output_relations(file))
    if kind not in (Kind.RELS, Kind.TEXT, Kind.WORKBOOK, Kind.JSON_TABLE):
        raise Place(file.name).error(
            "these are not predictions",
            "Give DISRPT's .rels, .conllu or .tok, CoNLL-2016's output, or a table.",
        )
    is_rels = kind is Kind.RELS and re.search(r"orig_label\s*\t\s*label", file.opening(), re.I)
    records = _rels_records(file) if is_rels else _table_records(file, kind)
    if not records:
        raise Place(file.name).error("there are no rows of predictions", columns_hint())
    return PredictionFile(file.name, _task_with(records[0].cells), records)


def _task_writing(extension: str) -> str | None:
    return next((name for name in TASKS if extension in task_named(name).formats), None)


def _task_with(columns: Collection[str]) -> str | None:
    """The task that a table with these columns is for. If several fit, the most specific wins."""
    fitting = [
        (len(wanted), name)
        for name in TASKS
        for wanted in task_named(name).import_columns
        if set(wanted) <= set(columns)
    ]
    return max(fitting, key=lambda pair: pair[0])[1] if fitting else None


def columns_hint() -> str:
    by_task = (
        f"for {task.title.lower()}, " + ", or else ".join(map(", ".join, task.import_columns))
        for task in map(task_named, TASKS)
        if task.import_columns
    )
    return f"Name the columns: {'; '.join(by_task)}. A run's CSV export is an example."


def _rels_records(file: SourceFile) -> list[PredictionRow]:
    """As for the official scorer, the prediction is the last column, in any dialect."""
    records = []
    for number, line in enumerate(file.lines(), 1):
        place, cells = Place(file.name, number), [each.strip() for each in line.split("\t")]
        while cells and not cells[-1]:
            cells.pop()
        if not cells or (cells[-1].lower() == "label" and cells[0].lower() == "doc"):
            continue
        # A row whose label is empty would pass for one of the next narrower dialect.
        if len(cells) not in (12, 13, 15) or (len(cells) == 12 and cells[-3] not in _DIRECTIONS):
            raise place.error(
                f"{len(cells)} fields, but .rels has 12, 13 or 15",
                "Separate them with tabs, and put the predicted label in the last.",
            )
        named = dict(zip(("doc", "unit1_toks", "unit2_toks"), cells, strict=False))
        kind = cells[-3] if len(cells) > 12 else "_"
        records.append(PredictionRow(place, named | {"rel_type": kind, "predicted": cells[-1]}))
    return records


def _table_records(file: SourceFile, kind: Kind) -> list[PredictionRow]:
    records = []
    for grid in read_grids(file, kind, {}):
        header_line, header = grid.header
        names = [_column_name(cell) for cell in header]
        if repeated := [name for name in names if name and names.count(name) > 1]:
            raise Place(grid.name, header_line).error(f"two columns are {repeated[0]}", "Keep one.")
        if not _task_with(names):
            found = ", ".join(filter(None, header))[:200]
            raise Place(grid.name, header_line).error(f"the columns are {found}", columns_hint())
        for line, cells in grid.rows:
            if any(cells[len(names) :]):
                raise Place(grid.name, line).error(
                    f"{len(cells)} cells under a header of {len(names)}",
                    "Put a cell that holds the separator in quotes.",
                )
            if cells != header:
                padded = zip(names, [*cells, *[""] * len(names)], strict=False)
                records.append(PredictionRow(Place(grid.name, line), dict(padded)))
    return records


def _column_name(cell: str) -> str:
    if per_label := re.fullmatch(r"(is:|p:|q:)(.*)", cell.casefold()):
        return per_label[1] + plain(per_label[2])
    name = re.sub(r"[\s-]+", "_", cell.casefold())
    return _ALIASES.get(name, name)
