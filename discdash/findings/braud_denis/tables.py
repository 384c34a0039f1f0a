"""Braud and Denis's tables and curves, from stored findings."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import pandas as pd

from discdash.findings import published
from discdash.findings.store import Findings
from discdash.findings.wording import Table, numbers_of, p_value, with_interval
from discdash.tasks.implicit.scores import all_senses

MEAN = "Mean"
WORDS = {"all": "all words", "heads": "heads"}
_SCORES = (
    "Binary F1 on test, with its 95% interval. Each sense takes the run that is best for it on "
    "dev, over normalizations too. Stars mark a difference from the one-hot product, up or down, "
    "at p ≤ 0.1 (*) or 0.05 (**) by both the paired t-test and Wilcoxon's, with no correction."
)


def tables(findings: Findings) -> Iterator[Table]:
    if findings["coverage"]:
        yield _coverage(findings)
    examples = pd.DataFrame(findings["examples"]).rename(columns={"sense": "Sense"})
    caption = "Implicit relations, by the top level of their first sense."
    yield Table("examples", "Table 2. Examples", caption, examples, None, published.examples())
    for words, wording in WORDS.items():
        if rows := [row for row in findings["lexical"] if row["words"] == words]:
            if words == "heads":
                wording += f" ({findings['head_syntax'].upper()})"
            title = f"Table 3. Representations, {wording}"
            yield from _scores(findings, f"table-3-{words}", title, rows, published.lexical(words))
    if findings["extra"]:
        title = "Table 4. Extra features"
        yield from _scores(findings, "table-4", title, findings["extra"], published.extra())


def _coverage(findings: Findings) -> Table:
    rows: dict[str, dict[str, Any]] = {}
    totals = {}
    for each in findings["coverage"]:
        name, among = each["representation"], WORDS[each["among"]]
        row = rows.setdefault(name, {"Representation": name, "Words": each["words"]})
        row[f"Missing, {among}"] = each["missing"]
        row[f"% of tokens, {among}"] = 100 * each["missing_tokens"] / max(each["tokens"], 1)
        totals[among] = f"{each['distinct']:,} among {among}"
    caption = (
        "The size of each vocabulary, and how many distinct words of the implicit relations' "
        f"arguments it lacks, out of {' and '.join(totals.values())}."
    )
    # Representations induced from one text share a vocabulary, and so a row.
    frame = pd.DataFrame(list(rows.values()))
    alike = frame.groupby(list(frame.columns[1:]), sort=False, as_index=False)
    frame = alike.agg({"Representation": _listed})[frame.columns]
    return Table(
        "coverage", "Table 1. Coverage", caption, frame, pd.DataFrame(findings["coverage"])
    )


def _listed(names: pd.Series) -> str:
    """`brown-100, -320, cnw-25`."""
    families = [None, *(name.rpartition("-")[0] for name in names)]
    return ", ".join(
        name.removeprefix(family) if family and family == previous else name
        for name, (previous, family) in zip(names, pairwise(families), strict=True)
    )


def _stars(p_values: Sequence[float]) -> str:
    larger = max(p_values, default=1)
    if larger <= 0.05:
        return " **"
    return " *" if larger <= 0.1 else ""


def _scores(
    findings: Findings,
    name: str,
    title: str,
    rows: Sequence[Mapping[str, Any]],
    paper: pd.DataFrame,
) -> Iterator[Table]:
    tested = {each["sense"]: each["test"] for each in findings["examples"]}
    labels = findings["labels"]
    tested[all_senses(labels)] = sum(tested.values())
    senses = {label: label for label in labels} | {all_senses(labels): all_senses(labels, MEAN)}
    heading = {sense: f"{senses[sense]}, n = {tested[sense]}" for sense in senses}
    shown = [
        {"Model": row["row"]}
        | {heading[s]: with_interval(row["f1"][s]) + _stars(row["p"].get(s, ())) for s in senses}
        for row in rows
    ]
    floor = findings["all_positive"]
    shown.append({"Model": "all positive"} | {heading[s]: f"{floor[s]:.1f}" for s in senses})
    numbers = [
        {"model": row["row"], "sense": senses[sense], "n": tested[sense]}
        | numbers_of(row["f1"][sense])
        | {"run": row["chosen"].get(sense, ""), "stars": _stars(row["p"].get(sense, ())).strip()}
        | dict(zip(("t-test p", "Wilcoxon p"), row["p"].get(sense, ()), strict=False))
        for row in rows
        for sense in senses
    ]
    numbers += [
        {"model": "all positive", "sense": senses[sense], "n": tested[sense], "value": floor[sense]}
        for sense in senses
    ]
    about = {"metric": "binary F1", "split": "test", "baseline": "one-hot product"}
    frames = pd.DataFrame(shown), pd.DataFrame(numbers)
    yield Table(name, title, _SCORES, *frames, paper, about=about)

    details = [
        {
            "Model": row["row"],
            "Sense": senses[sense],
            "Run chosen on dev": row["chosen"].get(sense, ""),
            "Difference": with_interval(row["difference"][sense], signed=True),
            "t-test p": p_value(row["p"][sense][0]),
            "Wilcoxon p": p_value(row["p"][sense][1]),
        }
        for row in rows
        for sense in row["difference"]
    ]
    if details:
        caption = (
            "Test F1 less the one-hot product's, with paired intervals widened for all the "
            "comparisons of the table."
        )
        heading_text = f"{title}: the runs chosen, and their differences"
        yield Table(
            f"{name}-differences",
            heading_text,
            caption,
            pd.DataFrame(details),
            is_detail=True,
            about=about,
        )


def curves(findings: Findings, split: str) -> pd.DataFrame:
    """F1 by family and size, each point under the normalization that is best for it on dev."""
    keys = ["words", "composition", "family", "size", "representation"]
    points = pd.DataFrame(
        {key: cell[key] for key in keys}
        | {"sense": sense, "dev": cell["dev"][sense][0], "run": cell["label"]}
        | numbers_of(cell[split][sense])
        for cell in findings["cells"]
        if "family" in cell
        for sense in findings["labels"]
    )
    best = points.groupby([*keys, "sense"], sort=False)["dev"].idxmax()
    return points.loc[best].drop(columns="dev").reset_index(drop=True)


def figure_tables(findings: Findings) -> Iterator[Table]:
    """The curves where no chart can be drawn."""
    points = curves(findings, "dev")
    for words, group in points.groupby("words", sort=False):
        rows: dict[str, dict[str, Any]] = {}
        for point in group.to_dict("records"):
            row = rows.setdefault(
                point["representation"], {"Representation": point["representation"]}
            )
            row[f"{point['sense']}, {point['composition']}"] = point["value"]
        caption = "Binary F1 on dev, under the best normalization. The Findings page draws these."
        title = f"F1 against size, {WORDS[str(words)]}"
        yield Table(f"curves-{words}", title, caption, pd.DataFrame(list(rows.values())))
