"""The extra templates' features, as one sparse matrix."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from discdash.learning.matrices import Plain
from discdash.progress import Progress, silent
from discdash.tasks.implicit.arguments import Pair
from discdash.tasks.implicit.blocks.base import Contributions, active_columns
from discdash.tasks.implicit.lexicons import load_lexicon
from discdash.tasks.implicit.templates import TEMPLATES
from discdash.tasks.implicit.templates.features import Features


class TemplateBlock:
    def __init__(self, names: Sequence[str], state: dict[str, Any]) -> None:
        self.state = state
        self._templates = []
        for name in names:
            template = TEMPLATES[name]
            lexicons = [load_lexicon(template.lexicon)] if template.lexicon else []
            self._templates.append((name, template.extract, lexicons))

    @cached_property
    def _index(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.state["names"])}

    def _features(self, pair: Pair) -> Features:
        return {
            f"{name}: {feature}": value
            for name, extract, lexicon in self._templates
            for feature, value in extract(*pair, *lexicon).items()
        }

    def build(self, pairs: Sequence[Pair], progress: Progress) -> Plain:
        extracted = [self._features(pair) for pair in pairs]
        if "names" not in self.state:
            self.state["names"] = sorted({name for features in extracted for name in features})
        index = self._index
        entries = [
            (row, index[name], value)
            for row, features in enumerate(extracted)
            for name, value in features.items()
            if name in index
        ]
        rows, columns, values = np.array(entries).reshape(-1, 3).T
        places = rows.astype(np.int32), columns.astype(np.int32)
        return Plain(sparse.csc_array((values, places), shape=(len(pairs), len(index))))

    def explain(self, pair: Pair, weights: np.ndarray) -> Contributions:
        active = active_columns(self.build([pair], silent), weights)
        return [(self.state["names"][column], value) for column, value in active]
