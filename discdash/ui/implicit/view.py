"""Implicit relations on the shared pages. An aspect is a sense, and means its binary classifier."""

from itertools import product
from typing import Any

import streamlit as st

from discdash.corpus.model import Corpus, Document
from discdash.representations.library import representation_names
from discdash.tasks.config import Config
from discdash.tasks.implicit.config import CHOICES, ImplicitConfig
from discdash.tasks.task import Row
from discdash.ui.task_views import ShownAnswer, TaskView

IMPLICIT_GRID = {"representation": ["onehot", "hpca-50"], "composition": ["concat", "product"]}


@st.cache_resource(hash_funcs={Corpus: lambda each: (each.name, each.digest)}, show_spinner=False)
def scope_obstacles(corpus: Corpus) -> dict[str, str | None]:
    """Each scope of implicit relations, with the reason against it on this corpus, if any."""
    return {scope: ImplicitConfig(scope=scope).obstacle(corpus) for scope in CHOICES["scope"]}


class ImplicitView(TaskView):
    def starters(self, corpus: Corpus) -> list[Config]:
        scope = next((x for x, reason in scope_obstacles(corpus).items() if not reason), "all")
        return [
            ImplicitConfig(corpus=corpus.name, representation=name, scope=scope)
            for name in IMPLICIT_GRID["representation"]
        ]

    def rivals(self) -> list[Config]:
        pairs = product(["onehot", *representation_names()], CHOICES["composition"])
        return [ImplicitConfig(representation=name, composition=each) for name, each in pairs]

    def caption(self, row: Row) -> str:
        if row["connective"]:
            return f"{row['doc']} · inserted connective: {row['connective']}"
        return row["doc"]

    def answer(
        self, document: Document, row: Row, answered: Row, aspect: str | None
    ) -> ShownAnswer:
        answer = answered["predicted"]
        probability, right = answered.get(f"q:{answer}"), answer == row["gold"]
        if aspect:
            says_yes, probability = answered[f"is:{aspect}"], answered.get(f"p:{aspect}")
            answer = aspect if says_yes else f"not {aspect}"
            right = says_yes == (row["gold"] == aspect)
        return ShownAnswer(answer, right, "" if probability is None else f"p = {probability:.2f}")

    def reasons(
        self, model: Any, document: Document, answered: Row, aspect: str | None
    ) -> tuple[str, list[tuple[str, float]]]:
        if not aspect:
            return super().reasons(model, document, answered, aspect)
        weights = model.explain(document, self.task.example(document, answered), aspect, True)
        return f"Features for (+) and against (−) {aspect}", weights
