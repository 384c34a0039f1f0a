"""From files in any format to a corpus and its import report."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from discdash.corpus.formats.analyses import read_analyses
from discdash.corpus.formats.conll2016 import read_conll2016
from discdash.corpus.formats.disrpt import read_disrpt
from discdash.corpus.formats.drafts import MASKED_DOCUMENT, MASKED_RELATION, Draft, drop, finish
from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.pdtb2 import read_pdtb2
from discdash.corpus.formats.reader_input import Reading
from discdash.corpus.formats.recognition import Kind, kind_of
from discdash.corpus.formats.sources import SourceFile
from discdash.corpus.formats.standoff import read_standoff
from discdash.corpus.formats.table import read_tables
from discdash.corpus.ingest.label_sets import settle_labels
from discdash.corpus.ingest.own_export import read_export
from discdash.corpus.model import Corpus
from discdash.corpus.report import ImportReport, Place
from discdash.corpus.serialization import make_corpus
from discdash.corpus.splits import apply_scheme, listed_splits
from discdash.errors import DiscdashError
from discdash.files.decoding import codec_name
from discdash.progress import Progress, silent

# Where files of several formats lie together, the first of these is read.
READERS: dict[str, tuple[tuple[Kind, ...], Callable[[Reading], list[Draft]]]] = {
    "DISRPT": ((Kind.CONLLU, Kind.RELS), read_disrpt),
    "PDTB 3 standoff": ((Kind.STANDOFF,), read_standoff),
    "PDTB 2": ((Kind.PDTB2_PIPES, Kind.PDTB2_CSV), read_pdtb2),
    "CoNLL-2015/2016": ((Kind.CONLL_RELATIONS,), read_conll2016),
    "discdash's analyses": ((Kind.ANALYSES,), read_analyses),
    "table": ((Kind.WORKBOOK, Kind.JSON_TABLE, Kind.TEXT), read_tables),
}

GUM_NOTES = (
    "GUM's UD trees are gold, but its constituent trees are parser output from gold tags, so "
    "PTB against UD is not a like-for-like comparison.",
    "GUM's PDTB-style layer, GDTB, was converted from its other discourse annotations, so its "
    "implicit labels are noisier than the PDTB's.",
    "Scores on GUM cannot be compared with the papers' PDTB scores.",
)
_GUM_ID = re.compile(r"(?:GUM|GENTLE)_([a-z]+)_")


def read_files(
    files: Sequence[SourceFile], options: ImportOptions, progress: Progress = silent
) -> tuple[Corpus, ImportReport]:
    """The corpus with the syntax that its files have, and with every document in a split."""
    guesses: dict[str, str] = {}
    encoding = options.encoding and codec_name(options.encoding)
    files = [replace(file, encoding=encoding, guesses=guesses) for file in files]
    by_kind: dict[Kind, list[SourceFile]] = defaultdict(list)
    for file in files:
        by_kind[kind_of(file)].append(file)
    reading = Reading(dict(by_kind), options, progress)
    report = reading.report
    if exported := read_export(files, reading):
        return exported, report
    drafts = _read(reading, files)
    reading.account_for_defects()
    settle_labels(drafts, reading)
    _add_splits_and_genres(drafts, files, reading)
    report.warnings[:0] = guesses.values()
    documents = [each for draft in _distinct(drafts, report) if (each := finish(draft, report))]
    if not any(document.relations or document.connectives for document in documents):
        raise _nothing_usable(files, report)
    report.warn_of_flaws()
    reading.settle_language([" ".join(document.forms[:600]) for document in documents])
    if any(each.type == "unknown" for document in documents for each in document.relations):
        reading.note(
            "The files do not say which relations are implicit. Experiments on them need the "
            "scope 'untyped', and mix in explicit ones, whose connective makes them easier."
        )
    documents, note = apply_scheme(documents, "given")
    notes = [*reading.notes, note] if note else reading.notes
    return make_corpus("", documents, reading.language, notes, report.by_reason()), report


def _read(reading: Reading, files: Sequence[SourceFile]) -> list[Draft]:
    formats = [name for name, (kinds, _) in READERS.items() if reading.of_kind(*kinds)]
    if not formats:
        raise _nothing_usable(files, reading.report)
    reading.report.format = formats[0]
    for other in formats[1:]:
        if other != "table":  # any raw text or README passes for one at this stage
            reading.report.warn(f"The {other} files that lie here too were not read.")
    return READERS[formats[0]][1](reading)


def _add_splits_and_genres(
    drafts: list[Draft], files: Sequence[SourceFile], reading: Reading
) -> None:
    lists = [file for file in files if file.path.name == "splits.md"]
    listed = listed_splits(lists[0].lines()) if lists else {}
    for draft in drafts:
        draft.split = listed.get(draft.id, draft.split)
        if draft.split == "cv":
            draft.split = "cv-split"
            reading.report.warn("The split cv is called cv-split here: cv is cross-validation.")
        if match := _GUM_ID.match(draft.id):
            draft.genre = match[1]
    if drafts and all(_GUM_ID.match(draft.id) for draft in drafts):
        has_trees = any(sentence.brackets for sentence in drafts[0].sentences)
        reading.notes[:0] = GUM_NOTES if has_trees else GUM_NOTES[1:]


def _distinct(drafts: Sequence[Draft], report: ImportReport) -> Iterator[Draft]:
    """Give each document its own id, and drop second copies, which would count twice."""
    seen: dict[str, list[Draft]] = defaultdict(list)
    taken = {draft.id for draft in drafts}
    for draft in drafts:
        earlier = seen[draft.id]
        if any((each.split, each.forms()) == (draft.split, draft.forms()) for each in earlier[:20]):
            drop(draft, "second copy of a document", "relation in a second copy", report)
            continue
        earlier.append(draft)
        while len(earlier) > 1 and draft.id in taken:
            draft.id += f" ({len(earlier)})"
        taken.add(draft.id)
        yield draft


def _nothing_usable(files: Sequence[SourceFile], report: ImportReport) -> DiscdashError:
    if not files:
        return DiscdashError("There are no files here. Name the corpus's file, folder or zip.")
    if len(files) == 1 and not files[0].opening().strip():
        return Place(files[0].name).error("the file is empty", "Check that it was saved in full.")
    if len(files) == 1 and kind_of(files[0]) is Kind.BINARY:
        cause = "this is binary data, or text with NUL characters in it"
        return Place(files[0].name).error(cause, "Save it as UTF-8 text, as xlsx or in a zip.")
    if not report.skips:
        others = f" or the {len(files) - 1} other files" if len(files) > 1 else ""
        return Place(files[0].name).error(
            f"no relations or connectives were found in this file{others}",
            "Give DISRPT, PDTB or CoNLL files, or a CSV, TSV, xlsx or JSON Lines table with the "
            "headers arg1, arg2 and sense above its rows. Raw texts need --texts, or the page "
            "Add texts.",
        )
    # A relation's reason says more than its document's.
    first = next((skip for skip in report.skips if skip.unit == "relation"), report.skips[0])
    reasons = Counter(skip.reason for skip in report.skips).most_common(4)
    counted = ", ".join(f"{reason} ({count:,})" for reason, count in reasons)
    return Place(first.file, first.line).error(
        f"{first.reason}, and nothing else in the corpus is usable. Skipped: {counted}",
        "Its licensed text is replaced by underscores: restore it first, for DISRPT with "
        "its process_underscore script."
        if first.reason in (MASKED_DOCUMENT, MASKED_RELATION)
        else "Check the columns against docs/formats.md.",
    )
