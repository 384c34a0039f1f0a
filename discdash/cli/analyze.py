"""`discdash analyze`, and `discdash parser` for the UDPipe models that read raw text."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import JsonFlag, note, print_json, print_table, progress_bar
from discdash.errors import DiscdashError, require_choice
from discdash.files.storage import atomic
from discdash.syntax import parser_files

Language = Annotated[str, typer.Argument(help="A language code, such as it or pt-br.")]


def analyze(
    paths: Annotated[
        list[str],
        typer.Argument(metavar="FILE...", help="Text files, folders, or - for standard input."),
    ],
    as_json: JsonFlag = False,
    kind: Annotated[
        str | None,
        typer.Option("--format", help="text, json, csv or conllu; else as --output's extension."),
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", dir_okay=False, help="A file to write to.")
    ] = None,
    run: Annotated[
        list[str] | None,
        typer.Option(help="The id of a run to use in place of a shipped model; one per task."),
    ] = None,
    parser: Annotated[Path | None, typer.Option(help="A UDPipe model to read with.")] = None,
    encoder: Annotated[
        bool | None,
        typer.Option(help="Use roberta-base: better, and slower. By default, if it is at hand."),
    ] = None,
) -> None:
    """Find the connectives and implicit relations in raw text."""
    from discdash.pipeline import exports
    from discdash.pipeline.analyzer import load_analyzer
    from discdash.pipeline.text.files import text_files
    from discdash.pipeline.text_files import analyze_files

    if as_json and kind not in (None, "json"):
        raise DiscdashError(f"--json and --format {kind} disagree. Give only one of them.")
    extension = output.suffix.lower().removeprefix(".") if output else ""
    kind = "json" if as_json else kind or (extension if extension in exports.FORMATS else "text")
    require_choice("format", kind, exports.FORMATS)
    files = text_files(paths)
    if output and output.resolve() in {Path(name).resolve() for name in files}:
        raise DiscdashError(f"{output} is one of the texts to read. Write to another file.")
    single = len(paths) == 1 and files == paths
    write = exports.as_json_list if kind == "json" and not single else exports.FORMATS[kind]
    analyzer, problems = load_analyzer(run or (), parser, encoder), []

    def report(problem: str) -> None:
        if single:
            raise DiscdashError(problem)
        problems.append(problem)
        note(f"Skipped: {problem}")

    with progress_bar() as progress:
        _write_out(write(analyze_files(analyzer, files, progress, report)), output)
    if problems:
        raise DiscdashError(f"{len(problems)} of {len(files)} files were skipped; see above.")


def _write_out(chunks: Iterable[str], output: Path | None) -> None:
    """As UTF-8 bytes, whatever the terminal's encoding and line ends."""
    encoded = (chunk.encode(errors="replace") for chunk in chunks)
    if output:
        with atomic(output) as draft, draft.open("wb") as stream:
            stream.writelines(encoded)
        return
    clear_bar = b"\r\x1b[K" if sys.stdout.isatty() and sys.stderr.isatty() else b""
    for chunk in encoded:
        sys.stdout.buffer.write(clear_bar + chunk)
        sys.stdout.buffer.flush()


def add_parser(
    language: Language, path: Annotated[Path, typer.Argument(help="A UDPipe 1 model file.")]
) -> None:
    """Use your own UDPipe model for a language, in place of any earlier one."""
    parser_files.add_parser(language, path)
    note(f"{path.name} now parses the language {language.lower()}.")


def list_parsers(as_json: JsonFlag = False) -> None:
    """Show the model that parses each language."""
    files = {"en": parser_files.shipped_parser_file(), **parser_files.added_parsers()}
    if as_json:
        print_json({"parsers": {language: str(file) for language, file in files.items()}})
    else:
        print_table(["Language", "Model"], files.items())


def remove_parser(language: Language) -> None:
    """Remove the model that you added for a language."""
    parser_files.remove_parser(language)
    note(f"Removed your parser for {language.lower()}.")


def register(app: typer.Typer) -> None:
    app.command()(analyze)
    parsers = typer.Typer(help="Your own UDPipe models, by language.", no_args_is_help=True)
    parsers.command("add")(add_parser)
    parsers.command("list")(list_parsers)
    parsers.command("remove")(remove_parser)
    app.add_typer(parsers, name="parser")
