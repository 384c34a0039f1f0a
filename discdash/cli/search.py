"""`discdash corpus search`."""

from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import JsonFlag, note, note_all, print_json, progress_bar
from discdash.cli.corrected import AnyCorpus, Uncorrected
from discdash.files.outputs import check_output
from discdash.files.storage import atomic

_SIDE = 45  # characters


def search(
    corpus: AnyCorpus,
    words: Annotated[str, typer.Argument(help="A word or phrase in the relation.")] = "",
    connective: Annotated[str, typer.Option(help="As written, or as inserted.")] = "",
    sense: Annotated[str, typer.Option(help="Such as Contingency, cause or reason.")] = "",
    kind: Annotated[str, typer.Option("--type", help="Such as explicit or implicit.")] = "",
    group: Annotated[str, typer.Option(help='A subfolder, a genre, or "COLUMN: VALUE".')] = "",
    sort: Annotated[str, typer.Option(help="text, left, connective or right.")] = "text",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="A .csv or .xlsx file.")
    ] = None,
    uncorrected: Uncorrected = False,
    as_json: JsonFlag = False,
) -> None:
    """Print a concordance of the relations that match."""
    from discdash.corpus.search import Query
    from discdash.pipeline.batches import one_line
    from discdash.texts.hits import TABLES, find
    from discdash.texts.index import open_index

    check_output(output, TABLES, [corpus])
    with progress_bar(patience=2) as progress:
        index = open_index(corpus, not uncorrected, progress)
    hits = find(index, Query(words, connective, sense, group, kind)).sorted(sort)
    notes = [*index.notes, *hits.notes]
    if output:
        with atomic(output) as temporary, temporary.open("wb") as stream:
            hits.write(stream, output.suffix.lower())
    if as_json:
        print_json({"corpus": index.about.name, "hits": list(hits.rows()), "notes": notes})
    elif not output:
        for row in hits.rows():
            left, right = one_line(row["left"])[-_SIDE:], one_line(row["right"])[:_SIDE]
            node = one_line(row["node"])
            if not node and row["connective"]:  # an inserted one
                node = one_line(f"({row['connective']})")
            facts = one_line(f"{row['sense'] or row['type']}, {row['document']}")
            print(f"{left:>{_SIDE}} {node:^14} {right:<{_SIDE}}  {facts}")
    note_all(notes)
    note(f"Hits: {len(hits):,}.")
