"""A transfer table or learning curves with all that the page shows and the commands write."""

from collections.abc import Sequence
from dataclasses import dataclass

import pandas as pd

from discdash.across.curves import curve_listing, curve_table
from discdash.across.entries import Entry, cautions_of
from discdash.across.models import model_of
from discdash.across.transfer import transfer_matrix, transfer_table
from discdash.tasks.registry import task_named
from discdash.ui.across import charts
from discdash.ui.widgets.charts import Spec, export_chart, to_spec
from discdash.ui.widgets.tables import csv_bytes, latex_text


@dataclass(frozen=True)
class AcrossReport:
    numbers: pd.DataFrame
    worded: pd.DataFrame
    chart: Spec
    about: dict[str, str]
    cautions: list[str]
    differences: Spec | None = None

    def file(self, extension: str) -> bytes:
        if extension == "csv":
            return csv_bytes(self.numbers, self.about)
        if extension == "tex":
            return latex_text(self.worded, self.about).encode()
        picture = export_chart(self.chart, extension, self.about)
        return picture.encode() if isinstance(picture, str) else picture


def _about(entries: Sequence[Entry], metric: str) -> dict[str, str]:
    task, models = task_named(entries[0].cell.config.task), {entry.model for entry in entries}
    name = models.pop() if len(models) == 1 else ""
    settings = model_of(entries[0].cell.config).label()
    return {
        "task": task.title,
        "model": name,
        "settings": settings if name not in ("", settings) else "",
        "metric": task.metrics[metric].title,
        "split": entries[0].split,
        "trivial baseline": task.metrics[metric].baseline,
    }


def transfer_report(entries: Sequence[Entry], metric: str) -> AcrossReport | None:
    """`None` if no entry has a score or can have one."""
    if not any(entry.run or entry.is_waiting for entry in entries):
        return None
    table, about = transfer_table(entries, metric), _about(entries, metric)
    baseline = about["trivial baseline"]
    chart = to_spec(charts.transfer_grid(table, baseline))
    return AcrossReport(table, transfer_matrix(table, baseline), chart, about, cautions_of(entries))


def curves_report(entries: Sequence[Entry], metric: str) -> AcrossReport | None:
    """`None` if there is no point yet."""
    if (table := curve_table(entries, metric)).empty:
        return None
    about = _about(entries, metric)
    about["trained on"] = ", ".join(table["trained_on"].unique())
    has_rival = table["difference"].notna().any()
    return AcrossReport(
        table,
        curve_listing(table, about["trivial baseline"]),
        to_spec(charts.learning_curves(table, about["metric"])),
        about,
        cautions_of(entries),
        to_spec(charts.difference_curves(table)) if has_rival else None,
    )


REPORTS = {"transfer": transfer_report, "curves": curves_report}
