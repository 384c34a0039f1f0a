"""The difference between two groups' rates, paired or not."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from discdash.corpus.report import listed
from discdash.corpus.senses import ends_in, type_name
from discdash.errors import DiscdashError, require_choice
from discdash.evaluation.bootstrap import FEWEST_DOCUMENTS
from discdash.evaluation.rates import Difference, Rates, difference, paired_difference
from discdash.texts.rates.measures import WITHIN, Row
from discdash.texts.rates.table import RateTable

_OTHER_DENOMINATORS = {  # for each unit: the others, and the lengths that make them disagree
    "words": ("per sentence", "sentences"),
    "sentences": ("per word", "sentences"),
    "pairs": ("per word or per sentence", "sentences and paragraphs"),
}


@dataclass(frozen=True)
class Comparison:
    """The first group's rates minus the second's, or with no second, minus all other texts'."""

    table: RateTable
    first: str
    second: str | None = None
    paired: str = ""  # the column that matches texts across the two groups
    planned: Sequence[Row] = ()  # corrected only for their own number; may be of other measures

    @cached_property
    def matches(self) -> set[str]:
        assert self.second is not None
        matches = self.table.grouping.matches(self.paired, self.first, self.second)
        if not matches:
            raise DiscdashError(
                f"No text of {self.first} has the same {self.paired} as one of {self.second}, so "
                "none can be paired. A table of groups can give matching texts one value."
            )
        return matches

    @cached_property
    def members(self) -> tuple[np.ndarray, np.ndarray]:
        """The texts that count on each side."""
        grouping = self.table.grouping
        if self.first == self.second:
            raise DiscdashError("A comparison needs two different groups.")
        one = grouping.members(self.first)
        two = ~one & grouping.has_words if self.second is None else grouping.members(self.second)
        if not self.paired:
            return one, two
        is_matched = np.array([key in self.matches for key in self._keys])
        return one & is_matched, two & is_matched

    @cached_property
    def _keys(self) -> np.ndarray:
        return self.table.grouping.match_keys(self.paired)

    def _difference(self, sides: Sequence[Rates], comparisons: np.ndarray) -> Difference:
        if not self.paired:
            return difference(sides[0], sides[1], comparisons)
        one, two = (x.merged(self._keys[mask]) for x, mask in zip(sides, self.members, strict=True))
        return paired_difference(one, two, comparisons)

    @cached_property
    def frame(self) -> pd.DataFrame:
        """A line for each row that either side has. The intervals hold for all rows at once."""
        table, scales = self.table, self.table.scales
        one, two = map(table.rates, self.members)
        is_planned = np.array([row in self.planned for row in table.rows], dtype=bool)
        is_seen = (one.total + two.total > 0) | is_planned
        comparisons = np.where(is_planned, len(self.planned), is_seen.sum())
        gap = self._difference([one, two], comparisons)
        figures = {"first": one.value, "second": two.value, "difference": gap.difference}
        figures |= {"low": gap.low, "high": gap.high}
        first, second = map(table.corrected, self.members)
        if first and second:
            corrected = self._difference([first.rates, second.rates], comparisons)
            figures["corrected"] = corrected.difference
            figures |= {"corrected_low": corrected.low, "corrected_high": corrected.high}
        depends = np.zeros(len(table.rows), dtype=bool)
        for per in ("words", "sentences"):
            if set(table.units) != {per}:
                other = self._difference([table.rates(x, per) for x in self.members], comparisons)
                depends |= (_significance(other) != _significance(gap)) & ~np.isnan(gap.low)
        columns = {
            "row": table.names,
            "per": table.units,
            **{name: scales * values for name, values in figures.items()},
            "evidence": gap.evidence,
            "p": gap.p,
            "planned": is_planned,
            "depends_on_denominator": depends,
            "on_gum": table.on_gum,
        }
        return pd.DataFrame(columns)[is_seen].reset_index(drop=True)

    def clearest(self, most: int) -> pd.DataFrame:
        return self.frame.sort_values("evidence", key=abs, ascending=False, kind="stable")[:most]

    def notes(self) -> list[str]:
        return [*self.pairing_notes(), *denominator_notes(self.frame)]

    def pairing_notes(self) -> list[str]:
        if not self.paired:
            return []
        sizes = self.table.grouping.summary["texts"]
        left_out = sizes[self.first] + sizes[self.second] - sum(x.sum() for x in self.members)
        notes = []
        if left_out:
            notes.append(f"Texts with no match, which the comparison leaves out: {left_out:,}.")
        if len(self.matches) < FEWEST_DOCUMENTS:
            notes.append(
                f"Too few matches by {self.paired} for an interval: {len(self.matches)}, where "
                f"{FEWEST_DOCUMENTS} are needed."
            )
        return notes


def denominator_notes(frame: pd.DataFrame) -> list[str]:
    """Notes on the rows of `Comparison.frame` whose result changes with the denominator."""
    notes = []
    for unit, lines in frame[frame["depends_on_denominator"]].groupby("per", sort=False):
        others, lengths = _OTHER_DENOMINATORS[str(unit)]
        notes.append(
            f"The result depends on the denominator for {listed(lines['row'].tolist())}: {others}, "
            f"whether the groups differ would change. Compare the lengths of their {lengths}."
        )
    return notes


def _significance(gap: Difference) -> np.ndarray:
    """1 or -1 where the interval excludes zero, and 0 elsewhere."""
    return (gap.low > 0).astype(int) - (gap.high < 0)


def planned_rows(tables: Sequence[RateTable], written: Sequence[str]) -> list[Row]:
    """The rows that a user names. A sense without a type names that sense in each type."""
    named = {name: row for x in tables for name, row in zip(x.names, x.rows, strict=True)}
    senses = [row for x in tables if x.measure.name == "sense" for row in x.rows]
    planned = []
    for name in written:
        spelled = " ".join(name.split()).casefold()
        rows = [row for own, row in named.items() if own.casefold() == spelled]
        rows = rows or [row for row in senses if _is_named(row, spelled)]
        if not rows:
            require_choice("row to test at this level of sense", name, named)
        planned += rows
    return list(dict.fromkeys(planned))


def _is_named(row: Row, written: str) -> bool:
    if row.is_inner != written.endswith(WITHIN):
        return False
    sense = written.removesuffix(WITHIN)
    kind, _, rest = sense.partition(" ")
    return ends_in(row.label, sense) or (type_name(kind) == row.type and ends_in(row.label, rest))
