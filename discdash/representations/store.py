"""A representation as a folder: `about.json`, `arrays.npz` and, unless quantised, `vectors.f32`."""

import hashlib
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

import numpy as np

from discdash.errors import DiscdashError
from discdash.files.storage import read_bundle, read_json, write_bundle, write_json
from discdash.representations.base import Clusters, Embedding, Representation

FORMAT_VERSION = 1
ABOUT = "about.json"
_ARRAYS = "arrays.npz"
_VECTORS = "vectors.f32"  # little-endian, row by row, so that it can be memory-mapped

About = dict[str, Any]
"""format, kind, size, words, lowercased, digest, and whatever says where it came from."""


def write_vectors(
    folder: Path, batches: Iterable[tuple[Sequence[str], np.ndarray]], about: About
) -> None:
    """Streams words and their vectors to disk. `about` is read once the batches are spent."""
    folder.mkdir()
    words: list[str] = []
    content = hashlib.sha256()
    with (folder / _VECTORS).open("wb") as stream:
        for batch_words, vectors in batches:
            words += batch_words
            data = vectors.astype("<f4").tobytes()
            stream.write(data)
            content.update(data)
    _finish(folder, "embedding", vectors.shape[1], {"words": words}, {}, about, content.hexdigest())


def write_quantised(folder: Path, words: Sequence[str], vectors: np.ndarray, about: About) -> None:
    """One byte per number and one scale per word."""
    scales = (np.maximum(np.abs(vectors).max(axis=1, keepdims=True), 1e-12) / 127).astype("<f4")
    arrays = {"codes": np.rint(vectors / scales).astype(np.int8), "scales": scales}
    _finish(folder, "embedding", vectors.shape[1], {"words": list(words)}, arrays, about)


def write_clusters(
    folder: Path, words: Sequence[str], paths: Sequence[str], counts: Sequence[int], about: About
) -> None:
    """`paths` and `counts` have one item per word."""
    index = {path: number for number, path in enumerate(sorted(set(paths)))}
    arrays = {
        "cluster_of": np.array([index[path] for path in paths], "<i4"),
        "counts": np.array(counts, "<i8"),
    }
    header = {"words": list(words), "paths": list(index)}
    _finish(folder, "clusters", len(index), header, arrays, about)


def _finish(
    folder: Path,
    kind: str,
    size: int,
    header: dict[str, list[str]],
    arrays: dict[str, np.ndarray],
    about: About,
    vectors_digest: str = "",
) -> None:
    content = hashlib.sha256(json.dumps([header, vectors_digest]).encode())
    for array in arrays.values():
        content.update(array.tobytes())
    write_bundle(folder / _ARRAYS, header, arrays, compress=True)
    facts = {
        "format": FORMAT_VERSION,
        "kind": kind,
        "size": size,
        "words": len(header["words"]),
        "lowercased": _is_lowercased(header["words"]),
        "digest": content.hexdigest()[:16],
    }
    write_json(folder / ABOUT, facts | about)


def _is_lowercased(words: Sequence[str]) -> bool:
    """Lower-cased vocabularies still hold markers such as <UNK>, *UNKNOWN* and NUMBER."""
    with_capitals = [word for word in words if word != word.lower() and word[0].isalpha()]
    return set(with_capitals) <= {"UNK", "UNKNOWN", "UUUNKKK", "NUM", "NUMBER", "PAD", "PADDING"}


def read_about(folder: Path) -> About:
    try:
        about = read_json(folder / ABOUT)
        newer = about["format"] > FORMAT_VERSION
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise _damaged(folder, error) from None
    if newer:
        raise DiscdashError(
            f"{folder} was written by a newer discdash (format {about['format']}; this one reads "
            f"up to {FORMAT_VERSION}). Upgrade discdash, or add the vectors again."
        )
    return about


def read_representation(folder: Path, name: str, about: About) -> Representation:
    """An embedding is cut to the size that `about` gives."""
    try:
        header, arrays = read_bundle(folder / _ARRAYS)
        shared = (name, about["digest"], header["words"], about["lowercased"])
        if about["kind"] == "clusters":
            return Clusters(*shared, header["paths"], arrays["cluster_of"], arrays["counts"])
        if "codes" in arrays:
            vectors = arrays["codes"][:, : about["size"]] * arrays["scales"]
            return Embedding(*shared, vectors, about.get("listed"))
        shape = (about["words"], about["size"])
        return Embedding(*shared, np.asarray(np.memmap(folder / _VECTORS, "<f4", "r", shape=shape)))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile) as error:
        raise _damaged(folder, error) from None


def _damaged(folder: Path, error: Exception) -> DiscdashError:
    return DiscdashError(f"{folder} is damaged ({error}). Remove it and add the vectors again.")
