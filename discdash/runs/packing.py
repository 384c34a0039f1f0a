"""A whole run as a zip, to carry it to another store."""

import io
import re
import shutil
import zipfile
from pathlib import Path, PurePosixPath
from typing import IO

from discdash.errors import DiscdashError
from discdash.files.archives import Member, damage_explained, is_hidden, members_of
from discdash.files.storage import atomic
from discdash.runs.models import check_files
from discdash.runs.store import RUN_ID, Run, open_run, read_run, run_folder, stored_folder

_PLAIN_NAME = re.compile(r"\w[\w.-]*")


def pack_run(identifier: str) -> bytes:
    folder, packed = stored_folder(identifier), io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path in sorted(folder.rglob("[!.]*")):
            archive.write(path, path.relative_to(folder.parent))
    return packed.getvalue()


def unpack_run(file: IO[bytes], name: str) -> Run:
    """Store a packed run once all of it is checked. One that is stored already stays as it is."""
    with damage_explained(name):
        members = {PurePosixPath(x.name.replace("\\", "/")): x for x in members_of(file) or ()}
    members = {path: member for path, member in members.items() if not is_hidden(path.parts)}
    roots = [x.parent for x in members if x.name == "run.json" and RUN_ID.fullmatch(x.parent.name)]
    if len(roots) != 1:
        raise DiscdashError(
            f"{name} holds {len(roots) or 'no'} packed runs, and not one. Give a zip as made by "
            "`discdash runs pack`, or by “Export as zip” on the Runs page."
        )
    [root] = roots
    if not (folder := run_folder(root.name)).is_dir():
        files = {x.relative_to(root): member for x, member in members.items() if root in x.parents}
        with atomic(folder) as temporary:
            _extract(files, temporary, name)
            _check(temporary, name)
    return open_run(root.name)


def _extract(files: dict[PurePosixPath, Member], folder: Path, name: str) -> None:
    if sum(member.size for member in files.values()) > shutil.disk_usage(folder.parent).free:
        raise DiscdashError(f"{folder.parent} has no room for {name}. Free some space there.")
    for path, member in files.items():
        if not all(map(_PLAIN_NAME.fullmatch, path.parts)):
            raise DiscdashError(f"{name} holds {member.name!r}, which is no file of a run.")
        with damage_explained(name):
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            with member.open() as source, (folder / path).open("wb") as target:
                shutil.copyfileobj(source, target)


def _check(folder: Path, name: str) -> None:
    try:
        run = read_run(folder)
        if not [run.predictions(x.split, x.corpus_digest) for x in run.evaluations()]:
            raise DiscdashError("it has no predictions")
        if not run.imported:
            check_files(folder)
    except DiscdashError as error:
        # The store's own advice is about a stored run, which this is not.
        cause = error.__cause__ or str(error).replace(folder.name, name).rstrip(".")
        raise DiscdashError(f"The run in {name} cannot be opened: {cause}.") from None
