"""All uses of a word, or all implicit relations, on a map of the encoder's states."""

from collections.abc import Sequence
from itertools import cycle
from typing import cast

import numpy as np
import pandas as pd
import streamlit as st

from discdash.corpus.model import Corpus, ordered_labels
from discdash.errors import DiscdashError
from discdash.files.shell import shell_line
from discdash.files.storage import digest_of
from discdash.neighbourhoods import outcomes, search
from discdash.neighbourhoods.index import Index
from discdash.neighbourhoods.uses import Use, UseKind, plain, word_uses
from discdash.runs.store import Run, list_runs
from discdash.ui import context, url
from discdash.ui.neighbourhoods import inputs, nearest
from discdash.ui.neighbourhoods.use_map import Groups, show_use_map
from discdash.ui.widgets.colours import ACCENT, GREY, sense_colours
from discdash.ui.widgets.controls import page_of
from discdash.ui.widgets.tables import About, show_table_downloads
from discdash.ui.widgets.text import counted, literal, show_commands, text_row

_KINDS = {
    "word": "A word",
    "between": "Implicit, between sentences",
    "within": "Implicit, within one",
}
_COLOURINGS = {"sense": "Sense", "connective": "Connective or not", "errors": "A run's errors"}
_ERROR_COLOURS = ("#d55e00", "#aa4499", "#ddaa33", "#cc6677", "#882255", "#999933", "#661100")
_FAINT = "#8a909c44"
_PAGE_SIZE = 6
_NEAREST = 6


def show_uses() -> None:
    corpus = context.current_corpus()
    if not (index := nearest.built_index(context.corpus_name())):
        return
    with st.container(horizontal=True, gap="medium"):
        kind = cast(UseKind, url.select("Uses of", "of", _KINDS, kind="segments", pin=False))
        phrase = ""
        if kind == "word":
            with st.container(width=240):
                phrase = plain(inputs.typed("Word or phrase", "phrase", "since"))
        split = url.select("Split", "part", {"-": "all"} | {x: x for x in corpus.splits}, pin=False)
    if kind == "word" and not phrase:
        st.info("Type a word, such as “since” or “as a result”.", icon=":material/search:")
        return
    every, vectors = index.uses(kind, phrase)
    kept = [at for at, use in enumerate(every) if split in ("-", use.document.split)]
    uses = [every[at] for at in kept]
    if not uses:
        what = f"use of “{phrase}”" if phrase else "such relation"
        where = corpus.name if split == "-" else f"The {split} split of {corpus.name}"
        st.info(literal(f"{where} has no {what}."), icon=":material/search_off:")
        return
    left, right = st.columns(2, gap="large")
    with left:
        groups = _choose_groups(corpus, uses)
    with right:
        own = _typed_use(kind, phrase)
    about = {"uses of": phrase or _KINDS[kind], "corpus": corpus.name, "colours": groups.title}
    if split != "-":
        about["split"] = split
    with left:
        own_vector = index.vector(own) if own else None
        selected = show_use_map(uses, vectors[kept], groups, own_vector, about)
    with right:
        if own and selected is None:
            _show_nearest(index, own, about)
        else:
            _show_selected(uses, groups, selected, about)


def _choose_groups(corpus: Corpus, uses: Sequence[Use]) -> Groups:
    is_word = uses[0].kind == "word"
    choices = {key: title for key, title in _COLOURINGS.items() if is_word or key != "connective"}
    colouring = url.select("Colour by", "by", choices, kind="segments", pin=False)
    run = _choose_run(corpus, is_word) if colouring == "errors" else None
    if run:
        names = outcomes.outcomes_of(run, corpus, uses)
        errors = sorted(set(names) - {outcomes.RIGHT, outcomes.UNSCORED})
        colours = {outcomes.UNSCORED: _FAINT, outcomes.RIGHT: ACCENT}
        colours.update(zip(errors, cycle(_ERROR_COLOURS)))
        return Groups(f"Errors of {run.label}", names, colours)
    if colouring == "connective":
        names = [nearest.CONNECTIVE if x.is_signal else nearest.NOT_A_CONNECTIVE for x in uses]
        colours = {nearest.NOT_A_CONNECTIVE: GREY, nearest.CONNECTIVE: ACCENT}
        return Groups(_COLOURINGS[colouring], names, colours)
    senses = sense_colours(ordered_labels(use.sense for use in uses if use.sense))
    colours = {nearest.NOT_A_CONNECTIVE: GREY, "no sense": GREY, nearest.CONNECTIVE: ACCENT}
    return Groups(_COLOURINGS["sense"], [nearest.label_of(use) for use in uses], colours | senses)


