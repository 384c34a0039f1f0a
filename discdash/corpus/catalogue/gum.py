"""GUM 11.1 with its PDTB-style layer, the default real corpus."""

from pathlib import Path

from discdash.corpus.catalogue.record import Published, read_checksums
from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import files_at
from discdash.corpus.ingest.assembly import read_files
from discdash.corpus.model import Corpus
from discdash.corpus.report import ImportReport
from discdash.progress import Progress


def _read(folder: Path, progress: Progress) -> tuple[Corpus, ImportReport]:
    return read_files(files_at(folder), ImportOptions(language="en"), progress)


RECORD = Published(
    title="GUM",
    about="Written and spoken texts of many genres, with gold UD trees and constituent trees.",
    language="English",
    size="35 MB",
    supports="Training and testing of every task, under PTB and UD.",
    credit="Amir Zeldes and the annotators named in its LICENSE.txt (Zeldes, 2017).",
    terms="Annotations CC BY 4.0; texts under several CC licences, some non-commercial.",
    repository="amir-zeldes/gum",
    commit="72ce5ac14978a324c2fd18d49484e65292cbe316",  # tag V11.1.0
    mirror_folder="gum",
    checksums=read_checksums("gum.sha256"),
    read=_read,
)
