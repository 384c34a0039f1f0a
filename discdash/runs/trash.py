"""Deleted runs, which can be restored for a week.

After that an empty folder stays, so that no page trains the run again unasked.
"""

import shutil
import time
from contextlib import suppress
from pathlib import Path

from discdash.errors import DiscdashError
from discdash.files.paths import home
from discdash.files.storage import temporary_beside
from discdash.runs.store import Run, open_run, read_run, run_folder, stored_folder

DAYS_KEPT = 7


def _place(identifier: str) -> Path:
    return home() / "trash" / run_folder(identifier).name


def _kept() -> list[Path]:
    """The most recently deleted first."""
    folders = (record.parent for record in home().glob("trash/[0-9a-f]*/run.json"))
    return sorted(folders, key=lambda folder: -folder.stat().st_mtime_ns)


def _erase(folder: Path) -> None:
    # Moved aside first, so that an interruption leaves no partial run.
    with suppress(FileNotFoundError):
        shutil.rmtree(folder.rename(temporary_beside(folder)))


def delete_run(identifier: str) -> None:
    folder, place = stored_folder(identifier), _place(identifier)
    empty_trash(DAYS_KEPT)
    _erase(place)
    place.parent.mkdir(exist_ok=True)
    shutil.move(folder, place)
    place.touch()


def empty_trash(older_than_days: float = 0) -> None:
    for folder in _kept():
        if time.time() - folder.stat().st_mtime >= older_than_days * 86_400:
            _erase(folder)
            folder.mkdir(exist_ok=True)


def was_deleted(identifier: str) -> bool:
    return _place(identifier).is_dir()


def deleted_runs() -> list[Run]:
    """Those that can be restored, the most recently deleted first."""
    runs = []
    for folder in _kept():
        if not run_folder(folder.name).is_dir():
            with suppress(DiscdashError):
                runs.append(read_run(folder))
    return runs


def restore_run(identifier: str) -> Run:
    """A run that is stored again by now stays as it is."""
    if not (folder := run_folder(identifier)).is_dir():
        if _place(identifier) not in _kept():
            raise DiscdashError(
                f"Run {identifier} is not in the trash. "
                "`discdash runs list --deleted` shows what can be restored."
            )
        folder.parent.mkdir(exist_ok=True)
        shutil.move(_place(identifier), folder)
    return open_run(identifier)
