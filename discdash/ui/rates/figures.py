"""What the views of the Rates page share: captions, charts, their examples, and tables."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
import pandas as pd
import streamlit as st

from discdash.corpus.predicted import predicted_by
from discdash.texts.rates.table import RateTable
from discdash.texts.rates.wording import ON_GUM, ON_GUM_MEANING
from discdash.ui import address, url
from discdash.ui.texts.concordance import show_concordance
from discdash.ui.widgets.charts import Spec, show_chart
from discdash.ui.widgets.colours import OTHER_COLOURS
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import counted, literal, show_warning

MOST_CONNECTIVES, _MOST_ROWS = 12, 60  # in a chart; its table has them all

Chart = Callable[[pd.DataFrame, str, Mapping[str, str]], Spec]


@dataclass(frozen=True)
class Figures:
    table: RateTable

    @property
    def about(self) -> dict[str, str]:
        measure, corpus = self.table.measure, self.table.index.about
        counts = f"{measure.name}, {measure.type} only" if measure.type else measure.name
        about = {"corpus": corpus.name, "measure": counts, "grouped by": self.table.grouping.by}
        return about | {"predicted by": predicted_by(corpus)}

    def colours(self, groups: Sequence[str]) -> dict[str, str]:
        """A group keeps its colour, unless there are more groups than colours."""
        every = self.table.grouping.groups
        known = dict(
            zip(every if len(every) <= len(OTHER_COLOURS) else groups, cycle(OTHER_COLOURS))
        )
        return {group: known[group] for group in groups}

    def commonest(self) -> tuple[list[str], str]:
        """The rows for a chart, and what its caption must say of the others."""
        names = self.table.names
        if self.table.measure.name == "connective" and len(names) > MOST_CONNECTIVES:
            remark = f"The {MOST_CONNECTIVES} commonest of {len(names):,} connectives. "
            return names[:MOST_CONNECTIVES], remark
        if len(names) > _MOST_ROWS:
            return names[:_MOST_ROWS], f"The first {_MOST_ROWS} of {len(names):,} rows. "
        return names, ""

    def describe(self, groups: Sequence[str], warnings: Sequence[str] = ()) -> None:
        """The groups' sizes, and whatever could mislead."""
        lines = [
            f"{x.Index}: {counted(x.texts, 'text')}, {counted(x.words, 'word')}, "
            f"{counted(x.pairs, 'pair')} examined; {x.words_per_sentence:.1f} words a sentence, "
            f"{x.sentences_per_paragraph:.1f} sentences a paragraph."
            for x in self.table.grouping.summary.loc[list(groups)].itertuples()
        ]
        if lines:
            st.caption(literal("\n".join(lines)))
        for message in [*self.table.notes(groups), *warnings]:
            show_warning(message)

    def show_charts(
        self, chart: Chart, marks: pd.DataFrame, colours: Mapping[str, str], caption: str
    ) -> dict[str, Any] | None:
        """Draw a chart for each denominator, and return the fields of the clicked bar."""
        st.markdown(literal(f"{caption} Click a bar to list its examples."))
        about = self.about
        can_correct = "corrected" in marks and marks["corrected"].notna().any()
        if can_correct and url.toggle("Corrected for the model's errors", "corrected", True):
            about["rates"] = "corrected for the model's errors"
            bounds = {"low": marks["corrected_low"], "high": marks["corrected_high"]}
            marks = marks.assign(rate=marks["corrected"], **bounds)
        clicks, picked = address.visit().setdefault("rates.clicks", []), None
        for unit, part in marks.dropna(subset="rate").groupby("per", sort=False):
            # A click on another chart changes this one's spec, which clears its selection.
            others = sum(each != unit for each in clicks)
            spec = chart(part, str(unit), colours) | {"usermeta": {"cleared": others}}
            count_click = partial(_count_click, clicks, unit)
            picked = show_chart(spec, f"rates-per-{unit}", count_click, about) or picked
        return picked

    def show_examples(self, row: str, where: str, *texts: np.ndarray) -> None:
        """List a row's hits. `texts` are masks over the texts, and give the order."""
        st.subheader(literal(f"“{row}” in {where}"), anchor=False)
        hits = self.table.examples(row, texts)
        show_concordance(hits, {self.table.measure.name: row, "in": where})

    def show_table(self, worded: pd.DataFrame, exact: pd.DataFrame, name: str) -> None:
        exact = exact.dropna(axis=1, how="all").rename(columns={"row": self.table.measure.name})
        help_texts = {ON_GUM: st.column_config.TextColumn(help=ON_GUM_MEANING)}
        show_table(worded, name, scores=True, csv=exact, about=self.about, column_config=help_texts)

    def show_check(self, groups: Sequence[str]) -> None:
        if notes := self.table.check_notes(groups):
            st.caption(literal(" ".join(notes)))
            url.link("correct", "Check texts in full", ":material/rule:", check="full")


def _count_click(clicks: list[object], unit: object, picked: object) -> None:
    clicks.append(unit)
