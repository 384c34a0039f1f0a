"""What a worker with no access to the user's disk needs in order to compute a cell."""

import tempfile
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from discdash.corpus.library import load_corpus
from discdash.corpus.serialization import write_corpus
from discdash.encoders import encoder_digest
from discdash.files.paths import home
from discdash.files.storage import read_json
from discdash.network.lexicon import own_lexicon_file
from discdash.network.named import SHIPPED
from discdash.progress import Progress
from discdash.representations import library
from discdash.representations.store import ABOUT
from discdash.runs.config import config_to_dict
from discdash.runs.training import corpus_for
from discdash.sweeps.cells import Cell
from discdash.sweeps.local import request_for
from discdash.sweeps.worker import Request
from discdash.syntax.parser_files import added_parsers


@dataclass
class Shipment:
    """The files to send to Dask's workers, by their path in a worker's data folder."""

    progress: Progress
    files: dict[str, bytes] = field(default_factory=dict)

    def pack(self, cell: Cell) -> tuple[Request, list[str]]:
        """The cell's request, with names replaced by digests, and the files that it needs."""
        config, request = cell.config.canonical(), request_for(cell)
        places: list[str] = []
        if config.uses_parser:
            for name in (*config.corpora, *cell.on):
                parsed = corpus_for(config, name, self.progress)  # parsed here, once
                self._mirror(home().glob(f"cache/parses/{parsed.digest}-*.json.gz"), places)
                self._mirror(filter(None, [added_parsers().get(parsed.language.lower())]), places)
        if config.uses_network:
            self._mirror(filter(Path.is_file, [own_lexicon_file()]), places)
        if config.trained_network not in ("", SHIPPED):
            place = f"runs/{config.trained_network}"
            self._folder(home() / place, place, places)
        config = config.with_resources(partial(self._resource, places))
        own, *also = (self._corpus(name, places) for name in config.corpora)
        settings = config_to_dict(config) | {"corpus": own, "also": also}
        on = [self._corpus(name, places) for name in cell.on]
        return request | {"settings": settings, "on": on}, places

    def _corpus(self, name: str, places: list[str]) -> str:
        corpus = load_corpus(name)
        places.append(place := f"corpora/{corpus.digest}.json.gz")
        if place not in self.files:
            with tempfile.TemporaryDirectory() as folder:
                write_corpus(corpus, file := Path(folder) / "corpus")
                self.files[place] = file.read_bytes()
        return corpus.digest

    def _resource(self, places: list[str], kind: str, name: str) -> str:
        if kind == "lexicon":
            self._mirror(home().glob(f"lexicons/{name}.json"), places)
            self._mirror(home().glob(f"cache/lexicons/{name}-*.json"), places)
        if kind == "encoder" and Path(name).is_dir():
            self._folder(Path(name), place := f"encoders/{encoder_digest(name)}", places)
            return place
        if kind != "representation" or name in library.SHIPPED:
            return name
        digest = library.representation_digest(name)
        stored = [Path(name).expanduser() / ABOUT]
        stored += [*home().glob(f"vectors/*/{ABOUT}"), *home().glob(f"cache/vectors/*/{ABOUT}")]
        about = next(each for each in stored if _describes(each, digest))
        self._folder(about.parent, f"vectors/{digest}", places)
        return digest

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
