"""Add raw texts to a stored corpus, update them or remove them.

Each analysis goes to a shelf on disk as soon as it is made. So few are in memory at a time, and
interrupted work can resume.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from discdash.corpus import library
from discdash.corpus.model import Corpus, Document
from discdash.corpus.predicted import predicted_note
from discdash.corpus.report import ImportReport, Place
from discdash.corpus.serialization import (
    pack_document,
    read_about,
    read_documents,
    read_header,
    unpack_document,
    write_in_parts,
)
from discdash.corpus.splits import NOTE_PREFIX, SCHEMES, apply_scheme, split_name
from discdash.errors import DiscdashError, require_choice
from discdash.files.storage import digest_of
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.credit import credit_for
from discdash.pipeline.reliability import how_often_right
from discdash.pipeline.shipped import ACCURATE, LIGHT
from discdash.pipeline.tiers import load_analyzer
from discdash.progress import Progress, silent, stage
from discdash.reading.accounting import LEFT_OUT_NOTE, notes_on, words_left_out
from discdash.texts.changes import Plan, PlannedText, StoredText, make_plan, split_of
from discdash.texts.corrections import Corrections
from discdash.texts.folders import Folder, GivenText, ReadOptions, folder_at
from discdash.texts.storing import Outcome, replace_corpus, undisturbed, work_lock
from discdash.texts.unfinished import Shelf, open_shelf
from discdash.texts.workers import Workers, WorkItem, identity_of

FORMAT = "raw texts"
_SYNTAX_NOTE = "Tags and trees are the parser's, not gold."
_MOST_NAMED = 5


def stored_models(name: str) -> dict[str, Any] | None:
    """The models that analysed a corpus of raw texts; `None` for any other name."""
    if name not in library.corpus_names():
        return None
    return read_header(library.stored_path(name)).get("models") or None


def current_tier(name: str) -> str:
    """The tier that analysed a corpus; "" if an earlier release or the user's own models did."""
    models = stored_models(name)
    if not models or models["runs"] or models["parser"]:
        return ""
    tier = ACCURATE if models["encoder"] else LIGHT
    # The scores in its credit tell one release's models from another's, without loading any.
    has_scores = any(how_often_right(tier) in note for note in library.corpus_notes(name))
    return tier if has_scores and "analyzer" in models else ""


def preview(name: str, folder: Folder, existing: str, report: ImportReport) -> tuple[Plan, str]:
    """The plan that `add_texts` would follow, and a message on what happens to the decisions."""
    documents = read_documents(library.stored_path(name)) if stored_models(name) else ()
    corrections, stored, decisions = Corrections(name), [], {}
    for document in documents:
        stored.append(StoredText.of(document))
        decisions[document.id] = len(corrections.of(document))
    plan = make_plan(stored, folder, existing, report)
    updated = [text.stored for text in plan.texts if text.stored and text.change == "updated"]
    messages = []
    if count := sum(decisions[text.id] for text in updated):
        messages.append(
            f"Decisions on the updated texts: {count:,}. They follow their words, and any whose "
            "words have changed are set aside and shown."
        )
    if count := sum(decisions[text.id] for text in plan.removed):
        messages.append(f"Decisions that go with the removed texts: {count:,}.")
    if any(decisions.values()) and not messages:
        messages.append("All decisions stay.")
    return plan, " ".join(messages)


def add_texts(
    name: str,
    path: str = "",
    *,
    groups: str = "",
    existing: str = "",
    encoding: str = "",
    markup: str = "",
    text_column: str = "",
    split: str = "given",
    encoder: bool | None = None,
    runs: Sequence[str] = (),
    parser: str = "",
    jobs: int = 0,
    scheduler: str = "",
    progress: Progress = silent,
) -> tuple[Plan, Outcome]:
    """Analyse the texts at `path`, and store them under `name`. An error changes no corpus.

    `existing` is one of `changes.EXISTING`. All of a corpus's texts are analysed by the same
    models: those given, or else its own. With no path and no table, they are analysed again.
    """
    library.check_name(name)
    require_choice("split", split, SCHEMES)
    progress(0, f"Waiting for any other work on {name}")
    with work_lock(name), open_shelf(name, path, groups) as shelf:
        if not (earlier := stored_models(name)):
            library.require_free_name(name)
        progress(0, "Reading the texts")
        update = _Update(name, shelf)
        options = ReadOptions(encoding, markup, text_column)
        folder = folder_at(path, groups, options) if path or groups else Folder()
        folder.require_texts(path or groups, or_table=bool(earlier))
        plan = update.plan(folder, existing)
        has_chosen = encoder is not None or runs or parser
        only_regroups = folder.tables and not any(text.given for text in plan.texts)
        if has_chosen or not only_regroups:
            if earlier and not has_chosen:
                runs, parser = earlier["runs"], earlier["parser"]
            if encoder is None:
                encoder = earlier["encoder"] if earlier else True
            parser = parser and str(Path(parser).resolve())
            analyzer = load_analyzer(runs, parser or None, encoder, stage(progress, 0, 0.02))
            workers = Workers(analyzer, (tuple(runs), parser, encoder), jobs, scheduler)
            plan = update.analyse(plan, workers, stage(progress, 0.02, 0.98))
        progress(0.98, "Storing the corpus")
        return plan, update.store(plan, split)


