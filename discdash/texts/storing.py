"""Replace a stored corpus, carry its decisions over, and keep the old state in the trash."""

import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock, Timeout

from discdash.corpus import library, trash
from discdash.corpus.decisions import tokens_of_key
from discdash.corpus.ingest.staging import copy_stored
from discdash.corpus.model import Decision, Document
from discdash.corpus.raw_text import with_text
from discdash.corpus.serialization import is_whole, read_documents, read_header
from discdash.corpus.trash import SetAside
from discdash.errors import DiscdashError
from discdash.files.paths import cache_dir
from discdash.runs.dependencies import loss_of_corpus
from discdash.texts.corrections import Corrections, Withdrawal, record, text_key
from discdash.texts.following import Follower, words_of

_LONGEST_QUOTE = 160


@dataclass
class Outcome:
    kept: int = 0  # decisions
    set_aside: list[SetAside] = field(default_factory=list)
    kept_as: str = ""  # the name under which the earlier state stays, if runs need it
    can_be_undone: bool = False

    def summary(self) -> str:
        if not self.set_aside:
            return f"Decisions: all {self.kept:,} kept." if self.kept else ""
        return (
            f"Decisions: {self.kept:,} kept; {len(self.set_aside):,} set aside, because their "
            "words have changed or gone."
        )


def work_lock(name: str) -> FileLock:
    """Held for as long as texts are being added to a corpus."""
    return FileLock(cache_dir("locks") / f"texts-{name}.lock")


@contextmanager
def undisturbed(name: str) -> Iterator[None]:
    """Refuse to change a corpus while texts are being added, which would overwrite the change."""
    try:
        held = work_lock(name.replace("/", "-").replace("\\", "-")).acquire(timeout=0)
    except Timeout:
        raise DiscdashError(
            f"Texts are being added to {name}. Wait for that, or stop it."
        ) from None
    with held:
        yield


def replace_corpus(
    name: str, file: Path, why: str, earlier_names: Mapping[str, str] | None = None
) -> Outcome:
    """Store `file` under `name`. `earlier_names` maps a renamed text's id to its old one."""
    target, outcome = library.stored_path(name), Outcome()
    with library.lock():
        if name not in library.corpus_names():
            library.require_free_name(name)
        elif not is_whole(target):
            library.copy_to_trash(name, why)
        else:
            # The log keeps the old texts' rows too, so a kill from here on loses nothing.
            outcome = _carry_decisions(name, file, earlier_names or {})
            before, after = read_header(target), read_header(file)
            if before["digest"] != after["digest"] and loss_of_corpus(name).runs:
                outcome.kept_as = f"{name[:50]}-{before['digest'][:6]}"
                copy_stored(target, library.stored_path(outcome.kept_as))
            if any(before.get(key) != after[key] for key in ("digest", "optional_digest")):
                library.copy_to_trash(name, why, outcome.set_aside)
                outcome.can_be_undone = True
        copy_stored(file, target)
        library.purge_expired()
    return outcome


def _carry_decisions(name: str, file: Path, earlier_names: Mapping[str, str]) -> Outcome:
    corrections, outcome = Corrections(name), Outcome()
    stored = map(with_text, read_documents(library.stored_path(name)))
    checked = {each.id: each for each in stored if corrections.with_withdrawals(each)}
    if not checked:
        return outcome
    rows: list[tuple[Document, Decision]] = []
    for new in map(with_text, read_documents(file)):
        old = checked.pop(earlier_names.get(new.id, new.id), None)
        if not old and text_key(new) in corrections.digests:  # it has another name by now
            same_text = (each.id for each in checked.values() if each.text == new.text)
            old = checked.pop(next(same_text, ""), None)
        if old:
            follower, present = Follower(old, new), corrections.with_withdrawals(new)
            for decision in corrections.with_withdrawals(old).values():
                moved = follower.follow(decision)
                if moved and moved != present.get(moved.spot):
                    rows.append((new, moved))
                if isinstance(decision, Withdrawal):
                    continue
                if moved:
                    outcome.kept += 1
                else:
                    outcome.set_aside.append(_described(old, decision))
    for old in checked.values():
        outcome.set_aside += [_described(old, each) for each in corrections.of(old).values()]
    if rows:
        record(name, rows)
    return outcome


def _described(document: Document, decision: Decision) -> SetAside:
    said = decision.found.senses[0] if decision.found else "no relation"
    if decision.spot.startswith("connective"):
        said = f"“{document.words(tokens_of_key(document, decision.spot))}”: {said}"
    tokens = words_of(document, decision)
    quote = document.words(range(tokens[0], tokens[-1] + 1)) if tokens else ""
    if len(quote) > _LONGEST_QUOTE:
        quote = f"{quote[: _LONGEST_QUOTE // 2]} … {quote[-_LONGEST_QUOTE // 2 :]}"
    return SetAside(document.id, said, quote)


def restore(state: trash.Trashed) -> Outcome:
    """Bring a state back from the trash. Any corpus that has its name by now goes there instead."""
    with undisturbed(state.name), library.lock():
        if not state.file.is_file():
            raise DiscdashError(f"That state of {state.name} is no longer in the trash.")
        if state.name in library.corpus_names():
            outcome = replace_corpus(state.name, state.file, "An earlier state was restored.")
        else:
            outcome = Outcome()
            copy_stored(state.file, library.stored_path(state.name))
        shutil.rmtree(state.folder, ignore_errors=True)
    return outcome
