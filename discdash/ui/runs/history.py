"""The Runs page's parts: the jobs, the table of stored runs, and one run in full."""

from collections.abc import Sequence
from datetime import datetime
from typing import Any

import pandas as pd
import streamlit as st

from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.jobs import queue
from discdash.runs.config import config_to_dict
from discdash.runs.dependencies import current_config
from discdash.runs.packing import pack_run
from discdash.runs.store import Run
from discdash.tasks.registry import task_named
from discdash.tasks.scoring import Scorer
from discdash.ui import context, url
from discdash.ui.runs.deleting import delete_button
from discdash.ui.runs.exchange import show_prediction_downloads
from discdash.ui.widgets import training
from discdash.ui.widgets.jobs import show_failure, watch_jobs
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import counted, literal, show_warning

_TASKS_WITH_PAGES = ("implicit", "connectives", "explicit")


def show_jobs() -> None:
    listed = queue.list_jobs()
    with st.container():
        if not listed:
            return
        with st.card(
            "Jobs", caption="They go on if you leave the page or stop the server.", height="content"
        ):
            if active := [job.id for job in listed if job.active]:
                watch_jobs(active, "jobs", one_by_one=True)
            ended = [job for job in listed if not job.active]
            for job in ended:
                if job.state == "failed":
                    show_failure(job)
                else:
                    st.caption(literal(f"{job.label}: cancelled."))
            if ended:
                st.button("Clear ended jobs", key="dismiss", on_click=_dismiss, args=(ended,))


def _dismiss(ended: Sequence[queue.Job]) -> None:
    for job in ended:
        queue.dismiss(job.id)


@st.cache_data(max_entries=4096, show_spinner=False)
def _headline(
    _run: Run, identity: tuple[str, str], split: str, digest: str | None
) -> dict[str, Any]:
    task = task_named(_run.task)
    table = _run.predictions(split, digest)
    scores = Scorer(task, _run.labels).scores(table)
    row = scores[scores["metric"] == task.headline].iloc[0]
    numbers = {name: row[name] for name in ("low", "high", "n")}
    return {"Metric": task.headline_of(table, _run.labels), "Score": row["value"], **numbers}


def _scores(run: Run, split: str, digest: str | None) -> dict[str, Any]:
    if run.has(split, digest):
        try:
            return _headline(run, (run.id, run.created), split, digest)
        except DiscdashError as error:
            show_warning(error)
    missing = dict.fromkeys(("Score", "low", "high", "n"), float("nan"))
    return {"Metric": task_named(run.task).headline_title, **missing}


def _local_time(run: Run) -> str:
    return f"{datetime.fromisoformat(run.created).astimezone():%Y-%m-%d %H:%M}"


def _corpus_names(runs: Sequence[Run]) -> dict[str, str]:
    """Each run's corpus as it is called now, by the run's id."""
    stored = {digest: context.stored_name(digest) for digest in {x.corpus_digest for x in runs}}
    return {x.id: stored[x.corpus_digest] or f"{x.corpus_name} (not stored)" for x in runs}


def show_history(runs: Sequence[Run], on: ScoredOn) -> None:
    """A click on a row opens that run."""
    digest, corpora = on.digest, _corpus_names(runs)
    table = pd.DataFrame(
        {
            "Run": f"{run.label} (imported)" if run.imported else run.label,
            "Task": run.task,
            "Corpus": corpora[run.id],
            **_scores(run, on.split, digest),
            "Features": None if run.imported else run.n_features,
            "Seconds": run.seconds,
            "Created": _local_time(run),
            "Id": run.id,
        }
        for run in runs
    ).astype({"n": "Int64", "Features": "Int64"})
    key = f"history-{digest_of([run.id for run in runs])}"

    def open_clicked() -> None:
        for row, _ in st.session_state[key]["selection"]["cells"]:
            url.write("run", runs[row].id)

    caption = (
        f"{counted(len(runs), 'run')}, scored on {on.label}. Low and high bound the score's 95% "
        "interval. Click a run to open it."
    )
    with st.card("History", caption=literal(caption), height="content"):
        show_table(
            table,
            "runs",
            scores=True,
            about={"split": on.about["split"], "scored on": on.corpus},
            key=key,
            on_select=open_clicked,
            selection_mode="single-cell",
        )


def _show_actions(run: Run, on: ScoredOn, corpus_name: str | None) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Export as zip",
            lambda: pack_run(run.id),
            f"run-{run.id}.zip",
            "application/zip",
            key="export",
            on_click="ignore",
            icon=":material/folder_zip:",
            help="Settings, weights and predictions.",
        )
        delete_button(run)
        if corpus_name:
            keys = on.url_keys | {"corpus": corpus_name, "task": run.task, "run": run.id}
            url.link("errors", "See its errors", ":material/troubleshoot:", **keys)
        if corpus_name and run.imported and run.task in _TASKS_WITH_PAGES:
            _link_to_comparison(run, on.url_keys | {"corpus": corpus_name})


def _link_to_comparison(run: Run, keys: dict[str, str]) -> None:
    """To its task's page, on the examples that it was scored on."""
    settings = task_named(run.task).example_settings
    keys = keys | {name: str(getattr(run.config, name)) for name in settings}
    label = "Compare it with trained models"
    url.link(run.task, label, ":material/compare_arrows:", imported=run.id, **keys)


def _listing(values: dict[str, Any]) -> str:
    def worded(value: Any) -> str:
        if isinstance(value, dict):
            return ", ".join(f"{name} {worded(each)}" for name, each in value.items())
        if isinstance(value, list):
            return ", ".join(map(worded, value))
        return f"{value:.4g}" if isinstance(value, float) else str(value)

    return "\n".join(f"{name}: {worded(value)}" for name, value in values.items() if worded(value))


def show_run(runs: Sequence[Run], on: ScoredOn) -> Run:
    """One run, chosen from a menu: its scores everywhere, its settings and what to do with it."""
    by_id, corpora = {run.id: run for run in runs}, _corpus_names(runs)
    names = {
        run.id: f"{task_named(run.task).title} on {corpora[run.id]}: {run.label}" for run in runs
    }
    with st.card("One run in full", height="content"):
        run = by_id[url.select("Run", "run", names, label_visibility="collapsed")]
        corpus_name = context.stored_name(run.corpus_digest)
        _show_actions(run, on, corpus_name)
        training.show_warnings([run])
        try:
            _show_details(run, on, corpus_name)
        except DiscdashError as error:  # a damaged run can still be deleted
            show_warning(error)
    return run


def _show_details(run: Run, on: ScoredOn, corpus_name: str | None) -> None:
    if not run.imported:
        try:
            current_config(run)
        except DiscdashError as error:
            st.info(literal(f"{error} Its scores are kept."), icon=":material/link_off:")
    if corpus_name == context.corpus_name():
        on.ready([run])
    scores_side, settings_side = st.columns([3, 2], gap="large")
    with scores_side:
        table = pd.DataFrame(
            {"Corpus": context.stored_name(each.corpus_digest) or each.corpus, "Split": each.split}
            | _scores(run, each.split, each.corpus_digest)
            for each in run.evaluations()
        )
        show_table(table, f"run-{run.id}", scores=True, about={"model": run.label})
        st.caption("To cross-validate the run or score it on another corpus, use the sidebar.")
    with settings_side:
        if not run.imported:
            with st.expander("Settings", type="compact"):
                st.text(_listing(config_to_dict(run.config)))
            with st.expander("What tuning chose", type="compact"):
                st.text(_listing(run.chosen))
        show_prediction_downloads(run)