def remove_texts(name: str, ids: Sequence[str]) -> tuple[Plan, Outcome]:
    require_choice("corpus", name, library.corpus_names())
    if not stored_models(name):
        raise DiscdashError(f"{name} is not a corpus of raw texts, so it can only go as a whole.")
    with undisturbed(name), open_shelf(name) as shelf:
        update = _Update(name, shelf)
        texts = {text.id: text for text in update.plan(Folder(), "append").texts}
        if unknown := [each for each in ids if each not in texts]:
            raise DiscdashError(
                f"{name} has no text called {unknown[0]!r}. See: discdash corpus list {name}"
            )
        removed = [text.stored for each in set(ids) if (text := texts.pop(each)).stored]
        if not texts:
            raise DiscdashError(f"That would leave {name} empty. Remove the corpus instead.")
        plan = Plan(list(texts.values()), sorted(removed, key=lambda text: text.id))
        return plan, update.store(plan, "given")


class _Update:
    """One change to a corpus of texts: `plan` it, `analyse` what needs that, and `store` it."""

    def __init__(self, name: str, shelf: Shelf) -> None:
        self.name, self.shelf, self.report = name, shelf, ImportReport(FORMAT)
        self.stored: list[StoredText] = []
        self.about = Corpus("", "", ())
        self.keys: dict[str, str] = {}  # of each text's analysis on the shelf, by the text's id
        self.was_reanalysed = False
        if stored_models(name):
            self.about = read_about(library.stored_path(name), name)
            for document in read_documents(library.stored_path(name)):
                self.stored.append(StoredText.of(document))
                shelf.put(_stored_key(self.stored[-1]), pack_document(document))

    def plan(self, folder: Folder, existing: str) -> Plan:
        plan = make_plan(self.stored, folder, existing, self.report)
        self.keys = {text.id: _stored_key(text.stored) for text in plan.texts if text.stored}
        for file, reason in folder.passed_over.items():
            self._pass_over(file, reason)
        # If only some texts are given, the report still names the files that were skipped before.
        is_partial = any(text.stored and not text.given for text in plan.texts)
        if is_partial and (earlier := library.import_report(self.name)):
            given = {*folder.passed_over, *(each.name for each in folder.texts)}
            for skip in earlier.skips:
                if skip.unit == "document" and skip.file not in given:
                    self._pass_over(skip.file, skip.reason)
        return plan

    def _pass_over(self, file: str, reason: str) -> None:
        self.report.read["document"] += 1
        self.report.skip(reason.replace(file, "The file", 1), Place(file), "document")

    def analyse(self, plan: Plan, workers: Workers, progress: Progress) -> Plan:
        """Analyse the new and changed texts, and all others too if the models have changed."""
        identity = identity_of(workers.analyzer)
        self.was_reanalysed = bool(self.stored) and identity != self.about.models["identity"]
        share = 1.0  # of the progress, for the given texts
        if self.was_reanalysed:
            share = sum(bool(text.given) for text in plan.texts) / len(plan.texts)
        texts = self._analyse_given(plan.texts, identity, workers, stage(progress, 0, share))
        if self.was_reanalysed:
            items = {
                text.id: self._stored_item(text.stored, identity)
                for text in texts
                if text.stored and not text.given
            }
            if failures := self._run(items, workers, stage(progress, share, 1)):
                name, cause = next(iter(failures.items()))
                raise DiscdashError(f"These models cannot analyse the stored text {name}. {cause}")
        if self.was_reanalysed or not self.stored:
            self.about = _about(workers.analyzer, parser=workers.models[1])
        return replace(plan, texts=texts)

    def _analyse_given(
        self, texts: Sequence[PlannedText], identity: str, workers: Workers, progress: Progress
    ) -> list[PlannedText]:
        """Returns the texts that remain. If one fails, it is dropped, or stays as it is stored."""
        items, failures = {}, {}
        for done, text in enumerate(texts):
            if not (given := text.given):
                continue
            progress(0, f"Reading text {done + 1:,} of {len(texts):,}")
            if given.problem:
                failures[text.id] = given.problem
            elif self.was_reanalysed or not text.stored or text.stored.source != given.digest:
                items[text.id] = _given_item(given, identity)
        failures |= self._run(items, workers, progress)
        kept = []
        for text in texts:
            if not (text.given and text.id in failures):
                kept.append(text)
            elif text.stored:
                self._pass_over(text.given.name, f"{failures[text.id]} The stored text stays.")
                kept.append(replace(text, given=None))
            else:
                self._pass_over(text.given.name, failures[text.id])
        if failures and not any(text.given for text in kept):
            causes = " ".join(f"{each.file}: {each.reason}" for each in self.report.skips[-3:])
            raise DiscdashError(f"None of the files could be analysed. {causes}")
        return kept

    def _stored_item(self, stored: StoredText, identity: str) -> WorkItem:
        key = _stored_key(stored)
        load = partial(self.shelf.get, key)
        return WorkItem(digest_of([identity, key]), stored.id, len(stored.text), load)

    def _run(
        self, items: dict[str, WorkItem], workers: Workers, progress: Progress
    ) -> dict[str, str]:
        """Put the analyses on the shelf. Returns the cause of each failure, by the text's id."""
        missing = {item.key: item for item in items.values() if not self.shelf.has(item.key)}
        causes = {}
        for item, result in workers.analyse(list(missing.values()), progress):
            if isinstance(result, str):
                causes[item.key] = result.replace(item.name, "The file", 1)
            else:
                self.shelf.put(item.key, result)
        self.keys |= {name: item.key for name, item in items.items() if item.key not in causes}
        return {name: causes[item.key] for name, item in items.items() if item.key in causes}

    def store(self, plan: Plan, split: str) -> Outcome:
        unplaced = [Document(text.id, split_name(split_of(text)), ()) for text in plan.texts]
        placed, split_note = apply_scheme(unplaced, split)
        notes = [note for note in self.about.notes if not note.startswith(NOTE_PREFIX)]
        if split_note:
            notes.append(split_note)
        about = replace(self.about, notes=tuple(notes), skipped=self.report.by_reason())
        file = self.shelf.folder / "corpus"
        write_in_parts(self._documents(plan.texts, placed), file, about, self.report.to_json)
        why = plan.summary()
        if self.was_reanalysed:
            why += " All were analysed again, by other models."
        earlier_names = {text.id: text.stored.id if text.stored else "" for text in plan.texts}
        with library.lock():
            if not self.stored:
                library.require_free_name(self.name)  # another process has had time to take it
            return replace_corpus(self.name, file, why, earlier_names)

    def _documents(
        self, texts: Sequence[PlannedText], placed: Sequence[Document]
    ) -> Iterator[Document]:
        """The corpus's documents. This also fills the report, which is complete only at the end."""
        first_with: dict[str, str] = {}
        losses = []
        for text, place in zip(texts, placed, strict=True):
            document = unpack_document(self.shelf.get(self.keys[text.id]))
            if given := text.given:
                document = replace(document, source=given.digest)
                for note in notes_on(given.source, document):
                    if not note.startswith(LEFT_OUT_NOTE):
                        self.report.warn(note if given.name in note else f"{given.name}: {note}")
            if (twin := first_with.setdefault(digest_of(document.text), text.id)) != text.id:
                kind = "Copies of another text, which count twice"
                self.report.flaw(kind, f"{text.id} of {twin}")
            if lost := words_left_out(document):
                share = lost.total() / (lost.total() + document.word_count)
                losses.append((share, f"{text.id} ({share:.0%}: {lost.most_common(1)[0][0]})"))
            self.report.keep(len(document.relations))
            yield replace(
                document, id=text.id, split=place.split, genre=text.group, columns=text.columns
            )
        self.report.warn_of_flaws()
        if losses:
            most = ", ".join(line for _, line in sorted(losses, reverse=True)[:_MOST_NAMED])
            self.report.warn(f"Texts with words left out: {len(losses):,}. Most left out: {most}.")


def _about(analyzer: Analyzer, parser: str) -> Corpus:
    notes = predicted_note(credit_for(analyzer.description, analyzer.tier)), _SYNTAX_NOTE
    models = {
        "encoder": analyzer.tier == ACCURATE,
        "runs": [run.id for run in analyzer.runs],
        "parser": parser,
        "identity": identity_of(analyzer),
        "analyzer": analyzer.identity,
    }
    return Corpus("", "", (), analyzer.language, notes, models=models)


def _given_item(given: GivenText, identity: str) -> WorkItem:
    key = digest_of([identity, given.digest])
    return WorkItem(key, given.name, len(given.text), lambda: given.source)


def _stored_key(text: StoredText) -> str:
    return digest_of([text.id, text.text, text.source])
