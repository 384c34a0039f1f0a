"""Rates by group and by text, the difference between two groups, and what sets one apart."""

from collections.abc import Callable, Mapping

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from discdash.corpus.groups import GROUP, WHOLE
from discdash.files.shell import shell_line
from discdash.texts.index import RelationIndex
from discdash.texts.rates.comparison import Comparison
from discdash.texts.rates.grouping import FILE, Grouping, grouped
from discdash.texts.rates.measures import MEASURES, SCALES, Measure, unit_name
from discdash.texts.rates.table import RateTable
from discdash.texts.rates.wording import worded_comparison, worded_rates
from discdash.ui import url
from discdash.ui.data.relations import TYPE_NAMES
from discdash.ui.rates.charts import difference_chart, group_chart, text_chart
from discdash.ui.rates.figures import MOST_CONNECTIVES, Figures
from discdash.ui.widgets.colours import GREY
from discdash.ui.widgets.tables import csv_bytes, file_stem, show_downloads
from discdash.ui.widgets.text import counted, show_commands

_GROUPINGS = {GROUP: "Subfolder or genre", WHOLE: "Nothing", "split": "Split"}
_LEVELS = {"1": "Top", "2": "Second", "3": "Third"}
_MOST_GROUPS, _MOST_TEXTS = 6, 40  # in a chart; its table has them all
_REST = "the other texts"
_UNPAIRED = "*"

View = Callable[[Figures, DeltaGenerator], list[str]]
"""Draws itself, with any controls of its own, and returns the command's options for it."""


def show_rates(index: RelationIndex) -> None:
    labels = {key: label for key, (label, _) in _VIEWS.items()}
    shown = url.select("View", "view", labels, kind="segments", label_visibility="collapsed")
    with (controls := st.container(horizontal=True, vertical_alignment="bottom")):
        ways = {column: _GROUPINGS.get(column, column) for column in grouped(index).columns}
        grouping = grouped(index, url.select("Group by", "by", ways, pin=False, width=180))
        measure = _choose_measure(index, "connective" if shown == "apart" else "")
    figures = Figures(RateTable(grouping, measure))
    flags = [f"--by={grouping.by}"]
    if not figures.table.rows:
        st.info(f"This corpus has no {measure.name}s to count.", icon=":material/info:")
    elif shown in ("difference", "apart") and len(grouping.groups) < 2:
        st.info(
            "There is only one group. Group by something else, or add the texts in subfolders or "
            "with a table of their groups.",
            icon=":material/info:",
        )
    else:
        flags += _VIEWS[shown][1](figures, controls)
    for option in ("level", "type", "per"):
        if (value := getattr(measure, option)) != getattr(Measure(), option):
            flags.append(f"--{option}={value}")
    show_commands([shell_line(["discdash", "corpus", "rates", index.about.name, *flags])])


def _choose_measure(index: RelationIndex, name: str) -> Measure:
    measures = {each: each.capitalize() for each in MEASURES}
    name = name or url.select("Count by", "measure", measures, "sense", kind="segments", pin=False)
    level, kind = "1", "all"
    if name == "sense":
        present = {each.type for each in index.totals if each.senses}
        types = {"all": "All"} | {key: label for key, label in TYPE_NAMES.items() if key in present}
        level = url.select("Level", "level", _LEVELS, pin=False, width=110)
        kind = url.select("Relations", "type", types, pin=False, width=120)
    units = {unit: unit_name(unit) for unit in SCALES if unit != "pairs"}
    remark = "Relations between two sentences that no connective joins count per 100 such pairs."
    per = url.select("Per", "per", units, pin=False, width=155, help=remark)
    return Measure(name, int(level), "" if kind == "all" else kind, per)


def _by_group(figures: Figures, controls: DeltaGenerator) -> list[str]:
    table, whole = figures.table, figures.table.by_group()
    if len(groups := table.grouping.groups) > _MOST_GROUPS:
        chosen = url.multiselect("Groups in the chart", "groups", groups, groups[:4], pin=False)
        groups = chosen or groups[:4]
    figures.describe(groups)
    rows, remark = figures.commonest()
    marks = whole[whole["group"].isin(groups) & whole["row"].isin(rows)]
    if "corrected" in marks and marks.groupby("group")["corrected"].count().min() == 0:
        marks = marks.drop(columns="corrected")  # or a group would vanish from the chart
    caption = f"{remark}A line is a 95% interval over texts."
    if picked := figures.show_charts(group_chart, marks, figures.colours(groups), caption):
        members = table.grouping.members(picked["group"])
        figures.show_examples(picked["row"], picked["group"], members)
    figures.show_table(worded_rates(whole, table.measure.name), whole, "rates-by-group")
    figures.show_check(groups)
    return []


