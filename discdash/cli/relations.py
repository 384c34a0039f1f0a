"""`discdash relations`."""

from typing import Annotated

import typer

from discdash.cli.console import JsonFlag
from discdash.cli.training import (
    AlsoOption,
    CorpusOption,
    CvFlag,
    ShareOption,
    ShareSeedOption,
    option,
    train_and_report,
)


def relations(
    corpus: CorpusOption = "",
    start: Annotated[
        str | None,
        option("shipped, another such run's id, or an encoder of RoBERTa's kind.", "shipped"),
    ] = None,
    epochs: Annotated[int | None, option("Passes over the training text.", "3")] = None,
    seed: Annotated[int | None, option("The random seed.", "0")] = None,
    preset: Annotated[
        str | None, option("Train nothing, and score the shipped network", "none", ["shipped"])
    ] = None,
    also: AlsoOption = None,
    share: ShareOption = None,
    share_seed: ShareSeedOption = None,
    cv: CvFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Train and score the whole parser; then use it with --run. Needs the encoders extra."""
    train_and_report("relations", **locals())


def register(app: typer.Typer) -> None:
    app.command()(relations)
