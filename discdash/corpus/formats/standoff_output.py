"""Relations as lines of the PDTB Annotator's files."""

from collections.abc import Iterable

from discdash.corpus.formats import standoff
from discdash.corpus.model import Document, Relation
from discdash.corpus.senses import TYPE_NAMES

_OFFSET, _PROVENANCE = 31, 32


def standoff_fields(document: Document, relation: Relation) -> list[str]:
    """`document` has its text. The provenance field holds the relation's origin."""

    def spans(positions: Iterable[int]) -> str:
        return ";".join(f"{start}..{end}" for start, end in document.characters(positions))

    arg1, arg2 = relation.roles
    signal = spans(relation.connective_tokens)
    fields = {
        standoff.TYPE: TYPE_NAMES.get(relation.type, relation.type.capitalize()),
        standoff.CONNECTIVE_SPAN: signal,
        standoff.CONNECTIVE: relation.connective,
        **dict(zip(standoff.SENSES, relation.senses, strict=False)),
        standoff.ARG1: spans(arg1),
        standoff.ARG2: spans(arg2),
        _OFFSET: signal or str(document.offsets[arg2[0]][0]),
        _PROVENANCE: f"discdash::{relation.origin}",
    }
    return [" ".join(fields.get(at, "").replace("|", " ").split()) for at in range(standoff.FIELDS)]
