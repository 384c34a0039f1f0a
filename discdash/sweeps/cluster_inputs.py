"""What a worker with no access to the user's disk needs in order to compute a cell."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from discdash.corpus.library import load_corpus
from discdash.corpus.serialization import write_corpus
from discdash.files.paths import home
from discdash.files.storage import read_json
from discdash.progress import Progress
from discdash.representations import library
from discdash.representations.encoders import encoder_digest
from discdash.representations.store import ABOUT
from discdash.runs.training import corpus_for
from discdash.sweeps.cells import Cell
from discdash.sweeps.local import request_for
from discdash.sweeps.worker import Request
from discdash.syntax.parser_files import added_parsers
from discdash.tasks.implicit.config import (
    ENCODER_REPRESENTATIONS,
    ImplicitConfig,
    Lexical,
    lexical_settings,
)
from discdash.tasks.implicit.templates import TEMPLATES


@dataclass
class Shipment:
    """Files by their place in a worker's data folder. Names on this machine become digests."""

    progress: Progress
    files: dict[str, bytes] = field(default_factory=dict)

    def pack(self, cell: Cell) -> tuple[Request, list[str]]:
        """The cell as a worker is to see it, and the places of the files that it reads."""
        config, request = cell.config.canonical(), request_for(cell)
        settings: dict[str, Any] = request["settings"]
        places: list[str] = []
        settings["corpus"] = self._corpus(config.corpus, places)
        if config.parse == "predicted":
            parsed = corpus_for(config, progress=self.progress)  # parsed here, once
            self._mirror(home().glob(f"cache/parses/{parsed.digest}-*.json.gz"), places)
            self._mirror(filter(None, [added_parsers().get(parsed.language.lower())]), places)
        if "encoder" in config.resources() and Path(config.encoder).is_dir():
            settings["encoder"] = f"encoders/{encoder_digest(config.encoder)}"
            self._folder(Path(config.encoder), settings["encoder"], places)
        if isinstance(config, ImplicitConfig):
            settings |= lexical_settings(self._lexical(each, places) for each in config.lexicals)
            for name in filter(None, (TEMPLATES[each].lexicon for each in config.extra)):
                self._mirror(home().glob(f"lexicons/{name}.json"), places)
                self._mirror(home().glob(f"cache/lexicons/{name}-*.json"), places)
        return request, places

    def _corpus(self, name: str, places: list[str]) -> str:
        corpus = load_corpus(name)
        places.append(place := f"corpora/{corpus.digest}.json.gz")
        if place not in self.files:
            with tempfile.TemporaryDirectory() as folder:
                write_corpus(corpus, file := Path(folder) / "corpus")
                self.files[place] = file.read_bytes()
        return corpus.digest

    def _lexical(self, lexical: Lexical, places: list[str]) -> Lexical:
        name = lexical.representation
        if name in ("onehot", *ENCODER_REPRESENTATIONS, *library.SHIPPED):
            return lexical
        digest = library.representation_digest(name)
        stored = [Path(name).expanduser() / ABOUT]
        stored += [*home().glob(f"vectors/*/{ABOUT}"), *home().glob(f"cache/vectors/*/{ABOUT}")]
        about = next(each for each in stored if _describes(each, digest))
        self._folder(about.parent, f"vectors/{digest}", places)
        return lexical._replace(representation=digest)

    def _folder(self, folder: Path, place: str, places: list[str]) -> None:
        for file in sorted(filter(Path.is_file, folder.iterdir())):
            self._add(file, f"{place}/{file.name}", places)

    def _mirror(self, files: Iterable[Path], places: list[str]) -> None:
        for file in files:
            self._add(file, file.relative_to(home()).as_posix(), places)

    def _add(self, file: Path, place: str, places: list[str]) -> None:
        places.append(place)
        if place not in self.files:
            self.files[place] = file.read_bytes()


def _describes(about: Path, digest: str) -> bool:
    try:
        return read_json(about)["digest"] == digest
    except (OSError, ValueError, KeyError):
        return False
