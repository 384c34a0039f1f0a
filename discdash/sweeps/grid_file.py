"""A sweep as a TOML file: one or more grids for each task."""

import math
import re
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, fields
from itertools import product
from pathlib import Path
from typing import Any

from discdash.errors import DiscdashError, require_choice
from discdash.files.decoding import decode_text
from discdash.runs.config import config_from_dict
from discdash.sweeps.cells import Cell
from discdash.tasks.config import DATA_SETTINGS
from discdash.tasks.registry import TASKS, task_named

MOST_CELLS = 10_000
_SHARED = (*DATA_SETTINGS, "on", "cv")
_WRITTEN_AS: dict[type, list[type]] = {tuple: [str, list], float: [int, float]}


@dataclass(frozen=True)
class SweepFile:
    cells: list[Cell]
    invalid: list[tuple[str, dict[str, Any], str]]  # task, settings, and why they make no run


def read_sweep(path: Path, corpus: str = "") -> SweepFile:
    """Every distinct cell of every grid. A `corpus` replaces those that the file names."""
    text = decode_text(path.read_bytes(), str(path)).replace("\r\n", "\n").replace("\r", "\n")
    grids = _grids(path, text)
    if corpus:
        grids = [(task, axes | {"corpus": [corpus]}) for task, axes in grids]
    size = sum(math.prod(map(len, axes.values())) for _, axes in grids)
    if size > MOST_CELLS:
        raise DiscdashError(
            f"{path}: its grids have {size:,} cells, past the limit of {MOST_CELLS:,}. "
            "Give fewer values, or split the file."
        )
    cells, invalid = [], []
    for task, axes in grids:
        for values in product(*axes.values()):
            settings = dict(zip(axes, values, strict=True))
            cv, on = settings.pop("cv", False), settings.pop("on", "")
            try:
                config = config_from_dict(task, settings).canonical()
                cells.append(Cell(config, cv, (on,) if on else ()))
            except DiscdashError as error:
                invalid.append((task, settings, str(error)))
    return SweepFile(list(dict.fromkeys(cells)), invalid)


def _grids(path: Path, text: str) -> list[tuple[str, dict[str, list[Any]]]]:
    try:
        content = tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        raise DiscdashError(
            f"{path}: this is not valid TOML: {error}. Put each word in straight quotes, "
            "a Windows path in single quotes, and a list in square brackets."
        ) from None
    shared = {name: content.pop(name) for name in _SHARED if name in content}
    headers = " or ".join(f"[[{task}]]" for task in TASKS)
    example = f'{headers} on one line, then lines such as parse = ["corpus", "predicted"]'
    grids = []
    for task, tables in content.items():
        listed = tables if isinstance(tables, list) else [tables]
        if task not in TASKS or not all(isinstance(each, dict) for each in listed):
            raise DiscdashError(
                f"{_place(path, text, task)}: {task!r} cannot stand here. Only "
                f"{', '.join(_SHARED)} come first; settings go under {example}."
            )
        grids += [(task, _axes(task, shared | table, path, text)) for table in listed]
    if not grids:
        raise DiscdashError(f"{path}: there is no grid. Add one: {example}.")
    return grids


def _axes(task: str, table: Mapping[str, Any], path: Path, text: str) -> dict[str, list[Any]]:
    """Each setting's list of values. A value that is invalid on its own is an error."""
    axes = {name: given if isinstance(given, list) else [given] for name, given in table.items()}
    for name, values in axes.items():
        if not values:
            raise DiscdashError(
                f"{_place(path, text, name, '[]')}: {name} has no values, so the grid is empty. "
                'Give at least one; "" stands for none.'
            )
        for value in values:
            try:
                _check(task, name, value)
            except DiscdashError as error:
                raise DiscdashError(f"{_place(path, text, name, value)}: {error}") from None
    return axes


def _check(task: str, name: str, value: Any) -> None:
    if name == "cv":
        if not isinstance(value, bool):
            raise DiscdashError("cv is true or false, without quotes.")
        return
    if name == "on":
        if not isinstance(value, str):
            raise DiscdashError("on names corpora to score on, each in quotes.")
        return
    settings = fields(task_named(task).config_class)
    usual = {"preset": str} | {field.name: type(field.default) for field in settings}
    require_choice("setting", name, usual)
    if type(value) not in _WRITTEN_AS.get(usual[name], [usual[name]]):
        raise DiscdashError(f"{value!r} is the wrong kind of value for {name}.")
    config_from_dict(task, {name: value})


def _place(path: Path, text: str, key: str, value: Any = "") -> str:
    """The file and line of a key, found by searching because tomllib keeps no positions."""
    starts = re.compile(rf"\s*\[*\s*['\"]?{re.escape(key)}['\"]?\s*[=\].]")
    lines = [(at, line) for at, line in enumerate(text.split("\n"), 1) if starts.match(line)]
    lines.sort(key=lambda found: str(value) not in found[1])
    return f"{path}, line {lines[0][0]}" if lines else str(path)
