"""The steps of an import, each cached on disk under the content that goes into it."""

import shutil
from collections.abc import Callable, Sequence
from dataclasses import asdict
from pathlib import Path

from filelock import FileLock

from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import SourceFile, content_digest, files_at
from discdash.corpus.model import Corpus
from discdash.corpus.serialization import (
    is_stored_corpus,
    is_whole,
    make_corpus,
    read_corpus,
    read_header,
    read_report,
    write_corpus,
)
from discdash.corpus.splits import NOTE_PREFIX, SCHEMES, apply_scheme
from discdash.errors import require_choice
from discdash.files.paths import cache_dir
from discdash.files.storage import atomic, digest_of
from discdash.progress import Progress
from discdash.syntax.parser_files import added_parsers, parser_file, shipped_parser_file

_IMPORT_VERSION = 5
"""Raise this when a reader starts to give another result for the same files."""


def tokenizers() -> str:
    """Changes with the parsers at hand, one of which may cut a corpus's raw text into tokens."""
    files = [shipped_parser_file(), *added_parsers().values()]
    return " ".join(f"{file.name}:{file.stat().st_size}" for file in files)


def staged_path(path: Path, options: ImportOptions, progress: Progress) -> Path:
    """The stored form of the corpus at a path, before any parsing."""
    return path if is_stored_corpus(path) else staged_files(files_at(path), options, progress)


def staged_files(files: Sequence[SourceFile], options: ImportOptions, progress: Progress) -> Path:
    def build(target: Path) -> None:
        from discdash.corpus.ingest.assembly import read_files

        corpus, report = read_files(files, options, progress)
        write_corpus(corpus, target, report.to_json())

    return _cached([_IMPORT_VERSION, content_digest(files), asdict(options), tokenizers()], build)


def with_split(stored: Path, scheme: str) -> Path:
    require_choice("split", scheme, SCHEMES)

    def resplit(corpus: Corpus) -> Corpus:
        documents, note = apply_scheme(corpus.documents, scheme)
        notes = [*(each for each in corpus.notes if not each.startswith(NOTE_PREFIX)), note]
        return make_corpus(
            corpus.name, documents, corpus.language, notes, corpus.skipped, corpus.models
        )

    return stored if scheme == "given" else _derived(stored, scheme, resplit)


def with_parses(stored: Path, progress: Progress) -> Path:
    from discdash.corpus.ingest.completion import has_gaps, with_syntax
    from discdash.corpus.parses import predicted_syntax_digest

    language = read_header(stored)["language"]
    parser = predicted_syntax_digest(language) if parser_file(language) else None

    def complete(corpus: Corpus) -> Corpus:
        return with_syntax(corpus, progress) if has_gaps(corpus) else corpus

    return _derived(stored, ["syntax", parser], complete)


def copy_stored(source: Path, target: Path) -> None:
    with atomic(target) as temporary:
        shutil.copyfile(source, temporary)


def _derived(stored: Path, step: object, change: Callable[[Corpus], Corpus]) -> Path:
    report = read_report(stored)

    def build(target: Path) -> None:
        corpus = read_corpus(stored, "")
        if (changed := change(corpus)) is corpus:
            copy_stored(stored, target)
        else:
            write_corpus(changed, target, report)

    return _cached([_IMPORT_VERSION, read_header(stored), report, step], build)


def _cached(inputs: object, build: Callable[[Path], None]) -> Path:
    target = cache_dir("corpora") / f"{digest_of(inputs)}.json.gz"
    if not is_whole(target):
        with FileLock(target.with_suffix(".lock")):
            if not is_whole(target):
                build(target)
    return target
