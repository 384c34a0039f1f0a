"""All three measures of one grouping, as `discdash corpus rates` gives them."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import pandas as pd

from discdash.errors import DiscdashError
from discdash.texts.rates.comparison import Comparison, denominator_notes, planned_rows
from discdash.texts.rates.grouping import FILE, Grouping
from discdash.texts.rates.measures import MEASURES, Measure, unit_name
from discdash.texts.rates.table import RateTable

_POOLED = {"type": "per_1000", "sense": "senses_per_1000", "connective": "connectives_per_1000"}
_MOST_DISTINCTIVE = 10


class RateReport:
    """`measure` gives the level, type and denominator. Exactly two groups are always compared."""

    def __init__(
        self,
        grouping: Grouping,
        measure: Measure,
        pair: tuple[str, str] | None = None,
        paired: str = "",
        tests: Sequence[str] = (),
    ) -> None:
        self.grouping, self.paired, groups = grouping, paired, grouping.groups
        self.pair = pair or ((groups[0], groups[1]) if len(groups) == 2 else None)
        self.tables = {x: RateTable(grouping, replace(measure, name=x)) for x in MEASURES}
        if (paired or tests) and not self.pair:
            raise DiscdashError(
                f"--paired and --test need two groups, and by {grouping.by} there are "
                f"{len(groups)}. Choose them with --by COLUMN and --compare A B."
            )
        for group in self.pair or ():
            grouping.members(group)  # refuses an unknown one
        planned = planned_rows([*self.tables.values()], tests)
        self.comparisons = {
            name: Comparison(table, *self.pair, paired, planned)
            for name, table in self.tables.items()
            if self.pair
        }

    def distinctive(self, printed: bool = False) -> list[Comparison]:
        """Each group's connectives against those of all other texts."""
        groups, table = self.grouping.groups, self.tables["connective"]
        if len(groups) == 2:
            planned = self.comparisons["connective"].planned
            orders = [groups] if printed else [groups, groups[::-1]]  # one mirrors the other
            return [Comparison(table, one, two, self.paired, planned) for one, two in orders]
        chosen = self.pair if printed and self.pair else groups
        return [Comparison(table, group) for group in chosen if len(groups) > 1]

    def notes(self) -> list[str]:
        index, groups = self.grouping.index, self.pair or self.grouping.groups
        notes = [*index.notes, *self.tables["sense"].notes(groups)]
        if self.pair:
            notes += self.comparisons["type"].pairing_notes()
            notes += denominator_notes(pd.concat(x.frame for x in self.comparisons.values()))
        if self.pair and not self.paired and FILE in self.grouping.pairings(*self.pair):
            notes.append(
                "The groups share file names. If those texts are versions of one another, "
                f"compare them as such: --paired {FILE}"
            )
        return [*notes, *self.tables["type"].check_notes(groups)]

    @cached_property
    def _pooled(self) -> dict[str, RateTable]:
        """Every relation per 1,000 words, wherever it lies."""
        return {
            name: RateTable(self.grouping, replace(table.measure, per="words", pooled=True))
            for name, table in self.tables.items()
        }

    def by_text(self) -> pd.DataFrame:
        """Each text's pooled rates, then its sizes, then the rates that the comparisons use."""
        sizes = self.grouping.per_text()
        parts = [sizes.iloc[:, :3]]
        parts += [table.by_text().add_prefix(f"{name}: ") for name, table in self._pooled.items()]
        parts.append(sizes.iloc[:, 3:])
        for name, table in self.tables.items():
            if name != "connective" or table.measure.per != "words":
                headings = [f"per {unit_name(x.unit)}: {x.full_name}" for x in table.rows]
                parts.append(table.by_text().set_axis(headings, axis=1))
        return pd.concat(parts, axis=1)

    def to_dict(self) -> dict[str, Any]:
        grouping = self.grouping
        groups = _records(grouping.summary.rename(columns={"texts": "documents"}))
        texts = _records(grouping.per_text().set_index("text"))
        for name, pooled in self._pooled.items():
            for group, lines in _of_each_group(pooled).items():
                rates = {row: x["rate"] for row, x in lines.items()}
                bounds = {row: {"low": x["low"], "high": x["high"]} for row, x in lines.items()}
                groups[group][_POOLED[name]] = rates
                groups[group].setdefault("intervals", {})[name] = bounds
            for text, values in zip(texts.values(), pooled.by_text().to_numpy(), strict=True):
                cells = zip(pooled.names, values.round(6).tolist(), strict=True)
                text[_POOLED[name]] = {row: rate for row, rate in cells if rate or name == "type"}
            for group, lines in _of_each_group(self.tables[name]).items():
                groups[group].setdefault("rates", {})[name] = lines
        for each in self.distinctive():
            clearest = each.clearest(_MOST_DISTINCTIVE)
            groups[each.first]["distinctive"] = _records(clearest.set_index("row"))
        fields = {"corpus": grouping.index.about.name, "by": grouping.by}
        return fields | {"groups": groups, "texts": texts, "comparison": self._comparison()}

    def _comparison(self) -> dict[str, Any] | None:
        if not self.pair:
            return None
        matches = len(self.comparisons["type"].matches) if self.paired else None
        design = {"paired": self.paired or None, "matches": matches}
        gaps = {name: _records(x.frame.set_index("row")) for name, x in self.comparisons.items()}
        return {"first": self.pair[0], "second": self.pair[1], **design, **gaps}


def _of_each_group(table: RateTable) -> dict[str, dict[str, Any]]:
    frame = table.by_group().set_index("row")
    figures = frame.drop(columns="group")
    return {group: _records(figures[frame["group"] == group]) for group in table.grouping.groups}


def _records(frame: pd.DataFrame) -> dict[str, Any]:
    return frame.round(6).astype(object).where(frame.notna(), None).to_dict("index")
