"""Six PDTB-style corpora, from the DISRPT 2025 shared task's sample release of May 2025."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from discdash.corpus.catalogue import INCOMPLETE
from discdash.corpus.catalogue.record import Published, read_checksums, whole_splits
from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import files_at
from discdash.corpus.ingest.assembly import read_files
from discdash.corpus.ingest.completion import has_gaps, with_syntax
from discdash.corpus.model import Corpus
from discdash.corpus.report import ImportReport
from discdash.progress import Progress, stage

_CHECKSUMS = read_checksums("disrpt.checksums")
_STANZA = "Its tags and trees are Stanza's output, not gold."
_SAMPLE_RELEASE = "These are the files of DISRPT 2025's sample release, not its final data."
_NO_LICENCE = "No licence is stated."


def _read(
    split_files: Mapping[str, Sequence[str]], notes: Sequence[str], folder: Path, progress: Progress
) -> tuple[Corpus, ImportReport]:
    present = whole_splits(split_files, folder)
    wanted = {name for split in present for name in split_files[split]}
    files = [file for file in files_at(folder) if file.name in wanted]
    corpus, report = read_files(files, ImportOptions(), stage(progress, 0, 0.8))
    if lacking := [split for split in split_files if split not in present]:
        notes = [
            f"{INCOMPLETE}the files of {' and '.join(lacking)} could not be fetched, so these are "
            "not the published splits. Fetch it again to complete it.",
            *notes,
        ]
    corpus = replace(corpus, notes=(*notes, *corpus.notes))
    return with_syntax(corpus, stage(progress, 0.8, 1)) if has_gaps(corpus) else corpus, report


def _record(name: str, caution: str, **described: str) -> Published:
    """`caution` is what a reader of its scores should know."""
    checksums = {path: digest for path, digest in _CHECKSUMS.items() if f"/{name}/" in path}
    split_files = {
        split: files
        for split in ("train", "dev", "test")
        if (files := [path for path in checksums if f"_{split}." in path])
    }
    credit = "{title}: {credit} {terms}".format(**described)
    return Published(
        **described,
        repository="disrpt/sharedtask2025",
        commit="30efe3716d6ff31ef583ab0103caccffba78286c",
        mirror_folder="disrpt",
        checksums=checksums,
        read=partial(_read, split_files, [credit, caution, _SAMPLE_RELEASE]),
        split_files=split_files,
    )


def _ted(name: str, language: str, size: str) -> Published:
    return _record(
        name,
        f"{_STANZA} It has six talks, so intervals are wide or missing.",
        title=f"TED-MDB in {language}",
        about="Six TED talks, the same in each language, with Stanza's UD trees.",
        language=language,
        size=size,
        supports="Testing of every task, under UD. It has no training split.",
        credit="Zeyrek, Mendes, Grishina, Kurfalı, Gibbon and Ogrodniczuk (2019).",
        terms="CC BY 4.0.",
    )


TED_ENGLISH = _ted("eng.pdtb.tedm", "English", "about 1 MB")
TED_PORTUGUESE = _ted("por.pdtb.tedm", "Portuguese", "1 MB")
TED_TURKISH = _ted("tur.pdtb.tedm", "Turkish", "1 MB")
LUNA = _record(
    "ita.pdtb.luna",
    "Its tags are Stanza's output, not gold, and the finer ones are not the PTB's. Its dependency "
    "trees do not fit its utterances, and are not used.",
    title="LUNA",
    about="Sixty spoken help-desk dialogues, with Stanza's tags but no usable trees.",
    language="Italian",
    size="3 MB",
    supports="Training and testing of every task, with features that need no tree.",
    credit="Tonelli, Riccardi, Prasad and Joshi (2010).",
    terms=_NO_LICENCE,
)
CRPC = _record(
    "por.pdtb.crpc",
    _STANZA,
    title="CRPC-DB",
    about="News, fiction and didactic texts, with Stanza's UD trees.",
    language="Portuguese",
    size="about 25 MB",
    supports="Training and testing of every task, under UD.",
    credit="Mendes and Lejeune (2022).",
    terms="CC BY-NC-ND 4.0.",
)
THAI = _record(
    "tha.pdtb.tdtb",
    "Its tags were annotated by hand, and the finer ones are not the PTB's. Its dependency trees "
    "are a parser's output, not gold.",
    title="Thai TDTB",
    about="180 news articles from LST20, with gold tags and a parser's UD trees.",
    language="Thai",
    size="about 45 MB",
    supports="Training and testing of connectives and explicit relations, under UD. It has no "
    "implicit relations.",
    credit="The Thai Discourse Treebank project at Chulalongkorn University.",
    terms=_NO_LICENCE,
)
