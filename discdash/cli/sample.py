"""`discdash sample`: rebuild the sample corpus from its marked-up texts."""

from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import note, print_table, progress_bar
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
    from discdash.corpus.model import PDTB_SENSES
    from discdash.corpus.serialization import write_corpus
    from discdash.syntax.parser import load_parser

    folder = folder or data_dir() / "sample"
    texts = read_texts(folder / "texts")
    with progress_bar() as progress:
        corpus = compile_sample(texts, load_parser(), progress)
    target = folder / "corpus.json.gz"
    write_corpus(corpus, target)

    rows = []
    for split in corpus.splits:
        documents = corpus.split(split)
        senses = [
            relation.sense()
            for document in documents
            for relation in document.relations
            if relation.type == "implicit"
        ]
        tokens = sum(len(document.forms) for document in documents)
        connectives = sum(len(document.connectives) for document in documents)
        rows.append((split, len(documents), tokens, *map(senses.count, PDTB_SENSES), connectives))
    print_table(("Split", "Documents", "Tokens", *PDTB_SENSES, "Connectives"), rows)
    note(f"Wrote {target}")
