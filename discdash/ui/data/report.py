"""A corpus's counts and its import report."""

import re

import pandas as pd
import streamlit as st

from discdash.corpus.model import Corpus
from discdash.corpus.report import ImportReport
from discdash.corpus.statistics import (
    corpus_statistics,
    duplicate_warning,
    fit_in_a_row,
    label_rows,
)
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal, show_warning

_FLAG = re.compile(r": --[a-z]+ .*$")  # the page has menus for these


def show_counts(corpus: Corpus) -> None:
    statistics = corpus_statistics(corpus)
    labels = label_rows(statistics)
    fits = fit_in_a_row(labels)
    rows = [
        {
            "Split": name,
            "Documents": counts["documents"],
            "Tokens": counts["tokens"],
            "Relations": sum(counts["relations"].values()),
            "Connectives": counts["connectives"],
            **{f"Implicit {sense}": count for sense, count in counts["implicit"].items() if fits},
        }
        for name, counts in statistics["splits"].items()
    ]
    table = pd.DataFrame(rows)
    numbers = {
        name: st.column_config.NumberColumn(format="localized") for name in table.columns[1:]
    }
    about = {"corpus": corpus.name}
    show_table(table, "counts", about=about, column_config=numbers)
    if not fits:
        columns = ["Relations", "Label", *statistics["splits"]]
        show_table(pd.DataFrame(labels, columns=columns), "labels", about=about)
    if warning := duplicate_warning(corpus):
        show_warning(warning, "content_copy")


def show_report(report: ImportReport) -> None:
    st.subheader("Import report", anchor=False)
    totals = [
        f"**{unit.capitalize()}s:** {report.read[unit]:,} read = {report.kept[unit]:,} kept + "
        f"{report.skipped(unit):,} skipped."
        for unit in ("document", "relation")
    ]
    facts = [*report.tables, *(_FLAG.sub(".", remark) for remark in report.remarks)]
    lines = [f"**Format:** {literal(report.format)}.", *map(literal, facts), *totals]
    st.markdown("  \n".join(lines))
    for warning in report.warnings[:5]:
        show_warning(_FLAG.sub(".", warning))
    if len(report.warnings) > 5:
        with st.expander(f"{len(report.warnings) - 5:,} more warnings"):
            st.text("\n".join(report.warnings[5:]))
    if not report.skips:
        return
    skips = pd.DataFrame(report.skips, columns=["Unit", "Reason", "File", "Line"])
    skips["Line"] = skips["Line"].where(skips["Line"] > 0).astype("Int64")
    reasons = skips.groupby(["Reason", "Unit"], sort=False, as_index=False).agg(
        **{"Skipped": ("File", "size"), "First file": ("File", "first"), "Line": ("Line", "first")}
    )
    show_table(reasons, "skipped-by-reason")
    with st.expander("Every skipped item, with its file and line"):
        show_table(skips, "skipped")
