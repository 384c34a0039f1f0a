"""The choice of what runs are scored on: a split, cross-validation, or another corpus."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass

import pandas as pd
import streamlit as st

from discdash.corpus import library
from discdash.corpus.model import Corpus
from discdash.corpus.splits import UNUSED
from discdash.errors import DiscdashError
from discdash.files.shell import shell_line
from discdash.runs.command import analysis_command, command_for
from discdash.runs.dependencies import reproducing_config
from discdash.runs.identity import run_id
from discdash.runs.mismatches import transfer_mismatches
from discdash.runs.store import Run
from discdash.tasks.config import Config
from discdash.ui import context, url
from discdash.ui.widgets import training
from discdash.ui.widgets.text import show_warning


@dataclass(frozen=True)
class ScoredOn:
    split: str = "test"  # "cv" stands for cross-validation
    corpus: str = ""  # empty for the corpus that the runs were trained on

    @property
    def digest(self) -> str | None:
        return library.corpus_digest(self.corpus) if self.corpus else None

    @property
    def label(self) -> str:
        name = "cross-validation" if self.split == "cv" else f"the {self.split} split"
        return f"{name} of {self.corpus}" if self.corpus else name

    @property
    def url_keys(self) -> dict[str, str]:
        return {"split": self.split} | ({"on": self.corpus} if self.corpus else {})

    @property
    def about(self) -> dict[str, str]:
        """The corpus and the split, for the description that goes into a download."""
        split = "cross-validation" if self.split == "cv" else self.split
        trained = {"trained on": context.corpus_name()} if self.corpus else {}
        return {"corpus": self.corpus or context.corpus_name(), "split": split} | trained

    def ready(self, runs: Sequence[Run]) -> list[Run]:
        """The runs that have these scores; the rest get a button that computes them."""
        with st.container():
            ready = training.evaluated_runs(runs, self.split, self.corpus)
            if self.corpus:
                for text in _mismatches(self.cache_key(ready), self, ready):
                    show_warning(text)
        return ready

    def commands(self, configs: Sequence[Config]) -> list[str]:
        """The shell commands that train these configs and score them in this way."""
        flag = " --cv" if self.split == "cv" else ""
        lines = [command_for(config) + flag for config in configs]
        if not self.corpus:
            return lines
        for config in configs:
            with suppress(DiscdashError):  # the page has already said what is missing
                lines.append(
                    shell_line(["discdash", "runs", "evaluate", run_id(config), self.corpus])
                )
        return lines

    def run_commands(self, runs: Sequence[Run]) -> list[str]:
        """The same for stored runs, or a comment on why no command would give one again."""
        lines = []
        for run in (run for run in runs if not run.imported):
            try:
                lines += self.commands([reproducing_config(run, context.corpus_name())])
            except DiscdashError as error:
                lines.append(" ".join(["#", *str(error).split()]))
        return lines

    def analysis_command(self, verb: str, runs: Iterable[Run], **options: str | None) -> str:
        ids = (run.id for run in runs)
        return analysis_command(verb, ids, **options, split=self.split, corpus=self.corpus)

    def cache_key(self, runs: Sequence[Run]) -> tuple[object, ...]:
        """Identifies these runs' predictions, for caching what is computed from them."""
        return (self.split, self.digest, *((run.id, run.created, run.label) for run in runs))

    def predictions(self, run: Run) -> pd.DataFrame:
        return run.predictions(self.split, self.digest)


@st.cache_data(max_entries=32, show_spinner=False)
def _mismatches(key: object, _on: ScoredOn, _runs: Sequence[Run]) -> list[str]:
    corpus, trained = library.load_corpus(_on.corpus), (x for x in _runs if not x.imported)
    found = (each.text for run in trained for each in transfer_mismatches(run, corpus, _on.split))
    return list(dict.fromkeys(found))


def choose_scored_on(corpus: Corpus) -> ScoredOn:
    """Two menus in the sidebar, under the corpus's, with the URL keys `on` and `split`."""
    others = [name for name in library.corpus_names() if name != corpus.name]
    with st.sidebar:
        other = ""
        if others:
            chosen = url.select(
                "Score on corpus",
                "on",
                {"-": "the same"} | {name: name for name in others},
                pin=False,
                help="Another corpus shows how well the models carry over to it.",
            )
            other = chosen if chosen in others else ""
        scored = library.load_corpus(other) if other else corpus
        splits = {name: name for name in scored.splits if name != UNUSED}
        if "test2" in splits and (other or corpus.name) == "gum":
            splits["test2"] = "test2 (GENTLE)"
        if not other:
            splits["cv"] = "cross-validation"
        split = url.select(
            "Score on split",
            "split",
            splits,
            "test",
            help="Choose between models on dev and report test. Cross-validation trains five "
            "more times and scores every document once, which narrows the intervals.",
        )
    with st.container():
        if other:
            context.show_notes(scored)
    return ScoredOn(split, other)
