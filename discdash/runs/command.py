"""The shell command that reproduces a run."""

import shlex

from discdash.corpus.library import default_corpus
from discdash.runs.config import Config, changed_settings


def command_for(config: Config) -> str:
    settings = changed_settings(config.canonical())
    words = ["discdash", config.task, "--corpus", settings.pop("corpus", "") or default_corpus()]
    for name, value in settings.items():
        if name == "fuse":
            words += [word for each in value for word in ("--fuse", each)]
        else:
            words += [f"--{name}", ",".join(value) if isinstance(value, tuple) else str(value)]
    return shlex.join(words)
