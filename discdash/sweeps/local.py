"""A sweep on this machine's cores."""

import threading
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from queue import SimpleQueue

from joblib import cpu_count

from discdash.files.paths import home
from discdash.progress import Progress
from discdash.runs.config import config_to_dict
from discdash.runs.identity import run_id
from discdash.sweeps.cells import Cell, Tally
from discdash.sweeps.worker import Request, Worker


def request_for(cell: Cell) -> Request:
    config = cell.config
    run = {"task": config.task, "settings": config_to_dict(config), "id": run_id(config)}
    return run | {"cv": cell.cv, "on": list(cell.on)}


def run_locally(cells: Sequence[Cell], progress: Progress, jobs: int = 0) -> dict[Cell, str]:
    """Compute cells in `jobs` processes, by default one for each core. A crash fails one cell."""
    cores = cpu_count()
    count = min(jobs or cores, len(cells))
    workers = [Worker(home(), max((jobs or cores) // count, 1)) for _ in range(count)]
    idle: SimpleQueue[Worker] = SimpleQueue()
    for worker in workers:
        idle.put(worker)
    tally, reporting = Tally(cells, progress), threading.Lock()

    def compute(cell: Cell, request: Request) -> str:
        def report(share: float) -> None:
            with reporting:
                tally.advance(cell, share)

        worker = idle.get()
        try:
            return worker.compute(request, report)
        finally:
            idle.put(worker)

    failures = {}
    pool = ThreadPoolExecutor(count)
    try:
        futures = {pool.submit(compute, cell, request_for(cell)): cell for cell in cells}
        for future in as_completed(futures):
            if failure := future.result():
                failures[futures[future]] = failure
            with reporting:
                tally.finish(futures[future])
    finally:
        for worker in workers:
            worker.close()
        pool.shutdown(cancel_futures=True)
    return failures
