"""GUM 11.1 with its PDTB-style layer, the default real corpus."""

from pathlib import Path

from discdash.corpus.catalogue.record import Published
from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import files_at
from discdash.corpus.ingest.assembly import read_files
from discdash.corpus.model import Corpus
from discdash.corpus.report import ImportReport
from discdash.progress import Progress, silent


def checksums() -> dict[str, str]:
    lines = Path(__file__).with_name("gum.sha256").read_text(encoding="ascii").splitlines()
    return {name: digest for digest, name in map(str.split, lines)}


def fetch_gum(progress: Progress = silent) -> Corpus:
    from discdash.corpus.library import fetch_corpus

    return fetch_corpus("gum", progress)


def _read(folder: Path, progress: Progress) -> tuple[Corpus, ImportReport]:
    return read_files(files_at(folder), ImportOptions(language="en"), progress)


RECORD = Published(
    title="GUM",
    repository="amir-zeldes/gum",
    commit="72ce5ac14978a324c2fd18d49484e65292cbe316",  # tag V11.1.0
    mirror_folder="gum",
    checksums=checksums(),
    read=_read,
)
