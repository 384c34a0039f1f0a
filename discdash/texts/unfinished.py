"""What work on texts keeps on disk until it is done, so that it can go on after a kill."""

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


class CutShort(DiscdashError):
    """Workers were lost. What they had analysed is kept, as after a kill."""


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
    """Success and failure both clear it, and the uploads. Only an interruption leaves them."""
    (folder := cache_dir("texts") / name).mkdir(exist_ok=True)
    try:
        with closing(sqlite3.connect(folder / "shelf.sqlite", isolation_level=None)) as database:
            yield Shelf(database, folder)
    except CutShort:
        raise
    except Exception as error:
        discard_unfinished(name, path, groups)
        if isinstance(error, sqlite3.Error):
            raise DiscdashError(f"The analyses cannot be kept in {folder}: {error}.") from error
        raise
    discard_unfinished(name, path, groups)


def discard_unfinished(name: str, path: str = "", groups: str = "") -> None:
    """Delete the analyses that were put aside, and the files if they were uploaded."""
    library.check_name(name)
    shutil.rmtree(cache_dir("texts") / name, ignore_errors=True)
    discard_upload(Path(path))
    discard_upload(Path(groups).parent)


def text_jobs() -> list[queue.Job]:
    return [job for job in queue.list_jobs() if job.function == JOB]


def discard_job(job: queue.Job) -> None:
    """Forget one that has stopped. Its analyses stay only if other work is using them."""
    name, path, groups = (job.arguments.get(key, "") for key in ("name", "path", "groups"))
    discard_upload(Path(path))
    discard_upload(Path(groups).parent)
    with suppress(DiscdashError), undisturbed(name):
        discard_unfinished(name)
    queue.dismiss(job.id)


def purge(name: str = "") -> int:
    """Empty the trash, and discard what stopped work has left. Gives the number of states."""
    for job in text_jobs():
        if not job.active and name in ("", job.arguments["name"]):
            discard_job(job)
    for folder in cache_dir("texts").iterdir():
        if name in ("", folder.name):
            with suppress(DiscdashError), undisturbed(folder.name):
                discard_unfinished(folder.name)
    in_use = str([job.arguments for job in queue.list_jobs()])
    for upload in cache_dir("uploads").iterdir():
        if upload.name not in in_use and time.time() - upload.stat().st_mtime > _SECONDS_TO_QUEUE:
            discard_upload(upload)
    with library.lock():
        library.purge(states := trash.contents(name))
    return len(states)
