"""`discdash parser`: the UDPipe models that read raw text."""

from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import JsonFlag, note, print_json, print_table
from discdash.syntax import parser_files

Language = Annotated[str, typer.Argument(help="A language code, such as it or pt-br.")]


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
    parsers = typer.Typer(help="Your own UDPipe models, by language.", no_args_is_help=True)
    parsers.command("add")(add_parser)
    parsers.command("list")(list_parsers)
    parsers.command("remove")(remove_parser)
    app.add_typer(parsers, name="parser")
