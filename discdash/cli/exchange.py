"""`discdash export` and `discdash import`: predictions to and from other systems."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import JsonFlag, note, write_file
from discdash.cli.runs import OtherCorpus, RunId, SplitOption
from discdash.cli.training import CorpusOption, report
from discdash.files.outputs import check_output
from discdash.tasks.registry import task_named


def export(
    run: RunId,
    output: Annotated[
        Path | None, typer.Option(help="The file to write; standard output unless given.")
    ] = None,
    extension: Annotated[
        str,
        typer.Option(
            "--format",
            help="rels or csv for implicit relations; conllu, tok or csv for connectives; json or "
            "csv for explicit relations. Unless given, the output's extension, or else the first.",
            show_default=False,
        ),
    ] = "",
    split: SplitOption = "test",
    corpus: OtherCorpus = "",
    gold: Annotated[
        bool, typer.Option("--gold", help="Write the corpus's labels, to score against.")
    ] = False,
) -> None:
    """Write a run's predictions as DISRPT files (2025 dialect), CoNLL-2016 output or CSV."""
    from discdash.runs.exchange.exports import export_predictions
    from discdash.runs.store import open_run

    stored = open_run(run)
    formats = task_named(stored.task).formats
    check_output(output, ["", *(f".{x}" for x in formats)], [corpus, *stored.config.corpora])
    suffix = output.suffix.lower().lstrip(".") if output else ""
    extension = extension.lower() or suffix or formats[0]
    content = export_predictions(stored, extension, split, corpus, gold)
    if extension in ("conllu", "tok") and b"Conn=B-conn" not in content:
        note("Warning: there is no connective in it, and the official scorer refuses such a file.")
    if output is None:
        sys.stdout.buffer.write(content)
    else:
        write_file(output, content)


def import_run(
    files: Annotated[
        list[Path],
        typer.Argument(metavar="FILE...", help="DISRPT files, CoNLL-2016 output or a table."),
    ],
    corpus: CorpusOption = "",
    name: Annotated[
        str, typer.Option(help="What to call the run; the file's name.", show_default=False)
    ] = "",
    scope: Annotated[
        str, typer.Option(help="Which relations to score, as in `discdash implicit`.")
    ] = "all",
    level: Annotated[int, typer.Option(help="The level of the senses: 1 or 2.")] = 1,
    as_json: JsonFlag = False,
) -> None:
    """Store another system's predictions as a run, to compare and analyse like the rest."""
    from discdash.corpus.formats.sources import files_from_uploads
    from discdash.runs.exchange.imports import import_predictions

    sources = files_from_uploads((file.name, file.read_bytes()) for file in files)
    report(import_predictions(sources, corpus, name, scope=scope, level=level), as_json)


def register(app: typer.Typer) -> None:
    app.command()(export)
    app.command("import")(import_run)
