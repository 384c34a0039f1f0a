"""`discdash analyze` for raw text, and `discdash evaluate` for scoring that on a corpus."""

import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from discdash.cli.console import JsonFlag, note, print_json, print_table, progress_bar
from discdash.errors import DiscdashError, require_choice
from discdash.files.outputs import check_output
from discdash.files.storage import atomic

if TYPE_CHECKING:
    from discdash.pipeline.analyzer import Analyzer
    from discdash.pipeline.result import Analysis

Runs = Annotated[
    list[str] | None,
    typer.Option(help="The id of a run to use in place of a shipped model; one per task."),
]
ParserFile = Annotated[Path | None, typer.Option(help="A UDPipe model to read with.")]
Encoder = Annotated[
    bool | None,
    typer.Option(
        help="The accurate tier, which downloads roberta-base once (500 MB), or the light one. "
        "By default the accurate one, unless its weights cannot be had."
    ),
]


def analyze(
    paths: Annotated[
        list[str],
        typer.Argument(
            metavar="FILE...",
            help="Text, Markdown, HTML, Word, PDF or subtitle files, tables of texts, folders, "
            "or - for standard input.",
        ),
    ],
    as_json: JsonFlag = False,
    kind: Annotated[
        str | None,
        typer.Option(
            "--format", help="text, json, csv, conllu or conll2016; else as --output's extension."
        ),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="A file to write to.")
    ] = None,
    run: Runs = None,
    parser: ParserFile = None,
    encoder: Encoder = None,
    encoding: Annotated[str, typer.Option(help="Such as cp1250; detected if not given.")] = "",
    read_as: Annotated[
        str, typer.Option(help="plain, markdown, html or subtitles; else as the suffix says.")
    ] = "",
    text_column: Annotated[
        str, typer.Option(help="In a table with one text per row, the column of the texts.")
    ] = "",
) -> None:
    """Find the relations in raw text, each with its arguments and its sense."""
    from discdash.pipeline import exports
    from discdash.pipeline.batches import analyze_files
    from discdash.reading.files import TABLE_SUFFIXES, text_files

    if as_json and kind not in (None, "json"):
        raise DiscdashError(f"--json and --format {kind} disagree. Give only one of them.")
    extension = output.suffix.lower().removeprefix(".") if output else ""
    kind = "json" if as_json else kind or (extension if extension in exports.FORMATS else "text")
    require_choice("format", kind, exports.FORMATS)
    files = text_files(paths)
    suffixes = ["", ".txt", ".jsonl", *(f".{name}" for name in exports.FORMATS)]
    check_output(output, suffixes, [*files, parser])
    is_table = Path(files[0]).suffix.lower() in TABLE_SUFFIXES
    single = len(paths) == 1 and files == paths and not is_table
    write = exports.as_json_list if kind == "json" and not single else exports.FORMATS[kind]
    analyzer, problems = _analyzer(run, parser, encoder), []

    def report(problem: str) -> None:
        if single:
            raise DiscdashError(problem)
        problems.append(problem)
        note(f"Skipped: {problem}")

    with progress_bar(patience=2) as progress:
        folders = [path for path in paths if Path(path).is_dir()]
        analyses = analyze_files(
            analyzer, files, encoding, progress, report, folders, read_as, text_column
        )
        _write_out(write(_noted(analyses)), output)
    if problems:
        raise DiscdashError(f"Not all could be analysed: {len(problems)} skipped; see above.")


def evaluate(
    corpus: Annotated[str, typer.Argument(help="A name, or a file, folder or zip.")] = "",
    split: Annotated[str, typer.Option(help="The split to score on.")] = "test",
    run: Runs = None,
    parser: ParserFile = None,
    encoder: Encoder = None,
    as_json: JsonFlag = False,
) -> None:
    """Score all that `analyze` does, from raw text, against a corpus's annotation."""
    from discdash.corpus.library import load_corpus
    from discdash.pipeline.scoring import TITLES, analysed, require_held_out, score_analyses

    with progress_bar(patience=2) as progress:
        gold = load_corpus(corpus, progress)
    require_choice("split", split, gold.splits)
    analyzer = _analyzer(run, parser, encoder)
    if gold.language != analyzer.language:
        note(f"Warning: the corpus is in {gold.language!r}, the models in {analyzer.language!r}.")
    require_held_out(analyzer, gold.split(split))
    with progress_bar() as progress:
        scores = score_analyses(analysed(analyzer, gold.split(split), progress))
    if as_json:
        print_json({"corpus": gold.name, "models": analyzer.description, split: scores})
        return
    print_table(
        ["measure", "n", "F1", "low", "high", "precision", "recall"],
        [[TITLES[name], *each.values()] for name, each in scores.items()],
        f"{gold.name} {split}, from raw text, by {analyzer.description}",
    )
    print("Low and high bound a 95% interval. A relation that the corpus omits counts as wrong.")


def _analyzer(runs: list[str] | None, parser: Path | None, encoder: bool | None) -> "Analyzer":
    from discdash.pipeline.tiers import load_analyzer

    with progress_bar() as progress:
        return load_analyzer(runs or (), parser, encoder, progress)


def _noted(analyses: Iterable[tuple[str, "Analysis"]]) -> Iterator[tuple[str, "Analysis"]]:
    for name, analysis in analyses:
        for message in analysis.notes:
            note(f"Note: {name}: {message}")
        yield name, analysis


def _write_out(chunks: Iterable[str], output: Path | None) -> None:
    """As UTF-8 bytes, whatever the terminal's encoding and line ends."""
    encoded = (chunk.encode(errors="replace") for chunk in chunks)
    if output:
        with atomic(output) as temporary, temporary.open("wb") as stream:
            stream.writelines(encoded)
        return
    clear_bar = b"\r\x1b[K" if sys.stdout.isatty() and sys.stderr.isatty() else b""
    for chunk in encoded:
        sys.stdout.buffer.write(clear_bar + chunk)
        sys.stdout.buffer.flush()


def register(app: typer.Typer) -> None:
    app.command()(analyze)
    app.command()(evaluate)
