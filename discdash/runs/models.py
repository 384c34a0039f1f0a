"""Any task's model in a folder, with `model.json` to tell whether it can still be used."""

import zipfile
import zlib
from pathlib import Path

from discdash.errors import DiscdashError
from discdash.files.storage import file_digest, read_json, write_json
from discdash.tasks.config import Config
from discdash.tasks.model import WEIGHTS, Model, read_weights
from discdash.tasks.registry import task_named

FORMAT = 1
MANIFEST = "model.json"
_DAMAGE = (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)


def save_model(model: Model, config: Config, folder: Path) -> None:
    """Into a new folder."""
    folder.mkdir(parents=True)
    model.save(folder)
    written = filter(Path.is_file, sorted(folder.rglob("*")))
    files = {file.relative_to(folder).as_posix(): file_digest(file) for file in written}
    write_json(
        folder / MANIFEST, {"format": FORMAT, "resources": config.resources(), "files": files}
    )


def load_model(folder: Path, config: Config) -> Model:
    current = config.resources()
    try:
        if (folder / MANIFEST).exists():
            manifest = read_json(folder / MANIFEST)
        else:  # release 0.1 kept the version, and some tasks' resources, with the weights
            manifest = {"format": 1, "resources": {}, "files": {}} | read_weights(folder / WEIGHTS)[
                0
            ]
        if manifest["format"] > FORMAT:
            raise DiscdashError(f"{folder} was saved by a newer discdash. Upgrade to use it.")
        for name, digest in dict(manifest["files"]).items():
            if file_digest(folder / name) != digest:
                raise ValueError(f"{name} is not as it was written")
        for name, digest in dict(manifest["resources"]).items():
            if current.get(name) != digest:
                raise DiscdashError(
                    f"This run's {name} has changed since it was trained, so its weights no "
                    "longer apply. Restore the earlier one, or train the run again."
                )
        return task_named(config.task).model_class(config).load(folder, config)
    except _DAMAGE as error:
        raise damaged(folder, error) from error


def damaged(folder: Path, error: Exception) -> DiscdashError:
    return DiscdashError(
        f"Run {folder.name} in {folder.parent} is damaged ({error}). "
        f"Remove it with `discdash runs delete {folder.name}` and train it again."
    )
