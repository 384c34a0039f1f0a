"""Pretrained encoders. Those with RoBERTa's architecture run on the plain install."""

from importlib.util import find_spec
from pathlib import Path

from discdash.encoders.files import content_digest, runs_without_torch
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of

DEFAULT_ENCODER = "roberta-base"


def missing_reason() -> str | None:
    """Why torch cannot be used in this installation, if it cannot."""
    if find_spec("torch") and find_spec("transformers"):
        return None
    return (
        "Training an encoder, or using one without RoBERTa's architecture, needs an optional "
        'extra. In the discdash folder, run: pip install ".[encoders]"'
    )


def obstacle(name: str) -> str | None:
    """Why an encoder cannot run frozen here, as far as is known with no download."""
    from discdash.encoders.weights import local_folder  # every command imports this module

    try:
        folder = local_folder(name)
    except DiscdashError as error:
        return str(error)
    return missing_reason() if folder and not runs_without_torch(folder) else None


def is_at_hand(name: str) -> bool:
    """Whether an encoder can run with no download."""
    from discdash.encoders.weights import local_folder

    return not obstacle(name) and local_folder(name) is not None


def encoder_digest(name: str) -> str:
    """A folder is identified by its content, a published model by its name."""
    if not Path(name).is_dir():
        return digest_of(name)
    files = sorted(path for path in Path(name).iterdir() if path.is_file())
    return digest_of([content_digest(file)[:16] for file in files])
