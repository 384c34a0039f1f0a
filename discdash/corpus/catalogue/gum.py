"""GUM 11.1 with its PDTB-style layer, the default real corpus."""

import os
from pathlib import Path

from filelock import FileLock

from discdash.corpus.formats.reader_input import ImportOptions
from discdash.corpus.formats.sources import files_at
from discdash.corpus.ingest.assembly import read_files
from discdash.corpus.library import downloads_path, load_corpus, stored_path
from discdash.corpus.model import Corpus
from discdash.corpus.serialization import write_corpus
from discdash.progress import Progress, silent, stage

COMMIT = "72ce5ac14978a324c2fd18d49484e65292cbe316"  # tag V11.1.0
URL = f"https://raw.githubusercontent.com/amir-zeldes/gum/{COMMIT}"


def checksums() -> dict[str, str]:
    """The SHA-256 of each file that is needed, by its path in GUM's repository."""
    lines = Path(__file__).with_name("gum.sha256").read_text(encoding="ascii").splitlines()
    return {name: digest for digest, name in map(str.split, lines)}


def download_gum(progress: Progress = silent) -> Path:
    """The folder with GUM's `dep/`, `const/` and `splits.md`, downloading what it lacks."""
    from discdash.corpus.catalogue.download import download

    mirror = os.environ.get("DISCDASH_MIRROR", "").strip()
    folder = downloads_path("gum")
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(folder.with_suffix(".lock")):
        download(f"{mirror.rstrip('/')}/gum" if mirror else URL, checksums(), folder, progress)
    return folder


def fetch_gum(progress: Progress = silent) -> Corpus:
    """Download GUM and store it as the corpus `gum`, unless that is done already."""
    if not stored_path("gum").is_file():
        folder = download_gum(stage(progress, 0, 0.7))
        files = files_at(folder)
        corpus, report = read_files(files, ImportOptions(language="en"), stage(progress, 0.7, 1))
        write_corpus(corpus, stored_path("gum"), report.to_json())
    return load_corpus("gum")
