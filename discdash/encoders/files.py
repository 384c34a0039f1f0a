"""What an encoder's folder holds, found without loading it."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import Any

from discdash.files.paths import cache_dir
from discdash.files.storage import digest_of, read_json, write_json

CONFIG, TOKENIZER, WEIGHTS = "config.json", "tokenizer.json", "model.safetensors"
WEIGHT_FILES = (WEIGHTS, "pytorch_model.bin")
TOKENIZER_FILES = (
    (TOKENIZER,),
    ("vocab.txt",),
    ("vocab.json", "merges.txt"),
    ("sentencepiece.bpe.model",),
    ("spiece.model",),
    ("spm.model",),
)
"""Any one of these sets makes a tokenizer."""

_ROBERTA_TYPES = ("roberta", "xlm-roberta", "camembert")
_LARGE_BYTES = 10_000_000


def is_whole(folder: Path) -> bool:
    """Whether a folder has an encoder's shape, weights and tokenizer."""
    return (
        (folder / CONFIG).is_file()
        and any((folder / file).is_file() for file in WEIGHT_FILES)
        and any(all((folder / file).is_file() for file in files) for files in TOKENIZER_FILES)
    )


def read_config(folder: Path) -> dict[str, Any]:
    """The content of config.json, or nothing if it cannot be read."""
    with suppress(OSError, ValueError, TypeError):
        return dict(read_json(folder / CONFIG))
    return {}


def has_roberta_architecture(folder: Path) -> bool:
    config = read_config(folder)
    return (
        config.get("model_type") in _ROBERTA_TYPES
        and config.keys() >= {"layer_norm_eps", "pad_token_id"}
        and config.get("hidden_act", "gelu") == "gelu"
        and config.get("position_embedding_type", "absolute") == "absolute"
        and config.get("dtype", config.get("torch_dtype")) != "bfloat16"  # numpy has no such type
    )


def runs_without_torch(folder: Path) -> bool:
    has_files = (folder / WEIGHTS).is_file() and (folder / TOKENIZER).is_file()
    return has_files and has_roberta_architecture(folder)


def layer_weights(folder: Path) -> int | None:
    """About how many weights each word piece passes through, if config.json says."""
    config = read_config(folder)
    width = config.get("hidden_size") or config.get("dim")
    layers = config.get("num_hidden_layers") or config.get("n_layers")
    return 12 * width**2 * layers if isinstance(width, int) and isinstance(layers, int) else None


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
