"""Relations as lines of the PDTB Annotator's files."""

from collections.abc import Iterable

from discdash.corpus.formats import standoff
from discdash.corpus.model import Document, Relation
from discdash.corpus.senses import TYPE_NAMES

_SPELLINGS = {"+belief": "+Belief", "+speechact": "+SpeechAct", ".Negresult": ".NegResult"}


def standoff_fields(document: Document, relation: Relation) -> list[str]:
    """`document` has its text. The provenance is the source file's, or else the origin."""

    def spans(positions: Iterable[int]) -> str:
        return ";".join(f"{start}..{end}" for start, end in document.characters(positions))

    arg1, arg2 = relation.roles
    signal = spans(relation.connective_tokens)
    pairs = (field.partition("=") for field in relation.source_fields)
    fields = {int(name): value for name, _, value in pairs if name.isdigit()}
    if relation.origin != "annotated" or not fields:
        senses = map(_as_the_pdtb_spells, relation.senses)
        fields.update({at: next(senses, "") for at in standoff.SENSES})
        fields[standoff.PROVENANCE] = f"discdash::{relation.origin}"
    fields |= {
        standoff.TYPE: TYPE_NAMES.get(relation.type, relation.type.capitalize()),
        standoff.CONNECTIVE_SPAN: signal,
        standoff.CONNECTIVE: relation.connective,
        standoff.ARG1: spans(arg1),
        standoff.ARG2: spans(arg2),
        standoff.OFFSET: signal.partition(";")[0] or str(document.offsets[arg2[0]][0]),
    }
    return [" ".join(fields.get(at, "").replace("|", " ").split()) for at in range(standoff.FIELDS)]


def _as_the_pdtb_spells(sense: str) -> str:
    for stored, spelled in _SPELLINGS.items():
        sense = sense.replace(stored, spelled)
    return sense
