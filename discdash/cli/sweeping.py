"""What the commands that compute many runs share: where they run, the forecast, the figures."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from discdash.cli.console import note, note_all, progress_bar, write_file
from discdash.errors import DiscdashError
from discdash.files.outputs import check_output
from discdash.tasks.registry import task_named

if TYPE_CHECKING:
    from discdash.across.entries import Entry
    from discdash.sweeps.cells import Cell, Runner
    from discdash.ui.across.reports import AcrossReport

JobsOption = Annotated[
    int | None, typer.Option(min=1, help="Local processes; one for each core unless given.")
]
SchedulerOption = Annotated[
    str, typer.Option(metavar="ADDRESS", help="Compute on this Dask cluster.", show_default=False)
]
DryRunFlag = Annotated[
    bool, typer.Option("--dry-run", help="Only say what can run, and how long it will take.")
]

_EXTENSIONS = (".svg", ".png", ".csv", ".tex")


def choose_runner(jobs: int | None, scheduler: str) -> "Runner":
    if not scheduler:
        from discdash.sweeps.local import run_locally

        return partial(run_locally, jobs=jobs or 0)
    if jobs:
        raise DiscdashError("--jobs counts local processes. Leave it out with --scheduler.")
    from discdash.sweeps.cluster import require_dask, run_on_cluster

    require_dask()
    return partial(run_on_cluster, address=scheduler)


def announce(cells: Sequence["Cell"], jobs: int | None, scheduler: str, verbose: bool) -> None:
    """Say how many cells can run and for how long; if `verbose`, also why the others cannot."""
    from discdash.sweeps.forecast import forecast

    with progress_bar(patience=2) as progress:
        found = forecast(cells, progress)
    note(found.sentence(jobs or 0, bool(scheduler)))
    if verbose:
        for reason, count in found.obstacles.items():
            note(f"{count:,} cannot run: {reason}")


def check_outputs(files: Iterable[Path], inputs: Sequence[str | Path | None]) -> None:
    for file in files:
        check_output(file, _EXTENSIONS, inputs)
        if file.suffix.lower() in (".svg", ".png"):
            from discdash.ui.widgets.charts import export_obstacle

            if reason := export_obstacle():
                raise DiscdashError(f"{file}: {reason}")


def write_report(
    view: str, entries: Sequence["Entry"], metric: str, files: Iterable[Path]
) -> "AcrossReport":
    """Make the transfer table or the curves, print their warnings, and write the files."""
    from discdash.ui.across.reports import REPORTS

    metric = metric or task_named(entries[0].cell.config.task).headline
    if not (report := REPORTS[view](entries, metric)):
        raise DiscdashError(f"There are no scores to show. {entries[0].reason}")
    note_all(report.cautions, "Warning")
    for file in files:
        write_file(file, report.file(file.suffix.lower()[1:]))
    return report
