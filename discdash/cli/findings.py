"""`discdash findings`: the papers' tables on one corpus, or their verdicts on all."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import JsonFlag, note, note_all, print_json, write_file
from discdash.errors import DiscdashError
from discdash.files.outputs import check_output
from discdash.files.shell import shell_line


def findings(
    corpus: Annotated[
        str,
        typer.Option(
            help="A corpus that was swept here, or gum, discogem or ita.pdtb.luna, whose "
            "results are shipped. Unless given, a report on those three.",
            show_default=False,
        ),
    ] = "",
    by_corpus: Annotated[
        bool,
        typer.Option(
            "--by-corpus", help="Only each claim's verdict, on every corpus with results."
        ),
    ] = False,
    output: Annotated[
        Path | None, typer.Option(help="With --by-corpus, write a .csv, .tex or .md file.")
    ] = None,
    as_json: JsonFlag = False,
) -> None:
    """Print the presets' tables and verdicts as Markdown, beside the published figures."""
    from discdash.findings.report import shipped_report

    if by_corpus and corpus:
        raise DiscdashError("--by-corpus covers every corpus. Leave --corpus out.")
    if by_corpus:
        _verdicts(output, as_json)
    elif output or as_json:
        raise DiscdashError("--output and --json go with --by-corpus. Redirect the Markdown.")
    else:
        _print(_report_on(corpus) if corpus else shipped_report("discdash findings"))


def _print(markdown: str) -> None:
    sys.stdout.buffer.write(markdown.encode())  # UTF-8, whatever the terminal's encoding


def _report_on(corpus: str) -> str:
    """For each paper the results computed here, or else the shipped ones."""
    from discdash.corpus.library import corpus_digest, corpus_names
    from discdash.findings import store
    from discdash.findings.report import markdown_report
    from discdash.findings.wording import sweep_command

    is_shipped = corpus in store.SHIPPED_CORPORA
    digest = "" if is_shipped and corpus not in corpus_names() else corpus_digest(corpus)
    found = []
    for paper in store.PAPERS:
        if (own := store.computed_path(paper, digest)).is_file():
            found.append(store.read_findings(own))
        elif is_shipped:
            found.append(store.read_findings(store.shipped_path(paper, corpus)))
            note(f"Note: the results of {paper} are the shipped ones, and were not computed here.")
    if not found:
        command = sweep_command("han", corpus)
        raise DiscdashError(f"No preset has been swept on this corpus. Start with: {command}")
    return markdown_report(found, shell_line(["discdash", "findings", "--corpus", corpus]))


def _verdicts(output: Path | None, as_json: bool) -> None:
    from discdash.files.spreadsheet import safe_csv
    from discdash.findings.by_corpus import by_corpus
    from discdash.findings.report import by_corpus_blocks

    check_output(output, (".csv", ".tex", ".md"))
    verdicts = by_corpus()
    note_all(verdicts.unread, "Warning")
    markdown = "\n\n".join(by_corpus_blocks(verdicts)) + "\n"
    if output:
        csv = safe_csv(verdicts.numbers())
        written = {".csv": f"\ufeff{csv}", ".tex": verdicts.latex(), ".md": markdown}
        write_file(output, written[output.suffix.lower()].encode())
    if as_json:
        print_json({"corpora": verdicts.corpora, "verdicts": verdicts.numbers().to_dict("records")})
    elif not output:
        _print(markdown)


def register(app: typer.Typer) -> None:
    app.command()(findings)
