"""The small comparisons that pages open on."""

from collections.abc import Sequence

import streamlit as st

from discdash.corpus.model import Corpus
from discdash.runs.config import Config
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import CHOICES, ImplicitConfig

IMPLICIT_GRID: dict[str, Sequence[str]] = {
    "representation": ("onehot", "hpca-50"),
    "composition": ("concat", "product"),
}


@st.cache_resource(hash_funcs={Corpus: lambda each: (each.name, each.digest)}, show_spinner=False)
def scope_obstacles(corpus: Corpus) -> dict[str, str | None]:
    """Each scope of implicit relations, with the reason against it on this corpus, if any."""
    return {scope: ImplicitConfig(scope=scope).obstacle(corpus) for scope in CHOICES["scope"]}


def starter_pair(task: str, corpus: Corpus) -> list[Config]:
    """Up to two quick runs that the corpus supports, from those that the task's page opens on."""
    configs: list[Config]
    if task == "implicit":
        scope = next(
            (each for each, reason in scope_obstacles(corpus).items() if not reason), "all"
        )
        configs = [
            ImplicitConfig(corpus=corpus.name, representation=name, scope=scope)
            for name in IMPLICIT_GRID["representation"]
        ]
    else:
        configs = [
            ConnectiveConfig(corpus=corpus.name, features=features, syntax=syntax)
            for features, syntax in (("li", "ptb"), ("li", "ud"), ("string", "ud"))
        ]
    usable = [config.canonical() for config in configs if not config.obstacle(corpus)]
    # With nothing usable, the caller shows the reason against the plainest.
    return usable[:2] or configs[-1:]