def _choose_run(corpus: Corpus, is_word: bool) -> Run | None:
    tasks = ("connectives", "explicit") if is_word else ("implicit",)
    runs = {
        run.id: run
        for task in tasks
        for run in list_runs(task)
        if outcomes.held_out_splits(run, corpus)
    }
    if not runs:
        pages = "Connectives or Explicit relations" if is_word else "Implicit relations"
        st.caption(literal(f"No such run is scored on {corpus.name}. Train one on {pages}."))
        return None
    labels = {run.id: f"{run.task}: {run.label}" for run in runs.values()}
    hint = "Its training split is not scored, unless the run was cross-validated."
    return runs[url.select("Run", "run", labels, help=hint)]


def _typed_use(kind: UseKind, phrase: str) -> Use | None:
    if kind == "within":
        return None
    label = f"Your own sentence with “{phrase}”" if phrase else "Two sentences of your own"
    if not (text := url.text_input(literal(label), "sentence", pin=False).strip()):
        return None
    try:
        return _use_in(text, phrase)
    except DiscdashError as error:
        st.caption(f":orange[{literal(error)}]")
        return None


def _use_in(text: str, phrase: str) -> Use:
    if not phrase:
        document = search.typed_document(text)
        if len(document.sentences) != 2:
            raise DiscdashError(f"That is {counted(len(document.sentences), 'sentence')}, not two.")
        start = document.sentence_starts[1]
        return Use("between", document, (start, start + 1))
    uses = search.uses_in_sentence(phrase, text)
    if len(uses) == 1:
        return uses[0]
    numbers = [str(number) for number in range(1, len(uses) + 1)]
    return uses[int(url.select("Which one", "occurrence", numbers, kind="segments", pin=False)) - 1]


def _show_nearest(index: Index, own: Use, about: About) -> None:
    st.markdown(f"**Nearest to yours in all of {literal(index.corpus.name)}**")
    found = search.nearest_uses(index, own, _NEAREST)
    nearest.show_near_uses(found)
    show_table_downloads(search.as_table(found), "nearest-uses", about=about)
    if own.kind == "word":
        command = ["discdash", "neighbours", f"--in={own.document.text}"]
        command += ["--corpus", context.corpus_name(), "--top", str(_NEAREST)]
        earlier = [use.span for use in word_uses(own.document, own.phrase)].index(own.span)
        if earlier:
            command += ["--occurrence", str(earlier + 1)]
        show_commands([shell_line([*command, "--", own.phrase])])


def _show_selected(
    uses: Sequence[Use], groups: Groups, selected: np.ndarray | None, about: About
) -> None:
    places = list(range(len(uses))) if selected is None else selected.tolist()
    places.sort(key=groups.rank, reverse=True)  # errors come first
    heading = counted(len(places), "use" if selected is None else "selected use")
    with text_row(f"**{heading}**"):
        key = f"uses-{digest_of([places, dict(about)])}"  # another list starts on its first page
        shown = page_of(len(places), _PAGE_SIZE, key)
    for at in places[shown]:
        repeats_label = groups.names[at] in (nearest.label_of(uses[at]), nearest.CONNECTIVE)
        nearest.show_use(uses[at], "" if repeats_label else groups.names[at])
    table = pd.DataFrame(
        [(uses[at].document.id, uses[at].text, uses[at].sense, groups.names[at]) for at in places],
        columns=["document", "text", "sense", "group"],
    )
    show_table_downloads(table, "uses", about=about)
