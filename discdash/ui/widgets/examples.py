"""The examples behind a bar or a cell: each in context, with the verdicts and their reasons."""

from collections.abc import Sequence
from html import escape

import pandas as pd
import streamlit as st

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.runs.comparing import name_of
from discdash.runs.exchange.exports import with_texts
from discdash.runs.store import Run
from discdash.runs.training import corpus_for
from discdash.tasks.model import Explaining
from discdash.tasks.task import Row
from discdash.ui import address, context
from discdash.ui.neighbourhoods.nearest import show_nearest_uses
from discdash.ui.task_views import view_of
from discdash.ui.widgets.colours import ACCENT, GREY
from discdash.ui.widgets.controls import page_of
from discdash.ui.widgets.passages import Highlight, passage_html, show_tags
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import NO_ABOUT, About, csv_bytes, file_stem, show_downloads
from discdash.ui.widgets.text import chip_html, counted, literal, show_contributions, text_row
from discdash.ui.widgets.trees import DERIVED_TREES, show_trees

PAGE_SIZE = 4
MOST_SENTENCES = 3
RUN_LETTERS = "AB"
_WHY = "why"


def show_examples(
    rows: pd.DataFrame,
    runs: Sequence[Run],
    on: ScoredOn,
    key: str,
    aspect: str | None = None,
    about: About = NO_ABOUT,
) -> None:
    """List some rows of a run's predictions, with the verdict of each of one or two runs.

    With an `aspect`, the verdicts are on that part of the answer.
    """
    if rows.empty:
        st.caption("No example falls here.")
        return
    corpus = load_corpus(on.corpus or context.corpus_name())
    view = view_of(runs[0].task)
    identity = list(view.task.key)
    # Other examples start again on their first page.
    state = f"{key}-{digest_of(rows[identity].to_numpy().tolist())}"
    with text_row(f"**{counted(len(rows), 'example')}**"):
        shown = rows.iloc[page_of(len(rows), PAGE_SIZE, state)]
    verdicts = [
        shown[identity].merge(on.predictions(run), how="left", on=identity).to_dict("records")
        for run in runs
    ]
    for index, row in enumerate(shown.to_dict("records")):
        judged = [(run, each[index]) for run, each in zip(runs, verdicts, strict=True)]
        with st.container(border=True, gap="xsmall"):
            st.html(_example_html(corpus.by_id[row["doc"]], row, judged, aspect))
            with st.container(horizontal=True, vertical_alignment="center"):
                st.caption(literal(view.caption(row)), width="stretch")
                st.button(
                    "Why?",
                    key=f"{key}.why.{index}",
                    icon=":material/search:",
                    size="small",
                    on_click=_ask_why,
                    args=(key, row, judged, on, aspect),
                )
    about = {**about, **on.about}
    makers = {"csv": lambda: csv_bytes(with_texts(rows, view.task, corpus), about)}
    show_downloads(key, makers, file_stem(key, about, state))
    # Drawn on every run until it is dismissed, or a job that ends would close it.
    if (asked := address.visit().get(_WHY)) and asked[0] == key:
        _show_reasons(*asked[1:])


def _ask_why(*question: object) -> None:
    address.visit()[_WHY] = question


def _close_reasons() -> None:
    address.visit().pop(_WHY, None)


def _run_names(count: int) -> list[str]:
    return [f"Run {letter}" for letter in RUN_LETTERS] if count > 1 else ["Model"]


def _example_html(
    document: Document, row: Row, judged: Sequence[tuple[Run, Row]], aspect: str | None
) -> str:
    view = view_of(judged[0][0].task)
    colours, gold = view.colours(judged[0][0].labels), view.gold(row)
    facts = [f"<div><small>Corpus</small>{chip_html(gold, colours.get(gold, GREY))}</div>"]
    passages = [passage_html(document, view.highlights(document, row, colours.get(gold, ACCENT)))]
    for name, (_, answered) in zip(_run_names(len(judged)), judged, strict=True):
        answer, right, note, own = view.answer(document, row, answered, aspect)
        heading = " · ".join(
            filter(None, [name, "right" if right else "<b>wrong</b>", escape(note)])
        )
        facts.append(
            f"<div><small>{heading}</small>{chip_html(answer, colours.get(answer, GREY))}</div>"
        )
        if own:
            passages.append(f"<small>{name}</small>{passage_html(document, own, context=0)}")
    return f'<div class="dd-verdicts">{"".join(facts)}</div>{"".join(passages)}'


@st.dialog("Why?", width="large", on_dismiss=_close_reasons)
def _show_reasons(
    row: Row, judged: Sequence[tuple[Run, Row]], on: ScoredOn, aspect: str | None
) -> None:
    corpus = on.corpus or context.corpus_name()
    view, original = view_of(judged[0][0].task), load_corpus(corpus).by_id[row["doc"]]
    st.html(_example_html(original, row, judged, aspect))
    parses = {}
    for column, name, (run, answered) in zip(
        st.columns(len(judged), gap="large"), _run_names(len(judged)), judged, strict=True
    ):
        with column:
            st.markdown(f"**{name}**: {literal(name_of(run))}")
            try:
                document = corpus_for(run.config, corpus).by_id[row["doc"]]
                parses[run.config.uses_parser] = document
                if run.imported:
                    st.caption("An imported run has predictions, but no features.")
                elif on.split == "cv":
                    st.caption("The folds' models are not kept. Choose a split to see features.")
                else:
                    _show_features(run, document, answered, aspect)
            except DiscdashError as error:
                st.warning(literal(error))
    for is_parsed, document in parses.items():
        st.markdown(f"**The {'parser' if is_parsed else 'corpus'}'s syntax**")
        if is_parsed:
            st.caption(DERIVED_TREES)
        _show_syntax(document, view.highlights(document, row))
    show_nearest_uses(corpus, original, view.task.example(original, row))


def _show_features(run: Run, document: Document, answered: Row, aspect: str | None) -> None:
    if not isinstance(model := run.model(), Explaining):
        st.caption("This model does not explain its answers.")
        return
    view = view_of(run.task)
    for caption, of_span in view.span_reasons(model, document, answered):
        st.caption(literal(caption))
        if of_span is not None:
            show_contributions(of_span)
    caption, contributions = view.reasons(model, document, answered, aspect)
    st.caption(literal(caption))
    show_contributions(contributions)


def _show_syntax(document: Document, highlights: Sequence[Highlight]) -> None:
    positions = sorted(position for each in highlights for position in each.positions)
    sentences = document.by_sentence(positions)
    for sentence, local in sentences[:MOST_SENTENCES]:
        # A wide tree scrolls, and may hide the highlighted words; the tags wrap.
        if sentence.upos or sentence.xpos:
            show_tags(sentence, local)
        show_trees(sentence, local)
    if len(sentences) > MOST_SENTENCES:
        st.caption(f"The first {MOST_SENTENCES} of {len(sentences)} sentences.")
