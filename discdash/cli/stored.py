"""`discdash corpus`, for what is stored: list, remove, restore and purge."""

import time
from typing import TYPE_CHECKING, Annotated, Any

import typer

from discdash.cli.console import JsonFlag, note, print_json, print_table
from discdash.errors import DiscdashError

if TYPE_CHECKING:
    from discdash.texts.storing import Outcome

_MOST_QUOTED = 20


def list_corpora(
    name: Annotated[str, typer.Argument(help="List this corpus's texts instead.")] = "",
    deleted: Annotated[
        bool, typer.Option("--deleted", help="List what can be restored instead.")
    ] = False,
    as_json: JsonFlag = False,
) -> None:
    """Name the stored corpora."""
    from discdash.corpus.library import corpus_names, default_corpus, stored_digests

    if deleted:
        _print_rows("deleted", _trash_rows(name), as_json)
        return
    if name:
        from discdash.texts.corrected import text_rows

        _print_rows("texts", text_rows(name), as_json)
        return
    names, default = corpus_names(), default_corpus()
    for each in sorted(set(names) - set(stored_digests())):
        note(f"Warning: {each} is damaged. Remove it, and add or fetch it again.")
    if as_json:
        print_json({"corpora": names, "default": default})
    else:
        print("\n".join(f"{each} (default)" if each == default else each for each in names))


def _trash_rows(name: str) -> list[dict[str, Any]]:
    from discdash.corpus import trash

    return [
        {
            "corpus": state.name,
            "back": trash.contents(state.name).index(state) + 1,
            "until": time.strftime("%Y-%m-%d %H:%M", time.localtime(state.time)),
            "then": state.why,
        }
        for state in trash.contents(name)
    ]


def _print_rows(key: str, rows: list[dict[str, Any]], as_json: bool) -> None:
    if as_json:
        print_json({key: rows})
    elif rows:
        header = list(dict.fromkeys(column for row in rows for column in row))
        print_table(header, ([row.get(column, "") for column in header] for row in rows))
    else:
        print("There is nothing to list.")


def remove(
    name: str,
    texts: Annotated[
        list[str] | None, typer.Argument(help="Remove only these of its raw texts.")
    ] = None,
) -> None:
    """Move a corpus and its corrections to the trash. Its runs and your own files stay."""
    from discdash.corpus.library import remove_corpus
    from discdash.runs.dependencies import loss_of_corpus
    from discdash.texts.storing import undisturbed

    if texts:
        from discdash.texts.adding import remove_texts

        plan, outcome = remove_texts(name, texts)
        note(plan.summary())
        report_outcome(name, outcome)
        return
    loss = loss_of_corpus(name)
    with undisturbed(name):
        remove_corpus(name)
    note("\n  ".join([f"Removed {name}. {loss.meaning}", *loss.names()]))
    _offer_undo(name)


def restore(
    name: str,
    back: Annotated[int, typer.Option(min=1, help="How many changes to go back.")] = 1,
) -> None:
    """Bring back a removed corpus, or a corpus as it was before its last change."""
    from discdash.corpus import trash
    from discdash.texts.storing import restore

    if not name or len(states := trash.contents(name)) < back:
        raise DiscdashError(
            f"The trash has no such state of {name}. "
            "`discdash corpus list --deleted` shows what can be restored."
        )
    outcome = restore(states[back - 1])
    note(f"Restored {name}.")
    report_outcome(name, outcome)


def purge(name: Annotated[str, typer.Argument(help="Only what is this corpus's.")] = "") -> None:
    """Delete removed corpora and earlier states for good, with every cached copy of their text."""
    from discdash.texts.unfinished import purge

    note(f"Deleted for good: {purge(name):,}. No copy of their texts is left in the cache.")


def report_outcome(name: str, outcome: "Outcome") -> None:
    if summary := outcome.summary():
        note(summary)
    for text, decision, words in outcome.set_aside[:_MOST_QUOTED]:
        note(f"  {text}: {decision}: {words}")
    if len(outcome.set_aside) > _MOST_QUOTED:
        note("  The Correct page lists them all.")
    if outcome.kept_as:
        note(f"Note: runs need the corpus as it was, which stays as {outcome.kept_as}.")
    if outcome.can_be_undone:
        _offer_undo(name)


def _offer_undo(name: str) -> None:
    from discdash.corpus.trash import DAYS_KEPT

    note(f"To undo this within {DAYS_KEPT} days: discdash corpus restore {name}")
