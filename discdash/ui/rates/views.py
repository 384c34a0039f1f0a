"""Rates by group and by text, the difference between two groups, and what sets one apart."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import cycle
from typing import Any

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from discdash.corpus.groups import GROUP, WHOLE
from discdash.corpus.model import Corpus
from discdash.corpus.predicted import predicted_by
from discdash.files.shell import shell_line
from discdash.texts.rates import (
    Measure,
    RateTable,
    Tally,
    examples,
    groupings,
    interval_text,
    text_caveat,
)
from discdash.ui import url
from discdash.ui.data.relations import TYPE_NAMES
from discdash.ui.rates.charts import difference_chart, group_chart, text_chart
from discdash.ui.texts.concordance import show_concordance
from discdash.ui.texts.state import Corrected
from discdash.ui.widgets.charts import Spec, show_chart
from discdash.ui.widgets.colours import GREY, OTHER_COLOURS
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import counted, literal, show_commands

_MEASURES = {"type": "Type", "sense": "Sense", "connective": "Connective"}
_MOST_GROUPS, _MOST_ROWS, _MOST_TEXTS = 6, 12, 40  # in a chart; its table has them all
_REST = "the other texts"


@dataclass(frozen=True)
class _View:
    corpus: Corpus
    table: RateTable
    measure: Measure

    @property
    def about(self) -> dict[str, str]:
        measure = self.measure.name + f", {self.measure.type} only" * bool(self.measure.type)
        about = {"corpus": self.corpus.name, "measure": measure, "grouped by": self.table.by}
        return about | {"predicted by": predicted_by(self.corpus)}

    def colours(self, groups: Sequence[str]) -> dict[str, str]:
        """A group keeps its colour, unless there are more groups than colours."""
        named = self.table.groups if len(self.table.groups) <= len(OTHER_COLOURS) else groups
        known = dict(zip(named, cycle(OTHER_COLOURS)))
        return {group: known[group] for group in groups}

    def texts_in(self, *groups: str) -> list[str]:
        by = self.table.by
        return [
            each.id for group in groups for each in self.table.tallies if each.group(by) == group
        ]

    def show_chart(self, spec: Spec, caption: str) -> dict[str, Any] | None:
        st.markdown(literal(f"{caption} Click a bar to list its examples."))
        return show_chart(spec, "rates", about=self.about)

    def show_examples(self, row: str, where: str, texts: Collection[str]) -> None:
        st.subheader(literal(f"“{row}” in {where}"), anchor=False)
        documents = (self.corpus.by_id[each] for each in texts)
        hits = examples(documents, self.measure, row)
        show_concordance(self.corpus, hits, {self.measure.name: row, "in": where})

    def show_table(self, frame: pd.DataFrame, name: str, **options: Any) -> None:
        two_places = st.column_config.NumberColumn(format="%.2f", alignment="left")
        formats = {str(column): two_places for column in frame.select_dtypes("float")}
        show_table(frame, name, about=self.about, column_config=formats, **options)

    def warn_of_few(self, groups: Sequence[str] | None) -> None:
        if message := self.table.too_few(groups):
            st.warning(literal(message), icon=":material/warning:")


def show_rates(state: Corrected) -> None:
    if caveat := text_caveat(state.corpus):
        st.warning(caveat, icon=":material/warning:")
    labels = {key: label for key, (label, _) in _VIEWS.items()}
    shown = url.select("View", "view", labels, kind="segments", label_visibility="collapsed")
    with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
        names = {GROUP: "Subfolder or genre", WHOLE: "Nothing", "split": "Split"}
        ways = {each: names.get(each, each) for each in groupings(state.tallies)}
        by = url.select("Group by", "by", ways, pin=False, width=190)
        measure = Measure("connective") if shown == "apart" else _choose_measure(state.tallies)
    view = _View(state.corpus, RateTable(state.tallies, by, measure), measure)
    pair = None
    if not view.table.rows:
        st.info(f"This corpus has no {measure.name}s to count.", icon=":material/info:")
    elif shown in ("difference", "apart") and len(view.table.groups) < 2:
        st.info(
            "There is only one group. Group by something else, or add the texts in subfolders or "
            "with a table of their groups.",
            icon=":material/info:",
        )
    else:
        pair = _VIEWS[shown][1](view, controls)
    flags = [f"--by={by}", *(["--compare", *pair] if pair else [])]
    flags += [f"--level={measure.level}"] * (measure.level > 1)
    flags += [f"--type={measure.type}"] * bool(measure.type)
    flags += ["--output=texts.csv"] * (shown == "texts")
    show_commands([shell_line(["discdash", "corpus", "rates", state.corpus.name, *flags])])


def _choose_measure(tallies: Sequence[Tally]) -> Measure:
    name = url.select("Count by", "measure", _MEASURES, "sense", kind="segments", pin=False)
    if name != "sense":
        return Measure(name)
    present = {kind.type for each in tallies for kind in each.counts if kind.sense}
    types = {"all": "All"} | {key: label for key, label in TYPE_NAMES.items() if key in present}
    level = url.select("Level", "level", {"1": "Top", "2": "Second"}, kind="segments", pin=False)
    kind = url.select("Relations", "type", types, pin=False, width=130)
    return Measure(name, int(level), "" if kind == "all" else kind)


def _commonest(view: _View) -> tuple[list[str], str]:
    """The rows for a chart, and what its caption must say of the others."""
    rows = view.table.rows
    if view.measure.name != "connective" or len(rows) <= _MOST_ROWS:
        return rows[: 4 * _MOST_ROWS], ""
    return rows[:_MOST_ROWS], f"The {_MOST_ROWS} commonest of {len(rows):,} connectives. "


def _by_group(view: _View, controls: DeltaGenerator) -> None:
    groups, whole = view.table.groups, view.table.by_group()
    if len(groups) > _MOST_GROUPS:
        chosen = url.multiselect("Groups in the chart", "groups", groups, groups[:4], pin=False)
        groups = chosen or groups[:4]
    view.warn_of_few(groups)
    rows, told = _commonest(view)
    marks = whole[whole["group"].isin(groups) & whole["row"].isin(rows)]
    sizes = (
        f"{group}: {counted(texts, 'text')}, {counted(words, 'word')}."
        for group in groups
        for texts, words in [view.table.size(group)]
    )
    caption = f"{' '.join(sizes)} {told}A line is a 95% interval over texts."
    if picked := view.show_chart(group_chart(marks, view.colours(groups)), caption):
        view.show_examples(picked["row"], picked["group"], view.texts_in(picked["group"]))
    names = {"row": view.measure.name, "per_1000": "per 1,000 words"}
    view.show_table(whole.rename(columns=names), "rates-by-group", scores=True)


def _by_text(view: _View, controls: DeltaGenerator) -> None:
    table = view.table
    with controls:
        row = url.select("In the chart", "row", table.rows, pin=False, width=220)
    texts = table.by_text()
    marks = texts.iloc[:, :3].assign(per_1000=table.per_text[:, table.rows.index(row)])
    marks = marks.sort_values("per_1000", ascending=False, kind="stable").head(_MOST_TEXTS)
    told = f"The {_MOST_TEXTS} highest of {len(texts):,} texts. " * (len(texts) > _MOST_TEXTS)
    colours = view.colours([each for each in table.groups if each in set(marks["group"])])
    caption = f"{told}A short text's rate says little."
    if picked := view.show_chart(text_chart(marks, colours), caption):
        view.show_examples(row, picked["text"], [picked["text"]])
    view.show_table(texts, "rates-by-text")


def _difference(view: _View, controls: DeltaGenerator) -> tuple[str, str]:
    groups = view.table.groups
    with st.container(horizontal=True):
        first = url.select("Group", "first", groups, width=240)
        second = url.select("Compared with", "second", [x for x in groups if x != first], width=240)
    view.warn_of_few([first, second])
    gaps, (rows, told) = view.table.compare(first, second), _commonest(view)
    told += _summary(gaps)
    colours = view.colours([first, second])
    _show_gaps(view, gaps, gaps[gaps["row"].isin(rows)], colours, told, [first, second])
    return first, second


def _apart(view: _View, controls: DeltaGenerator) -> None:
    with controls:
        group = url.select("Group", "first", view.table.groups, width=240)
    gaps = view.table.distinctive(group, len(view.table.rows))
    if gaps["low"].isna().all():
        view.warn_of_few(None)
    told = (
        f"The connectives whose rates differ most clearly from those in {_REST}. {_summary(gaps)}"
    )
    colours = view.colours([group]) | {_REST: GREY}
    order = [group, *(each for each in view.table.groups if each != group)]
    _show_gaps(view, gaps, gaps.head(_MOST_ROWS), colours, told, order)


def _summary(gaps: pd.DataFrame) -> str:
    if gaps["low"].isna().all():
        return "With too few texts, there is no interval."
    clear = int(((gaps["low"] > 0) | (gaps["high"] < 0)).sum())
    return (
        f"A line is a 95% interval over texts, widened for {counted(len(gaps), 'comparison')}. "
        f"Intervals that exclude zero (* in the table): {clear or 'none'}."
    )


def _show_gaps(
    view: _View,
    gaps: pd.DataFrame,
    drawn: pd.DataFrame,
    colours: Mapping[str, str],
    caption: str,
    groups: Sequence[str],
) -> None:
    first, second = colours
    if gaps.empty:
        st.info("Neither has any to count.", icon=":material/info:")
        return
    if picked := view.show_chart(
        difference_chart(drawn, first, second, [*colours.values()]), caption
    ):
        view.show_examples(picked["row"], f"{first}, then {second}", view.texts_in(*groups))
    names = {"row": view.measure.name, "first": f"in {first}", "second": f"in {second}"}
    exact = gaps.rename(columns=names | {"evidence": "standard errors"})
    intervals = [*map(interval_text, gaps["low"], gaps["high"])]
    worded = exact.iloc[:, :4].assign(**{"95% interval": intervals})
    view.show_table(worded, "rate-differences", scores=True, csv=exact)


_VIEWS: dict[str, tuple[str, Callable[[_View, DeltaGenerator], tuple[str, str] | None]]] = {
    "groups": ("By group", _by_group),
    "texts": ("By text", _by_text),
    "difference": ("Two groups compared", _difference),
    "apart": ("What sets a group apart", _apart),
}
