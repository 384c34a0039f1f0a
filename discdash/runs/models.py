"""Any task's model in a folder, with `model.json` to tell whether it can still be used."""

import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from itertools import product
from pathlib import Path
from typing import Any

from discdash.errors import DiscdashError
from discdash.files.storage import file_digest, read_json, write_json
from discdash.representations.library import SHIPPED, representation_names
from discdash.tasks.config import Config
from discdash.tasks.model import WEIGHTS, Model, read_weights
from discdash.tasks.registry import task_named

FORMAT = 1
MANIFEST = "model.json"
_DAMAGE = (OSError, ValueError, KeyError, TypeError, EOFError, zipfile.BadZipFile, zlib.error)


def save_model(model: Model, config: Config, folder: Path) -> None:
    """Create `folder`, and write the model and its manifest in it."""
    folder.mkdir(parents=True)
    model.save(folder)
    written = filter(Path.is_file, sorted(folder.rglob("*")))
    files = {file.relative_to(folder).as_posix(): file_digest(file) for file in written}
    write_json(
        folder / MANIFEST, {"format": FORMAT, "resources": config.resources(), "files": files}
    )


def _manifest(folder: Path) -> dict[str, Any]:
    if (folder / MANIFEST).exists():
        manifest = read_json(folder / MANIFEST)
    else:  # release 0.1 kept the version, and some tasks' resources, with the weights
        manifest = {"format": 1, "resources": {}, "files": {}} | read_weights(folder / WEIGHTS)[0]
    if manifest["format"] > FORMAT:
        raise DiscdashError(f"{folder} was saved by a newer discdash. Upgrade to use it.")
    return manifest


def check_files(folder: Path) -> None:
    with damage_reported(folder):
        for name, digest in dict(_manifest(folder)["files"]).items():
            if file_digest(folder / name) != digest:
                raise ValueError(f"{name} is not as it was written")


def _changed_resources(folder: Path, config: Config) -> list[str]:
    current = config.resources()
    with damage_reported(folder):
        saved = dict(_manifest(folder)["resources"])
    return [name for name, digest in saved.items() if current.get(name) != digest]


def load_model(folder: Path, config: Config) -> Model:
    check_files(folder)
    if changed := _changed_resources(folder, config):
        raise DiscdashError(
            f"This run's {changed[0]} has changed since it was trained, so its weights no "
            "longer apply. Restore the earlier one, or train the run again."
        )
    with damage_reported(folder):
        return task_named(config.task).model_class(config).load(folder, config)


def vectors_of(config: Config) -> list[str]:
    """The names or paths of the representations that a config reads."""
    names = []

    def note(kind: str, name: str) -> str:
        if kind == "representation" and name not in names:
            names.append(name)
        return name

    config.with_resources(note)
    return names


def _renamed(config: Config, names: Mapping[str, str]) -> Config:
    return config.with_resources(
        lambda kind, name: names.get(name, name) if kind == "representation" else name
    )


def with_vectors_found(config: Config, folder: Path) -> Config:
    """The config, with its vectors renamed to the stored ones that have the same digests."""
    own = [name for name in vectors_of(config) if name not in SHIPPED]
    if not own:
        return config
    stored = representation_names()
    for names in product(*([name, *stored] for name in own)):
        candidate = _renamed(config, dict(zip(own, names, strict=True)))
        with suppress(DiscdashError):
            if not _changed_resources(folder, candidate):
                return candidate
    for name in own:
        if name not in stored and not Path(name).exists():
            raise DiscdashError(
                f"The vectors that run {folder.name} was trained with, {name}, were removed. "
                "Add the same vectors again, under any name."
            )
    return config


@contextmanager
def damage_reported(folder: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        raise DiscdashError(
            f"Run {folder.name} in {folder.parent} is damaged ({error}). "
            f"Remove it with `discdash runs delete {folder.name}` and train it again."
        ) from error
