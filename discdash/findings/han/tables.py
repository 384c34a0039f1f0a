"""Han, Leavitt and Balard's tables and figures, from stored findings."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from discdash.findings import published
from discdash.findings.store import Findings
from discdash.findings.wording import Table, numbers_of, p_value, with_interval

MOST_CONNECTIVES = 20
FIGURES = {
    "Figure 1. Errors, PTB against gold UD": ("li, PTB gold", "li, UD gold"),
    "Figure 2. Errors, PTB against predicted UD": ("li, PTB gold", "li, UD predicted"),
}
FIGURE_CAPTION = (
    f"False positives and misses on test, for the {MOST_CONNECTIVES} connectives with most."
)
_METRICS = {
    "accuracy": "Accuracy",
    "macro_f1": "Macro F1",
    "micro_f1": "Micro F1",
    "weighted_f1": "Weighted F1",
    "span_f1": "Span F1",
}

Cells = Sequence[Mapping[str, Any]]


def tables(findings: Findings) -> Iterator[Table]:
    cells, test = findings["cells"], findings["test"]
    sizes = pd.DataFrame({"Set-up": cell["row"], "Features": cell["features"]} for cell in cells)
    yield Table("features", "Table 1. Features", "One-hot features seen in training.", sizes)
    caption = (
        f"With 95% intervals. Test has {test['candidates']:,} candidates and "
        f"{test['connectives']:,} connectives. Span F1 counts exact spans against all gold "
        "connectives; the paper's metrics count candidates, most of which are easy to reject."
    )
    if earlier := [cell for cell in cells if not cell["row"].startswith("li, ")]:
        title = "Table 2. Earlier feature sets"
        yield _scores("table-2", title, caption, earlier, ["weighted_f1", "span_f1"])
    if findings["changes"]:
        yield _changes(findings["changes"])
    if frameworks := [cell for cell in cells if cell["row"].startswith("li, ")]:
        yield _scores("table-4", "Table 4. PTB and UD", caption, frameworks, list(_METRICS))


def _scores(name: str, title: str, caption: str, cells: Cells, metrics: Sequence[str]) -> Table:
    rows = [(cell, split) for cell in cells for split in ("train", "test")]
    shown = pd.DataFrame(
        {"Set-up": cell["row"], "Split": split}
        | {_METRICS[metric]: with_interval(cell[split][metric]) for metric in metrics}
        for cell, split in rows
    )
    numbers = pd.DataFrame(
        {"set-up": cell["row"], "split": split, "metric": metric} | numbers_of(cell[split][metric])
        for cell, split in rows
        for metric in metrics
    )
    paper = published.weighted_f1([cell["row"] for cell in cells])
    return Table(name, title, caption, shown, numbers, paper)


def _changes(changes: Cells) -> Table:
    shown = pd.DataFrame(
        {"From": each["from"], "To": each["to"]}
        | {_METRICS[m]: with_interval(each[m], signed=True) for m in ("weighted_f1", "span_f1")}
        | {"p, outputs": p_value(each["wilcoxon_p"]), "p, errors": p_value(each["errors_p"])}
        for each in changes
    )
    caption = (
        "The change on test, with paired intervals widened for the table's comparisons. Wilcoxon's "
        "test on the outputs is the paper's, and asks whether one model accepts more candidates; "
        "on the errors, it asks whether one is right more often."
    )
    return Table("table-3", "Table 3. Differences", caption, shown, about={"split": "test"})


def figure(findings: Findings, rows: Sequence[str]) -> pd.DataFrame:
    """Both set-ups' errors on the worst connectives, the worst first. Empty if one is missing."""
    columns = ["connective", "row", "false_positives", "misses"]
    trained = {cell["row"] for cell in findings["cells"]}
    records = [each for each in findings["errors"] if each["row"] in rows and trained >= set(rows)]
    counts = pd.DataFrame(records, columns=columns).set_index(columns[:2])
    totals = counts.sum(axis=1).groupby("connective").sum()
    worst = totals.sort_values(ascending=False, kind="stable").index[:MOST_CONNECTIVES]
    counts = counts.reindex(
        pd.MultiIndex.from_product([worst, rows], names=columns[:2]), fill_value=0
    )
    return counts.assign(errors=counts.sum(axis=1)).reset_index()


def figure_tables(findings: Findings) -> Iterator[Table]:
    """The figures where no chart can be drawn."""
    for number, (title, rows) in enumerate(FIGURES.items(), 1):
        if len(counts := figure(findings, rows)):
            columns = {row: counts.loc[counts["row"] == row, "errors"].tolist() for row in rows}
            shown = pd.DataFrame({"Connective": counts["connective"].unique(), **columns})
            yield Table(f"figure-{number}", title, FIGURE_CAPTION, shown)
