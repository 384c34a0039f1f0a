"""A corpus with its user's corrections in place, to read or to keep as a snapshot."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count
from typing import Any

from discdash.corpus import library
from discdash.corpus.decisions import decisions_in, uncorrected
from discdash.corpus.groups import groups_of
from discdash.corpus.model import Corpus, Document, runs_of
from discdash.corpus.predicted import is_predicted_note, predicted_by
from discdash.corpus.report import ImportReport
from discdash.corpus.serialization import make_corpus, read_about, read_documents, write_corpus
from discdash.corpus.splits import NOTE_PREFIX, apply_scheme
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.progress import Progress, silent
from discdash.texts.corrections import Corrections, Decided
from discdash.texts.spots import settle, spots_of

SNAPSHOT = "a snapshot"
APPLIED_NOTE = "Its user's corrections are applied."


def corrected(document: Document, decided: Decided) -> Document:
    """The document with its decisions applied. It also stores them and the replaced answers."""
    if decided == decisions_in(document):
        return document
    original = uncorrected(document)
    if not decided:
        return original
    rejected = (x for x in spots_of(document) if x.key in decided and not decided[x.key].relation)
    refused = {span for spot in rejected if not spot.relation for span in runs_of(spot.tokens)}
    spans = tuple(span for span in original.connectives if span not in refused)
    changed = replace(original, connectives=spans).with_relations(settle(document, decided)[0])
    return replace(changed, decisions=tuple(decided.values()), answers=original.relations)


def with_corrections(corpus: Corpus, corrections: Corrections) -> Corpus:
    """For display only. Its digest changes with each decision, and matches no run's."""
    if not corrections.count:
        return corpus
    documents = tuple(corrected(each, corrections.of(each)) for each in corpus.documents)
    digest = digest_of([corpus.digest, corrections.digest])
    return replace(corpus, documents=documents, digest=digest)


def streamed(
    name_or_path: str, apply_corrections: bool = True, progress: Progress = silent
) -> tuple[Corpus, Callable[[], Iterator[Document]]]:
    """The corpus without its documents, and a function that streams them from the start."""
    name, file = library.corpus_file(name_or_path, progress)
    corrections = Corrections(name if apply_corrections else "")

    def documents() -> Iterator[Document]:
        return (corrected(each, corrections.of(each)) for each in read_documents(file))

    about = read_about(file, name)
    if corrections.count and APPLIED_NOTE not in about.notes:
        about = replace(about, notes=(*about.notes, APPLIED_NOTE))
    return about, documents


def text_rows(name: str) -> list[dict[str, Any]]:
    """A line for each of a corpus's texts."""
    rows = []
    for document in streamed(name)[1]():
        row = {
            "text": document.id,
            "words": document.word_count,
            "relations": sum(bool(each.senses) for each in document.relations),
            "decisions": len(decisions_in(document)),
        }
        groups = groups_of(document).items()
        rows.append(row | {f"its {key}" if key in row else key: value for key, value in groups})
    return rows


def next_snapshot_name(name: str) -> str:
    taken = {each.casefold() for each in library.corpus_names()}
    names = (f"{name[:56]}-v{number}" for number in count(1))
    return next(each for each in names if each.casefold() not in taken)


def take_snapshot(name: str, target: str = "", checked_only: bool = False) -> str:
    """Store the corrected state as a corpus of its own, which later corrections leave alone."""
    corpus, corrections = library.load_corpus(name), Corrections(name)
    if not (checked := sum(len(corrections.of(each)) for each in corpus.documents)):
        raise DiscdashError(f"Nothing in {name} has been checked yet. Use the Correct page first.")
    documents: Sequence[Document] = with_corrections(corpus, corrections).documents
    notes = [*corpus.notes, f"A snapshot of {name}, with its user's checks: {checked:,}."]
    if checked_only:
        documents, notes = _checked_part(corpus, documents, notes)
    if all(each.origin != "predicted" for document in documents for each in document.relations):
        notes = [note for note in notes if not is_predicted_note(note)]
    report = ImportReport(SNAPSHOT)
    for document in documents:
        report.keep(len(document.relations))
    models = {} if checked_only else corpus.models
    snapshot = make_corpus("", documents, corpus.language, notes, models=models)
    with library.lock():
        library.require_free_name(target := target or next_snapshot_name(name))
        write_corpus(snapshot, library.stored_path(target), report.to_json())
    return target


def _checked_part(
    corpus: Corpus, documents: Sequence[Document], notes: Sequence[str]
) -> tuple[list[Document], list[str]]:
    """Keep only checked relations. Other connectives stay marked, or they would be negatives."""
    kept = []
    for document in documents:
        if relations := tuple(x for x in document.relations if x.origin == "corrected"):
            decided = decisions_in(document)
            answers = (x.relation for x in spots_of(document) if x.relation and x.key in decided)
            kept.append(replace(document, relations=relations, answers=tuple(answers)))
    if not kept:
        raise DiscdashError("No relation has been accepted yet, so there is none to keep.")
    placed, split_note = apply_scheme(kept, "given")
    kept_notes = [note for note in notes if not note.startswith(NOTE_PREFIX)]
    kept_notes.append("It has only the relations that were checked.")
    if credit := predicted_by(corpus):
        kept_notes[-1] += f" Its other connectives were marked by {credit}."
    if split_note:
        kept_notes.append(split_note)
    return placed, kept_notes