def _by_text(figures: Figures, controls: DeltaGenerator) -> list[str]:
    table, grouping = figures.table, figures.table.grouping
    with controls:
        row = url.select("In the chart", "row", table.names, pin=False, width=260)
    figures.describe([])
    rows, remark = figures.commonest()
    texts, rates = grouping.per_text(), table.by_text(list(dict.fromkeys([*rows, row])))
    marks = texts.assign(rate=rates[row], per=table.units[table.names.index(row)])
    marks = marks.sort_values("rate", ascending=False, kind="stable").head(_MOST_TEXTS)
    caption = "A short text's rate says little."
    if len(texts) > _MOST_TEXTS:
        caption = f"The {_MOST_TEXTS} highest of {len(texts):,} texts. {caption}"
    colours = figures.colours([each for each in grouping.groups if each in set(marks["group"])])
    if picked := figures.show_charts(text_chart, marks, colours, caption):
        is_picked = pd.Series([text.id for text in table.index.texts]) == picked["text"]
        figures.show_examples(row, picked["text"], is_picked.to_numpy())
    units = zip(table.names, table.units, strict=True)
    headings = {name: f"{name}, per {unit_name(unit)}" for name, unit in units}
    st.dataframe(texts.join(rates.round(2).rename(columns=headings)), hide_index=True)

    def whole() -> bytes:
        return csv_bytes(texts.join(table.by_text().rename(columns=headings)), figures.about)

    show_downloads("rates-by-text", {"csv": whole}, file_stem("rates", figures.about, headings))
    if remark:
        st.caption(f"{remark}The CSV file has them all.")
    return ["--output=texts.csv"]


def _difference(figures: Figures, controls: DeltaGenerator) -> list[str]:
    table, groups = figures.table, figures.table.grouping.groups
    with st.container(horizontal=True):
        first = url.select("Group", "first", groups, width=180)
        second = url.select("Compared with", "second", [x for x in groups if x != first], width=180)
        paired = _choose_pairing(table.grouping, first, second)
        tests = url.multiselect(
            "Planned comparisons",
            "test",
            table.names,
            pin=False,
            placeholder="None",
            help="Rows that you chose before you saw the data. Their intervals are not widened "
            "for all the others.",
        )
    planned = [table.rows[table.names.index(name)] for name in tests]
    comparison = Comparison(table, first, second, paired, planned)
    figures.describe([first, second], comparison.notes())
    frame, (rows, remark) = comparison.frame, figures.commonest()
    if paired:
        remark += f"Matches by {paired}: {len(comparison.matches):,}. "
    drawn = frame[frame["row"].isin(rows) | frame["planned"]]
    _show_differences(figures, comparison, frame, drawn, figures.colours([first, second]), remark)
    figures.show_check([first, second])
    flags = ["--compare", first, second, *(f"--test={name}" for name in tests)]
    return [*flags, f"--paired={paired}"] if paired else flags


def _choose_pairing(grouping: Grouping, first: str, second: str) -> str:
    if not (columns := grouping.pairings(first, second)):
        return ""
    options = {column: "File name" if column == FILE else column for column in columns}
    chosen = url.select(
        "Pair texts by",
        "paired",
        {_UNPAIRED: "Nothing"} | options,
        pin=False,
        width=160,
        help="For versions of one text, or texts by one writer. Each is compared with its match.",
    )
    return "" if chosen == _UNPAIRED else chosen


def _apart(figures: Figures, controls: DeltaGenerator) -> list[str]:
    with controls:
        group = url.select("Group", "first", figures.table.grouping.groups, width=240)
    comparison = Comparison(figures.table, group)
    figures.describe([group], comparison.notes())
    frame = comparison.clearest(len(figures.table.rows))
    remark = f"The connectives whose rates differ most clearly from those in {_REST}. "
    colours = figures.colours([group]) | {_REST: GREY}
    _show_differences(figures, comparison, frame, frame.head(MOST_CONNECTIVES), colours, remark)
    return []


def _summary(frame: pd.DataFrame) -> str:
    if frame["low"].isna().all():
        return "With too few texts, there is no interval."
    widened = f"widened for {counted(len(frame), 'comparison')}"
    if frame["planned"].any():
        widened += " unless it was planned"
    return f"A line is a 95% interval over texts, {widened}. In the table, * excludes zero."


def _show_differences(
    figures: Figures,
    comparison: Comparison,
    frame: pd.DataFrame,
    drawn: pd.DataFrame,
    colours: Mapping[str, str],
    caption: str,
) -> None:
    if frame.empty:
        st.info("Neither has any to count.", icon=":material/info:")
        return
    first, second = colours
    marks = drawn.assign(rate=drawn["difference"])
    if picked := figures.show_charts(difference_chart, marks, colours, caption + _summary(frame)):
        figures.show_examples(picked["row"], f"{first}, then {second}", *comparison.members)
    names = {"first": f"in {first}", "second": f"in {second}", "evidence": "standard errors"}
    exact = frame.rename(columns=names).assign(**{"paired by": comparison.paired or None})
    figures.show_table(worded_comparison(comparison, frame), exact, "rate-differences")


_VIEWS: dict[str, tuple[str, View]] = {
    "groups": ("By group", _by_group),
    "texts": ("By text", _by_text),
    "difference": ("Two groups compared", _difference),
    "apart": ("What sets a group apart", _apart),
}
