"""Atomic writes, content hashes, and a file format for models that holds no pickle."""

import hashlib
import json
import os
import shutil
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np

_HEADER = "__header__"


@contextmanager
def atomic(target: Path) -> Iterator[Path]:
    """Yield a hidden path to make a file or folder at; it becomes `target` only on success."""
    target.parent.mkdir(parents=True, exist_ok=True)
    draft = target.with_name(f".draft-{os.getpid()}-{uuid.uuid4().hex[:8]}")
    try:
        yield draft
        draft.replace(target)
    finally:
        if draft.is_dir():
            shutil.rmtree(draft, ignore_errors=True)
        else:
            draft.unlink(missing_ok=True)


def write_json(target: Path, content: Any) -> None:
    with atomic(target) as draft:
        draft.write_text(json.dumps(content, indent=1) + "\n", encoding="utf-8")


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
    with atomic(target) as draft, draft.open("wb") as stream:
        save(stream, allow_pickle=False, **members, **arrays)


def read_bundle(path: Path) -> tuple[Any, dict[str, "np.ndarray"]]:
    import numpy as np

    with np.load(path, allow_pickle=False) as bundle:
        arrays = {name: bundle[name] for name in bundle.files}
    return json.loads(arrays.pop(_HEADER).tobytes()), arrays
