"""The rows beside the grid: presets, the fine-tuned model and imported runs."""

import streamlit as st

from discdash import encoders
from discdash.corpus.model import Corpus
from discdash.runs.store import Run, list_runs
from discdash.sweeps.forecast import training_notice
from discdash.tasks.implicit.config import PRESETS, ImplicitConfig
from discdash.tasks.wording import describe
from discdash.ui import url
from discdash.ui.widgets.text import literal

SHOWN_PRESETS = ("best", "best-encoder", "finetuned", "rutherford-xue")


def choose_presets() -> list[str]:
    no_encoder = encoders.missing_reason()
    configs = {name: ImplicitConfig(**PRESETS[name]) for name in SHOWN_PRESETS}
    return url.multiselect(
        "Presets, as further rows",
        "preset",
        [name for name, config in configs.items() if not (config.is_finetuned and no_encoder)],
        kind="pills",
        help="\n".join(f"- **{name}**: {describe(config)}" for name, config in configs.items()),
    )


def choose_imported(corpus: Corpus, scope: str, level: int) -> list[Run]:
    """Any of the imported runs that were scored on these examples."""
    wanted = (corpus.digest, (scope, level))
    runs = {
        run.id: run
        for run in list_runs("implicit")
        if run.imported and (run.corpus_digest, run.examples) == wanted
    }
    if not runs and not url.read("imported"):
        return []
    labels = {run.id: run.label for run in runs.values()}
    return [runs[each] for each in url.multiselect("Imported runs", "imported", labels)]


def show_estimate(config: ImplicitConfig) -> None:
    with st.spinner("Timing this machine"):
        notice = training_notice(config, url.read("split") == "cv")
    if notice:
        st.info(literal(notice), icon=":material/schedule:")
