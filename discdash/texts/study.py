"""A corpus for Python programs: its texts, relations and rates as pandas tables."""

import warnings
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from discdash.corpus.concordance import COLUMNS, own_column
from discdash.corpus.search import Query
from discdash.corpus.senses import find_type
from discdash.texts.hits import find
from discdash.texts.index import RelationIndex, open_index
from discdash.texts.rates.comparison import Comparison, planned_rows
from discdash.texts.rates.grouping import Grouping
from discdash.texts.rates.measures import Measure
from discdash.texts.rates.table import RateTable


@dataclass(frozen=True)
class OpenCorpus:
    """Each call reads the corpus and its corrections as they are then."""

    name: str
    corrections: bool = True

    def _index(self) -> RelationIndex:
        return open_index(self.name, self.corrections)

    @property
    def notes(self) -> list[str]:
        """What a reader of its figures should know, such as which models found its relations."""
        return self._index().notes

    def texts(self) -> pd.DataFrame:
        """A row for each text, with its groups and its size."""
        grouping = Grouping(self._index())
        texts = grouping.index.texts
        groups = pd.DataFrame([text.groups for text in texts])
        taken = {name: f"text {name}" for name in ("document", *grouping.sizes)}
        table = groups.rename(columns=taken).assign(**grouping.sizes)
        table.insert(0, "document", [text.id for text in texts])
        return table

    def relations(
        self,
        words: str = "",
        *,
        connective: str = "",
        sense: str = "",
        type: str = "",
        group: str = "",
    ) -> pd.DataFrame:
        """A row for each relation, or for each one that matches as in `corpus search`."""
        hits = find(self._index(), Query(words, connective, sense, group, type))
        _warn(hits.notes)
        return pd.DataFrame(hits.rows(), columns=[*COLUMNS, *map(own_column, hits.own_columns)])

    def rates(
        self,
        measure: str = "sense",
        *,
        by: str = "",
        level: int = 1,
        type: str = "",
        per: str = "words",
    ) -> pd.DataFrame:
        """A row for each group and each type, sense or connective, as in `corpus rates`."""
        table = self._table(measure, by, level, type, per)
        _warn(table.notes(table.grouping.groups))
        return table.by_group()

    def compare(
        self,
        first: str,
        second: str,
        measure: str = "sense",
        *,
        by: str = "",
        level: int = 1,
        type: str = "",
        per: str = "words",
        paired: str = "",
        test: str | Sequence[str] = (),
    ) -> pd.DataFrame:
        """The first group's rates less the second's, as in `corpus rates --compare`."""
        table = self._table(measure, by, level, type, per)
        planned = planned_rows([table], [test] if isinstance(test, str) else test)
        comparison = Comparison(table, str(first), str(second), paired, planned)
        _warn([*comparison.notes(), *table.notes([str(first), str(second)])])
        return comparison.frame

    def _table(self, measure: str, by: str, level: int, kind: str, per: str) -> RateTable:
        grouping = Grouping(self._index(), by)
        return RateTable(grouping, Measure(measure, level, kind and find_type(kind), per))


def open_corpus(name: str | Path = "", *, corrections: bool = True) -> OpenCorpus:
    """A corpus by its name or path; with neither, the default one."""
    return OpenCorpus(open_index(str(name), corrections).about.name, corrections)


def _warn(notes: Iterable[str]) -> None:
    for message in notes:
        warnings.warn(message, stacklevel=3)
