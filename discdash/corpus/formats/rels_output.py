"""Relations as DISRPT's `.rels`, in the 2025 dialect."""

from collections.abc import Iterable, Iterator, Sequence

from discdash.corpus.formats.conllu_output import as_field
from discdash.corpus.model import PDTB_SENSES, Document, Relation, runs_of

_RELS_HEADER = (
    "doc unit1_toks unit2_toks unit1_txt unit2_txt u1_raw u2_raw s1_toks s2_toks "
    "unit1_sent unit2_sent dir rel_type orig_label label"
)


def token_ranges(positions: Iterable[int]) -> str:
    """DISRPT's `3,5-12`: from 1, ends included."""
    return ",".join(
        str(end) if end == start + 1 else f"{start + 1}-{end}" for start, end in runs_of(positions)
    )


def words_at(document: Document, positions: Sequence[int], as_written: bool = False) -> str:
    pieces = (
        document.words(range(start, end)) if as_written else " ".join(document.forms[start:end])
        for start, end in runs_of(positions)
    )
    return " <*> ".join(pieces)


def _sentences_around(document: Document, positions: Sequence[int]) -> list[int]:
    starts = document.sentence_starts
    touched = sorted({document.locate(position)[0] for position in positions})
    return [at for index in touched for at in range(starts[index], starts[index + 1])]


def _label(sense: str) -> str:
    """DISRPT writes the PDTB's senses in lower case. Other labels stay as they are."""
    return sense.lower() if sense.split(".")[0] in PDTB_SENSES else sense


def _direction(relation: Relation) -> str:
    """As the source file had it, or else pointing from the PDTB's Arg2 to Arg1."""
    for field in relation.source_fields:
        if field.startswith("dir="):
            return field.removeprefix("dir=")
    return {None: "_", False: "1<2", True: "1>2"}[relation.arg2_first]


def rels_lines(labelled: Iterable[tuple[Document, Relation, str]]) -> Iterator[str]:
    """The header, and a row for each relation with the label that it is given."""
    yield _RELS_HEADER.replace(" ", "\t")
    for document, relation, label in labelled:
        units = relation.arg1, relation.arg2
        contexts = [_sentences_around(document, unit) for unit in units]
        cells = [
            document.id,
            *map(token_ranges, units),
            *(words_at(document, unit) for unit in units),
            *(words_at(document, unit, as_written=True) for unit in units),
            *map(token_ranges, contexts),
            *(words_at(document, context) for context in contexts),
            _direction(relation),
            "_" if relation.type == "unknown" else relation.type,
            ";".join(map(_label, relation.senses)),
            _label(label),
        ]
        yield "\t".join(map(as_field, cells))
