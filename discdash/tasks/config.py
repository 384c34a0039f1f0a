"""What the settings of every task have in common."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import ClassVar, Literal, Self

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Corpus, Document
from discdash.corpus.splits import training_obstacle
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.network import named

Rename = Callable[[Literal["encoder", "representation", "lexicon"], str], str]
"""From the kind and name of a resource to the name that it is to have."""

DATA_SETTINGS = ("corpus", "also", "share", "share_seed")
"""The settings that choose the training data. All others choose the model."""

SOURCE = "source corpus"
"""The column in which a document of a further training corpus has that corpus's digest."""

_LATER = {"added later": True}  # such a field stays out of the ids of imported runs


def by_source(documents: Sequence[Document]) -> dict[str, list[Document]]:
    """The documents of each corpus that they were joined from. The run's own has the key ""."""
    corpora: dict[str, list[Document]] = {}
    for document in documents:
        corpora.setdefault(document.columns.get(SOURCE, ""), []).append(document)
    return corpora


@dataclass(frozen=True)
class Config:
    """A run's id hashes the fields that are not at their default, so defaults never change."""

    task: ClassVar[str]
    method_version: ClassVar[int] = 1
    scores_training_split: ClassVar[bool] = True

    corpus: str = ""
    also: tuple[str, ...] = field(  # further corpora to train on
        default=(), kw_only=True, metadata=_LATER | {"repeated option": True}
    )
    share: int = field(default=100, kw_only=True, metadata=_LATER)  # of the training documents
    share_seed: int = field(default=0, kw_only=True, metadata=_LATER)
    # "shipped", or the id of a run of the whole parser. It answers, and nothing is trained.
    network: str = field(default="", kw_only=True, metadata=_LATER)

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, os.PathLike):
                object.__setattr__(self, name, os.fspath(value))
        if type(self.share) is not int or not 1 <= self.share <= 100:
            raise DiscdashError(
                f"The share is a percentage of the training documents. Give a whole number from "
                f"1 to 100, not {self.share!r}."
            )
        if type(self.share_seed) is not int or self.share_seed < 0:
            raise DiscdashError(f"A share's seed is 0 or more, and not {self.share_seed!r}.")
        if not isinstance(self.network, str):
            raise DiscdashError(f"The network is 'shipped' or a run's id, not {self.network!r}.")
        if self.share == 100:
            object.__setattr__(self, "share_seed", 0)
        also = [self.also] if isinstance(self.also, str | os.PathLike) else self.also
        object.__setattr__(self, "also", tuple(sorted(set(map(str, also)) - {"", self.corpus})))

    @property
    def corpora(self) -> tuple[str, ...]:
        """The training corpora. The run is listed under the first."""
        return (self.corpus, *self.also)

    @property
    def uses_parser(self) -> bool:
        """Whether the model sees the parser's syntax, for tasks that have the setting `parse`."""
        return getattr(self.canonical(), "parse", "") == "predicted"

    @property
    def uses_encoder(self) -> bool:
        """Whether a pretrained model reads the text, which may mean a large download."""
        return bool(self.network)

    @property
    def is_finetuned(self) -> bool:
        """Whether that model is trained further, and not frozen."""
        return False

    @property
    def uses_network(self) -> bool:
        """Whether the whole parser's network answers, which reads the user's lexicon of signals."""
        return bool(self.network)

    @property
    def trained_network(self) -> str:
        """The name of the network, trained on other text, that the model is or starts from."""
        return self.network

    def seen_reason(self, documents: Sequence[Document]) -> str | None:
        """Why these documents cannot be scored, if that network was trained on them."""
        if not self.trained_network:
            return None
        return named.seen_reason(self.trained_network, documents)

    def network_label(self) -> str:
        return named.network_title(self.network).removeprefix("the ")

    def network_obstacle(self, corpus: Corpus, needs_signals: bool = False) -> str | None:
        weights, title = named.network_named(self.network).weights, self.network_label()
        if needs_signals and not weights.labels.connectives:
            return f"The {title} was trained on no connectives."
        if corpus.language != weights.language and weights.encoder == "roberta-base":
            return f"The {title} reads only English, and {corpus.name} is in {corpus.language!r}."
        reasons = [self.seen_reason(corpus.split(split)) for split in corpus.splits]
        return reasons[0] if all(reasons) else None

    def canonical(self) -> Self:
        """The same run with every setting that has no effect at its default."""
        return type(self)(corpus=self.corpus, network=self.network) if self.network else self

    def label(self) -> str:
        return " · ".join([self.task, *self.data_labels()])

    def data_labels(self) -> list[str]:
        """The end of a label, which describes the training data."""
        parts = []
        if self.also:
            parts.append(f"with {' and '.join(self.also)}")
        if self.share < 100:
            parts.append(f"{self.share}% of train, seed {self.share_seed}")
        return parts

    def resources(self) -> dict[str, str]:
        """The digest of everything besides the corpus and the parser that the model reads."""
        return {"network": named.network_digest(self.network)} if self.network else {}

    def layers_digest(self) -> str:
        """A digest of what training reads in the corpus but the corpus's digest leaves out."""
        return ""

    def roles_digest(self) -> str:
        """A `layers_digest` for models that read which argument is Arg2, and the paragraphs."""
        layers = [
            (
                [each.arg2_first for each in document.relations],
                document.paragraph_starts,
                document.headings,
            )
            for document in load_corpus(self.corpus).documents
        ]
        return digest_of(layers)

    def with_resources(self, rename: Rename) -> Self:
        """The same run with those resources under other names, as in another folder or machine."""
        return self

    def obstacle(self, corpus: Corpus) -> str | None:
        """Why this run cannot be trained on `corpus` in this installation, if it cannot."""
        return training_obstacle(corpus)

    def scoring_obstacle(self, corpus: Corpus) -> str | None:
        """Why a trained run cannot be scored on `corpus`, which needs no training split."""
        if self.network:
            return self.obstacle(corpus)
        documents = tuple(replace(document, split="train") for document in corpus.documents)
        return self.obstacle(replace(corpus, documents=documents))
