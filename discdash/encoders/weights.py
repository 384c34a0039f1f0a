"""Finding and fetching encoders: roberta-base, pinned for the accurate tier, and any other."""

import os
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from huggingface_hub import try_to_load_from_cache

from discdash.encoders.files import (
    CONFIG,
    TOKENIZER_FILES,
    WEIGHT_FILES,
    WEIGHTS,
    content_digest,
    is_whole,
)
from discdash.errors import DiscdashError
from discdash.files.paths import home
from discdash.progress import Progress, silent

NAME = "roberta-base"
FOLDER_VARIABLE = "DISCDASH_ENCODER"
_REPOSITORY = f"FacebookAI/{NAME}"
_COMMIT = "e2da8e2f811d1448a5b465c236feacd80ffbac7b"
FILES = {
    "config.json": (481, "ef0185e2aae6e06c5f105a285006952c340e20c7dbf43c86ec82601b13fc45e9"),
    "tokenizer.json": (
        1_355_863,
        "847bbeab6174d66a88898f729d52fa8d355fafe1bea101cf960dd404581df70e",
    ),
    "model.safetensors": (
        498_818_054,
        "5bde1d28afb363d0103324efeb5afc8b2b397fe5e04beabb9b1ef355255ade81",
    ),
}
"""Each file's size and SHA-256."""
MEGABYTES = round(sum(size for size, _ in FILES.values()) / 1e6)
_TOKENIZER_SETTINGS = ("tokenizer_config.json", "special_tokens_map.json", "added_tokens.json")


def local_weights() -> Path | None:
    """The folder of roberta-base that the user names, else a whole copy on this machine."""
    return next(iter(_copies()), None)


def fetch_weights(progress: Progress = silent) -> Path:
    """The folder of an intact roberta-base, which is downloaded unless it is here."""
    if named := _named_folder():
        require_intact(named)
        return named
    for folder in _copies():
        if all(_is_intact(folder / file) for file in FILES):
            return folder

    from discdash.encoders import hub  # its HTTP client is slow to import

    for file in FILES:
        path = _cached(_REPOSITORY, file, _COMMIT)
        if path and _is_intact(path):
            continue
        report = progress if file == WEIGHTS else silent  # the others take a moment
        try:
            path = hub.download(_REPOSITORY, file, _COMMIT, report, again=path is not None)
        except hub.HubError as error:
            raise DiscdashError(
                f"{error} To do without a download, set {FOLDER_VARIABLE} to a folder with its "
                "files."
            ) from error
        if not _is_intact(path):
            path.resolve().unlink()
            path.unlink(missing_ok=True)
            raise DiscdashError(f"The download of {NAME}'s {file} does not match its checksum.")
    return _copies()[0]


def require_intact(folder: Path) -> None:
    for file in FILES:
        if not _is_intact(folder / file):
            raise DiscdashError(
                f"{folder / file} is damaged, or is not {NAME}'s. Copy it there again from "
                f"huggingface.co/{_REPOSITORY}."
            )


def local_folder(name: str) -> Path | None:
    """The folder of an encoder that needs no download, given as a folder or by its hub name."""
    if Path(name).is_dir():
        return Path(name)
    if name in (NAME, _REPOSITORY):
        return local_weights()
    config = _cached(name, CONFIG)
    return config.parent if config and is_whole(config.parent) else None


def encoder_folder(name: str, progress: Progress = silent) -> Path:
    """The same, after a download if one is needed."""
    if name in (NAME, _REPOSITORY) and not Path(name).is_dir():
        return fetch_weights(progress)
    if folder := local_folder(name):
        return folder

    from discdash.encoders import hub

    folder = hub.download(name, CONFIG).parent

    def fetch_all(files: Sequence[str], report: Progress = silent) -> bool:
        with suppress(hub.NoSuchFileError):
            for file in files:
                hub.download(name, file, folder.name, report)  # the folder is named by its commit
            return True
        return False

    for file in _TOKENIZER_SETTINGS:
        fetch_all([file])
    # The weights come last, so a folder that has them has the rest.
    has_tokenizer = any(fetch_all(files) for files in TOKENIZER_FILES)
    if not (has_tokenizer and any(fetch_all([file], progress) for file in WEIGHT_FILES)):
        raise DiscdashError(
            f"{name} has no tokenizer, or no weights in one file. Name another model on "
            "huggingface.co, or a folder that holds one."
        )
    return folder


def _named_folder() -> Path | None:
    if not (named := os.environ.get(FOLDER_VARIABLE, "").strip()):
        return None
    folder = Path(named).expanduser()
    if lacking := _lacking(folder):
        raise DiscdashError(
            f"{FOLDER_VARIABLE} names {folder}, which lacks {NAME}'s {' and '.join(lacking)}, "
            f"or has another model's. Copy the files of huggingface.co/{_REPOSITORY} there."
        )
    return folder


def _copies() -> list[Path]:
    """The folders whose files have the right sizes. Earlier releases downloaded to the last."""
    if named := _named_folder():
        return [named]
    configs = (_cached(name, CONFIG, _COMMIT) for name in (_REPOSITORY, NAME))
    folders = [*(config.parent for config in configs if config), home() / "downloads" / NAME]
    return [folder for folder in folders if not _lacking(folder)]


def _cached(repository: str, file: str, revision: str | None = None) -> Path | None:
    try:
        found = try_to_load_from_cache(repository, file, revision=revision)
    except ValueError:  # no repository can have that name
        return None
    return Path(found) if isinstance(found, str) else None


def _lacking(folder: Path) -> list[str]:
    return [
        file
        for file, (size, _) in FILES.items()
        if not (folder / file).is_file() or (folder / file).stat().st_size != size
    ]


def _is_intact(path: Path) -> bool:
    return content_digest(path) == FILES[path.name][1]
