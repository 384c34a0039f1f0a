"""The `discdash` command. Each module's `register` adds its commands and imports little."""

import atexit
import gc
import importlib
import io
import sys
from typing import Annotated

import typer

from discdash.cli.console import note
from discdash.errors import DiscdashError
from discdash.tasks.registry import TASKS

COMMAND_MODULES = (
    "analyze",
    "parsers",
    "corpus",
    "implicit",
    "connectives",
    "explicit",
    "relations",
    "runs",
    "exchange",
    "sweep",
    "across",
    "findings",
    "vectors",
    "build",
    "sample",
)


def build_app(command: str = "") -> typer.Typer:
    """Build the app. If `command` names a module, only that is imported, to start quickly."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)

    @app.callback(invoke_without_command=True)
    def dashboard(
        context: typer.Context,
        port: Annotated[
            int | None, typer.Option(min=1, max=65535, help="Port to serve on.")
        ] = None,
        host: Annotated[
            str | None, typer.Option(help="Address to listen on; localhost unless given.")
        ] = None,
    ) -> None:
        """Study discourse relations. With no command, open the dashboard."""
        if context.invoked_subcommand is None:
            from discdash.cli.serve import serve

            serve(port, host)

    for name in [command] if command in COMMAND_MODULES else COMMAND_MODULES:
        importlib.import_module(f"discdash.cli.{name}").register(app)
    return app


def _disable_gc(words: list[str]) -> None:
    """Skip garbage collection at exit, and during a single training, where it only costs time."""
    atexit.register(gc.freeze)
    if words and words[0] in TASKS and "--cv" not in words:
        gc.disable()


def main(arguments: list[str] | None = None) -> None:
    words = sys.argv[1:] if arguments is None else arguments
    if arguments is None:
        _disable_gc(words)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # for terminals that are not UTF-8
    try:
        build_app(*words[:1])(arguments, prog_name="discdash")
    except DiscdashError as error:
        note(f"Error: {error}")
        sys.exit(1)
    except OSError as error:
        place = f"{error.filename}: " if error.filename else ""
        note(f"Error: {place}{error.strerror or error}")
        sys.exit(1)
