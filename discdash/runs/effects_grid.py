"""The pairs of cells in a grid that differ in one setting alone."""

import re
from collections.abc import Sequence
from dataclasses import fields
from typing import Any, NamedTuple

from discdash.tasks.config import Config
from discdash.tasks.wording import has_effect, setting_of, varied, varying_settings


class CellPair(NamedTuple):
    """Two cells, by their positions in the grid."""

    level: int
    against: int
    origin: int  # the one of those two that gives the other when the setting is changed


class Contrast(NamedTuple):
    """One value of a setting against another; with `when`, only `at` one value of that setting."""

    factor: str
    level: Any
    against: Any
    pairs: Sequence[CellPair]
    when: str = ""
    at: Any = None


class ConfigGrid:
    """The cells are canonical configs, so a setting that has no effect is at its default."""

    def __init__(self, cells: Sequence[Config]) -> None:
        self.cells = cells
        self.task = cells[0].task if cells else ""
        self._positions = {cell: at for at, cell in enumerate(cells)}
        # For each setting that varies, its value in each cell where it has an effect.
        self._values = {
            name: {at: getattr(x, name) for at, x in enumerate(cells) if has_effect(x, name)}
            for name in varying_settings(cells)
        }
        self.levels = {
            name: self._ordered(name, set(values.values()))
            for name, values in self._values.items()
            if len(set(values.values())) > 1
        }

    def contrasts(self) -> list[Contrast]:
        """Each value against the first one in `levels` with which it has a pair."""
        found = []
        for factor, levels in self.levels.items():
            for at, level in enumerate(levels):
                for against in levels[:at]:
                    if pairs := self._pairs(factor, level, against):
                        found.append(Contrast(factor, level, against, pairs))
                        break
        return found

    def parts(self, contrast: Contrast) -> list[Contrast]:
        """The contrast at each value of each other setting, for finding reversals."""
        found = []
        for when in self.levels:
            if when == contrast.factor:
                continue
            by_value: dict[Any, list[CellPair]] = {}
            for pair in contrast.pairs:
                if pair.level in self._values[when] or pair.against in self._values[when]:
                    by_value.setdefault(getattr(self.cells[pair.origin], when), []).append(pair)
            if len(by_value) > 1:
                found += [contrast._replace(pairs=x, when=when, at=v) for v, x in by_value.items()]
        return found

    def has_holes(self, contrast: Contrast) -> bool:
        """Whether a cell at either of the two values lacks its partner."""
        matched = {at for pair in contrast.pairs for at in pair}
        return any(
            value in (contrast.level, contrast.against) and at not in matched
            for at, value in self._values[contrast.factor].items()
        )

    def _pairs(self, factor: str, level: Any, against: Any) -> list[CellPair]:
        # From both sides: head words under UD lead to all words, but all words lead to PTB heads.
        pairs = {}
        for at, value in self._values[factor].items():
            if value not in (level, against):
                continue
            other = varied(self.cells[at], factor, against if value == level else level)
            if other in self._positions and (partner := self._positions[other]) != at:
                ends = (at, partner) if value == level else (partner, at)
                pairs[ends] = CellPair(*ends, origin=at)
        return list(pairs.values())

    def _ordered(self, name: str, values: set[Any]) -> list[Any]:
        """As the task lists them; then the default; then by name, with numbers in their order."""
        default = next(field.default for field in fields(self.cells[0]) if field.name == name)
        known = [x for x in [*setting_of(self.task, name).values, default] if x in values]
        rest = sorted(values, key=lambda x: re.sub(r"\d+", lambda m: m[0].zfill(12), str(x)))
        return list(dict.fromkeys([*known, *rest]))
