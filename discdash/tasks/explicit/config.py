"""The settings of one experiment on explicit relations."""

from dataclasses import dataclass
from typing import ClassVar

from discdash.errors import require_choice

CHOICES: dict[str, dict[str, str]] = {
    "syntax": {
        "ud": "Universal Dependencies tags and trees",
        "ptb": "Penn Treebank tags and constituent trees",
    },
    "parse": {
        "corpus": "The corpus's own syntax",
        "predicted": "The parser's syntax on the same tokens, in training and in testing",
    },
}


@dataclass(frozen=True)
class ExplicitConfig:
    task: ClassVar[str] = "explicit"

    corpus: str = ""
    syntax: str = "ud"
    parse: str = "corpus"

    def __post_init__(self) -> None:
        for name, allowed in CHOICES.items():
            require_choice(name, getattr(self, name), allowed)
