"""Findings as a Markdown document: `docs/results.md`, or the same for any corpus."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import product

import pandas as pd

from discdash.findings import published
from discdash.findings.braud_denis import tables as braud_denis_tables
from discdash.findings.by_corpus import CAPTION, TITLE, ByCorpus, by_corpus
from discdash.findings.han import tables as han_tables
from discdash.findings.store import (
    PAPERS,
    SHIPPED_CORPORA,
    Findings,
    corpus_title,
    read_findings,
    shipped_path,
)
from discdash.findings.wording import (
    Table,
    caveats,
    claims_table,
    effects_table,
    left_out_table,
    sweep_command,
)

LAYOUTS = {"braud-denis": braud_denis_tables, "han": han_tables}

_MARKUP = re.compile(r"[\\|<>$*_`\[\]]")


def all_tables(findings: Findings) -> Iterator[Table]:
    layout = LAYOUTS[findings["paper"]]
    yield from filter(None, [claims_table(findings), effects_table(findings)])
    if findings["cells"]:
        yield from layout.tables(findings)
        yield from layout.figure_tables(findings)
    yield from filter(None, [left_out_table(findings)])


def markdown_report(papers: Sequence[Findings], command: str) -> str:
    """`command` is the one that writes the report."""
    blocks = [block for findings in papers for block in _paper(findings, all_tables(findings))]
    return _document(command, blocks)


def shipped_report(command: str) -> str:
    """The verdicts on every corpus, all of GUM's tables, and the others' evidence."""
    blocks = [f"## {TITLE}", *by_corpus_blocks(by_corpus(with_own=False))]
    for corpus, paper in product(SHIPPED_CORPORA, PAPERS):
        findings = read_findings(shipped_path(paper, corpus))
        if corpus == "gum":
            blocks += _paper(findings, all_tables(findings))
        elif any(claim["comparisons"] for claim in findings["claims"]):
            blocks += _paper(findings, [claims_table(findings)])
            blocks.append(f"`{command} --corpus {corpus}` prints its other tables.")
    return _document(command, blocks)


def by_corpus_blocks(verdicts: ByCorpus) -> list[str]:
    notes = "\n".join(f"{at}. {_literal(why)}" for at, why in enumerate(verdicts.reasons, 1))
    return [CAPTION, _grid(verdicts.shown()), notes]


def _document(command: str, blocks: Sequence[str]) -> str:
    origin = (
        f"Written by `{command}`, from the output of the sweeps named below. "
        "Scores run from 0 to 100, and intervals come from resampling documents."
    )
    return "\n\n".join(filter(None, ["# Results", origin, *blocks])) + "\n"


def _paper(findings: Findings, tables: Iterable[Table]) -> list[str]:
    paper = PAPERS[findings["paper"]]
    sweep = sweep_command(findings["paper"], findings["corpus"], findings["representations"])
    return [
        f"## {paper.citation}: {paper.subject}, on {_literal(corpus_title(findings['corpus']))}",
        f"```bash\n{sweep}\n```",
        "\n".join(f"- {_literal(caveat)}" for caveat in caveats(findings)),
        *(block for table in tables for block in _section(table)),
    ]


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
