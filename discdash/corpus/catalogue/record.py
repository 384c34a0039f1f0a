"""All that is needed to fetch a published corpus and to read it."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path

from filelock import FileLock

from discdash.corpus.catalogue.download import download
from discdash.corpus.model import Corpus
from discdash.corpus.report import ImportReport
from discdash.progress import Progress


@dataclass(frozen=True)
class Published:
    title: str
    repository: str  # owner/name on GitHub
    commit: str
    mirror_folder: str  # its folder under DISCDASH_MIRROR
    checksums: Mapping[str, str]  # the SHA-256 of each file that is needed, by its path
    read: Callable[[Path, Progress], tuple[Corpus, ImportReport]]

    def download(self, folder: Path, progress: Progress) -> None:
        mirror = os.environ.get("DISCDASH_MIRROR", "").strip().rstrip("/")
        origin = f"https://raw.githubusercontent.com/{self.repository}/{self.commit}"
        source = f"{mirror}/{self.mirror_folder}" if mirror else origin
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            download(source, self.checksums, folder, progress)

    def is_in(self, folder: Path) -> bool:
        return all((folder / name).is_file() for name in self.checksums)
