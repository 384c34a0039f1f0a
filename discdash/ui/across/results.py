"""The transfer table and the learning curves on the page."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import streamlit as st

from discdash.across.entries import Entry
from discdash.corpus import library
from discdash.tasks.wording import capitalised
from discdash.ui import address, url
from discdash.ui.across.reports import REPORTS, AcrossReport
from discdash.ui.widgets.charts import show_chart
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import counted, literal, show_warning

TERMS = {
    "Transfer": "scoring a model on a corpus that it was not trained or tuned on.",
    "Trivial baseline": "what the same examples score with no classifier. A model that does not "
    "beat it has learned nothing that holds there.",
    "Interval": "the range that holds a score in 95% of resamples of the scored documents.",
    "Gain": "a score minus its baseline's, on the same resamples. The cells of one table share "
    "the 5% chance of error.",
    "All together": "one model that learns from every corpus's training split, each with its own "
    "syntax, and is tuned on all their dev splits.",
    "Share, seed": "the part of the training documents that a model learns from, and the number "
    "that decides which they are. The dev split stays whole.",
}
_MOST_OPEN_CAUTIONS = 3
_CLICKED = "across.clicked"


@st.cache_data(max_entries=32, show_spinner="Scoring")
def _report(view: str, metric: str, key: object, _entries: Sequence[Entry]) -> AcrossReport | None:
    return REPORTS[view](_entries, metric)


def _cache_key(entries: Sequence[Entry]) -> list[object]:
    return [
        (repr(x.cell), x.split, x.reason, x.run and (x.run.id, x.run.created))
        + (library.corpus_digest(x.tested_on),)
        for x in entries
    ]


def show_results(view: str, entries: Sequence[Entry], metric: str) -> None:
    if report := _report(view, metric, _cache_key(entries), entries):
        show = _show_transfer if view == "transfer" else _show_curves
        show(report, entries)
    reasons = Counter(entry.reason for entry in entries if not entry.run and not entry.is_waiting)
    for reason, count in reasons.items():
        show_warning(f"{counted(count, 'cell')} left out. {reason}", "block")


def _show_cautions(cautions: Sequence[str]) -> None:
    if len(cautions) > _MOST_OPEN_CAUTIONS:
        with st.expander(f"{len(cautions)} warnings about these scores", icon=":material/warning:"):
            st.markdown("\n".join(f"- {literal(each)}" for each in cautions))
        return
    for caution in cautions:
        show_warning(caution)


def _title(report: AcrossReport) -> str:
    about = report.about
    model = f" of {about['model']}" if about["model"] else ""
    return literal(f"{capitalised(about['metric'])}{model}, on {about['split']}")


def _show_transfer(report: AcrossReport, entries: Sequence[Entry]) -> None:
    def remember(picked: dict[str, Any] | None) -> None:
        address.visit()[_CLICKED] = entries[picked["entry"]] if picked else None

    if (clicked := address.visit().pop(_CLICKED, None)) and clicked.run:
        _open_errors(clicked)
    caption = (
        "Each cell has its score, its 95% interval and the trivial baseline. It is coloured where "
        "the paired difference from that baseline excludes zero. Click a cell for its errors."
    )
    if settings := report.about["settings"]:
        caption += f" The preset is {literal(settings)}."
    with st.card(_title(report), caption=caption, height="content"):
        show_chart(report.chart, "transfer", remember, report.about, width="content")
        _show_cautions(report.cautions)
        if any(entry.run for entry in entries):
            show_table(report.worded, "transfer-table", True, report.numbers, report.about)


def _open_errors(entry: Entry) -> None:
    assert entry.run
    config, on = entry.cell.config, next(iter(entry.cell.on), "-")
    keys = {"task": config.task, "run": entry.run.id, "on": on, "split": entry.split}
    url.go_to("errors", corpus=config.corpus, **keys)


def _show_curves(report: AcrossReport, entries: Sequence[Entry]) -> None:
    caption = (
        "A dot is the mean over the seeds, and its bar their range. The band is the mean's 95% "
        f"interval. The dashed line is the trivial baseline: {report.about['trivial baseline']}."
    )
    with st.card(_title(report), caption=caption, height="content"):
        show_chart(report.chart, "curves", about=report.about, width="content")
        _show_cautions(report.cautions)
        show_table(report.worded, "curves-table", True, report.numbers, report.about)
    if report.differences:
        reference = entries[0].model
        caption = (
            "Both models learn from the same draws. A dot is filled where its paired interval "
            "excludes zero; the intervals are widened for their number."
        )
        with st.card(literal(f"Points gained over {reference}"), caption=caption, height="content"):
            about = report.about | {"minus": reference}
            show_chart(report.differences, "curve-differences", about=about, width="content")
