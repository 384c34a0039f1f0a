"""`discdash runs`: the stored runs."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import (
    JsonFlag,
    json_records,
    note,
    note_all,
    print_frame,
    print_json,
    print_table,
    progress_bar,
    write_file,
)
from discdash.cli.training import report
from discdash.files.outputs import check_output

runs = typer.Typer(help="List, show, compare, pack and delete stored runs.", no_args_is_help=True)
RunId = Annotated[str, typer.Argument(metavar="RUN", help="An id from `discdash runs list`.")]
RunIds = Annotated[list[str], typer.Argument(metavar="RUN...", help="Ids of runs of one task.")]
SplitOption = Annotated[str, typer.Option(help="A split, or cv.")]
MetricOption = Annotated[str, typer.Option(help="The task's headline unless given.")]
OtherCorpus = Annotated[
    str, typer.Option(help="Another corpus that the run was evaluated on.", show_default=False)
]


@runs.command("list")
def list_all(
    deleted: Annotated[bool, typer.Option("--deleted", help="Those that can be restored.")] = False,
    as_json: JsonFlag = False,
) -> None:
    """The stored runs, newest first."""
    from discdash.runs.store import scan_runs
    from discdash.runs.trash import deleted_runs

    found, problems = (deleted_runs(), []) if deleted else scan_runs()
    note_all(problems, "Warning")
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
    from discdash.runs.mismatches import transfer_mismatches
    from discdash.runs.store import open_run

    stored = open_run(run)
    with progress_bar() as progress:
        other = training.evaluate(stored, corpus, progress)
    splits = [split for split in other.splits if stored.has(split, other.digest)]
    for each in transfer_mismatches(stored, other, "test" if "test" in splits else splits[-1]):
        note(f"Warning: {each.text}")
    report(stored, as_json, other.digest)


@runs.command()
def compare(
    others: RunIds,
    baseline: Annotated[
        str,
        typer.Option(help="The run to measure them against, or: trivial."),
    ],
    metric: MetricOption = "",
    split: SplitOption = "test",
    corpus: OtherCorpus = "",
    comparisons: Annotated[
        int,
        typer.Option(
            min=0, help="Widen for this many, if more are made than these.", show_default=False
        ),
    ] = 0,
    as_json: JsonFlag = False,
) -> None:
    """Paired differences from a baseline, with 95% intervals widened for their number."""
    from discdash.runs.comparing import compare_runs

    table = compare_runs(others, baseline, metric, split, corpus, comparisons)
    if as_json:
        print_json({"differences": json_records(table)})
    else:
        p_values = {name: table[name].map("{:.3f}".format) for name in table.filter(regex="_p$")}
        print_frame(table.assign(**p_values))


@runs.command()
def effects(
    which: RunIds,
    metric: MetricOption = "",
    split: SplitOption = "test",
    corpus: OtherCorpus = "",
    as_json: JsonFlag = False,
) -> None:
    """What each setting that varies among the runs does, averaged over the others."""
    from discdash.runs.effects import effects_of_runs, is_clear

    found = effects_of_runs(which, metric, split, corpus)
    if as_json:
        print_json(asdict(found))
        return
    print(found.sentence, end="\n\n")
    print_frame(found.table().drop(columns="name"))
    print("", found.method(), *found.notes, sep="\n")
    if split != "cv" and not corpus and not all(map(is_clear, found.effects)):
        print("For narrower intervals, train each run with --cv, and give --split cv here.")


@runs.command()
def errors(
    which: RunIds,
    by: Annotated[
        str, typer.Option(help="A view of the Errors page: genre, confusion, agreement and so on.")
    ] = "genre",
    aspect: Annotated[
        str, typer.Option(help="One part of the answer, such as a sense's yes-or-no classifier.")
    ] = "",
    split: SplitOption = "test",
    corpus: OtherCorpus = "",
    as_json: JsonFlag = False,
) -> None:
    """Count runs' errors by group; for two runs, where they differ most."""
    from discdash.runs.comparing import difference_sentence, error_tables

    tables = error_tables(which, by, aspect, split, corpus)
    if as_json:
        print_json({name: json_records(table) for name, table in tables.items()})
    elif (differences := tables.get("differences")) is not None:
        first, second = dict.fromkeys(which)
        print(f"A is {first}, and B is {second}. {difference_sentence(differences)}\n")
        if differences["difference"].any():
            print_frame(differences[differences["difference"] != 0])
            print("\nDifferences are A minus B, with 95% intervals widened for their number.")
        print("Groups with equal counts are left out here; --json has all.")
    else:
        counts = tables["errors"]
        if "outcome" in counts:
            counts = counts[counts["count"] > 0]
            counts = counts.sort_values("count", ascending=False, kind="stable")
        print_frame(counts)


@runs.command()
def pack(run: RunId, output: Annotated[Path, typer.Argument(help="The zip to write.")]) -> None:
    """Write a run, with its weights and predictions, as a zip."""
    from discdash.runs.packing import pack_run
    from discdash.runs.store import open_run

    check_output(output, (".zip",), open_run(run).config.corpora)
    write_file(output, pack_run(run))


@runs.command()
def unpack(
    file: Annotated[Path, typer.Argument(help="A zip from `discdash runs pack`.")],
    as_json: JsonFlag = False,
) -> None:
    """Store a packed run, and show its scores."""
    from discdash.runs.packing import unpack_run

    with file.open("rb") as stream:
        report(unpack_run(stream, file.name), as_json)


@runs.command()
def delete(run: RunId) -> None:
    """Move a run to the trash."""
    from discdash.runs.trash import DAYS_KEPT, delete_run

    delete_run(run)
    note(f"Deleted. To undo it within {DAYS_KEPT} days: discdash runs restore {run}")


@runs.command()
def restore(run: RunId) -> None:
    """Bring a deleted run back."""
    from discdash.runs.trash import restore_run

    note(f"Restored {restore_run(run).label}.")


@runs.command()
def purge() -> None:
    """Empty the trash now, to free its space."""
    from discdash.runs.trash import empty_trash

    empty_trash()


def register(app: typer.Typer) -> None:
    app.add_typer(runs, name="runs")
