"""The texts of a corpus in groups: their sizes, and which of them match across groups."""

from collections.abc import Sequence
from functools import cached_property, lru_cache

import numpy as np
import pandas as pd

from discdash.corpus.groups import GROUP, NO_GROUP, WHOLE
from discdash.corpus.report import listed
from discdash.errors import DiscdashError, require_choice
from discdash.evaluation.bootstrap import FEWEST_DOCUMENTS
from discdash.evaluation.rates import divide
from discdash.texts.index import RelationIndex
from discdash.texts.indexing import IndexedText
from discdash.texts.rates.measures import is_pair

FILE = "file"  # matches the texts whose files have one name, in different folders


def groupings(texts: Sequence[IndexedText]) -> list[str]:
    """The ways to group these texts. The first is the one that their owner most likely meant."""
    names = list(dict.fromkeys(name for text in texts for name in text.groups))

    def rank(name: str) -> tuple[bool, bool]:
        """A column of titles, with a value for each text, makes poor groups."""
        return name != GROUP, len({text.groups.get(name) for text in texts}) == len(texts)

    own = sorted((name for name in names if name not in ("split", WHOLE)), key=rank)
    return [*own, WHOLE, *(name for name in names if name == "split")]


class Grouping:
    """By one column. Masks and arrays have a place for each text of the index."""

    def __init__(self, index: RelationIndex, by: str = "") -> None:
        self.index, self.columns = index, groupings(index.texts)
        if by not in self.columns:
            by = {"": self.columns[0], "genre": GROUP}.get(by, by)
        require_choice("column to group by", by, self.columns)
        self.by = by
        ungrouped = WHOLE if by == WHOLE else NO_GROUP
        self.group_of = np.array([x.groups.get(by, ungrouped) for x in index.texts], dtype=object)
        self.sizes: dict[str, np.ndarray] = {
            unit: np.array([getattr(text, unit) for text in index.texts], dtype=int)
            for unit in ("words", "sentences", "paragraphs")
        }
        self.pair_kinds = np.array([*map(is_pair, index.kinds)], dtype=float)
        self.sizes["pairs"] = (index.counts @ self.pair_kinds).astype(int)
        self.has_words = self.sizes["words"] > 0
        self.groups: list[str] = sorted(set(self.group_of[self.has_words]), key=_natural)
        if not self.groups:
            raise DiscdashError(f"{index.about.name} has no words to count.")

    def members(self, group: str) -> np.ndarray:
        require_choice("group", group, self.groups)
        return (self.group_of == group) & self.has_words

    def per_text(self) -> pd.DataFrame:
        names = {"text": [text.id for text in self.index.texts], "group": self.group_of}
        return pd.DataFrame(names | self.sizes)[self.has_words].reset_index(drop=True)

    @cached_property
    def summary(self) -> pd.DataFrame:
        """For each group: how much text it has, and how long its sentences and paragraphs are."""
        grouped = self.per_text().groupby("group")
        table = grouped[list(self.sizes)].sum().loc[self.groups]
        table.insert(0, "texts", grouped.size())
        table["words_per_sentence"] = divide(table["words"], table["sentences"])
        table["sentences_per_paragraph"] = divide(table["sentences"], table["paragraphs"])
        return table

    def too_few(self, groups: Sequence[str]) -> list[str]:
        """A note on the groups that have no interval."""
        sizes = self.summary["texts"][list(groups)]
        small = [f"{group} has {size}" for group, size in sizes.items() if size < FEWEST_DOCUMENTS]
        if not small:
            return []
        return [
            f"Too few texts for an interval: {listed(small)}. A group needs {FEWEST_DOCUMENTS}; "
            "with fewer, a difference may be one text's doing."
        ]

    def match_keys(self, column: str) -> np.ndarray:
        """What each text is matched by; empty where it has no value."""
        texts = self.index.texts
        if column not in self.columns and column in (FILE, "name"):
            return np.array([text.id.rpartition("/")[2] for text in texts], dtype=object)
        require_choice("column to pair by", column, self._match_columns)
        return np.array([text.groups.get(column, "") for text in texts], dtype=object)

    @property
    def _match_columns(self) -> list[str]:
        others = (name for name in self.columns if name not in (self.by, WHOLE, "split"))
        return list(dict.fromkeys([FILE, *others]))

    def matches(self, column: str, first: str, second: str) -> set[str]:
        """The values of a column that both groups have."""
        keys = self.match_keys(column)
        return set(keys[self.members(first)]) & set(keys[self.members(second)]) - {""}

    def pairings(self, first: str, second: str) -> list[str]:
        """The columns that give these groups enough matches for an interval."""
        counts = {name: len(self.matches(name, first, second)) for name in self._match_columns}
        return [name for name, count in counts.items() if count >= FEWEST_DOCUMENTS]


@lru_cache(maxsize=2)
def grouped(index: RelationIndex, by: str = "") -> Grouping:
    """Kept for a page, which asks again at every click."""
    return Grouping(index, by)


def _natural(group: str) -> tuple[bool, float, str]:
    """Grade 9 comes before grade 10, and texts of no group last."""
    return group == NO_GROUP, float(group) if group.isdecimal() else np.inf, group.casefold()
