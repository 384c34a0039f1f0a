"""What runs on a Dask worker. Each sweep gets a scratch data folder there, and nothing else."""

import shutil
import threading
from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from discdash.files.storage import atomic
from discdash.sweeps.worker import Request, Worker

_workers: dict[Path, dict[int, Worker]] = defaultdict(dict)
"""By the sweep's folder, then by Dask's thread."""


def _scratch(sweep: str, local_directory: str) -> Path:
    return Path(local_directory) / "discdash" / sweep


def hold(content: bytes) -> bytes:
    """Return `content`. As a Dask task, a file can be sent again when its worker is lost."""
    return content


def compute(sweep: str, request: Request, files: Mapping[str, bytes]) -> dict[str, bytes] | str:
    """The files of the cell's run, or why there is none."""
    from distributed import get_worker

    folder = _scratch(sweep, get_worker().local_directory)
    for place, content in files.items():
        if not (folder / place).exists():
            with atomic(folder / place) as temporary:
                temporary.write_bytes(content)
    # In a process of its own, a cell has its own data folder, and its crash spares the worker.
    worker = _workers[folder].setdefault(threading.get_ident(), Worker(folder, directory=folder))
    if failure := worker.compute(request, lambda share: None):
        return failure
    run = folder / "runs" / request["id"]
    written = filter(Path.is_file, run.rglob("[!.]*"))
    made = {file.relative_to(run).as_posix(): file.read_bytes() for file in written}
    shutil.rmtree(run)
    return made


def clean_up(sweep: str, dask_worker: Any) -> None:
    folder = _scratch(sweep, dask_worker.local_directory)
    for worker in _workers.pop(folder, {}).values():
        worker.close()
    shutil.rmtree(folder, ignore_errors=True)
