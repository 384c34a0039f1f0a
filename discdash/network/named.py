"""The shipped network and those of the user's runs, by name."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.files.paths import data_dir, home
from discdash.files.storage import read_json

if TYPE_CHECKING:
    from discdash.network.network import Network

SHIPPED = "shipped"
FILE = "network.npz"
SECONDS_PER_WORD_READ = 0.003  # on one core with AVX2, for an encoder of roberta-base's size


def is_network_name(name: str) -> bool:
    return name == SHIPPED or re.fullmatch("[0-9a-f]{16}", name) is not None


def _folder(name: str) -> Path:
    folder = data_dir() / "models" / "accurate" / "relations"
    if name != SHIPPED:
        folder = home() / "runs" / name
    if not is_network_name(name) or not (folder / FILE).is_file():
        raise DiscdashError(
            f"{name!r} is no network. Give {SHIPPED!r}, or the id of a run of `discdash relations`."
        )
    return folder


def network_named(name: str) -> "Network":
    from discdash.network.network import read_network  # every command imports this module

    return read_network(_folder(name) / FILE)


def network_digest(name: str) -> str:
    return read_json(_folder(name) / "model.json")["files"][FILE]


def network_title(name: str) -> str:
    return "the shipped network" if name == SHIPPED else f"the network of run {name}"


def seen_reason(name: str, documents: Sequence[Document]) -> str | None:
    """Why a network cannot be scored on these documents, if it was trained on them."""
    from discdash.network.fingerprints import seen_share

    share = seen_share(network_named(name).weights.fingerprints, documents)
    if not share:
        return None
    return (
        f"{network_title(name).capitalize()} was trained on {share:.0%} of this text, so a score "
        "on it would be too high."
    )
