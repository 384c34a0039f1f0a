"""`discdash corpus rates`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from discdash.cli.console import (
    JsonFlag,
    note_all,
    print_frame,
    print_json,
    progress_bar,
    write_file,
)
from discdash.cli.corrected import AnyCorpus, Uncorrected
from discdash.files.outputs import check_output

if TYPE_CHECKING:
    import pandas as pd

    from discdash.texts.rates.report import RateReport

_CONNECTIVES_PRINTED, _MOST_COLUMNS, _DISTINCTIVE_PRINTED = 15, 6, 5


def rates(
    corpus: AnyCorpus = "",
    by: Annotated[
        str, typer.Option(help="group (subfolder or genre), split, all, or a column of yours.")
    ] = "",
    compare: Annotated[
        tuple[str, str] | None,
        typer.Option(metavar="A B", help="The groups to compare, if there are more than two."),
    ] = None,
    per: Annotated[
        str,
        typer.Option(
            help="words or sentences. Implicit relations between sentences count per pair anyway."
        ),
    ] = "words",
    paired: Annotated[
        str,
        typer.Option(
            metavar="COLUMN", help="Compare matched texts: by file, or a column of yours."
        ),
    ] = "",
    test: Annotated[
        list[str] | None,
        typer.Option(metavar="ROW", help="A planned comparison, not widened for the other rows."),
    ] = None,
    level: Annotated[int, typer.Option(min=1, max=3, help="How fine the senses are.")] = 1,
    kind: Annotated[
        str, typer.Option("--type", help="Count the senses of one type, such as explicit.")
    ] = "",
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", dir_okay=False, help="A CSV file for each text's rates."),
    ] = None,
    uncorrected: Uncorrected = False,
    as_json: JsonFlag = False,
) -> None:
    """Count relations by type, sense and connective, and compare groups of texts."""
    from discdash.corpus.senses import find_type
    from discdash.files.spreadsheet import safe_csv
    from discdash.texts.index import open_index
    from discdash.texts.rates.grouping import Grouping
    from discdash.texts.rates.measures import Measure
    from discdash.texts.rates.report import RateReport

    check_output(output, (".csv",), [corpus])
    measure = Measure("sense", level, kind and find_type(kind), per)
    with progress_bar(patience=2) as progress:
        grouping = Grouping(open_index(corpus, not uncorrected, progress), by)
    report = RateReport(grouping, measure, compare, paired, test or ())
    notes = report.notes()
    if as_json:
        print_json(report.to_dict() | {"notes": notes})
    else:
        _print(report)
    if output:
        write_file(output, safe_csv(report.by_text().round(4)).encode("utf-8-sig"))
    note_all(notes)


def _print(report: "RateReport") -> None:
    import numpy as np

    from discdash.texts.rates import wording

    grouping = report.grouping

    def show(frame: "pd.DataFrame", title: str) -> None:
        print_frame(frame, title)
        print()

    show(wording.worded_sizes(grouping), f"By {grouping.by}")
    for name, table in report.tables.items():
        title, shown = f"By {name}", table.names
        if name == "connective" and len(shown) > _CONNECTIVES_PRINTED:
            title, shown = f"{title} (the commonest)", shown[:_CONNECTIVES_PRINTED]
        if shown and (comparison := report.comparisons.get(name)):
            frame = comparison.frame
            frame = frame[frame["row"].isin(shown) | frame["planned"]]
            show(wording.worded_comparison(comparison, frame), title)
        elif shown:
            frame = table.by_group()
            worded = wording.worded_rates(frame[frame["row"].isin(shown)], name)
            for per, lines in worded.groupby("per", sort=False):
                show(_side_by_side(lines.drop(columns="per")), f"{title}, per {per}")
    for comparison in report.distinctive(printed=True):
        if len(clearest := comparison.clearest(_DISTINCTIVE_PRINTED)):
            title = f"What most sets {comparison.first} apart"
            show(wording.worded_comparison(comparison, clearest), title)
    if len(grouping.groups) > 1:
        print("A difference's interval and p hold for all rows of a measure at once. * excludes 0.")
    if report.paired:
        matches = len(report.comparisons["type"].matches)
        print(f"Texts are paired by {report.paired}. Matches: {matches:,}.")
    if any(np.isfinite(table.on_gum).any() for table in report.tables.values()):
        print(f"“{wording.ON_GUM}”, until rates are corrected: {wording.ON_GUM_MEANING}")
    if len(grouping.groups) > 2 and not report.pair:
        print("For the difference between two groups: --compare A B")


def _side_by_side(frame: "pd.DataFrame") -> "pd.DataFrame":
    """A column of rates for each group, unless there are intervals that must be seen."""
    if "corrected" in frame or frame["group"].nunique() == 1:
        return frame
    about = [x for x in frame.columns if x not in ("group", "count", "rate", "95% interval")]
    cells = frame.pivot_table("rate", about, "group", aggfunc="first", sort=False)
    if len(cells.columns) > _MOST_COLUMNS:
        cells = cells.reset_index(about[1:]).T.rename_axis("group")
    return cells.reset_index(allow_duplicates=True)
