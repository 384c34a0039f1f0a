"""`discdash sweep`: a grid of runs, from a file or a paper's preset."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from discdash.cli.console import JsonFlag, note, note_all, print_json, print_table, progress_bar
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
from discdash.files.outputs import check_output
from discdash.files.storage import write_json
from discdash.runs.config import config_to_dict
from discdash.tasks.registry import task_named

if TYPE_CHECKING:
    from discdash.sweeps.cells import Outcome, Runner
    from discdash.sweeps.grid_file import SweepFile

_SPLITS = ("dev", "test", "cv")


def sweep(
    file: Annotated[Path | None, typer.Argument(help="A TOML file of grids.")] = None,
    preset: Annotated[
        str,
        typer.Option(help="A paper's grid instead: braud-denis, han or both.", show_default=False),
    ] = "",
    corpus: Annotated[
        str, typer.Option(help="A name or path; it replaces the file's.", show_default=False)
    ] = "",
    representation: Annotated[
        list[str] | None,
        typer.Option(help="For braud-denis, in place of the shipped ones. Repeat for several."),
    ] = None,
    jobs: JobsOption = None,
    scheduler: SchedulerOption = "",
    output: Annotated[
        Path | None, typer.Option(help="Also write the result to this JSON file.")
    ] = None,
    transfer: Annotated[
        list[Path] | None,
        typer.Option(help="Write a file's cells as a transfer table: .svg, .png, .csv or .tex."),
    ] = None,
    curves: Annotated[
        list[Path] | None, typer.Option(help="Write them as learning curves. Both are repeatable.")
    ] = None,
    dry_run: DryRunFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Train every cell of a grid that is not cached. Exits with 1 if a cell failed."""
    if bool(file) == bool(preset):
        raise DiscdashError(
            "Give a sweep file or --preset braud-denis|han|both, but only one of the two."
        )
    if file and representation:
        raise DiscdashError("--representation goes with --preset. List them in the file instead.")
    figures = {view: x for view, x in {"transfer": transfer, "curves": curves}.items() if x}
    if figures and not file:
        raise DiscdashError("--transfer and --curves go with a sweep file.")
    runner = choose_runner(jobs, scheduler)
    if file:
        from discdash.across.entries import read_entries, require_one_task
        from discdash.sweeps.grid_file import read_sweep

        plan = read_sweep(file, corpus)
        corpora = {name for cell in plan.cells for name in (*cell.config.corpora, *cell.on)}
        check_output(output, ("", ".json"), [file, *corpora])
        check_outputs([*(transfer or ()), *(curves or ())], [file, *corpora])
        if figures:
            require_one_task(plan.cells)
        announce(plan.cells, jobs, scheduler, dry_run)
        if dry_run:
            return
        outcomes = _sweep_file(file, plan, runner, output, as_json)
        for view, files in figures.items():
            write_report(view, read_entries(plan.cells, "test", outcomes), "", files)
    else:
        check_output(output, ("", ".json"), [corpus])
        papers = _papers(preset, representation or [], output)
        _announce_presets(papers, corpus, jobs, scheduler, dry_run)
        if dry_run:
            return
        outcomes = _sweep_presets(papers, corpus, runner, output, as_json)
    if any(outcome.state == "failed" for outcome in outcomes):
        raise typer.Exit(1)


def _sweep_file(
    file: Path, plan: "SweepFile", runner: "Runner", output: Path | None, as_json: bool
) -> Sequence["Outcome"]:
    from discdash.sweeps.cells import sweep as run_sweep

    with progress_bar() as progress:
        outcomes = run_sweep(plan.cells, runner, progress)
    cells = list(map(_record, outcomes))
    invalid = [{"task": task, "config": given, "reason": why} for task, given, why in plan.invalid]
    counts = _report_states(outcomes, [why for _, _, why in plan.invalid])
    result = {"counts": counts, "cells": cells, "invalid": invalid}
    if output:
        write_json(output, result)
    if as_json:
        print_json(result)
    else:
        _print_scores(outcomes, cells)
    if all(outcome.state == "skipped" for outcome in outcomes):
        raise DiscdashError(f"{file}: none of its cells can run, for the reasons above.")
    return outcomes


