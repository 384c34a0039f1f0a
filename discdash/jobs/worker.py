"""The process that works through the job queue, started as `python -m discdash.jobs.worker`."""

import json
import os
import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from importlib import import_module
from inspect import signature
from pkgutil import resolve_name
from typing import Any

import psutil

from discdash.corpus.library import load_corpus
from discdash.errors import DiscdashError
from discdash.jobs import queue
from discdash.jobs.processes import throttled
from discdash.progress import Progress, stage
from discdash.runs.config import config_from_dict
from discdash.tasks.registry import task_named

_SECONDS_TO_STAND_BY = 120


def act(
    task: str, settings: dict[str, Any], action: str, corpus: str, revive: bool, progress: Progress
) -> None:
    """Train a run unless it is stored, and then do `action`.

    `revive` says that the run was already deleted when the user asked for this.
    """
    from discdash.runs import training  # slow to import, and other jobs do without it

    config = config_from_dict(task, settings)
    if queue.is_deleted(config) and not revive:
        raise DiscdashError("The run was deleted while this job was waiting.")
    run = training.train(config, progress if action == "train" else stage(progress, 0, 0.05))
    if action == "cv":
        training.cross_validate(run, stage(progress, 0.05, 1))
    elif action == "evaluate":
        training.evaluate(run, corpus, stage(progress, 0.05, 1))


def _function_of(job: queue.Job) -> Callable[..., object]:
    try:
        function = resolve_name(job.function)
        signature(function).bind(**job.arguments, progress=None)
    except (ImportError, AttributeError, TypeError) as error:
        raise DiscdashError(
            f"This installation cannot run it ({error}). If another version of discdash queued "
            "it, start it again."
        ) from error
    return function


def _perform(job: queue.Job) -> str | None:
    """Do a job; give the reason if it fails."""

    @throttled
    def report(fraction: float, message: str) -> None:
        with queue.queue_lock():
            queue.write_job(replace(job, fraction=fraction, message=message))

    try:
        with suppress(OSError):
            os.chdir(job.directory)  # for paths that the user gave relative to it
        _function_of(job)(**job.arguments, progress=report)
    except (DiscdashError, OSError) as error:
        return str(error)
    except Exception as error:
        traceback.print_exc()
        return f"{type(error).__name__}: {error}. The details are in jobs/worker.log."
    return None


def _stand_by(task: str, corpus: str, server: int) -> None:
    """Preload the corpus and the solvers. Then wait for a job, a timeout or the server's end."""
    import_module("discdash.runs.training")
    with suppress(DiscdashError, OSError):  # the job will say what is wrong
        load_corpus(corpus)
        task_named(task).model_class(config_from_dict(task, {}))
    if not queue.has_queued():
        from discdash.learning.lasso import load_compiled_code

        load_compiled_code()
    deadline = time.monotonic() + _SECONDS_TO_STAND_BY
    while not queue.has_queued() and time.monotonic() < deadline and psutil.pid_exists(server):
        time.sleep(0.1)


def main() -> None:
    process = psutil.Process()
    with suppress(AttributeError, OSError):
        os.nice(5)  # pages stay responsive
    with queue.queue_lock():
        queue.starting_marker().unlink(missing_ok=True)
        slot = queue.take_slot()
    if slot and (expected := os.environ.pop(queue.STAND_BY, "")):
        _stand_by(*json.loads(expected))
    while slot:
        with queue.queue_lock():
            job = next((job for job in queue.read_jobs() if job.state == "queued"), None)
            if job is None:
                slot.release()  # under the lock, so that a job queued now gets a new worker
                return
            job = replace(job, state="running", worker=(process.pid, process.create_time()))
            queue.write_job(job)
        failure = _perform(job)
        with queue.queue_lock():
            if failure is None:
                queue.remove_job(job.id)
            else:
                queue.write_job(replace(job, state="failed", message=failure))


if __name__ == "__main__":
    main()
