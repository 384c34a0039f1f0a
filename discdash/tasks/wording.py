"""A model's settings in words. A config's `label` is the short form, for tables."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any

from discdash.errors import DiscdashError
from discdash.tasks.config import Config
from discdash.tasks.registry import task_named
from discdash.tasks.task import Setting

_COMMON_SETTINGS = {
    "corpus": Setting("training corpus", {}, "trained on {}"),
    "also": Setting("choice of further corpora", {(): "one corpus"}, "also trained on {}"),
    "share": Setting("amount of training data", {100: "all of train"}, "{}% of train"),
    "network": Setting("network", {"shipped": "the demo's network"}, "the network of run {}"),
    "share_seed": Setting("draw of training documents", {}, "draw {}"),
}


def setting_of(task: str, name: str) -> Setting:
    known = {**_COMMON_SETTINGS, **task_named(task).settings}
    plain = name.replace("_", " ")
    return known.get(name, Setting(plain, {}, f"{plain} {{}}"))


def varied(config: Config, name: str, value: Any) -> Config | None:
    """The run with one setting changed; `None` if the others do not allow that value."""
    try:
        return replace(config, **{name: value}).canonical()
    except DiscdashError:
        return None


def has_effect(config: Config, name: str) -> bool:
    """False if the other settings make this one irrelevant, as `syntax` without head words."""
    config = config.canonical()
    others = set(setting_of(config.task, name).values) - {getattr(config, name)}
    return not others or any(varied(config, name, value) != config for value in others)


def varying_settings(configs: Sequence[Config]) -> list[str]:
    """The settings on which the configs differ, in the order that `describe` uses."""
    if not configs:
        return []
    return [x for x in _in_order(configs[0]) if len({getattr(each, x) for each in configs}) > 1]


def notable_settings(config: Config) -> list[str]:
    """The task's main settings, and any other that is not at its default."""
    main = () if config.network else task_named(config.task).main_settings
    defaults = {field.name: field.default for field in fields(config)}
    changed = [name for name, value in defaults.items() if getattr(config, name) != value]
    return [name for name in _in_order(config) if name != "corpus" and name in (*main, *changed)]


def describe(config: Config, names: Collection[str] | None = None) -> str:
    """Such as "one-hot words, concatenation, unit length", of the notable settings or `names`."""
    config = config.canonical()
    wanted = notable_settings(config) if names is None else names
    said = (name for name in _in_order(config) if name in wanted and has_effect(config, name))
    return ", ".join(setting_of(config.task, name).say(getattr(config, name)) for name in said)


@lru_cache(maxsize=4096)
def description(config: Config) -> str:
    """Of the notable settings. It is cached, since a menu names every stored run at each click."""
    return describe(config)


def capitalised(text: str) -> str:
    """Unlike `str.capitalize`, it leaves the rest as it is."""
    return text[:1].upper() + text[1:]


def listed(items: Iterable[str]) -> str:
    """Joins them as in "a, b and c"."""
    *first, last = items
    return f"{', '.join(first)} and {last}" if first else last


def _in_order(config: Config) -> list[str]:
    names = [field.name for field in fields(config)]
    own = [name for name in task_named(config.task).settings if name in names]
    return list(dict.fromkeys([*own, *names]))
