"""What readers produce, and the checks that every format shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from discdash.corpus.limits import MAX_ARGUMENT_TOKENS
from discdash.corpus.model import Document, Origin, Relation, Span, Verdict, runs_of
from discdash.corpus.report import ImportReport, Place
from discdash.corpus.senses import TYPES, TYPES_WITHOUT_SENSE, pdtb_sense
from discdash.syntax.sentence import Sentence

MASKED_DOCUMENT = "document with masked text"
MASKED_RELATION = "relation in a document with masked text"


@dataclass
class DraftRelation:
    """A relation as its file gives it."""

    place: Place
    type: str
    senses: Sequence[str]
    arg1: Sequence[int]
    arg2: Sequence[int]
    connective: str = ""
    connective_tokens: Sequence[int] = ()
    has_roles: bool = True  # `arg1` and `arg2` are the PDTB's, and not just in text order
    is_inferred: bool = False  # the files do not say that this connective is this relation's
    origin: Origin = "annotated"
    probabilities: Mapping[str, float] = field(default_factory=dict)
    confidence: float | None = None
    source_fields: tuple[str, ...] = ()


@dataclass
class Draft:
    """A document as its files give it."""

    id: str
    place: Place
    sentences: list[Sentence] = field(default_factory=list)
    entries: list[DraftRelation] = field(default_factory=list)
    connectives: list[Span] = field(default_factory=list)  # besides those of explicit entries
    split: str = ""
    genre: str = ""
    own_labels: bool = False  # keep senses as written, not as PDTB paths
    is_row: bool = False  # a table's row, which is a document only for want of one
    paragraph_starts: Sequence[int] = ()
    text: str = ""
    offsets: Sequence[Span] = ()
    headings: Sequence[int] = ()
    verdicts: Sequence[Verdict] = ()
    is_predicted: bool = False  # all of its entries
    columns: Mapping[str, str] = field(default_factory=dict)

    def forms(self) -> list[str]:
        return [form for sentence in self.sentences for form in sentence.forms]


def is_masked(forms: Sequence[str]) -> bool:
    """Whether most words are underscores, as in releases that withhold licensed text."""
    return 2 * sum(not form.strip("_") for form in forms) > len(forms)


def finish(draft: Draft, report: ImportReport) -> Document | None:
    """The document with its usable relations in text order; the rest goes into the report."""
    forms = draft.forms()
    if not forms:
        drop(draft, "document with no text", "empty argument", report)
        return None
    if is_masked(forms):
        drop(draft, MASKED_DOCUMENT, MASKED_RELATION, report)
        return None

    relations = []
    connectives = set(draft.connectives)
    for entry in draft.entries:
        kind = entry.type.strip().lower()
        tokens = entry.connective_tokens
        if kind == "explicit" and all(0 <= token < len(forms) for token in tokens):
            # A connective is one even where the relation that it signals is unusable.
            connectives.update(runs_of(tokens))
        entry.origin = "predicted" if draft.is_predicted else entry.origin
        outcome = checked_relation(entry, forms, draft.own_labels)
        if isinstance(outcome, str):
            report.skip(outcome, entry.place)
        else:
            relations.append(outcome)
            if outcome.arg1 == outcome.arg2:
                report.flaw("Relations whose two arguments are the same span, kept", entry.place)
    relations.sort(key=lambda each: (each.arg1, each.arg2, each.type, each.senses))
    report.read["document"] += 1
    report.kept.update(document=1, relation=len(relations))
    return Document(
        draft.id,
        draft.split,
        tuple(draft.sentences),
        tuple(relations),
        tuple(sorted(connectives)),
        draft.genre,
        draft.text,
        tuple(draft.offsets),
        tuple(draft.paragraph_starts),
        tuple(draft.headings),
        tuple(sorted(draft.verdicts, key=lambda each: each.span)),
        draft.columns,
    )


def drop(draft: Draft, reason: str, reason_for_relations: str, report: ImportReport) -> None:
    if not draft.is_row:  # or one bad row would count twice
        report.read["document"] += 1
        report.skip(reason, draft.place, "document")
    for entry in draft.entries:
        report.skip(reason_for_relations, entry.place)


def checked_relation(
    entry: DraftRelation, forms: Sequence[str], own_labels: bool
) -> Relation | str:
    """The relation, or the reason to skip it."""
    if (kind := entry.type.strip().lower()) not in (*TYPES, "unknown"):
        return "unknown relation type"
    if not entry.arg1 or not entry.arg2:
        return "empty argument"
    first, second, tokens = (
        tuple(sorted(set(part))) for part in (entry.arg1, entry.arg2, entry.connective_tokens)
    )
    if any(part and (part[0] < 0 or part[-1] >= len(forms)) for part in (first, second, tokens)):
        return "span outside the document"
    if max(len(first), len(second)) > MAX_ARGUMENT_TOKENS:
        return f"argument past the limit of {MAX_ARGUMENT_TOKENS:,} tokens"
    if all(is_masked([forms[at] for at in argument]) for argument in (first, second)):
        return "relation with masked text"
    written = [sense.strip() for sense in entry.senses if sense.strip() not in ("", "_")]
    senses = [sense if own_labels else pdtb_sense(sense) for sense in written]
    if kind in TYPES_WITHOUT_SENSE:
        senses = []
    elif not senses:
        return "no sense"
    elif senses[0] is None:
        return "sense outside the PDTB's four"
    connective = "" if entry.connective.strip() == "_" else entry.connective.strip()
    distinct = tuple(dict.fromkeys(sense for sense in senses if sense))
    relation = Relation.from_roles(kind, distinct, first, second, connective, tokens)
    arg2_first = relation.arg2_first if entry.has_roles else None
    return replace(
        relation,
        arg2_first=arg2_first,
        probabilities=entry.probabilities,
        origin=entry.origin,
        connective_inferred=entry.is_inferred,
        confidence=entry.confidence,
        source_fields=entry.source_fields,
    )
