"""Configs as plain data."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from typing import Any

from discdash.errors import DiscdashError, require_choice
from discdash.tasks.config import Config
from discdash.tasks.registry import task_named


def config_from_dict(task: str, settings: Mapping[str, Any]) -> Config:
    """A config from its fields. A `preset` supplies those that are not given."""
    entry, given = task_named(task), dict(settings)
    if preset := given.pop("preset", None):
        require_choice("preset", preset, entry.presets)
        given = {**entry.presets[preset], **given}
    for name in given:
        require_choice("setting", name, [field.name for field in fields(entry.config_class)])
    try:
        return entry.config_class(**given)
    except TypeError as error:
        raise DiscdashError(f"A setting has the wrong type ({error}): {given}") from error


def config_to_dict(config: Config) -> dict[str, Any]:
    return {
        name: list(value) if isinstance(value, tuple) else value
        for name, value in asdict(config).items()
    }


def changed_settings(config: Config) -> dict[str, Any]:
    """The fields that are not at their default."""
    usual = {field.name: field.default for field in fields(config)}
    return {name: value for name, value in asdict(config).items() if value != usual[name]}
