"""The Explicit relations page's scores, paired differences and errors."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from typing import Any, NamedTuple

import pandas as pd
import streamlit as st

from discdash.errors import DiscdashError
from discdash.runs.command import analysis_command
from discdash.runs.comparing import TRIVIAL
from discdash.runs.identity import run_id
from discdash.runs.store import Run
from discdash.tasks.explicit.config import ExplicitConfig
from discdash.tasks.explicit.scores import as_baseline, baseline_metrics
from discdash.tasks.explicit.task import ExplicitTask
from discdash.ui import url
from discdash.ui.connectives.charts import IMPORTED, difference_dots, score_dots
from discdash.ui.errors.views import show_view
from discdash.ui.widgets.charts import Spec, show_chart, to_spec
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import counted, literal

METRICS = {
    "both": "Both arguments",
    "arg1": "Arg1",
    "arg2": "Arg2",
    "sense_accuracy": "Sense",
    "top_sense_accuracy": "Top-level sense",
    "relation": "Arguments and sense",
}
TERMS = {
    "Explicit relation": "a link between two stretches of text that a connective, such as "
    "“because” or “however”, signals. Here the connective is given.",
    "Arg1, Arg2": "the two stretches. Arg2 is the one that the connective attaches to, even when "
    "it comes first.",
    "Exact": "an argument is right if it has the same words as the corpus's, leaving out "
    "punctuation and the connective.",
    "Sense": "the kind of link, at two levels: Contingency is a top-level sense, and "
    "Contingency.Cause a second-level one.",
    "Trivial baseline": "splits the sentence at the connective, takes the previous sentence if "
    "nothing comes before it, and gives the connective's most frequent sense in training.",
    "PTB, UD": "the Penn Treebank nests phrases; Universal Dependencies links words.",
    "Corpus or predicted syntax": "the corpus's own trees, or the parser's, as for new text.",
    "95% interval": "the range of scores over resamples of the documents.",
}
BASELINE = "trivial baseline"


class _Entry(NamedTuple):
    id: str
    name: str
    framework: str
    predictions: pd.DataFrame
    settings: tuple[str, ...] = ()  # syntax and parse, of a trained run


def _entries(runs: Sequence[Run], on: ScoredOn) -> list[_Entry]:
    """The runs, then the baseline."""
    entries = []
    for run in runs:
        if isinstance(config := run.config, ExplicitConfig) and not run.imported:
            settings = config.syntax, config.parse
            entries.append(
                _Entry(run.id, run.label, config.syntax.upper(), on.predictions(run), settings)
            )
        else:
            name = f"{run.label} (imported, {run.id[:4]})"
            entries.append(_Entry(run.id, name, IMPORTED, on.predictions(run)))
    return [*entries, _Entry(TRIVIAL, BASELINE, "no syntax", as_baseline(entries[0].predictions))]


@st.cache_resource(max_entries=64, show_spinner=False)
def _scores(_runs: Sequence[Run], _on: ScoredOn, key: Any) -> pd.DataFrame:
    """`key` stands in the cache for the runs and what they are scored on."""
    entries = _entries(_runs, _on)
    table = pd.concat(
        ExplicitTask()
        .scores(each.predictions, ())
        .assign(model=each.name, framework=each.framework)
        for each in entries
    )
    known = table["metric"].isin(baseline_metrics(entries[-1].predictions))
    return table[known | (table["model"] != BASELINE)]


def show_scores(runs: Sequence[Run], on: ScoredOn) -> str:
    """Gives the chosen metric."""
    scores = _scores(runs, on, on.cache_key(runs))
    with st.card("Scores", height="content"):
        metric = url.select(
            "Metric", "metric", METRICS, kind="segments", pin=False, label_visibility="collapsed"
        )
        size = counted(int(scores["n"].iloc[0]), "connective")
        st.caption(literal(f"Scored on {on.label}: {size}. Lines are 95% intervals."))
        chart = score_dots(scores[scores["metric"] == metric], f"{METRICS[metric]}, % right")
        about = {"metric": f"{METRICS[metric]}, % right"} | on.about
        show_chart(chart, "explicit-scores", about=about, width="stretch")
        with st.expander("Table of all metrics", icon=":material/table:", type="compact"):
            cells: dict[str, dict[str, str]] = {}
            for row in scores.to_dict("records"):
                cell = f"{row['value']:.1f} ({row['low']:.1f}–{row['high']:.1f})"
                cells.setdefault(row["model"], {"Model": row["model"]})[METRICS[row["metric"]]] = (
                    cell
                )
            numbers = scores[["model", "metric", "value", "low", "high", "n"]]
            table = pd.DataFrame(cells.values())
            show_table(table, "explicit-metrics", scores=True, csv=numbers, about=on.about)
    return metric


def _contrasts(entries: Sequence[_Entry], metric: str) -> Iterator[tuple[str, _Entry, _Entry]]:
    """Runs that differ in one setting, then each run without settings against the first."""
    trained = [each for each in entries if each.settings]
    for a, b in permutations(trained, 2):
        if (a.settings[0], b.settings[0]) == ("ud", "ptb") and a.settings[1] == b.settings[1]:
            yield f"UD − PTB, {a.settings[1]} syntax", a._replace(framework="PTB + UD"), b
    for a, b in permutations(trained, 2):
        if (a.settings[1], b.settings[1]) == ("predicted", "corpus") and a.framework == b.framework:
            yield f"predicted − corpus, {a.framework}", a, b
    *runs, baseline = entries
    if trained:
        imported = (each for each in runs if not each.settings)
        yield from ((f"{each.name} − {trained[0].name}", each, trained[0]) for each in imported)
    if metric in baseline_metrics(baseline.predictions):
        yield from ((f"{each.name} − baseline", each, baseline) for each in runs)


@st.cache_resource(max_entries=64, show_spinner=False)
def _differences(
    _runs: Sequence[Run], _on: ScoredOn, key: Any, metric: str
) -> tuple[Spec, pd.DataFrame, list[str]] | None:
    """The chart, its table, and the commands that give its rows."""
    contrasts = list(_contrasts(_entries(_runs, _on), metric))
    if not contrasts:
        return None
    table = pd.concat(
        ExplicitTask()
        .differences(a.predictions, b.predictions, (), metric, len(contrasts))
        .assign(model=name, framework=a.framework, run=a.name, baseline=b.name)
        for name, a, b in contrasts
    ).reset_index(drop=True)
    chart = difference_dots(
        table.rename(columns={"difference": "value"}), f"{METRICS[metric]}, points"
    )
    rivals = defaultdict(list)
    for _, a, b in contrasts:
        rivals[b.id].append(a.id)
    options = {"metric": metric, "comparisons": str(len(contrasts)), "split": _on.split}
    commands = [
        analysis_command("compare", ids, baseline=baseline, **options, corpus=_on.corpus)
        for baseline, ids in rivals.items()
    ]
    listed = table[["model", "difference", "low", "high", "run", "baseline"]]
    return to_spec(chart), listed.rename(columns={"model": "comparison"}), commands


def show_differences(runs: Sequence[Run], on: ScoredOn, metric: str) -> list[str]:
    """Gives the commands."""
    try:
        found = _differences(runs, on, on.cache_key(runs), metric)
    except DiscdashError as error:
        st.warning(literal(error))
        return []
    if found is None:
        return []
    spec, table, commands = found
    caption = "On the same connectives. A filled dot's 95% interval excludes zero."
    if len(table) > 1:
        caption += f" Intervals are widened for {counted(len(table), 'comparison')}."
    about = {"metric": METRICS[metric], **on.about, "baseline": "trivial, unless a row names one"}
    with st.card("Is the difference real?", caption=caption, height="content"):
        show_chart(spec, "explicit-differences", about=about, width="stretch")
        with st.expander("Table", icon=":material/table:", type="compact"):
            show_table(table, "explicit-differences", scores=True, about=about)
    return commands


def show_errors(runs: Sequence[Run], planned: Sequence[ExplicitConfig], on: ScoredOn) -> list[str]:
    """Gives the commands. Unfinished models are offered too, so that a link keeps its choice."""
    caption = "Wrong arguments and senses. Click a bar to read the examples."
    by_id = {run.id: run for run in runs}
    labels = {run_id(config): config.label() for config in planned}
    labels |= {run.id: run.label for run in runs}
    with st.card("Errors per connective", caption=caption, height="content"):
        chosen = url.select("Model", "run", labels, runs[0].id, pin=False, width=320)
        if chosen not in by_id:
            st.caption("This model has no scores yet.")
            return []
        commands = show_view([by_id[chosen]], on, "connective", None)
        keys = {"task": "explicit", "run": chosen, **on.url_keys}
        label = "By sense, place of Arg1 and genre, and two models side by side"
        url.link("errors", label, ":material/troubleshoot:", **keys)
    return commands
