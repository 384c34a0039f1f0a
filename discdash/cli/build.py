"""`discdash build`: train the shipped parser and models again, from GUM."""

from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import print_json, progress_bar
from discdash.files.paths import data_dir

Output = Annotated[
    Path | None, typer.Option(file_okay=False, help="A folder; by default, the shipped one.")
]


def build_parser(output: Output = None) -> None:
    """Train the English UDPipe model and its jack-knife parses, and print their scores."""
    from discdash.build import parser

    with progress_bar() as progress:
        scores = parser.build_parser(output or data_dir() / "parser", progress)
    print_json(scores)


def build_models(
    output: Output = None,
    encoder: Annotated[
        bool, typer.Option(help="Build the accurate tier, in two hours; needs the encoders extra.")
    ] = True,
    light: Annotated[bool, typer.Option(help="Build the light tier.")] = True,
) -> None:
    """Train the models of the live demo, and print their scores."""
    from discdash.build import models

    tiers = [name for name, is_wanted in (("light", light), ("accurate", encoder)) if is_wanted]
    with progress_bar() as progress:
        scores = models.build_models(output or data_dir() / "models", tiers, progress)
    print_json(scores)


def register(app: typer.Typer) -> None:
    build = typer.Typer(help="Rebuild the shipped parser and models.", no_args_is_help=True)
    build.command("parser")(build_parser)
    build.command("models")(build_models)
    app.add_typer(build, name="build")
