"""The settings of a run of the whole parser."""

from dataclasses import dataclass, replace
from typing import ClassVar, Self

from discdash import encoders
from discdash.corpus.model import Corpus
from discdash.corpus.senses import pdtb_sense
from discdash.corpus.splits import training_obstacle
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.network.named import is_network_name, network_digest, network_named, network_title
from discdash.tasks.config import Config, Rename

PRESETS = {"shipped": {"network": "shipped"}}
_COUNTS = {"epochs": range(1, 101), "seed": range(2**32)}


@dataclass(frozen=True, kw_only=True)
class RelationsConfig(Config):
    """`start` is "shipped", another such run's id, or a pretrained encoder's name or folder."""

    task: ClassVar[str] = "relations"
    scores_training_split: ClassVar[bool] = False  # it would take as long as a third of an epoch

    corpus: str = ""
    start: str = "shipped"
    epochs: int = 3
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        if not isinstance(self.start, str) or not self.start:
            raise DiscdashError(f"For start, give 'shipped' or an encoder, not {self.start!r}.")
        for name, counts in _COUNTS.items():
            if type(value := getattr(self, name)) is not int or value not in counts:
                raise DiscdashError(
                    f"For {name}, give a whole number from {counts[0]} to {counts[-1]}, "
                    f"not {value!r}."
                )

    @property
    def trained_network(self) -> str:
        return self.network or (self.start if is_network_name(self.start) else "")

    @property
    def uses_encoder(self) -> bool:
        return True

    @property
    def uses_network(self) -> bool:
        return True

    @property
    def is_finetuned(self) -> bool:
        return not self.network

    def canonical(self) -> Self:
        return type(self)(corpus=self.corpus, network=self.network) if self.network else self

    def label(self) -> str:
        if self.network:
            return self.network_label()
        parts = [f"parser from {network_title(self.start) if self.trained_network else self.start}"]
        if self.epochs != RelationsConfig.epochs:
            parts.append("1 epoch" if self.epochs == 1 else f"{self.epochs} epochs")
        if self.seed:
            parts.append(f"seed {self.seed}")
        return " · ".join(parts + self.data_labels())

    def resources(self) -> dict[str, str]:
        """A network that it starts from is none of them, since the run has its own copy."""
        return {} if self.trained_network else {"start": encoders.encoder_digest(self.start)}

    def with_resources(self, rename: Rename) -> Self:
        return self if self.trained_network else replace(self, start=rename("encoder", self.start))

    def layers_digest(self) -> str:
        start = network_digest(self.trained_network) if self.trained_network else ""
        return digest_of([start, self.roles_digest()])

    def obstacle(self, corpus: Corpus) -> str | None:
        if self.network:
            return self.scoring_obstacle(corpus)
        if reason := encoders.missing_reason() or training_obstacle(corpus):
            return reason
        senses = {
            relation.senses[0]
            for document in corpus.split("train")
            for relation in document.relations
            if relation.senses and relation.type in ("explicit", "implicit")
        }
        if not senses:
            return f"The training split of {corpus.name} has no explicit or implicit relation."
        if not self.trained_network:
            return None
        weights, title = network_named(self.start).weights, network_title(self.start)
        remedy = "Start from an encoder, such as xlm-roberta-base, in its place."
        if corpus.language != weights.language:
            return (
                f"{corpus.name} is not in the language of {title}, {weights.language!r}. {remedy}"
            )
        known = {*weights.labels.senses, *weights.labels.readings}
        if not any(sense in known or pdtb_sense(sense) for sense in senses):
            return f"{corpus.name} has none of the senses of {title}. {remedy}"
        return None

    def scoring_obstacle(self, corpus: Corpus) -> str | None:
        if not any(relation.senses for each in corpus.documents for relation in each.relations):
            return f"{corpus.name} has no relation with a sense."
        return self.network_obstacle(corpus) if self.network else None
