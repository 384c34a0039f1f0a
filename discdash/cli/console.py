"""What commands share: progress on standard error, results on standard output."""

import json
import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from discdash.files.storage import atomic
from discdash.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

JsonFlag = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


@contextmanager
def progress_bar(patience: float = 0) -> Iterator[Progress]:
    """A bar on a terminal; elsewhere, as in a log, a line for each tenth of the work.

    Work that ends within `patience` seconds leaves no line.
    """
    from rich.console import Console

    console = Console(stderr=True)
    if not console.is_terminal:
        reached, due = -1, time.monotonic() + patience

        def log(fraction: float, message: str) -> None:
            nonlocal reached
            if int(fraction * 10) != reached and time.monotonic() >= due:
                reached = int(fraction * 10)
                note(f"{fraction:4.0%} {message}")

        yield log
        return
    from rich.progress import BarColumn, TaskProgressColumn, TextColumn, TimeElapsedColumn
    from rich.progress import Progress as Bar

    label = TextColumn("{task.description}", markup=False)
    columns = (BarColumn(), TaskProgressColumn(), TimeElapsedColumn(), label)
    with Bar(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda fraction, message: bar.update(task, completed=fraction, description=message)


def note(message: str) -> None:
    print(message, file=sys.stderr, flush=True)


def note_all(messages: Iterable[str], kind: str = "Note") -> None:
    for message in messages:
        note(f"{kind}: {message}")


def print_json(content: Any) -> None:
    print(json.dumps(content, allow_nan=False))


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(title=Text(title) if title else None, title_justify="left", box=None)
    for name in header:
        table.add_column(Text(name), overflow="fold")
    for row in rows:
        table.add_row(
            *(Text(f"{cell:.1f}" if isinstance(cell, float) else str(cell)) for cell in row)
        )
    Console(width=None if sys.stdout.isatty() else 200).print(table)


def print_frame(frame: "pd.DataFrame", title: str = "") -> None:
    print_table(list(frame.columns), frame.astype(object).fillna("–").to_numpy().tolist(), title)


def json_records(frame: "pd.DataFrame") -> list[dict[str, Any]]:
    """The rows as JSON holds them, with None for a missing value."""
    return json.loads(frame.to_json(orient="records"))


def write_file(output: Path, content: bytes) -> None:
    with atomic(output) as temporary:
        temporary.write_bytes(content)
