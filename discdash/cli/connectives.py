"""`discdash connectives`."""

from collections.abc import Iterable
from typing import Annotated, Any

import typer

from discdash.cli.console import JsonFlag
from discdash.cli.training import CorpusOption, CvFlag, given, train_and_report
from discdash.tasks.connectives.config import CHOICES, PRESETS


def _option(text: str, default: str, values: Iterable[str] = ()) -> Any:
    listed = f": {', '.join(values)}" if values else ""
    return typer.Option(help=f"{text}{listed}.  [default: {default}]", show_default=False)


def connectives(
    corpus: CorpusOption = "",
    features: Annotated[str | None, _option("The feature set", "li", CHOICES["features"])] = None,
    syntax: Annotated[
        str | None, _option("The framework", "ud, if the set allows it", CHOICES["syntax"])
    ] = None,
    parse: Annotated[str | None, _option("Whose syntax", "corpus", CHOICES["parse"])] = None,
    protocol: Annotated[
        str | None, _option("Tune on dev, or as the paper does", "dev", CHOICES["protocol"])
    ] = None,
    encoder: Annotated[
        str | None, _option("Add a pretrained model's vectors, by name or folder", "none")
    ] = None,
    preset: Annotated[
        str | None, _option("Settings that other options override", "none", PRESETS)
    ] = None,
    cv: CvFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Train and score a classifier that finds connectives (Han, Leavitt and Balard 2020)."""
    from discdash.runs.config import config_from_dict

    settings = given(
        corpus=corpus,
        features=features,
        syntax=syntax,
        parse=parse,
        protocol=protocol,
        encoder=encoder,
        preset=preset,
    )
    train_and_report(config_from_dict("connectives", settings), as_json, cv)


def register(app: typer.Typer) -> None:
    app.command()(connectives)
