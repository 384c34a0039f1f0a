"""Word vectors that are too large to ship, and are fetched by name."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from discdash.files.paths import data_dir
from discdash.progress import Progress, stage
from discdash.representations.readers import convert
from discdash.representations.store import About, read_about, read_representation

ENCODER_VECTORS = "roberta-200"
_GLOVE_REPOSITORY, _GLOVE_FILE = "stanfordnlp/glove", "glove.6B.zip"
_GLOVE_COMMIT = "1db2080b2d94def6e5b0386a523102f9d8849e9d"
_SHIPPED_VOCABULARY = "hlbl-50"


@dataclass(frozen=True)
class PublishedVectors:
    origin: str
    download: str
    terms: str
    write: Callable[[Path, About, Progress], None]  # makes a folder in the store's format


def _write_roberta(folder: Path, about: About, progress: Progress) -> None:
    from discdash.encoders.weights import fetch_weights
    from discdash.representations.from_encoder import write_encoder_vectors

    encoder = fetch_weights(stage(progress, 0, 0.8))
    progress(0.8, "Reading the encoder's word vectors")
    shipped = data_dir() / "vectors" / _SHIPPED_VOCABULARY
    words = read_representation(shipped, _SHIPPED_VOCABULARY, read_about(shipped)).words
    write_encoder_vectors(folder, encoder, 200, words, about)


def _write_glove(size: int, folder: Path, about: About, progress: Progress) -> None:
    from discdash.encoders import hub

    archive = hub.download(_GLOVE_REPOSITORY, _GLOVE_FILE, _GLOVE_COMMIT, stage(progress, 0, 0.7))
    convert(archive, folder, stage(progress, 0.7, 1), member=f"glove.6B.{size}d.txt", about=about)


def _glove(size: int) -> PublishedVectors:
    return PublishedVectors(
        "GloVe (Pennington, Socher and Manning 2014), from 6 billion words of Wikipedia and news",
        "862 MB, for all four sizes",
        "the Public Domain Dedication and License 1.0",
        partial(_write_glove, size),
    )


CATALOGUE = {
    ENCODER_VECTORS: PublishedVectors(
        "The input embeddings of roberta-base (Liu et al. 2019), reduced by PCA",
        "roberta-base, 500 MB, which the accurate tier shares",
        "the MIT licence",
        _write_roberta,
    ),
    "glove": _glove(300),
    **{f"glove-{size}": _glove(size) for size in (50, 100, 200)},
}
