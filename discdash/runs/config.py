"""The two tasks' configs and models, and configs as plain data."""

from collections.abc import Mapping
from dataclasses import asdict, fields
from importlib import import_module
from typing import Any

from discdash.errors import DiscdashError, require_choice
from discdash.tasks.connectives import config as connectives
from discdash.tasks.implicit import config as implicit

Config = implicit.ImplicitConfig | connectives.ConnectiveConfig

CONFIGS: dict[str, type[Config]] = {
    "implicit": implicit.ImplicitConfig,
    "connectives": connectives.ConnectiveConfig,
}
PRESETS: dict[str, Mapping[str, Mapping[str, Any]]] = {
    "implicit": implicit.PRESETS,
    "connectives": connectives.PRESETS,
}
_MODELS = {"implicit": "ImplicitModel", "connectives": "ConnectiveModel"}


def model_class(task: str) -> Any:
    """Imported late: pages read configs and predictions without needing the solvers."""
    return getattr(import_module(f"discdash.tasks.{task}.model"), _MODELS[task])


def config_from_dict(task: str, settings: Mapping[str, Any]) -> Config:
    """A config from its fields. A `preset` supplies those that are not given."""
    require_choice("task", task, CONFIGS)
    given = dict(settings)
    if preset := given.pop("preset", None):
        require_choice("preset", preset, PRESETS[task])
        given = {**PRESETS[task][preset], **given}
    for name in given:
        require_choice("setting", name, [field.name for field in fields(CONFIGS[task])])
    try:
        return CONFIGS[task](**given)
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
