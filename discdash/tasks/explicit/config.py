"""The settings of one experiment on explicit relations."""

from dataclasses import dataclass
from typing import ClassVar

from discdash.corpus.model import Corpus
from discdash.corpus.splits import training_obstacle
from discdash.errors import require_choice
from discdash.syntax.parser_files import parser_file
from discdash.tasks.config import Config
from discdash.tasks.explicit.examples import explicit_relations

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
PRESETS = {"shipped": {"network": "shipped"}}
_LAYERS = {"ud": {"upos", "heads"}, "ptb": {"xpos", "brackets"}}


def lacks_trees(corpus: Corpus) -> bool:
    """Neither the corpus nor a parser has any, so a model makes do with words and tags."""
    has_own = any(corpus.layers >= layers for layers in _LAYERS.values())
    return not has_own and parser_file(corpus.language) is None


@dataclass(frozen=True)
class ExplicitConfig(Config):
    task: ClassVar[str] = "explicit"

    syntax: str = "ud"
    parse: str = "corpus"

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, allowed in CHOICES.items():
            require_choice(name, getattr(self, name), list(allowed))

    def label(self) -> str:
        if self.network:
            return self.network_label()
        return " · ".join([self.syntax.upper(), f"{self.parse} syntax", *self.data_labels()])

    def layers_digest(self) -> str:
        return self.roles_digest()

    def obstacle(self, corpus: Corpus) -> str | None:
        lack = "has no explicit relation with its connective marked in the text."
        if not any(map(explicit_relations, corpus.documents)):
            return f"The corpus {corpus.name} {lack}"
        if self.network:
            return self.network_obstacle(corpus, needs_signals=True)
        if reason := training_obstacle(corpus):
            return reason
        if not any(map(explicit_relations, corpus.split("train"))):
            return f"The training split of {corpus.name} {lack}"
        if self.uses_parser:
            lack = f"There is no parser for the language of {corpus.name} ({corpus.language})."
            return None if parser_file(corpus.language) else lack
        if not corpus.layers >= _LAYERS[self.syntax] and not (
            self.syntax == "ud" and lacks_trees(corpus)
        ):
            return (
                f"The corpus {corpus.name} has no {CHOICES['syntax'][self.syntax]}. "
                "Choose predicted parses or the other framework."
            )
        return None
