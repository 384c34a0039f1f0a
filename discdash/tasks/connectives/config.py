"""The settings of one connective experiment."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

from discdash.corpus.model import Corpus
from discdash.corpus.splits import training_obstacle
from discdash.errors import DiscdashError, require_choice
from discdash.syntax.parser_files import parser_file
from discdash.tasks.config import DATA_SETTINGS, Config, Rename
from discdash.tasks.connectives.features import FEATURE_SETS

CHOICES: dict[str, dict[str, str]] = {
    "features": {name: each.description for name, each in FEATURE_SETS.items()},
    "syntax": {
        "ptb": "Penn Treebank tags and constituent trees",
        "ud": "Universal Dependencies tags and trees",
    },
    "parse": {
        "corpus": "The corpus's own syntax",
        "predicted": "The parser's syntax on the same tokens, in training and in testing",
    },
    "protocol": {
        "dev": "Strength of the penalty chosen on dev by span F1",
        "paper": "The paper's: class weights, and ten-fold cross-validation on train",
    },
    "sure_forms": {
        "judge": "The classifier decides on every candidate",
        "accept": "A form that is a connective in 90% of its uses is accepted whatever the syntax",
    },
}
PRESETS: dict[str, dict[str, str]] = {
    "best": {"features": "combined"},
    "shipped": {"network": "shipped"},
}

_LAYER_NAMES = {
    "upos": "UD tags",
    "xpos": "PTB tags",
    "heads": "dependency trees",
    "brackets": "constituent trees",
}


@dataclass(frozen=True)
class ConnectiveConfig(Config):
    task: ClassVar[str] = "connectives"

    features: str = "li"
    syntax: str = ""  # unless given, UD where the feature set allows it
    parse: str = "corpus"
    protocol: str = "dev"
    encoder: str = ""  # a pretrained model whose vector of the candidate joins the features
    sure_forms: str = field(default="judge", metadata={"added later": True})

    def __post_init__(self) -> None:
        super().__post_init__()
        for name, value in vars(self).items():
            if not isinstance(value, str) and name not in DATA_SETTINGS[1:]:
                raise DiscdashError(f"The setting {name} takes one string, and not {value!r}.")
        require_choice("features", self.features, FEATURE_SETS)
        frameworks = FEATURE_SETS[self.features].frameworks
        object.__setattr__(self, "syntax", self.syntax or frameworks[0])
        for name, allowed in CHOICES.items():
            require_choice(name, getattr(self, name), allowed)
        if self.syntax not in frameworks:
            others = [name for name, each in FEATURE_SETS.items() if self.syntax in each.layers]
            raise DiscdashError(
                f"The feature set {self.features!r} is not defined under {self.syntax.upper()}. "
                f"Use syntax {frameworks[0]!r}, or one of these sets: {', '.join(others)}."
            )

    @property
    def layers(self) -> tuple[str, ...]:
        """The layers of syntax that this experiment reads."""
        return FEATURE_SETS[self.features].layers[self.syntax]

    @property
    def framework(self) -> str:
        """What the features really draw on: PTB, UD, PTB + UD, or no syntax."""
        if self.network:
            return "no syntax"
        owners = {"PTB": {"xpos", "brackets"}, "UD": {"upos", "heads"}}
        used = [name for name, layers in owners.items() if layers.intersection(self.layers)]
        return " + ".join(used) or "no syntax"

    @property
    def uses_encoder(self) -> bool:
        return bool(self.encoder or self.network)

    def canonical(self) -> Self:
        if self.network:
            return super().canonical()
        choices = FEATURE_SETS[self.features].layers
        syntax = next(name for name, layers in choices.items() if layers == self.layers)
        return replace(self, syntax=syntax, parse=self.parse if self.layers else "corpus")

    def label(self) -> str:
        if self.network:
            return self.network_label()
        parts = [self.features]
        if self.layers:
            is_predicted = self.parse == "predicted"
            parts.append(f"{self.framework} predicted" if is_predicted else self.framework)
        if self.protocol == "paper":
            parts.append("paper's protocol")
        if self.encoder:
            parts.append(self.encoder)
        if self.sure_forms == "accept":
            parts.append("sure forms")
        return " · ".join(parts + self.data_labels())

    def resources(self) -> dict[str, str]:
        from discdash import encoders  # every command imports this module

        if self.network:
            return super().resources()
        return {"encoder": encoders.encoder_digest(self.encoder)} if self.encoder else {}

    def with_resources(self, rename: Rename) -> Self:
        return replace(self, encoder=self.encoder and rename("encoder", self.encoder))

    def obstacle(self, corpus: Corpus) -> str | None:
        from discdash import encoders

        if not any(document.connectives for document in corpus.documents):
            return f"The corpus {corpus.name} marks no explicit connectives."
        if self.network:
            return self.network_obstacle(corpus, needs_signals=True)
        if reason := training_obstacle(corpus):
            return reason
        if not any(document.connectives for document in corpus.split("train")):
            return f"The training split of {corpus.name} marks no explicit connectives."
        if self.encoder and (reason := encoders.obstacle(self.encoder)):
            return reason
        if self.uses_parser:
            lack = f"There is no parser for the language of {corpus.name} ({corpus.language})."
            return None if parser_file(corpus.language) else lack
        missing = [_LAYER_NAMES[layer] for layer in self.layers if layer not in corpus.layers]
        if missing:
            return (
                f"The corpus {corpus.name} has no {' and no '.join(missing)}. "
                "Choose predicted parses, another framework or another feature set."
            )
        return None