def _print_scores(outcomes: Sequence["Outcome"], records: Sequence[dict[str, Any]]) -> None:
    from discdash.corpus.library import corpus_digest
    from discdash.tasks.scoring import Scorer

    finished = [(x.run, record) for x, record in zip(outcomes, records, strict=True) if x.run]
    if not finished:
        return
    splits = [split for split in _SPLITS if any(split in record for _, record in finished)]
    columns = ["run", "corpus", "on", "label"]
    if all(record["on"] == record["corpus"] for _, record in finished):
        columns.remove("on")
    rows = []
    for run, record in finished:
        scorer, digest = Scorer(task_named(run.task), run.labels), corpus_digest(record["on"])
        # The record's scores are rounded already, and printing would round them again.
        scores = [scorer.value(run.predictions(x, digest)) if x in record else "" for x in splits]
        rows.append([*(record[column] for column in columns), *scores])
    titles = dict.fromkeys(task_named(run.task).headline_title for run, _ in finished)
    print_table([*columns, *splits], rows, f"Scores: {', or '.join(titles)}. Choose on dev.")


def _record(outcome: "Outcome") -> dict[str, Any]:
    from discdash.corpus.library import corpus_digest, default_corpus

    config, run = outcome.cell.config, outcome.run
    splits = _SPLITS if outcome.cell.cv else _SPLITS[:2]
    [on] = outcome.cell.on or [""]
    digest = corpus_digest(on) if run and on else None
    return {
        "run": run.id if run else None,
        "state": outcome.state,
        "reason": outcome.reason,
        "task": config.task,
        "corpus": config.corpus or default_corpus(),
        "on": on or config.corpus or default_corpus(),
        "label": config.label(),
        "config": config_to_dict(config),
        **{split: run.summary(split, digest) for split in splits if run and run.has(split, digest)},
    }


def _report_states(outcomes: Sequence["Outcome"], invalid: Sequence[str] = ()) -> dict[str, int]:
    """Print to standard error what became of the cells, and return the count of each state."""
    from discdash.sweeps.cells import STATES

    for reason, count in Counter(invalid).items():
        note(f"Invalid, {count} in all: {reason}")
    unfinished: dict[tuple[str, str], list[str]] = {}
    for outcome in outcomes:
        if not outcome.run:
            unfinished.setdefault((outcome.state, outcome.reason), []).append(outcome.cell.label())
    for (state, reason), labels in unfinished.items():
        more = f" and {len(labels) - 1} more" if len(labels) > 1 else ""
        note(f"{state.capitalize()}, {labels[0]}{more}: {reason}")
    runs = [outcome.run for outcome in outcomes if outcome.run]
    note_all(dict.fromkeys(warning for run in runs for warning in run.warnings), "Warning")
    states = Counter(outcome.state for outcome in outcomes)
    counts = {state: states[state] for state in STATES} | {"invalid": len(invalid)}
    note(", ".join(f"{count} {state}" for state, count in counts.items()) + ".")
    return counts


def _papers(preset: str, representations: list[str], output: Path | None) -> dict[str, list[str]]:
    """The papers to sweep, each with its representations."""
    from discdash.findings.store import PAPERS

    require_choice("preset", preset, [*PAPERS, "both"])
    if preset != "both":
        return {preset: representations}
    if output:
        raise DiscdashError("--output holds one paper's results. For both, redirect --json.")
    return {paper: [] if paper == "han" else representations for paper in PAPERS}


def _announce_presets(
    papers: dict[str, list[str]], corpus: str, jobs: int | None, scheduler: str, verbose: bool
) -> None:
    from discdash.findings.presets import outlook

    for paper, representations in papers.items():
        with progress_bar(patience=2) as progress:
            found = outlook(paper, corpus, representations, progress)
        note(f"{paper}: {found.sentence(jobs or 0, bool(scheduler))}")
        note_all(found.reasons, "Not testable")
        if verbose:
            for reason, count in found.cells.obstacles.items():
                note(f"{count:,} cannot run: {reason}")


def _sweep_presets(
    papers: dict[str, list[str]], corpus: str, runner: "Runner", output: Path | None, as_json: bool
) -> Sequence["Outcome"]:
    from discdash.findings.presets import run_preset
    from discdash.findings.store import write_findings

    everything: list[Outcome] = []
    results = {}
    for paper, own in papers.items():
        with progress_bar() as progress:
            found, outcomes = run_preset(paper, corpus, own, runner, progress)
        everything += outcomes
        results[paper] = {"counts": _report_states(outcomes)} | found
        if output:
            write_findings(found, output)
        if not as_json:
            _print_tables(found)
    if as_json:
        print_json(results if len(papers) > 1 else results[paper])
    return everything


def _print_tables(found: dict[str, Any]) -> None:
    from discdash.findings.report import all_tables, worded
    from discdash.findings.wording import caveats

    for table in all_tables(found):
        if not table.is_detail:
            rows = ([worded(value) for value in row] for row in table.shown.itertuples(index=False))
            print_table(list(table.shown.columns), rows, table.title)
            print(f"{table.caption}\n")
    note_all(caveats(found))


def register(app: typer.Typer) -> None:
    app.command()(sweep)
