"""Whose results the Findings page shows, and how to compute them on the chosen corpus."""

from collections.abc import Callable, Sequence

import streamlit as st

from discdash.corpus.library import corpus_digest, corpus_names
from discdash.errors import DiscdashError
from discdash.files.paths import home
from discdash.files.storage import digest_of
from discdash.findings import store
from discdash.findings.store import PAPERS, SHIPPED_CORPORA, Findings, corpus_title
from discdash.ui import context, url
from discdash.ui.widgets.jobs import background_button
from discdash.ui.widgets.text import literal

_OWN = "own"
_SHIPPED = {"stored" if name == "gum" else name: name for name in SHIPPED_CORPORA}
"""The corpus of each value of the URL's `results`."""


def choose_findings(paper: str) -> tuple[Findings, Callable[[], None]]:
    """The chosen corpus's results if there are any, and else GUM's.

    The function fills in what computing would take. It is slow, so call it once the page is drawn.
    """
    name = context.corpus_name()
    title = corpus_title(name)
    own = store.computed_path(paper, corpus_digest(name))
    options = {_OWN: f"Computed here on {title}"} if own.is_file() else {}
    options |= {key: f"Stored, on {SHIPPED_CORPORA[each]}" for key, each in _SHIPPED.items()}
    default = name if name in options and not own.is_file() else None
    with st.container(border=True):
        source = url.select(
            "Results",
            "results",
            options,
            default,
            kind="segments",
            pin=own.is_file(),
            label_visibility="collapsed",
        )
        if source == _OWN:
            findings = store.read_findings(own)
        else:
            findings = store.read_findings(store.shipped_path(paper, _SHIPPED[source]))
            other = "" if name == _SHIPPED[source] else f" They are not about {literal(title)}."
            st.markdown(
                ":blue-badge[:material/inventory_2: Stored results] Measured on "
                f"{SHIPPED_CORPORA[_SHIPPED[source]]} by the command at the foot of this page, and "
                f"shipped with discdash.{other}"
            )
        is_same = source == _OWN or _SHIPPED[source] == name
        representations = findings["representations"] if is_same else []
        background_button(
            literal(f"{'Recompute' if own.is_file() or is_same else 'Compute'} on {title}"),
            f"findings-{paper}",
            f"{PAPERS[paper].citation} on {title}",
            "discdash.findings.presets:run_preset",
            on_start=lambda: url.write("results", None),
            paper=paper,
            corpus=name,
            representations=representations,
        )
        # Folded and named, or it would be read as part of the results below it.
        with st.expander(literal(f"What computing on {title} would take"), type="compact"):
            place = st.caption("Working out what can run, and how long it will take…")
        if "gum" not in corpus_names() and source == "stored":
            context.show_gum_button()
    if source == _OWN and name == "sample":
        context.show_sample_notice()

    def show_outlook() -> None:
        # Each run or evaluation that is stored changes what is left to do.
        stored = sorted(home().glob("runs/*/evaluations/*.parquet"))
        stamp = corpus_digest(name), digest_of(list(map(str, stored)))
        place.caption(literal(_outlook(paper, name, representations, stamp)))

    return findings, show_outlook


@st.cache_data(ttl=120, max_entries=32, show_spinner=False)
def _outlook(paper: str, corpus: str, representations: Sequence[str], stamp: object) -> str:
    from discdash.findings.presets import outlook

    try:
        found = outlook(paper, corpus, representations)
    except DiscdashError as error:
        return str(error)
    return " ".join([found.sentence(), *found.reasons])
