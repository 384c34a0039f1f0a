"""A corpus with its user's corrections in place, to read or to keep as a snapshot."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import count

from discdash.corpus import library
from discdash.corpus.model import Corpus, Document, Relation, Span, runs_of
from discdash.corpus.predicted import is_predicted_note, predicted_by
from discdash.corpus.raw_text import with_text
from discdash.corpus.report import ImportReport
from discdash.corpus.serialization import make_corpus, read_about, read_documents, write_corpus
from discdash.corpus.splits import NOTE_PREFIX, apply_scheme
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.progress import Progress, silent
from discdash.texts.corrections import Corrections, Decided
from discdash.texts.spots import Spot, spots_of

SNAPSHOT = "a snapshot"


def corrected(document: Document, decided: Decided) -> Document:
    if not decided:
        return document
    accepted = [relation for relation in decided.values() if relation]
    marked = {at for relation in accepted for at in relation.connective_tokens}
    joined = {_joins(document, each) for each in accepted if each.connective_tokens} - {None}
    relations = list(accepted)
    refused: set[Span] = set()
    for spot in spots_of(with_text(document)):
        if spot.key not in decided:
            if spot.relation and not _gives_way(document, spot.relation, marked, joined):
                relations.append(spot.relation)
        elif decided[spot.key] is None:
            relations += _as_unrelated(document, spot)
            refused.update(runs_of(spot.tokens) if spot.relation is None else ())
    spans = tuple(span for span in document.connectives if span not in refused)
    return replace(document, connectives=spans).with_relations(relations)


def _joins(document: Document, relation: Relation) -> int | None:
    """The sentence that a relation ties to an earlier one."""
    first, second = (document.locate(each[0])[0] for each in (relation.arg1, relation.arg2))
    return second if first < second else None


def _gives_way(
    document: Document, relation: Relation, marked: set[int], joined: set[int | None]
) -> bool:
    """An accepted connective rules out predictions on its words, and on the pair that it joins."""
    if relation.origin != "predicted":
        return False
    if relation.connective_tokens:
        return not marked.isdisjoint(relation.connective_tokens)
    return _joins(document, relation) in joined


def _as_unrelated(document: Document, spot: Spot) -> list[Relation]:
    """Two sentences with no relation are an answer in the PDTB; other rejections leave nothing."""
    if spot.tokens or not spot.relation or document.within_sentence(spot.relation):
        return []
    kind = "norel" if spot.found else spot.relation.type
    return [replace(Relation.from_roles(kind, (), *spot.relation.roles), origin="corrected")]


def with_corrections(corpus: Corpus, corrections: Corrections) -> Corpus:
    """For reading only: its digest tells one state from another, but no run knows it."""
    if not corrections.count:
        return corpus
    documents = tuple(corrected(each, corrections.of(each)) for each in corpus.documents)
    digest = digest_of([corpus.digest, corrections.digest])
    return replace(corpus, documents=documents, digest=digest)


def streamed(
    name_or_path: str, apply_corrections: bool = True, progress: Progress = silent
) -> tuple[Corpus, Callable[[], Iterator[Document]]]:
    """A corpus without its documents, and a way to go through them without holding them all."""
    name, file = library.corpus_file(name_or_path, progress)
    corrections = Corrections(name if apply_corrections else "")

    def documents() -> Iterator[Document]:
        return (corrected(each, corrections.of(each)) for each in read_documents(file))

    about = read_about(file, name)
    if corrections.count:
        about = replace(about, notes=(*about.notes, "Its user's corrections are applied."))
    return about, documents


def next_snapshot_name(name: str) -> str:
    taken = {each.casefold() for each in library.corpus_names()}
    names = (f"{name[:56]}-v{number}" for number in count(1))
    return next(each for each in names if each.casefold() not in taken)


def take_snapshot(name: str, target: str = "", checked_only: bool = False) -> str:
    """Store the corrected state as a corpus of its own, which later corrections leave alone."""
    corpus, corrections = library.load_corpus(name), Corrections(name)
    if not (checked := sum(len(corrections.of(each)) for each in corpus.documents)):
        raise DiscdashError(f"Nothing in {name} has been checked yet. Use the Correct page first.")
    library.require_free_name(target := target or next_snapshot_name(name))
    documents: Sequence[Document] = with_corrections(corpus, corrections).documents
    notes = [*corpus.notes, f"A snapshot of {name}, with its user's checks: {checked:,}."]
    if checked_only:
        documents, notes = _checked_part(corpus, documents, notes)
    if all(each.origin != "predicted" for document in documents for each in document.relations):
        notes = [note for note in notes if not is_predicted_note(note)]
    report = ImportReport(SNAPSHOT)
    for document in documents:
        report.keep(len(document.relations))
    snapshot = make_corpus(target, documents, corpus.language, notes)
    write_corpus(snapshot, library.stored_path(target), report.to_json())
    return target


def _checked_part(
    corpus: Corpus, documents: Sequence[Document], notes: Sequence[str]
) -> tuple[list[Document], list[str]]:
    """Unchecked connectives stay marked, since a model would learn that they are none."""
    parts = (
        replace(each, relations=tuple(x for x in each.relations if x.origin == "corrected"))
        for each in documents
    )
    if not (kept := [each for each in parts if each.relations]):
        raise DiscdashError("No relation has been accepted yet, so there is none to keep.")
    placed, split_note = apply_scheme(kept, "given")
    told = [x for x in notes if not x.startswith(NOTE_PREFIX)]
    marks = f" Its other connectives were marked by {predicted_by(corpus)}."
    told.append("It has only the relations that were checked." + marks * bool(predicted_by(corpus)))
    return placed, [*told, *filter(None, [split_note])]
