"""`discdash connectives`."""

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
from discdash.tasks.connectives.config import CHOICES, PRESETS


def connectives(
    corpus: CorpusOption = "",
    features: Annotated[str | None, option("The feature set", "li", CHOICES["features"])] = None,
    syntax: Annotated[
        str | None, option("The framework", "ud, if the set allows it", CHOICES["syntax"])
    ] = None,
    parse: Annotated[str | None, option("Whose syntax", "corpus", CHOICES["parse"])] = None,
    protocol: Annotated[
        str | None, option("Tune on dev, or as the paper does", "dev", CHOICES["protocol"])
    ] = None,
    encoder: Annotated[
        str | None, option("Add a pretrained model's vectors, by name or folder.", "none")
    ] = None,
    sure_forms: Annotated[
        str | None,
        option("Forms that are nearly always connectives", "judge", CHOICES["sure_forms"]),
    ] = None,
    preset: Annotated[
        str | None, option("Settings that other options override", "none", PRESETS)
    ] = None,
    network: NetworkOption = None,
    also: AlsoOption = None,
    share: ShareOption = None,
    share_seed: ShareSeedOption = None,
    cv: CvFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Train and score a classifier that finds connectives (Han, Leavitt and Balard 2020)."""
    train_and_report("connectives", **locals())


def register(app: typer.Typer) -> None:
    app.command()(connectives)
