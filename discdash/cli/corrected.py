"""`discdash corpus`, for a corpus with its corrections: agreement, snapshots and export."""

from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import JsonFlag, note, note_all, print_json, print_table, progress_bar
from discdash.files.outputs import check_output

AnyCorpus = Annotated[str, typer.Argument(help="A name, or a file, folder, zip or tar.")]
Uncorrected = Annotated[
    bool, typer.Option("--uncorrected", help="Leave out what was changed on the Correct page.")
]
_Name = Annotated[str, typer.Argument(help="A stored corpus.")]


def agreement(name: _Name, as_json: JsonFlag = False) -> None:
    """Say how often a corpus's models agree with you, on what you have checked."""
    from discdash.texts.agreement import CAVEAT, MEASURES, NO_ANSWERS, agreement
    from discdash.texts.corrected import streamed
    from discdash.texts.corrections import Corrections

    about, documents = streamed(name, apply_corrections=False)
    checked, figures = agreement(documents(), Corrections(about.name))
    if as_json:
        print_json({"checked": checked, "measures": figures})
    elif figures:
        rows = (
            [MEASURES[key], x["agreed"], x["n"], x["percent"], f"{x['low']:.1f} to {x['high']:.1f}"]
            for key, x in figures.items()
        )
        print_table(["measure", "agreed", "n", "%", "95% interval"], rows)
        print(CAVEAT)
    elif checked:
        print(f"Checked: {checked:,}. {NO_ANSWERS}")
    else:
        print(f"Nothing in {name} has been checked yet. Use the Correct page.")


def snapshot(
    name: _Name,
    target: Annotated[str, typer.Argument(help="The new corpus's name; else NAME-v1, -v2...")] = "",
    checked_only: Annotated[
        bool, typer.Option("--checked-only", help="Keep only the relations that you have checked.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Store a corpus with your corrections as a new one, to train and test on."""
    from discdash.texts.corrected import take_snapshot

    target = take_snapshot(name, target, checked_only)
    if as_json:
        print_json({"corpus": target})
    else:
        print(f"Stored {target}. To train on it: discdash implicit --corpus {target}")


def export(
    corpus: AnyCorpus,
    output: Annotated[
        Path, typer.Option("--output", "-o", dir_okay=False, help="A .zip, .csv or .xlsx file.")
    ],
    kind: Annotated[
        str,
        typer.Option(
            "--format",
            help="standoff (the PDTB Annotator's; reads back whole), disrpt or table. By default "
            "a zip is standoff.",
        ),
    ] = "",
    uncorrected: Uncorrected = False,
    as_json: JsonFlag = False,
) -> None:
    """Write a corpus, with your corrections, for other programs."""
    from discdash.texts.corrected import streamed
    from discdash.texts.export import TABLES, export_corpus

    check_output(output, (".zip", *TABLES), [corpus])
    with progress_bar(patience=2) as progress:
        about, documents = streamed(corpus, not uncorrected, progress)
    export_corpus(about, documents, output, kind)
    note_all(about.notes)
    if as_json:
        print_json({"corpus": about.name, "output": str(output)})
    else:
        note(f"Wrote {output}.")
