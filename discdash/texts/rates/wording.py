"""Tables of rates formatted for people, on the page and in a terminal."""

import numpy as np
import pandas as pd

from discdash.texts.rates.comparison import Comparison
from discdash.texts.rates.grouping import Grouping
from discdash.texts.rates.measures import unit_name

ON_GUM = "model on GUM"
ON_GUM_MEANING = "How far the model's count lay above or below the annotators', on GUM dev."
_LENGTHS = {
    "words_per_sentence": "words a sentence",
    "sentences_per_paragraph": "sentences a paragraph",
}


def worded_sizes(grouping: Grouping) -> pd.DataFrame:
    table = grouping.summary[["texts", "words", "pairs", *_LENGTHS]]
    return table.rename(columns=_LENGTHS | {"pairs": "pairs examined"}).reset_index()


def worded_rates(frame: pd.DataFrame, measure: str) -> pd.DataFrame:
    """From `RateTable.by_group`."""
    columns = {
        "group": frame["group"],
        measure: frame["row"],
        "per": frame["per"].map(unit_name),
        "count": frame["count"],
        "rate": _numbers(frame["rate"], ".2f"),
        "95% interval": _intervals(frame["rate"], frame["low"], frame["high"]),
    }
    if "corrected" in frame:
        columns["corrected"] = _numbers(frame["corrected"], ".2f")
        bounds = frame["corrected_low"], frame["corrected_high"]
        columns["its 95% interval"] = _intervals(frame["corrected"], *bounds)
        columns["± for errors"] = _numbers(frame["error_margin"], ".2f")
    return pd.DataFrame(columns | _on_gum(frame))


def worded_comparison(comparison: Comparison, frame: pd.DataFrame) -> pd.DataFrame:
    """From lines of `Comparison.frame`."""
    rows = zip(frame["row"], frame["planned"], strict=True)
    columns = {
        comparison.table.measure.name: [f"{x} (planned)" if planned else x for x, planned in rows],
        "per": frame["per"].map(unit_name),
        f"in {comparison.first}": _numbers(frame["first"], ".2f"),
        f"in {comparison.second or 'the rest'}": _numbers(frame["second"], ".2f"),
        "difference": _numbers(frame["difference"], "+.2f"),
        "95% interval": _intervals(frame["difference"], frame["low"], frame["high"], signed=True),
        "p": [x.replace("0.000", "<0.001") for x in _numbers(frame["p"], ".3f")],
    }
    if "corrected" in frame:
        columns["corrected"] = _numbers(frame["corrected"], "+.2f")
        bounds = frame["corrected_low"], frame["corrected_high"]
        columns["its 95% interval"] = _intervals(frame["corrected"], *bounds, signed=True)
    return pd.DataFrame(columns | _on_gum(frame))


def _numbers(values: pd.Series, spec: str, unit: str = "") -> list[str]:
    return ["–" if np.isnan(value) else format(value, spec) + unit for value in values]


def _intervals(
    values: pd.Series, lows: pd.Series, highs: pd.Series, signed: bool = False
) -> list[str]:
    """A signed interval, which is a difference's, gets a star if it excludes zero."""

    def worded(value: float, low: float, high: float) -> str:
        if np.isnan(low):
            return "–" if np.isnan(value) else "too few texts"
        if not signed:
            return f"{low:.2f} to {high:.2f}"
        return f"{low:+.2f} to {high:+.2f}" + (" *" if low > 0 or high < 0 else "")

    return [*map(worded, values, lows, highs)]


def _on_gum(frame: pd.DataFrame) -> dict[str, list[str]]:
    """The column of the model's excess on GUM. It is left out once there are corrected rates."""
    is_corrected = "corrected" in frame and frame["corrected"].notna().any()
    if is_corrected or frame["on_gum"].isna().all():
        return {}
    return {ON_GUM: _numbers(frame["on_gum"], "+.0f", "%")}
