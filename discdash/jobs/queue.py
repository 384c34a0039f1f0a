"""A queue of background work on disk, which outlives a page, a tab and the server.

A job is a JSON file. Workers are detached processes, a fixed number at most, each holding one
slot's file lock. Every change of a job's state happens under the queue's lock.
"""

import json
import os
import threading
import time
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from subprocess import DEVNULL
from typing import Any

import psutil
from filelock import BaseFileLock, FileLock, Timeout

from discdash.files.paths import home
from discdash.files.storage import digest_of, read_json, write_json
from discdash.jobs.processes import start_worker
from discdash.runs.config import config_to_dict
from discdash.runs.identity import run_id
from discdash.tasks.config import Config

_SECONDS_TO_START = 10
_MOST_WORKERS = 4
STAND_BY = "DISCDASH_STAND_BY"  # tells a worker the task and the corpus to get ready for


@dataclass(frozen=True)
class Job:
    id: str
    label: str
    function: str  # module:function
    arguments: dict[str, Any]
    directory: str
    submitted: float
    state: str = "queued"
    fraction: float = 0.0
    message: str = ""
    worker: tuple[int, float] | None = None  # its process id and start time

    @property
    def active(self) -> bool:
        return self.state in ("queued", "running")


def _folder() -> Path:
    folder = home() / "jobs"
    folder.mkdir(parents=True, exist_ok=True)
    return folder


def queue_lock() -> BaseFileLock:
    return FileLock(_folder() / "queue.lock")


def _usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def most_workers() -> int:
    """The limit on workers, which leaves one core to the dashboard."""
    return min(max(_usable_cores() - 1, 1), _MOST_WORKERS)


def take_slot() -> BaseFileLock | None:
    """Acquire the lock of a free worker slot, or return None if all are taken."""
    for number in range(most_workers()):
        slot = FileLock(_folder() / f"slot-{number}.lock")
        with suppress(Timeout):
            slot.acquire(timeout=0)
            return slot
    return None


def write_job(job: Job) -> None:
    write_json(_folder() / f"{job.id}.json", asdict(job))


def remove_job(identifier: str) -> None:
    (_folder() / f"{identifier}.json").unlink(missing_ok=True)


def _worker_of(job: Job) -> psutil.Process | None:
    with suppress(psutil.Error):
        if job.worker:
            process = psutil.Process(job.worker[0])
            same = abs(process.create_time() - job.worker[1]) < 2
            return process if same and process.status() != psutil.STATUS_ZOMBIE else None
    return None


def read_jobs() -> list[Job]:
    """All jobs, oldest first. The caller holds the queue's lock."""
    jobs = []
    for path in _folder().glob("*.json"):
        try:
            job = Job(**read_json(path))
        except (ValueError, TypeError):
            path.unlink()  # a job holds no results, and can be asked for again
            continue
        if job.state == "running" and not _worker_of(job):
            message = "Its process ended unexpectedly, perhaps for lack of memory. Try again."
            write_job(job := replace(job, state="failed", message=message))
        jobs.append(job)
    return sorted(jobs, key=lambda job: job.submitted)


def _wake_worker(expected: Config | None = None) -> None:
    """Start a worker if a slot is free and none is starting. The caller holds the lock."""
    starting = starting_marker()
    if starting.exists() and 0 <= time.time() - starting.stat().st_mtime < _SECONDS_TO_START:
        return
    if not (slot := take_slot()):
        return
    slot.release()
    if expected and not slot.lock_file.endswith("slot-0.lock"):
        return  # a worker is running already
    starting.touch()
    told = {STAND_BY: json.dumps([expected.task, expected.corpus, os.getpid()])} if expected else {}
    with (_folder() / "worker.log").open("ab") as log:
        process = start_worker(
            "discdash.jobs.worker", home(), told, stdin=DEVNULL, stdout=log, stderr=log
        )
    threading.Thread(target=process.wait, daemon=True).start()


def stand_by(expected: Config) -> None:
    """Have a worker load what this run needs, while the user decides whether to ask for it."""
    with queue_lock():
        _wake_worker(expected)


def starting_marker() -> Path:
    return _folder() / "worker-starting"


def list_jobs() -> list[Job]:
    with queue_lock():
        jobs = read_jobs()
        # Also resumes a queue whose worker was lost to a cancellation or a restart.
        if any(job.state == "queued" for job in jobs):
            _wake_worker()
    return jobs


def has_queued() -> bool:
    with queue_lock():
        return any(job.state == "queued" for job in read_jobs())


def submit_call(key: str, label: str, function: str, /, **arguments: Any) -> Job:
    """Queue `module:function`, which takes `progress`, unless the same call is under way."""
    return _enqueue(digest_of([key, function, arguments]), label, function, arguments)


def _enqueue(identifier: str, label: str, function: str, arguments: dict[str, Any]) -> Job:
    with queue_lock():
        job = next((job for job in read_jobs() if job.id == identifier and job.active), None)
        if job is None:
            job = Job(identifier, label, function, arguments, str(Path.cwd()), time.time())
            write_job(job)
        if job.state == "queued":
            _wake_worker()
    return job


def is_deleted(config: Config) -> bool:
    from discdash.runs.store import find_run  # with pandas, which most jobs start faster without
    from discdash.runs.trash import was_deleted

    return was_deleted(run_id(config)) and not find_run(config)


def job_id(config: Config, action: str, corpus: str) -> str:
    return digest_of([run_id(config), action, corpus])


def submit(config: Config, action: str = "train", corpus: str = "", name: str = "") -> Job:
    """Queue training a run, and then cross-validating it or evaluating it on `corpus`.

    A `name` stands for the run in the job's label.
    """
    purpose = {"train": "", "cv": ", cross-validation", "evaluate": f", scored on {corpus}"}[action]
    arguments = {
        "task": config.task,
        "settings": config_to_dict(config),
        "action": action,
        "corpus": corpus,
        "revive": is_deleted(config),
    }
    identifier = job_id(config, action, corpus)
    label = (name or config.label()) + purpose
    return _enqueue(identifier, label, "discdash.jobs.worker:act", arguments)


def get_job(identifier: str) -> Job | None:
    return next((job for job in list_jobs() if job.id == identifier), None)


def job_for(config: Config, action: str = "train") -> Job | None:
    return get_job(job_id(config, action, ""))


def cancel(identifier: str) -> None:
    with queue_lock():
        for job in read_jobs():
            if job.id == identifier and job.active:
                if process := _worker_of(job):
                    _kill(process)
                write_job(replace(job, state="cancelled", message=""))


def _kill(process: psutil.Process) -> None:
    """Kill a worker and its children. That is safe at any moment, since writes are atomic."""
    with suppress(psutil.NoSuchProcess):
        for each in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                each.kill()


def dismiss(identifier: str) -> None:
    """Forget a failed or cancelled job."""
    with queue_lock():
        if any(job.id == identifier and not job.active for job in read_jobs()):
            remove_job(identifier)
