"""`discdash runs`: the stored runs."""

from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import JsonFlag, note, print_json, print_table, progress_bar
from discdash.cli.training import report
from discdash.files.storage import atomic

runs = typer.Typer(help="List, show, evaluate, pack and delete stored runs.", no_args_is_help=True)
RunId = Annotated[str, typer.Argument(metavar="RUN", help="An id from `discdash runs list`.")]


@runs.command("list")
def list_all(as_json: JsonFlag = False) -> None:
    """The stored runs, newest first."""
    from discdash.runs.store import scan_runs

    found, problems = scan_runs()
    for problem in problems:
        note(f"Warning: {problem}")
    header = ["run", "task", "corpus", "created", "label"]
    rows = [[run.id, run.task, run.corpus_name, run.created, run.label] for run in found]
    if as_json:
        print_json({"runs": [dict(zip(header, row, strict=True)) for row in rows]})
    else:
        print_table(header, rows)


@runs.command()
def show(run: RunId, as_json: JsonFlag = False) -> None:
    """A run's scores on its own corpus."""
    from discdash.runs.store import open_run

    report(open_run(run), as_json)


@runs.command()
def evaluate(
    run: RunId,
    corpus: Annotated[str, typer.Argument(help="A corpus's name or path.")],
    as_json: JsonFlag = False,
) -> None:
    """Score a run on every split of another corpus."""
    from discdash.runs import training
    from discdash.runs.store import open_run

    stored = open_run(run)
    with progress_bar() as progress:
        other = training.evaluate(stored, corpus, progress)
    report(stored, as_json, other.digest)


@runs.command()
def pack(run: RunId, output: Annotated[Path, typer.Argument(help="The zip to write.")]) -> None:
    """Write a run, with its weights and predictions, as a zip."""
    from discdash.runs.store import export_run

    with atomic(output) as temporary:
        temporary.write_bytes(export_run(run))


@runs.command()
def delete(run: RunId) -> None:
    """Delete a run."""
    from discdash.runs.store import delete_run

    delete_run(run)


def register(app: typer.Typer) -> None:
    app.add_typer(runs, name="runs")
