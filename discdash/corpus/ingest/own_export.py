"""Reading what `discdash corpus export` wrote, with any changes made to its annotation since.

The standoff files say which relations there are. The corpus's own file, which lies beside them,
gives all that they cannot hold: tokens, syntax, groups, probabilities and decisions.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from discdash.corpus.decisions import with_edits
from discdash.corpus.formats import standoff
from discdash.corpus.formats.drafts import DraftRelation, checked_relation
from discdash.corpus.formats.offsets import OffsetRelation
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.standoff_output import standoff_fields
from discdash.corpus.model import Corpus, Document, Relation
from discdash.corpus.raw_text import tokens_in, with_plain_line_ends, with_text
from discdash.corpus.report import Place
from discdash.corpus.senses import pdtb_sense
from discdash.corpus.serialization import make_corpus, read_corpus
from discdash.errors import DiscdashError

MANIFEST, LAYERS, RAW, ANNOTATION = "discdash.json", "discdash-corpus.json.gz", "raw", "ann"
FORMAT, VERSION = "discdash-export", 1
_AS_STANDOFF = f"To read the files as plain PDTB standoff, without groups, delete {MANIFEST}."


def raw_bytes(document: Document) -> bytes:
    return document.text.encode(errors="replace")


def read_export(files: Sequence[SourceFile], reading: Reading) -> Corpus | None:
    """`None` if these files are not an export."""
    manifests = [file for file in files if file.path.name == MANIFEST]
    if not manifests or FORMAT not in manifests[0].opening():
        return None
    if manifests[1:]:
        raise Place(manifests[1].name).error("a second export lies here", "Give one at a time.")
    root, report = manifests[0].path.parent, reading.report
    inside = {str(x.path.relative_to(root)): x for x in files if x.path.is_relative_to(root)}
    names, stored = _opened(manifests[0], inside.get(LAYERS))
    report.format = "discdash's export"
    documents, changed = [], 0
    for name, document in reading.each(list(zip(names, stored.documents, strict=True))):
        raw, marked = inside.pop(f"{RAW}/{name}", None), inside.pop(f"{ANNOTATION}/{name}", None)
        report.read["document"] += 1
        if not (raw and marked):
            report.skip("raw text or annotation missing", Place(name), "document")
            continue
        documents.append(edited := _as_annotated(document, raw, marked, reading))
        if edited is not document:
            changed += 1
        report.kept.update(document=1, relation=len(edited.relations))
    for name in inside:
        if name.startswith(f"{ANNOTATION}/"):
            report.flaw("Files that were not part of the export, and were not read", name)
    if not documents:
        raise Place(manifests[0].name).error("its texts are missing", "Give the whole export.")
    if changed:
        report.remarks.append(f"Texts whose annotation has changed since the export: {changed:,}.")
    reading.account_for_defects()
    report.warn_of_flaws()
    language = reading.language or stored.language
    return make_corpus("", documents, language, stored.notes, report.by_reason(), stored.models)


def _opened(manifest: SourceFile, layers: SourceFile | None) -> tuple[list[str], Corpus]:
    place = Place(manifest.name)
    try:
        fields = json.loads(manifest.text())
        is_newer, names = fields["version"] > VERSION, [*map(str, fields["files"])]
    except (ValueError, LookupError, TypeError):
        raise place.error("the file is damaged", _AS_STANDOFF) from None
    if is_newer:
        raise place.error("a newer discdash wrote this export", "Upgrade discdash.")
    if layers is None:
        raise place.error(f"{LAYERS} is missing beside it", _AS_STANDOFF)
    with TemporaryDirectory() as folder:
        (file := Path(folder, LAYERS)).write_bytes(layers.read())
        try:
            corpus = read_corpus(file, "")
        except DiscdashError:
            raise Place(layers.name).error("it is damaged, or too new", _AS_STANDOFF) from None
    if len(names) != len(corpus.documents):
        raise place.error(f"it does not list the texts of {LAYERS}", _AS_STANDOFF)
    return names, corpus


def _signature(mark: OffsetRelation) -> str:
    """What stays the same when the Annotator saves a relation that nobody has touched."""
    inserted = "" if mark.parts[2] else mark.connective
    return json.dumps([mark.type, [*filter(None, mark.senses)], inserted, mark.parts]).lower()


def _as_annotated(
    document: Document, raw: SourceFile, marked: SourceFile, reading: Reading
) -> Document:
    written = with_plain_line_ends(with_text(document))
    if _plain(raw.read()) != _plain(raw_bytes(written)):
        cause = "this text has changed since the export, so offsets into it cannot be trusted"
        raise Place(raw.name).error(cause, f"Restore it. {_AS_STANDOFF}")
    exported: Mapping[str, list[int]] = defaultdict(list)
    for at, relation in enumerate(document.relations):
        mark = standoff.mark_of(standoff_fields(written, relation), Place(marked.name))
        exported[_signature(mark)].append(at)
    senses = (sense for each in document.relations for sense in each.senses)
    has_own_labels, added = not all(map(pdtb_sense, senses)), []
    for mark in standoff.read_marks(marked, reading):
        if same := exported[_signature(mark)]:
            same.pop(0)
        elif isinstance(outcome := _relation(mark, written, has_own_labels), str):
            reading.report.skip(outcome, mark.place)
        else:
            added.append(outcome)
    removed = {at for positions in exported.values() for at in positions}
    return with_edits(document, removed, added) if added or removed else document


def _plain(data: bytes) -> bytes:
    return data.removeprefix(b"\xef\xbb\xbf").replace(b"\r", b"").rstrip()


def _relation(mark: OffsetRelation, document: Document, has_own_labels: bool) -> Relation | str:
    if any(end > len(document.text) for part in mark.parts for _, end in part):
        return "span outside the document"
    arg1, arg2, signal = (tokens_in(document.offsets, part) for part in mark.parts)
    connective = document.words(signal).lower() or mark.connective
    entry = DraftRelation(mark.place, mark.type, mark.senses, arg1, arg2, connective, signal)
    entry = replace(entry, origin="corrected", source_fields=mark.source_fields)
    return checked_relation(entry, document.forms, has_own_labels)
