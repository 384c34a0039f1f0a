"""The shell command that reproduces a run."""

import shlex
from dataclasses import fields

from discdash.corpus.library import default_corpus
from discdash.runs.config import changed_settings
from discdash.tasks.config import Config


def command_for(config: Config) -> str:
    settings = changed_settings(config.canonical())
    words = ["discdash", config.task, "--corpus", settings.pop("corpus", "") or default_corpus()]
    repeated = [field.name for field in fields(config) if field.metadata.get("repeated option")]
    for name, value in settings.items():
        for each in value if name in repeated else [value]:
            text = ",".join(each) if isinstance(each, tuple) else str(each)
            words += [f"--{name.replace('_', '-')}", text]
    return shlex.join(words)
