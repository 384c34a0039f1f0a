"""Seeded partitions of documents."""

from collections.abc import Sequence

from discdash.corpus.model import Document
from discdash.files.storage import digest_of

FOLDS = 5
_HELD_OUT_PARTS = 6


def partition(documents: Sequence[Document], parts: int) -> list[list[Document]]:
    """Split documents into `parts`, stratified by genre and independent of their order."""
    shuffled = sorted(documents, key=lambda document: (document.genre, digest_of(document.id)))
    return [shuffled[at::parts] for at in range(parts)]


def without(documents: Sequence[Document], removed: Sequence[Document]) -> list[Document]:
    ids = {document.id for document in removed}
    return [document for document in documents if document.id not in ids]


def hold_out_dev(documents: Sequence[Document]) -> tuple[list[Document], list[Document]]:
    """Five sixths to train on and one sixth to tune on. A single document is used for both."""
    dev = partition(documents, _HELD_OUT_PARTS)[0]
    return without(documents, dev) or dev, dev
