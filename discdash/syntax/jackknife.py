"""Held-out parses of the shipped parser's own training text: tags and arcs, and none of the text.

A parser is too good on what it was trained on, so a classifier trained on those parses would
trust syntax more than it should.
"""

import hashlib
from collections.abc import Sequence
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

from discdash.files.storage import read_bundle, write_bundle
from discdash.syntax.sentence import Sentence

_LAYERS = ("upos", "xpos", "heads", "deprels")


def sentence_key(forms: Sequence[str]) -> int:
    digest = hashlib.blake2b("\t".join(forms).encode(errors="replace"), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def write_jackknife(sentences: Sequence[Sentence], target: Path) -> None:
    import numpy as np

    arrays: dict[str, np.ndarray] = {
        "keys": np.array([sentence_key(each.forms) for each in sentences], np.int64),
        "lengths": np.array([len(each) for each in sentences], np.uint16),
    }
    values = {}
    for layer in _LAYERS:
        column = [value for each in sentences for value in getattr(each, layer)]
        distinct, codes = np.unique(column, return_inverse=True)
        values[layer], arrays[layer] = distinct.tolist(), codes.astype(np.uint16)
    write_bundle(target, values, arrays, compress=True)


def read_jackknife(path: Path) -> dict[int, dict[str, Any]]:
    """By `sentence_key`, the layers to give to `Sentence`."""
    values, arrays = read_bundle(path)
    columns = {name: [values[name][code] for code in arrays[name].tolist()] for name in _LAYERS}
    bounds = pairwise(accumulate(arrays["lengths"].tolist(), initial=0))
    return {
        key: {name: tuple(column[start:end]) for name, column in columns.items()}
        for key, (start, end) in zip(arrays["keys"].tolist(), bounds, strict=True)
    }
