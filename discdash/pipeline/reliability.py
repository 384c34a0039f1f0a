"""How often each tier is right, from the scores that were stored when it was built."""

from typing import Any

from discdash.pipeline.shipped import shipped_tier

_MEASURES = {
    "Connectives from raw text, span F1": ("raw_text", "connectives"),
    "Both arguments, given the connective, F1": ("given_connectives", "explicit_arguments"),
    "Explicit relations from raw text, with the level-2 sense, F1": ("raw_text", "explicit"),
    "All relations from raw text, with the level-2 sense, F1": ("raw_text", "relations"),
}
_CORPORA = {"test": "GUM test", "test2": "GENTLE"}
_PAIR_METRICS = {"accuracy": "accuracy", "macro_f1": "macro F1"}
_PAIRS = {
    "GUM test": ("test", "gum"),
    "GENTLE": ("test2", "gum"),
    "DiscoGeM test": ("test", "discogem"),
    "model-written obvious pairs": ("test", "obvious"),
}


def how_often_right(tier: str) -> str:
    """Two figures in words, for a reader who wants no table."""
    scores = shipped_tier(tier).scores["test"]
    implicit = scores["pairs"]["gum"]["accuracy"]["value"]
    explicit = scores["raw_text"]["explicit"]["precision"]
    return f"{implicit:.0f}% of implicit senses and {explicit:.0f}% of whole explicit relations"


def counts_against_gold(tier: str) -> dict[str, dict[str, int]]:
    """For each type, sense and connective: the `gold` and `predicted` counts on GUM dev."""
    return shipped_tier(tier).scores["counts"]


def score_rows(tier: str) -> list[dict[str, Any]]:
    scores, rows = shipped_tier(tier).scores, []

    def add(measure: str, corpus: str, value: float, interval: Any, n: int, baseline: Any) -> None:
        rows.append(
            {"Measure": measure, "Scored on": corpus, "Tier": tier, "Score": value}
            | {"Low": interval["low"], "High": interval["high"], "Baseline": baseline, "n": n}
        )

    for title, (setting, measure) in _MEASURES.items():
        for split, corpus in _CORPORA.items():
            found = scores[split][setting][measure]
            add(title, corpus, found["f1"], found, found["n"], None)
    for metric, title in _PAIR_METRICS.items():
        for corpus, (split, name) in _PAIRS.items():
            found = scores[split]["pairs"][name]
            value, baseline = found[metric]["value"], found["majority"][metric]["value"]
            add(
                f"Implicit senses, four-way {title}",
                corpus,
                value,
                found[metric],
                found["n"],
                baseline,
            )
    return rows
