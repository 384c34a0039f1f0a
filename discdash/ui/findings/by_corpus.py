"""The table of each claim's verdict on each corpus."""

from html import escape
from itertools import groupby

import streamlit as st

from discdash.findings.by_corpus import CAPTION, TITLE, ByCorpus, ClaimVerdict, by_corpus
from discdash.findings.store import FAILS, HOLDS, PAPERS, UNDECIDED
from discdash.ui.widgets.colours import GREY, OTHER_COLOURS
from discdash.ui.widgets.tables import csv_bytes, show_downloads
from discdash.ui.widgets.text import chip_html, literal, show_warning

_COLOURS = {HOLDS: OTHER_COLOURS[2], FAILS: OTHER_COLOURS[3], UNDECIDED: GREY}
_STYLE = """<style>
.dd-claims { overflow-x: auto; font-size: 0.875rem; }
.dd-claims table { width: 100%; border-collapse: collapse; }
.dd-claims :is(th, td) {
  padding: 0.2rem 0.75rem 0.2rem 0; text-align: left; border-top: 1px solid #8884;
}
.dd-claims td { white-space: nowrap; }
.dd-claims th[scope="row"] { font-weight: normal; min-width: 9rem; }
.dd-claims th:first-child {
  position: sticky; left: 0; backdrop-filter: blur(2rem);  /* it hides what scrolls under it */
}
.dd-claims th[scope="col"] { border-top: none; padding-top: 0.6rem; }
</style>"""


def show_by_corpus() -> None:
    verdicts = by_corpus()
    with st.card(TITLE, caption=CAPTION, height="content"):
        st.html(f'{_STYLE}<div class="dd-claims" tabindex="0">{_table(verdicts)}</div>')
        st.caption(literal("\n".join(verdicts.footnotes())))
        for problem in verdicts.unread:
            show_warning(problem)
        show_downloads(
            "claims-by-corpus",
            {"csv": lambda: csv_bytes(verdicts.numbers()), "tex": verdicts.latex},
        )


def _table(verdicts: ByCorpus) -> str:
    lines = []
    for paper, rows in groupby(verdicts.rows, key=lambda row: row.paper):
        headings = [PAPERS[paper].citation, *verdicts.corpora]
        lines.append("".join(f'<th scope="col">{escape(each)}</th>' for each in headings))
        lines += [
            f'<th scope="row">{escape(row.claim)}</th>'
            + "".join(_cell(each, verdicts) for each in row.verdicts.values())
            for row in rows
        ]
    return f"<table>{''.join(f'<tr>{line}</tr>' for line in lines)}</table>"


def _cell(verdict: ClaimVerdict, verdicts: ByCorpus) -> str:
    if verdict.word in _COLOURS:
        return f"<td>{chip_html(verdict.word, _COLOURS[verdict.word])}</td>"
    return f'<td title="{escape(verdicts.reason(verdict))}">{escape(str(verdict))}</td>'
