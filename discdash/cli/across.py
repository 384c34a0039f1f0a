"""`discdash transfer` and `discdash curves`: experiments across corpora."""

from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from discdash.cli.console import (
    JsonFlag,
    json_records,
    note_all,
    print_json,
    print_table,
    progress_bar,
)
from discdash.cli.sweeping import (
    DryRunFlag,
    JobsOption,
    SchedulerOption,
    announce,
    check_outputs,
    choose_runner,
    write_report,
)
from discdash.errors import DiscdashError, require_choice
from discdash.tasks.registry import TASKS, task_named

if TYPE_CHECKING:
    from discdash.sweeps.cells import Cell
    from discdash.tasks.config import Config

TaskName = Annotated[str, typer.Argument(metavar="TASK", help=f"One of {', '.join(TASKS)}.")]
Models = Annotated[
    list[str] | None,
    typer.Option(
        help="A preset, settings such as 'representation=brown-320 composition=product', or a "
        "run's id; repeatable.  [default: the preset best, or else the task's defaults]",
        show_default=False,
    ),
]
TestedOn = Annotated[
    list[str] | None,
    typer.Option(help="A corpus that is only tested on; repeatable.", show_default=False),
]
Split = Annotated[str, typer.Option(help="The split of each corpus that is scored.")]
MetricName = Annotated[
    str, typer.Option(help="The task's headline unless given.", show_default=False)
]
Outputs = Annotated[
    list[Path] | None,
    typer.Option(help="A .svg, .png, .csv or .tex file to write; repeatable.", show_default=False),
]


def transfer(
    task: TaskName,
    corpora: Annotated[list[str], typer.Argument(metavar="CORPUS...", help="Names or paths.")],
    model: Models = None,
    together: Annotated[
        bool, typer.Option("--together", help="Add a row that is trained on all of them at once.")
    ] = False,
    test: TestedOn = None,
    split: Split = "test",
    metric: MetricName = "",
    output: Outputs = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = "",
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Train on each corpus and test on each, beside the trivial baseline."""
    from discdash.across.transfer import transfer_cells

    models = _checked(task, model, metric, output, [*corpora, *(test or ())])
    cells = transfer_cells(models, corpora, test or (), together)
    _run("transfer", cells, split, metric, output or (), jobs, scheduler, dry_run, as_json)


def curves(
    task: TaskName,
    corpora: Annotated[
        list[str], typer.Argument(metavar="CORPUS...", help="Several are trained on at once.")
    ],
    model: Models = None,
    shares: Annotated[
        str, typer.Option(help="Percentages of the training documents, with commas.")
    ] = "10,25,50,100",
    seeds: Annotated[int, typer.Option(min=1, max=100, help="Draws of each share.")] = 3,
    test: TestedOn = None,
    split: Split = "test",
    metric: MetricName = "",
    output: Outputs = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = "",
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Learning curves: train on growing shares of the documents, with several seeds."""
    from discdash.across.curves import curve_cells

    try:
        percentages = [int(each.strip().removesuffix("%")) for each in shares.split(",")]
    except ValueError:
        raise DiscdashError(
            f"--shares takes whole percentages such as 10,25,50,100, and not {shares!r}."
        ) from None
    models = _checked(task, model, metric, output, [*corpora, *(test or ())])
    cells = curve_cells(models, corpora, test or (), percentages, seeds)
    _run("curves", cells, split, metric, output or (), jobs, scheduler, dry_run, as_json)


def _checked(
    task: str, models: list[str] | None, metric: str, outputs: list[Path] | None, corpora: list[str]
) -> list["Config"]:
    """Check the metric, the outputs and the corpora before any training; return the models."""
    from discdash.across.models import read_model, usual_model
    from discdash.corpus.library import load_corpus

    require_choice("metric", metric or task_named(task).headline, task_named(task).metrics)
    check_outputs(outputs or (), corpora)
    chosen = [read_model(task, each) for each in models or ()] or [usual_model(task)]
    with progress_bar(patience=2) as progress:
        for name in corpora:
            load_corpus(name, progress)
    return chosen


def _run(
    view: str,
    cells: Sequence["Cell"],
    split: str,
    metric: str,
    outputs: Sequence[Path],
    jobs: int | None,
    scheduler: str,
    dry_run: bool,
    as_json: bool,
) -> None:
    from discdash.across.entries import read_entries
    from discdash.sweeps.cells import sweep
    from discdash.ui.widgets.tables import about_lines

    runner = choose_runner(jobs, scheduler)
    wanted = [x.cell for x in read_entries(cells, split) if not x.lacks_split]
    announce(wanted, jobs, scheduler, dry_run)
    if dry_run:
        return
    with progress_bar() as progress:
        outcomes = sweep(wanted, runner, progress)
    entries = read_entries(cells, split, outcomes)
    note_all(dict.fromkeys(entry.reason for entry in entries if entry.reason), "Left out")
    report = write_report(view, entries, metric, outputs)
    if as_json:
        rows = json_records(report.numbers)
        print_json({"about": report.about, view: rows, "warnings": report.cautions})
    else:
        print(*about_lines(report.about), "95% intervals are in brackets.", "", sep="\n")
        print_table(list(report.worded.columns), report.worded.to_numpy(object).tolist())
    if any(outcome.state == "failed" for outcome in outcomes):
        raise typer.Exit(1)


def register(app: typer.Typer) -> None:
    app.command()(transfer)
    app.command()(curves)
