"""Atomic writes, content hashes, and a file format for models that holds no pickle."""

import errno
import hashlib
import json
import shutil
import time
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any

from discdash.errors import DiscdashError

if TYPE_CHECKING:
    import numpy as np

_HEADER = "__header__"
_TEMPORARY = ".discdash-draft-"  # as earlier releases wrote it, so that theirs are cleared too
_SECONDS_IN_A_DAY = 86_400


class DiskFull(DiscdashError, OSError):
    """A `DiscdashError` to be shown to the user, and an `OSError` so that caches can ignore it."""


def temporary_beside(target: Path) -> Path:
    return target.with_name(f"{_TEMPORARY}{uuid.uuid4().hex[:12]}")


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def _remove_abandoned(folder: Path) -> None:
    """Remove temporary files older than a day, which killed processes left behind."""
    for temporary in folder.glob(f"{_TEMPORARY}*"):
        with suppress(OSError):
            if time.time() - temporary.stat().st_mtime > _SECONDS_IN_A_DAY:
                _remove(temporary)


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a hidden path to make a file or folder at; it becomes `target` only on success.

    A file that is replaced keeps its mode, and a symbolic link goes on pointing to the new file.
    """
    if target.is_symlink():
        target = target.resolve()
    temporary = temporary_beside(target)
    try:
        target.parent.mkdir(parents=True, exist_ok=True)
        _remove_abandoned(target.parent)
        yield temporary
        with suppress(OSError):  # there is no such file yet, or its disk has no modes
            shutil.copymode(target, temporary)
        temporary.replace(target)
    except OSError as error:
        if error.errno not in (errno.ENOSPC, errno.EDQUOT):
            raise
        folder = next(each for each in target.parents if _TEMPORARY not in str(each))
        raise DiskFull(
            f"No space left on the disk that holds {folder}. Free some, or set DISCDASH_HOME to a "
            "folder on another disk."
        ) from error
    finally:
        with suppress(OSError):
            _remove(temporary)


def write_json(target: Path, content: Any) -> None:
    with atomic(target) as temporary:
        temporary.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


def read_json(path: Path) -> Any:
    return json.loads(path.read_text(encoding="utf-8"))


def digest_of(content: Any) -> str:
    """A short stable hash of anything that JSON can hold."""
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()[:16]


def file_digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()[:16]


def write_bundle(
    target: Path, header: Any, arrays: Mapping[str, "np.ndarray"], compress: bool = False
) -> None:
    """Store a JSON header and named arrays as one `.npz` file."""
    import numpy as np

    members: dict[str, Any] = {_HEADER: np.frombuffer(json.dumps(header).encode(), np.uint8)}
    save = np.savez_compressed if compress else np.savez
    with atomic(target) as temporary, temporary.open("wb") as stream:
        save(stream, allow_pickle=False, **members, **arrays)


def read_bundle(path: Path) -> tuple[Any, dict[str, "np.ndarray"]]:
    import numpy as np

    with np.load(path, allow_pickle=False) as bundle:
        arrays = {name: bundle[name] for name in bundle.files}
    return json.loads(arrays.pop(_HEADER).tobytes()), arrays
