"""`discdash explicit`."""

from typing import Annotated

import typer

from discdash.cli.console import JsonFlag
from discdash.cli.training import (
    AlsoOption,
    CorpusOption,
    CvFlag,
    NetworkOption,
    ShareOption,
    ShareSeedOption,
    option,
    train_and_report,
)


def explicit(
    corpus: CorpusOption = "",
    syntax: Annotated[str | None, option("The framework", "ud", ["ud", "ptb"])] = None,
    parse: Annotated[str | None, option("Whose syntax", "corpus", ["corpus", "predicted"])] = None,
    preset: Annotated[str | None, option("Score the shipped network", "none", ["shipped"])] = None,
    network: NetworkOption = None,
    also: AlsoOption = None,
    share: ShareOption = None,
    share_seed: ShareSeedOption = None,
    cv: CvFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Train and score a model that finds a given connective's arguments and sense."""
    train_and_report("explicit", **locals())


def register(app: typer.Typer) -> None:
    app.command()(explicit)
