"""How often each tier is right, from the scores that were stored when it was built."""

from typing import Any

from discdash.pipeline.shipped import shipped_models

_MEASURES = {
    "Connectives from raw text, span F1": ("raw_text", "connectives"),
    "Both arguments, given the connective, F1": ("given_connectives", "explicit_arguments"),
    "Explicit relations from raw text, with the level-2 sense, F1": ("raw_text", "explicit"),
    "All relations from raw text, with the level-2 sense, F1": ("raw_text", "relations"),
}
_CORPORA = {"test": "GUM test", "test2": "GENTLE"}
_PAIRS = {
    "GUM test": ("test", "gum"),
    "GENTLE": ("test2", "gum"),
    "DiscoGeM test": ("test", "discogem"),
    "model-written obvious pairs": ("test", "obvious"),
}


def how_often_right(tier: str) -> str:
    """Two figures in words, for a reader who wants no table."""
    scores = shipped_models().scores(tier)["test"]
    implicit = scores["pairs"]["gum"]["accuracy"]["value"]
    explicit = scores["raw_text"]["explicit"]["precision"]
    return f"{implicit:.0f}% of implicit senses and {explicit:.0f}% of whole explicit relations"


def obvious_pairs_right(tier: str) -> str:
    """GUM's noisy labels hide most of the difference between the tiers that a reader sees."""
    return f"{shipped_models().scores(tier)['test']['pairs']['obvious']['right_answer']:.0f}%"


def counts_against_gold(tier: str) -> dict[str, dict[str, int]]:
    """For each type, sense and connective: the `gold` and `predicted` counts on GUM dev."""
    return shipped_models().scores(tier).get("counts", {})


def score_rows(tier: str) -> list[dict[str, Any]]:
    scores = shipped_models().scores(tier)
    found = [
        (title, corpus, each["f1"], each, None, each["n"])
        for title, (setting, measure) in _MEASURES.items()
        for split, corpus in _CORPORA.items()
        for each in [scores[split][setting][measure]]
    ] + [
        (
            f"Implicit senses, four-way {title}",
            corpus,
            each[key]["value"],
            each[key],
            base,
            each["n"],
        )
        for key, title in (("accuracy", "accuracy"), ("macro_f1", "macro F1"))
        for corpus, (split, name) in _PAIRS.items()
        for each in [scores[split]["pairs"][name]]
        for base in [each["majority"][key]["value"]]
    ]
    return [
        {"Measure": title, "Scored on": corpus, "Tier": tier, "Score": score}
        | {"Low": interval["low"], "High": interval["high"], "Baseline": baseline, "n": n}
        for title, corpus, score, interval, baseline, n in found
    ]
