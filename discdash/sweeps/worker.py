"""A process that computes a sweep's cells one after another, and the handle that drives it.

They speak JSON Lines. The process ends when its input closes, so it never outlives its sweep.
"""

import json
import os
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import Any, TextIO

from discdash.corpus.library import corpus_digest
from discdash.errors import DiscdashError
from discdash.jobs.processes import start_worker, throttled
from discdash.progress import stage
from discdash.runs.config import config_from_dict
from discdash.runs.folds import FOLDS
from discdash.runs.identity import run_id
from discdash.runs.training import cross_validate, evaluate, train

Request = dict[str, Any]
"""task, settings, cv, on, and the id that the run must have."""

_ATTEMPTS = 2
_IDLE_SECONDS = 300
_THREAD_SETTINGS = ("OMP", "OPENBLAS", "MKL", "NUMBA")


class Worker:
    """A subprocess that computes cells. It starts on first use, and again after a crash."""

    def __init__(self, home: Path, threads: int = 1, directory: Path | None = None) -> None:
        limits = {f"{library}_NUM_THREADS": str(threads) for library in _THREAD_SETTINGS}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "ascii"}
        self._start = partial(start_worker, __name__, home, limits, cwd=directory, **pipes)
        self._process: subprocess.Popen[str] | None = None
        self._lock = threading.Lock()
        self._closed = False

    def compute(self, request: Request, report: Callable[[float], None]) -> str:
        """Compute a cell and store its run. The result is empty, or the reason for failure."""
        for _ in range(_ATTEMPTS):
            with self._lock:
                if self._closed:
                    return "The sweep was stopped."
                if self._process is None or self._process.poll() is not None:
                    self._process = self._start()
                process = self._process
            assert process.stdin and process.stdout
            with suppress(OSError, ValueError):  # it died in the middle of a line
                print(json.dumps(request), file=process.stdin, flush=True)
                for message in map(json.loads, process.stdout):
                    if "failure" in message:
                        return message["failure"]
                    report(message["share"])
            self._stop()
        return "Its process ended unexpectedly, twice, perhaps for lack of memory."

    def _stop(self) -> None:
        """Stop the process. That is safe at any moment, since writes are atomic."""
        with self._lock:
            if process := self._process:
                process.kill()
                process.wait()
                for pipe in filter(None, (process.stdin, process.stdout)):
                    with suppress(OSError):
                        pipe.close()
            self._process = None

    def close(self) -> None:
        self._closed = True
        self._stop()


def _compute(request: Request, replies: TextIO) -> None:
    @throttled
    def report(share: float, message: str) -> None:
        print(json.dumps({"share": share}), file=replies, flush=True)

    config = config_from_dict(request["task"], request["settings"])
    if run_id(config) != request["id"]:
        raise DiscdashError(
            "The worker would train a different run: it has another version of discdash, or an "
            "input has just changed. Install the same version everywhere, and sweep again."
        )
    trained = 1 / (1 + FOLDS) if request["cv"] else 1  # training's share of the progress
    run = train(config, stage(report, 0, trained))
    if request["cv"]:
        cross_validate(run, stage(report, trained, 1))
    for corpus in request["on"]:
        if not run.was_scored_on(corpus_digest(corpus)):
            evaluate(run, corpus)


def _listen(lines: TextIO, requests: "SimpleQueue[Request]") -> None:
    for line in lines:
        requests.put(json.loads(line))
    os._exit(0)


def private_pipes() -> tuple[TextIO, TextIO]:
    """Move standard input and output to new descriptors, so that no library writes to them.

    What a library prints would be taken for a reply. And on Windows, loading NumPy or SciPy asks
    about standard input, which blocks for as long as a thread is reading it (NumPy's issue 24290).
    """
    pipes = os.fdopen(os.dup(0), encoding="ascii"), os.fdopen(os.dup(1), "w", encoding="ascii")
    with Path(os.devnull).open("rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    return pipes


def main() -> None:
    lines, replies = private_pipes()
    requests: SimpleQueue[Request] = SimpleQueue()
    threading.Thread(target=_listen, args=(lines, requests), daemon=True).start()
    with suppress(Empty, BrokenPipeError):
        while request := requests.get(timeout=_IDLE_SECONDS):
            failure = ""
            try:
                _compute(request, replies)
            except (DiscdashError, OSError) as error:
                failure = str(error)
            except Exception as error:
                failure = f"{type(error).__name__}: {error}"
            print(json.dumps({"failure": failure}), file=replies, flush=True)
    os._exit(0)


if __name__ == "__main__":
    main()
