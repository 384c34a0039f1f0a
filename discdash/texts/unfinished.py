"""The analyses and uploads of unfinished work, kept on disk so that it can resume after a kill."""

import shutil
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from pathlib import Path

from discdash.corpus import library, trash
from discdash.errors import DiscdashError
from discdash.files.paths import cache_dir
from discdash.jobs import queue
from discdash.texts.folders import discard_upload
from discdash.texts.storing import undisturbed

JOB = "discdash.texts.adding:add_texts"
_SECONDS_TO_QUEUE = 60  # a newer upload may be about to get its job


class WorkerLost(DiscdashError):
    """Unlike other errors, this one keeps the finished analyses, as a kill does."""


class Shelf:
    """Packed documents on disk, by key."""

    def __init__(self, database: sqlite3.Connection, folder: Path) -> None:
        self._database, self.folder = database, folder
        database.execute("PRAGMA synchronous = OFF")  # it has to outlast only the process
        database.execute("CREATE TABLE IF NOT EXISTS shelf (key TEXT PRIMARY KEY, document BLOB)")

    def has(self, key: str) -> bool:
        return bool(self._database.execute("SELECT 1 FROM shelf WHERE key = ?", (key,)).fetchone())

    def put(self, key: str, packed: bytes) -> None:
        self._database.execute("INSERT OR REPLACE INTO shelf VALUES (?, ?)", (key, packed))

    def get(self, key: str) -> bytes:
        return self._database.execute("SELECT * FROM shelf WHERE key = ?", (key,)).fetchone()[1]


@contextmanager
def open_shelf(name: str, path: str = "", groups: str = "") -> Iterator[Shelf]:
    """Success or an error deletes the shelf and the uploads. Only an interruption leaves them."""
    (folder := cache_dir("texts") / name).mkdir(exist_ok=True)
    is_resumable = False
    try:
        with closing(sqlite3.connect(folder / "shelf.sqlite", isolation_level=None)) as database:
            yield Shelf(database, folder)
    except sqlite3.Error as error:
        raise DiscdashError(f"The analyses cannot be kept in {folder}: {error}.") from error
    except (WorkerLost, KeyboardInterrupt, SystemExit):
        is_resumable = True
        raise
    finally:
        if not is_resumable:
            shutil.rmtree(folder, ignore_errors=True)
            _discard_uploads(path, groups)


def _discard_uploads(path: str, groups: str) -> None:
    discard_upload(Path(path))
    discard_upload(Path(groups).parent)


def _discard_shelf(name: str) -> None:
    """Unless work on this corpus is under way."""
    with suppress(DiscdashError), undisturbed(name):
        library.check_name(name)  # it is about to be part of a path
        shutil.rmtree(cache_dir("texts") / name, ignore_errors=True)


def text_jobs() -> list[queue.Job]:
    return [job for job in queue.list_jobs() if job.function == JOB]


def discard_job(job: queue.Job) -> None:
    """Forget a job that has stopped, and delete what it left."""
    _discard_uploads(job.arguments.get("path", ""), job.arguments.get("groups", ""))
    _discard_shelf(job.arguments["name"])
    queue.dismiss(job.id)


def purge(name: str = "") -> int:
    """Empty the trash, and delete what stopped work has left. Returns how many states went."""
    for job in text_jobs():
        if not job.active and name in ("", job.arguments["name"]):
            discard_job(job)
    for folder in cache_dir("texts").iterdir():
        if name in ("", folder.name):
            _discard_shelf(folder.name)
    in_use = str([job.arguments for job in queue.list_jobs()])
    for upload in cache_dir("uploads").iterdir():
        if upload.name not in in_use and time.time() - upload.stat().st_mtime > _SECONDS_TO_QUEUE:
            discard_upload(upload)
    with library.lock():
        library.purge(states := trash.contents(name))
    return len(states)
