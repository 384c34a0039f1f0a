"""A config without its training data, and how one is written in a command or a URL."""

import shlex
from contextlib import suppress
from dataclasses import fields, replace
from typing import Any

from discdash.errors import DiscdashError
from discdash.runs.config import changed_settings, config_from_dict
from discdash.runs.models import with_vectors_found
from discdash.runs.store import RUN_ID, open_run
from discdash.tasks.config import DATA_SETTINGS, Config
from discdash.tasks.registry import task_named

DEFAULT = "default"
BEST = "best"


def model_of(config: Config) -> Config:
    return replace(config.canonical(), corpus="", also=(), share=100)


def preset_models(task: str) -> dict[str, Config]:
    presets = task_named(task).presets
    return {name: model_of(config_from_dict(task, {"preset": name})) for name in presets}


def usual_model(task: str) -> Config:
    """The task's preset called best, or else its defaults."""
    return preset_models(task).get(BEST) or model_of(config_from_dict(task, {}))


def _preset_of(model: Config) -> str:
    return next((name for name, each in preset_models(model.task).items() if each == model), "")


def model_name(model: Config) -> str:
    return f"{preset} preset" if (preset := _preset_of(model)) else model.label()


def written(model: Config) -> str:
    """The inverse of `read_model`."""
    words = (
        f"{name}={','.join(value) if isinstance(value, tuple) else value}"
        for name, value in changed_settings(model).items()
    )
    return _preset_of(model) or shlex.join(words) or DEFAULT


def read_model(task: str, text: str) -> Config:
    """From a run's id, or from a preset's name and words such as `representation=brown-320`."""
    if RUN_ID.fullmatch(text):
        if (run := open_run(text)).task != task or run.imported:
            raise DiscdashError(f"Run {text} is not a trained model of the task {task}.")
        return model_of(with_vectors_found(run.config, run.folder))
    try:
        words = shlex.split(text)
    except ValueError as error:
        raise DiscdashError(f"The model {text!r} cannot be read: {error}.") from None
    counts = [each.name for each in fields(task_named(task).config_class) if each.type is int]
    settings: dict[str, Any] = {}
    for word in (word for word in words if word != DEFAULT):
        name, equals, value = word.partition("=")
        if not equals and (word not in task_named(task).presets or "preset" in settings):
            raise DiscdashError(
                f"{word!r} is no model. Give a run's id, settings such as parse=predicted, or one "
                f"of: {', '.join([DEFAULT, *task_named(task).presets])}."
            )
        name, value = (name.replace("-", "_"), value) if equals else ("preset", word)
        if name in DATA_SETTINGS:
            raise DiscdashError(f"{name} is not a setting of the model. See the command's --help.")
        settings[name] = value
        if name in counts:
            with suppress(ValueError):  # the config refuses it, and says what it takes
                settings[name] = int(value)
    return model_of(config_from_dict(task, settings))
