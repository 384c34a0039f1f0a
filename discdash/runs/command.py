"""The shell command that reproduces a run."""

from collections.abc import Iterable
from dataclasses import fields

from discdash.corpus.library import default_corpus
from discdash.files.shell import shell_line
from discdash.runs.config import changed_settings
from discdash.tasks.config import Config


def analysis_command(verb: str, runs: Iterable[str], **options: str | None) -> str:
    """`discdash runs VERB` on these ids, with those options that have a value."""
    given = [word for name, value in options.items() if value for word in (f"--{name}", value)]
    return shell_line(["discdash", "runs", verb, *runs, *given])


def command_for(config: Config) -> str:
    settings = changed_settings(config.canonical())
    words = ["discdash", config.task, "--corpus", settings.pop("corpus", "") or default_corpus()]
    repeated = [field.name for field in fields(config) if field.metadata.get("repeated option")]
    for name, value in settings.items():
        for each in value if name in repeated else [value]:
            text = ",".join(each) if isinstance(each, tuple) else str(each)
            words += [f"--{name.replace('_', '-')}", text]
    return shell_line(words)
