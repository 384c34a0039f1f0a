"""One measure's rates, for each text and for each group."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from discdash.corpus.library import corpus_file, stored_report
from discdash.corpus.predicted import predicted_by
from discdash.corpus.senses import lacks_level
from discdash.evaluation.bootstrap import FEWEST_DOCUMENTS
from discdash.evaluation.prediction_powered import Corrected, corrected_rates
from discdash.evaluation.rates import Rates, divide, interval
from discdash.pipeline.reliability import counts_against_gold
from discdash.texts.adding import current_tier
from discdash.texts.hits import Hits, missing_level, select
from discdash.texts.rates.full_check import draw, full_check_notes
from discdash.texts.rates.grouping import Grouping
from discdash.texts.rates.measures import SCALES, Measure, Row

_FEWEST_ON_GUM = 20  # gold relations, below which a ratio is mostly noise


class RateTable:
    def __init__(self, grouping: Grouping, measure: Measure) -> None:
        self.grouping, self.index, self.measure = grouping, grouping.index, measure
        self.rows = measure.rows(self.index.totals)
        self.names = [measure.name_of(row) for row in self.rows]
        self.units = [row.unit for row in self.rows]
        self.scales = np.array([SCALES[unit] for unit in self.units])
        self.is_predicted = bool(predicted_by(self.index.about))
        places: dict[Row | None, int] = {row: at for at, row in enumerate(self.rows)}
        rows = (measure.row_of(kind) for kind in self.index.kinds)
        self._row_of_kind = np.array([places.get(row, -1) for row in rows], dtype=int)
        kinds = np.flatnonzero(self._row_of_kind >= 0)
        self._kinds_to_rows = csr_array(
            (np.ones(len(kinds)), (kinds, self._row_of_kind[kinds])),
            shape=(len(self.index.kinds), len(self.rows)),
        )

    def rates(self, members: np.ndarray, per: str = "", by_model: bool = False) -> Rates:
        """Rates per single word, sentence or pair. `per` overrides each row's own denominator."""
        kinds = (self.index.model_counts if by_model else self.index.counts)[members]
        amounts = {unit: self.grouping.sizes[unit][members] for unit in SCALES}
        amounts["pairs"] = kinds @ self.grouping.pair_kinds
        units = [per] if per else self.units
        if len(set(units)) <= 1:
            units = units[:1] or ["words"]
        sizes = np.column_stack([amounts[unit] for unit in units]).astype(float)
        return Rates((kinds @ self._kinds_to_rows).toarray(), sizes, np.array(units) == "pairs")

    def corrected(self, members: np.ndarray) -> Corrected | None:
        """The rates corrected for the model's errors, once enough texts are fully checked."""
        if not self.is_predicted:
            return None
        sample = draw(self.index, members)[0]
        can_compare = all(self.index.texts[position].has_model_answers for position in sample)
        if len(sample) < FEWEST_DOCUMENTS or not can_compare:
            return None
        checked = np.searchsorted(np.flatnonzero(members), sample)
        model = self.rates(members, by_model=True)
        return corrected_rates(model, self.rates(sample), checked)

    @cached_property
    def on_gum(self) -> np.ndarray:
        """For each row, the percentage by which the model's count exceeded gold on GUM dev."""
        tier = current_tier(self.index.about.name) if self.is_predicted else ""
        known = counts_against_gold(tier) if tier else {}
        excess = np.full(len(self.rows), np.nan)
        for at, row in enumerate(self.rows):
            counts = known.get(self.measure.key_of(row))
            if counts and counts["gold"] >= _FEWEST_ON_GUM:
                excess[at] = 100 * (counts["predicted"] / counts["gold"] - 1)
        return excess

    def by_group(self) -> pd.DataFrame:
        """`low` and `high` bound a 95% interval, and are missing with too few texts."""
        return pd.concat(map(self._of_group, self.grouping.groups), ignore_index=True)

    def _of_group(self, group: str) -> pd.DataFrame:
        rates = self.rates(members := self.grouping.members(group))
        low, high = interval(rates)
        columns = {"group": group, "row": self.names, "per": self.units}
        figures = {"rate": rates.value, "low": low, "high": high}
        if corrected := self.corrected(members):
            low, high = interval(corrected.rates)
            figures |= {"corrected": corrected.rates.value, "error_margin": corrected.margin}
            figures |= {"corrected_low": low, "corrected_high": high}
        scaled = {name: self.scales * values for name, values in figures.items()}
        counts = {"count": rates.total.astype(int), "on_gum": self.on_gum}
        return pd.DataFrame(columns | scaled | counts)

    def by_text(self, names: Sequence[str] = ()) -> pd.DataFrame:
        """A line for each of `Grouping.per_text`, and a column for each row, or for these."""
        rates = self.rates(self.grouping.has_words)
        rows = [self.names.index(name) for name in names] or list(range(len(self.names)))
        sizes = np.broadcast_to(rates.sizes, rates.counts.shape)[:, rows]
        values = self.scales[rows] * divide(rates.counts[:, rows], sizes)
        return pd.DataFrame(values, columns=list(names) or self.names)

    def examples(self, row: str, texts: Sequence[np.ndarray]) -> Hits:
        """The relations behind one row's count, in the texts of each mask in turn."""
        kinds = self._row_of_kind == self.names.index(row)
        found = [select(self.index, mask, kinds).numbers for mask in texts]
        return Hits(self.index, np.concatenate(found))

    def notes(self, groups: Sequence[str]) -> list[str]:
        """What a reader of these groups' rates must know."""
        about, level = self.index.about, self.measure.level
        notes = self.grouping.too_few(groups)
        report = stored_report(corpus_file(about.name)[1])
        if report and (report.tables or report.format == "DiscoGeM"):
            notes.append(
                "This corpus holds the arguments of its relations and no running text, so its "
                "rates say little about the texts that they came from."
            )
        if self.measure.name == "sense":
            coarse = [lacks_level(row.label, level) for row in self.rows]
            if count := int(self.rates(self.grouping.has_words).total[coarse].sum()):
                notes.append(missing_level(about, count, level, "count under a coarser sense"))
        return notes

    def check_notes(self, groups: Sequence[str]) -> list[str]:
        """How far the full check of these groups has come."""
        if not self.is_predicted:
            return []
        return full_check_notes(self.index, [(x, self.grouping.members(x)) for x in groups])
