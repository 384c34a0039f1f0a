"""What the settings of every task have in common."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import ClassVar, Literal, Self

from discdash.corpus.model import Corpus
from discdash.corpus.splits import training_obstacle

Rename = Callable[[Literal["encoder", "representation", "lexicon"], str], str]
"""From the kind and name of a resource to the name that it is to have."""


@dataclass(frozen=True)
class Config:
    """A run's id hashes the fields that are not at their default, so defaults never change."""

    task: ClassVar[str]
    method_version: ClassVar[int] = 1

    corpus: str = ""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, os.PathLike):
                object.__setattr__(self, name, os.fspath(value))

    @property
    def uses_parser(self) -> bool:
        """Whether the model sees the parser's syntax, for tasks that have the setting `parse`."""
        return getattr(self.canonical(), "parse", "") == "predicted"

    @property
    def uses_encoder(self) -> bool:
        """Whether a pretrained model reads the text, which may mean a large download."""
        return False

    @property
    def is_finetuned(self) -> bool:
        """Whether that model is trained further, and not frozen."""
        return False

    def canonical(self) -> Self:
        """The same run with every setting that has no effect at its default."""
        return self

    def label(self) -> str:
        return self.task

    def resources(self) -> dict[str, str]:
        """The digest of everything besides the corpus and the parser that the model reads."""
        return {}

    def layers_digest(self) -> str:
        """Of what training reads in the corpus that its digest leaves out, such as roles."""
        return ""

    def with_resources(self, rename: Rename) -> Self:
        """The same run with those resources under other names, as in another folder or machine."""
        return self

    def obstacle(self, corpus: Corpus) -> str | None:
        """Why this run cannot be trained on `corpus` in this installation, if it cannot."""
        return training_obstacle(corpus)

    def scoring_obstacle(self, corpus: Corpus) -> str | None:
        """The same for scoring a trained run on a corpus, which needs no training split."""
        documents = tuple(replace(document, split="train") for document in corpus.documents)
        return self.obstacle(replace(corpus, documents=documents))
