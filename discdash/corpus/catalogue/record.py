"""All that is needed to choose a published corpus, to fetch it and to read it."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from filelock import FileLock

from discdash.corpus.catalogue.download import download
from discdash.corpus.model import Corpus
from discdash.corpus.report import ImportReport
from discdash.progress import Progress


@dataclass(frozen=True, kw_only=True)
class Published:
    title: str
    about: str
    language: str  # its name in English
    size: str  # of the download
    supports: str
    credit: str
    terms: str
    repository: str  # owner/name on GitHub
    commit: str
    mirror_folder: str  # its folder under DISCDASH_MIRROR
    checksums: Mapping[str, str]  # each file's SHA-256, or else its git blob id, by its path
    read: Callable[[Path, Progress], tuple[Corpus, ImportReport]]
    # The files of each split, if `read` can do without some splits.
    split_files: Mapping[str, Sequence[str]] = field(default_factory=dict)

    @property
    def address(self) -> str:
        return f"https://github.com/{self.repository}/tree/{self.commit}"

    def download(self, folder: Path, progress: Progress) -> None:
        mirror = os.environ.get("DISCDASH_MIRROR", "").strip().rstrip("/")
        origin = f"https://raw.githubusercontent.com/{self.repository}/{self.commit}"
        source = f"{mirror}/{self.mirror_folder}" if mirror else origin
        folder.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{folder}.lock"):
            download(source, self.checksums, folder, progress)

    def is_in(self, folder: Path) -> bool:
        return all((folder / name).is_file() for name in self.checksums)

    def splits_in(self, folder: Path) -> list[str]:
        """The splits that could be read though the download is not complete."""
        return whole_splits(self.split_files, folder)


def whole_splits(split_files: Mapping[str, Sequence[str]], folder: Path) -> list[str]:
    return [
        split
        for split, names in split_files.items()
        if all((folder / name).is_file() for name in names)
    ]


def read_checksums(file_name: str) -> dict[str, str]:
    """A list in this package, laid out as `sha256sum` writes it."""
    lines = Path(__file__).with_name(file_name).read_text(encoding="ascii").splitlines()
    return {name: digest for digest, name in map(str.split, lines)}
