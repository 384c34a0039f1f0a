"""Where the user's files and the shipped files live."""

import os
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]


def home() -> Path:
    """The folder for the user's corpora, vectors, runs and caches."""
    chosen = os.environ.get("DISCDASH_HOME")
    return (
        Path(chosen).expanduser().resolve() if chosen else platformdirs.user_data_path("discdash")
    )


def cache_dir(name: str) -> Path:
    """A folder whose content can be deleted at any time and is then computed again."""
    folder = home() / "cache" / name
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def data_dir() -> Path:
    """The shipped artefacts: inside the package in a wheel, beside it in a checkout."""
    packaged = _PACKAGE / "data"
    return packaged if packaged.is_dir() else _PACKAGE.parent / "data"


def app_script() -> Path:
    """The dashboard's entry script, in a wheel or in a checkout."""
    packaged = _PACKAGE / "dashboard" / "app.py"
    return packaged if packaged.is_file() else _PACKAGE.parent / "app.py"
