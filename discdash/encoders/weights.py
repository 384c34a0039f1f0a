"""The pinned weights of roberta-base, on which the accurate tier's adapters sit."""

import os
from pathlib import Path

import requests
from filelock import FileLock
from huggingface_hub import constants, try_to_load_from_cache

from discdash.encoders.files import content_digest
from discdash.errors import DiscdashError
from discdash.files.paths import home
from discdash.files.web import cause_of, retrying_session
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
_TIMEOUTS = (10, 300)  # to connect, and between bytes


def local_weights() -> Path | None:
    """The folder that the user names, else a whole copy of ours or in Hugging Face's cache."""
    if chosen := os.environ.get(FOLDER_VARIABLE, "").strip():
        folder = Path(chosen).expanduser()
        if lacking := _lacking(folder):
            raise DiscdashError(
                f"{FOLDER_VARIABLE} names {folder}, which lacks {NAME}'s {' and '.join(lacking)}, "
                f"or has another model's. Copy the files of huggingface.co/{_REPOSITORY} there."
            )
        return folder
    cached = (
        try_to_load_from_cache(name, "config.json", revision=_COMMIT)
        for name in (_REPOSITORY, NAME)
    )
    folders = [_own_folder(), *(Path(file).parent for file in cached if isinstance(file, str))]
    return next((folder for folder in folders if not _lacking(folder)), None)


def fetch_weights(progress: Progress = silent) -> Path:
    """Download the weights unless they are here. A download that was stopped goes on."""
    if found := local_weights():
        return found
    folder = _own_folder()
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        for name in _lacking(folder):
            _download(folder / name, progress)
    return folder


def require_intact(folder: Path) -> None:
    for name in FILES:
        if not _is_intact(folder / name, name):
            raise DiscdashError(
                f"{folder / name} is damaged, or is not {NAME}'s. Delete it and fetch it again."
            )


def _own_folder() -> Path:
    return home() / "downloads" / NAME


def _size(file: Path) -> int:
    return file.stat().st_size if file.is_file() else 0


def _lacking(folder: Path) -> list[str]:
    return [name for name, (size, _) in FILES.items() if _size(folder / name) != size]


def _is_intact(file: Path, name: str) -> bool:
    return content_digest(file) == FILES[name][1]


def _download(target: Path, progress: Progress) -> None:
    """Not `hf_hub_download`, which starts from nothing after a process is stopped."""
    part = target.with_name(f"{target.name}.part")
    address = f"{constants.ENDPOINT}/{_REPOSITORY}/resolve/{_COMMIT}/{target.name}"
    try:
        if _size(part) < FILES[target.name][0]:
            _append_rest(address, part, FILES[target.name][0], progress)
    except requests.RequestException as error:
        cause = cause_of(error)
        raise DiscdashError(
            f"Cannot fetch {NAME} from {constants.ENDPOINT}: {cause}. Fetching again resumes "
            f"where this stopped. Offline, set {FOLDER_VARIABLE} to a folder with its files."
        ) from error
    if not _is_intact(part, target.name):
        part.unlink()
        raise DiscdashError(f"{address} does not match its checksum. Fetch it again.")
    part.replace(target)


def _append_rest(address: str, part: Path, size: int, progress: Progress) -> None:
    wanted = {"Range": f"bytes={_size(part)}-", "Accept-Encoding": "identity"}
    with retrying_session() as session:
        response = session.get(address, headers=wanted, stream=True, timeout=_TIMEOUTS)
        response.raise_for_status()
        with part.open("ab" if response.status_code == requests.codes.partial else "wb") as stream:
            for chunk in response.iter_content(1 << 18):
                stream.write(chunk)
                if (done := stream.tell()) > size:
                    break  # and fail the checksum
                message = f"Downloading {NAME}: {done / 1e6:.0f} of {MEGABYTES} MB"
                progress(done / 1e6 / MEGABYTES, message)
