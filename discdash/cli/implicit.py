"""`discdash implicit` and `discdash lexicon`."""

from pathlib import Path
from typing import Annotated

import typer

from discdash.cli.console import JsonFlag, note, print_table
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


def implicit(
    corpus: CorpusOption = "",
    representation: Annotated[
        str | None,
        option("onehot, a name from `vectors list`, a path, encoder or cloze.", "onehot"),
    ] = None,
    words: Annotated[str | None, option("all or heads.", "all")] = None,
    composition: Annotated[str | None, option("concat or product.", "concat")] = None,
    normalization: Annotated[
        str | None, option("none or l2; for concat also segment or segment-l2.", "l2")
    ] = None,
    extra: Annotated[
        str | None,
        option(
            "Feature templates, with commas: productions, vp-length, verb-classes, modality, "
            "polarity, semantic-tags, numbers, first-last, all (those eight), ud, clauses.",
            "none",
        ),
    ] = None,
    classifier: Annotated[str | None, option("maxent, nb or finetuned.", "maxent")] = None,
    syntax: Annotated[str | None, option("Where heads come from: ptb or ud.", "ptb")] = None,
    parse: Annotated[str | None, option("corpus or predicted.", "corpus")] = None,
    penalty: Annotated[str | None, option("l1, l2, or tuned on dev.", "tuned")] = None,
    cutoff: Annotated[
        int | None, option("Drop sparse features seen in fewer examples; 0 tunes it.", "0")
    ] = None,
    threshold: Annotated[
        str | None, option("Where a binary classifier says yes: even, or f1.", "even")
    ] = None,
    arguments: Annotated[str | None, option("both, arg1 or arg2.", "both")] = None,
    scope: Annotated[
        str | None, option("all, within or across (sentences), untyped, or adjacent.", "all")
    ] = None,
    level: Annotated[int | None, option("The level of the senses: 1, 2 or 3.", "1")] = None,
    fuse: Annotated[
        list[str] | None,
        option(
            "Another representation to join in, as in cnw-50:heads:product; repeatable.", "none"
        ),
    ] = None,
    encoder: Annotated[
        str | None,
        option("The model behind encoder, cloze and finetuned: a name or folder.", "roberta-base"),
    ] = None,
    epochs: Annotated[int | None, option("Fine-tuning's passes over the examples.", "3")] = None,
    seed: Annotated[int | None, option("Fine-tuning's random seed.", "0")] = None,
    preset: Annotated[
        str | None,
        option("best, best-encoder, finetuned, rutherford-xue or shipped.", "none"),
    ] = None,
    network: NetworkOption = None,
    also: AlsoOption = None,
    share: ShareOption = None,
    share_seed: ShareSeedOption = None,
    cv: CvFlag = False,
    as_json: JsonFlag = False,
) -> None:
    """Train and score classifiers of implicit relations (Braud and Denis 2015)."""
    train_and_report("implicit", **locals())


lexicon = typer.Typer(help="The word lists behind the extra features.", no_args_is_help=True)
LexiconName = Annotated[str, typer.Argument(help="levin, mpqa or inquirer.")]


@lexicon.command("list")
def list_lexicons() -> None:
    """Show where each lexicon's entries come from."""
    from discdash.tasks.implicit.lexicons import LEXICONS, source_of

    print_table(["lexicon", "source"], [[name, source_of(name) or "missing"] for name in LEXICONS])


@lexicon.command()
def fetch(name: LexiconName) -> None:
    """Download a lexicon's open stand-in through NLTK."""
    from discdash.tasks.implicit.lexicons import fetch_lexicon, source_of

    fetch_lexicon(name)
    note(f"{name}: {source_of(name)}")


@lexicon.command()
def add(name: LexiconName, path: Path) -> None:
    """Use your copy of the original in place of its stand-in."""
    from discdash.tasks.implicit.lexicons import add_lexicon

    note(f"{name}: {add_lexicon(name, path):,} words")


@lexicon.command()
def remove(name: LexiconName) -> None:
    """Go back to the stand-in."""
    from discdash.tasks.implicit.lexicons import remove_lexicon

    remove_lexicon(name)


def register(app: typer.Typer) -> None:
    app.command()(implicit)
    app.add_typer(lexicon, name="lexicon")
