"""Training the parser on a snapshot, and setting it beside the shipped one."""

from contextlib import suppress

import pandas as pd
import streamlit as st

from discdash.corpus.library import corpus_names, corpus_notes, load_corpus
from discdash.errors import DiscdashError
from discdash.runs.config import config_from_dict
from discdash.runs.store import Run, find_run
from discdash.sweeps.forecast import training_notice
from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer, worded
from discdash.ui import url
from discdash.ui.widgets import training
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import literal

_METRICS = ("relations", "explicit", "implicit")


def show_training(name: str) -> None:
    snapshots = _snapshots_of(name)
    if not snapshots:
        return
    st.subheader("Train on my corrections", anchor=False)
    snapshot = url.select("Snapshot", "snapshot", snapshots, snapshots[-1], pin=False, width=280)
    corpus = load_corpus(snapshot)
    own = config_from_dict("relations", {"corpus": corpus.name})
    shipped = config_from_dict("relations", {"corpus": corpus.name, "preset": "shipped"})
    if reason := own.obstacle(corpus):
        st.info(literal(reason))
        return
    if not find_run(own):
        notice = "The shipped parser goes on learning from the snapshot's training texts."
        st.caption(literal(f"{notice} {training_notice(own)}"))
    configs = training.supported([own, shipped], corpus)
    runs = training.finished_runs(configs, auto=False, key="train-on-corrections")
    if own not in runs:
        return
    if shipped in runs and runs[own].has("test") and runs[shipped].has("test"):
        _show_both(runs[own], runs[shipped])
        link = {"corpus": corpus.name, "run": runs[own].id, "versus": runs[shipped].id}
        url.link("errors", "See where they differ", ":material/troubleshoot:", **link)
    url.link("demo", "Try your parser", ":material/play_arrow:", relations_run=runs[own].id)


def _snapshots_of(name: str) -> list[str]:
    """The snapshots of a corpus, and the corpus itself if it is a snapshot."""
    found = []
    for other in corpus_names():
        opening = "A snapshot of " if other == name else f"A snapshot of {name},"
        with suppress(DiscdashError):  # a damaged corpus is left out
            if any(note.startswith(opening) for note in corpus_notes(other)):
                found.append(other)
    return found


def _show_both(own: Run, shipped: Run) -> None:
    task = task_named(own.task)
    scorer, rows = Scorer(task, own.labels), []
    ours, theirs = own.predictions("test"), shipped.predictions("test")
    for metric in _METRICS:
        gain = scorer.difference_of_means([ours], [theirs], metric, len(_METRICS))
        rows.append(
            {
                "On the test texts": task.metrics[metric].title,
                "n": scorer.size(ours, metric),
                "Shipped": worded(*scorer.mean([theirs], metric)),
                "Yours": worded(*scorer.mean([ours], metric)),
                "Gain": worded(*gain, sign="+"),
            }
        )
    show_table(pd.DataFrame(rows), "own-parser", about={"corpus": own.corpus_name})
    st.caption(
        "In brackets are 95% intervals over texts. A relation that you have not checked is the "
        "earlier model's own answer, and so favours it: check the test texts in full."
    )
