"""Findings as a Markdown document: `docs/results.md`, or the same for any corpus."""

import re
from collections.abc import Iterator, Sequence

import pandas as pd

from discdash.findings import published
from discdash.findings.braud_denis import tables as braud_denis_tables
from discdash.findings.han import tables as han_tables
from discdash.findings.store import PAPERS, Findings
from discdash.findings.wording import Table, caveats, claims_table, left_out_table, sweep_command

LAYOUTS = {"braud-denis": braud_denis_tables, "han": han_tables}

_MARKUP = re.compile(r"[\\|<>$*_`\[\]]")


def all_tables(findings: Findings) -> Iterator[Table]:
    layout = LAYOUTS[findings["paper"]]
    yield claims_table(findings)
    yield from layout.tables(findings)
    yield from layout.figure_tables(findings)
    yield from filter(None, [left_out_table(findings)])


def markdown_report(papers: Sequence[Findings], command: str) -> str:
    """`command` is the one that writes the report."""
    blocks = [
        "# Results",
        f"Written by `{command}`, from the output of the sweeps named below. "
        "Scores run from 0 to 100, and intervals come from resampling documents.",
    ]
    for findings in papers:
        paper = PAPERS[findings["paper"]]
        sweep = sweep_command(findings["paper"], findings["corpus"], findings["representations"])
        blocks += [
            f"## {paper.citation}: {paper.subject}, on {_literal(findings['corpus'])}",
            f"```bash\n{sweep}\n```",
            "\n".join(f"- {_literal(caveat)}" for caveat in caveats(findings)),
        ]
        for table in all_tables(findings):
            blocks += _section(table)
    return "\n\n".join(blocks) + "\n"


def _section(table: Table) -> list[str]:
    body = [_literal(table.caption), _grid(table.shown)]
    if table.is_detail:
        return [f"<details><summary>{table.title}</summary>", *body, "</details>"]
    if table.published is not None:
        body += [f"**{published.LABEL}**, not measured here:", _grid(table.published)]
    return [f"### {table.title}", *body]


def _literal(text: str) -> str:
    return _MARKUP.sub(r"\\\g<0>", " ".join(text.split()))


def worded(value: object) -> str:
    if isinstance(value, float):
        return "" if pd.isna(value) else f"{value:.1f}"
    return f"{value:,}" if isinstance(value, int) else str(value)


def _grid(frame: pd.DataFrame) -> str:
    rules = ["---:" if dtype.kind in "fi" else "---" for dtype in frame.dtypes]
    header, *rows = (
        [_literal(worded(value)) for value in row]
        for row in [frame.columns, *frame.itertuples(index=False)]
    )
    return "\n".join(f"| {' | '.join(cells)} |" for cells in [header, rules, *rows])
