"""`discdash sample`: rebuild the sample corpus from its marked-up texts."""

from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import note, progress_bar
from discdash.cli.describing import print_counts
from discdash.files.paths import data_dir


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Maintain the sample corpus.")
    group.command("compile")(compile_command)
    app.add_typer(group, name="sample")


def compile_command(
    folder: Annotated[
        Path | None,
        typer.Argument(help="Holds texts/ and gets corpus.json.gz; the shipped one unless given."),
    ] = None,
) -> None:
    """Compile the marked-up texts with the shipped parser."""
    from discdash.build.sample_markup import compile_sample, read_texts
    from discdash.corpus.serialization import write_corpus
    from discdash.corpus.statistics import corpus_statistics
    from discdash.syntax.parser import load_parser

    folder = folder or data_dir() / "sample"
    texts = read_texts(folder / "texts")
    with progress_bar() as progress:
        corpus = compile_sample(texts, load_parser(), progress)
    target = folder / "corpus.json.gz"
    write_corpus(corpus, target)

    print_counts(corpus_statistics(corpus))
    note(f"Wrote {target}")
