"""What this machine has of an encoder, found without loading it."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path

from discdash.files.paths import cache_dir
from discdash.files.storage import digest_of, read_json, write_json

_LARGE_BYTES = 10_000_000
_WEIGHT_FILES = ("model.safetensors", "pytorch_model.bin")
_TOKENIZER_FILES = (
    ("tokenizer.json",),
    ("vocab.txt",),
    ("vocab.json", "merges.txt"),
    ("sentencepiece.bpe.model",),
    ("spiece.model",),
    ("spm.model",),
)
"""Any one of these sets makes a tokenizer."""


def content_digest(file: Path) -> str:
    """A file's SHA-256. A large file is read again only after it has changed."""
    status = file.stat()
    if status.st_size < _LARGE_BYTES:
        return hashlib.sha256(file.read_bytes()).hexdigest()
    version = [str(file.resolve()), status.st_size, status.st_mtime_ns, status.st_ctime_ns]
    note = cache_dir("digests") / f"{digest_of(version)}.json"
    with suppress(OSError, ValueError):
        return read_json(note)
    with file.open("rb") as stream:
        digest = hashlib.file_digest(stream, "sha256").hexdigest()
    write_json(note, digest)
    return digest


def is_downloaded(name: str) -> bool:
    """Whether a published encoder's shape, weights and tokenizer are all in the cache."""
    return (
        _local_file(name, "config.json") is not None
        and any(_local_file(name, file) for file in _WEIGHT_FILES)
        and any(all(_local_file(name, file) for file in files) for files in _TOKENIZER_FILES)
    )


def layer_weights(name: str) -> int | None:
    """About how many weights each word piece passes through, if that is known with no download."""
    if not (file := _local_file(name, "config.json")):
        return None
    try:
        shape = json.loads(file.read_bytes())
        width = shape.get("hidden_size") or shape["dim"]
        return 12 * int(width) ** 2 * int(shape.get("num_hidden_layers") or shape["n_layers"])
    except (ValueError, KeyError, TypeError, AttributeError):
        return None


def _local_file(name: str, file: str) -> Path | None:
    if Path(name).is_dir():
        return path if (path := Path(name, file)).is_file() else None
    from huggingface_hub import try_to_load_from_cache

    try:
        found = try_to_load_from_cache(name, file)
    except ValueError:
        return None
    return Path(found) if isinstance(found, str) else None
