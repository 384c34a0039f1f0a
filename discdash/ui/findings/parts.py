"""The Findings page's parts: the verdicts, the tables and the figures."""

from collections import Counter
from typing import Any

import streamlit as st

from discdash.findings import published
from discdash.findings.braud_denis import tables as braud_denis_tables
from discdash.findings.han import tables as han_tables
from discdash.findings.report import LAYOUTS
from discdash.findings.store import NOT_TESTABLE, PAPERS, Findings, corpus_title
from discdash.findings.wording import (
    Table,
    caveats,
    claims_table,
    effects_in,
    evidence,
    left_out_table,
)
from discdash.runs.effects import TITLE
from discdash.ui import url
from discdash.ui.comparison.effects import draw_effects, effects_chart
from discdash.ui.findings.charts import curve_legend, curve_panels, error_bars, size_curves
from discdash.ui.widgets.charts import Spec, show_chart, show_panels, to_spec
from discdash.ui.widgets.tables import About, show_table, show_table_downloads
from discdash.ui.widgets.text import literal

TERMS = {
    "Holds, fails, undecided": "whether this corpus supports a claim, contradicts it, or is too "
    "small to tell. None of them is a verdict on the paper's own data.",
    "Not testable": "the corpus lacks what the claim is about, such as constituent trees or "
    "vectors for its language. More documents would not help.",
    "Cross-validation": "five trainings that between them score every document once, so that "
    "rare senses have enough examples.",
    "Paired interval": "the range of a difference over resamples of the documents, both models "
    "being scored on the same resample.",
    "Best": "the run that does best on the dev split, chosen for each sense apart.",
    "Concat, product": "the two arguments' vectors side by side, or every dimension of one times "
    "every dimension of the other.",
    "Heads": "one main word for each argument, in place of all its words.",
    "PTB, UD": "the Penn Treebank's tags and constituent trees; Universal Dependencies' tags and "
    "dependency trees.",
    "pitler, lin, li": "feature sets for connectives, named after their first authors.",
}
_BADGES = {
    "holds": ("green", "check_circle"),
    "fails": ("orange", "cancel"),
    "undecided": ("gray", "help"),
    NOT_TESTABLE: ("gray", "block"),
}


def _about(findings: Findings, own: About) -> dict[str, str]:
    return {"paper": findings["paper"], "corpus": findings["corpus"], **own}


def show_claims(findings: Findings) -> None:
    table = claims_table(findings)
    verdicts = Counter(claim["verdict"] for claim in findings["claims"])
    tally = ", ".join(f"{verdict}: {verdicts[verdict]}" for verdict in _BADGES if verdicts[verdict])
    title = literal(f"The paper's claims, on {corpus_title(findings['corpus'])}")
    with st.card(title, caption=f"{tally.capitalize()}.", height="content"):
        for number, claim in enumerate(findings["claims"]):
            row = st.container(horizontal=True, gap="xsmall", key=f"claim-{number}")
            colour, icon = _BADGES[claim["verdict"]]
            row.markdown(f":{colour}-badge[:material/{icon}: {claim['verdict']}]", width=130)
            with row.container(gap=None):
                st.markdown(f"**{literal(claim['claim'])}**")
                lines = list(map(_evidence_line, claim["comparisons"])) or [claim["untested"]]
                st.caption(literal("\n".join(lines)))
        st.caption(literal(table.caption))
        show_table_downloads(
            table.shown, table.name, True, table.numbers, _about(findings, table.about)
        )


def _evidence_line(comparison: dict[str, Any]) -> str:
    measured, needs = evidence(comparison)
    return f"{comparison['text']}: {measured}; the claim needs {needs}"


def show_effects(findings: Findings) -> None:
    if found := effects_in(findings):
        with st.card(TITLE, caption="On test, over the paper's whole grid.", height="content"):
            about = _about(findings, {"metric": found.metric, "split": "test"})
            chart = effects_chart(found, PAPERS[findings["paper"]].task)
            draw_effects(found, chart, "effects", about)


def show_caveats(findings: Findings) -> None:
    if not caveats(findings):
        return
    with st.card("Before comparing with the paper", height="content"):
        st.markdown("\n".join(f"- {literal(caveat)}" for caveat in caveats(findings)))


def show_tables(findings: Findings) -> None:
    measured = LAYOUTS[findings["paper"]].tables(findings) if findings["cells"] else ()
    tables = [*measured, left_out_table(findings)]
    details = {table.name: table for table in tables if table and table.is_detail}
    for table in filter(None, tables):
        if table.is_detail:
            continue
        with st.card(table.title, caption=literal(table.caption), height="content"):
            _show_with_published(table, _about(findings, table.about))
            if detail := details.get(f"{table.name}-differences"):
                with st.expander("The runs chosen, and their differences", type="compact"):
                    st.caption(detail.caption)
                    show_table(
                        detail.shown, detail.name, True, about=_about(findings, detail.about)
                    )


def _show_with_published(table: Table, about: dict[str, str]) -> None:
    # Narrow tables stand side by side.
    is_narrow = table.published is not None and len(table.shown.columns) <= 4
    ours, theirs = st.columns(2, gap="large") if is_narrow else (st.container(), st.container())
    with ours:
        if table.published is not None:
            st.markdown(f":blue-badge[Measured] on {literal(corpus_title(about['corpus']))}")
        show_table(table.shown, table.name, True, table.numbers, about, height="content")
    if table.published is not None:
        with theirs:
            st.markdown(f":gray-badge[{published.LABEL}] from the paper, not measured here")
            source = {"paper": about["paper"], "corpus": published.LABEL}
            show_table(
                table.published, f"{table.name}-published", True, about=source, height="content"
            )


@st.cache_data(max_entries=16, show_spinner=False)
def _curve_specs(findings: Findings, split: str) -> dict[str, tuple[Spec, list[Spec]]]:
    """For all words and for heads: the whole figure, and each of its panels alone."""
    points = braud_denis_tables.curves(findings, split)
    return {
        str(words): (to_spec(size_curves(group)), list(map(to_spec, curve_panels(group))))
        for words, group in points.groupby("words")
        if (group["family"] != "onehot").any()
    }


def show_figures(findings: Findings) -> None:
    if not findings["cells"]:
        return
    if findings["paper"] == "han":
        for number, (title, rows) in enumerate(han_tables.FIGURES.items(), 1):
            if len(counts := han_tables.figure(findings, rows)):
                with st.card(title, caption=han_tables.FIGURE_CAPTION, height="content"):
                    about = _about(findings, {"metric": "errors", "split": "test"})
                    show_chart(
                        error_bars(counts, rows), f"figure-{number}", about=about, width="stretch"
                    )
        return
    if not findings["coverage"]:
        return
    caption = (
        "Binary F1 by the size of a representation; the dashed line is one-hot. Each panel has its "
        "own scale. Hover for a point's interval, which is often wider than its panel."
    )
    with st.card("F1 against size", caption=caption, height="content"):
        splits = {"dev": "On dev, as in the paper", "test": "On test"}
        split = url.select("Split", "curves", splits, kind="segments", label_visibility="collapsed")
        points = braud_denis_tables.curves(findings, split)
        about = _about(findings, {"metric": "binary F1", "split": split, "baseline": "one-hot"})
        for words, (whole, panels) in _curve_specs(findings, split).items():
            wording = braud_denis_tables.WORDS[words]
            st.markdown(f"**{wording.capitalize()}**")
            st.html(curve_legend(points[points["words"] == words]))
            show_panels(panels, whole, f"curves-{words}", about | {"shared settings": wording})
        show_table_downloads(points, "curves", about=about)
