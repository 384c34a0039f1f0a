"""The examples behind a bar or a cell: each in context, with the verdicts and their reasons."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any

import pandas as pd
import streamlit as st

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Corpus, Document, Relation
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.runs.store import Run
from discdash.tasks.implicit.examples import relation_at
from discdash.ui import context
from discdash.ui.widgets.colours import ACCENT, GREY, sense_colours
from discdash.ui.widgets.passages import Highlight, passage_html, relation_highlights, show_tags
from discdash.ui.widgets.scored_on import ScoredOn
from discdash.ui.widgets.tables import csv_bytes, show_downloads
from discdash.ui.widgets.text import chip_html, counted, literal, show_contributions
from discdash.ui.widgets.trees import DERIVED_TREES, show_trees

PAGE_SIZE = 4
MOST_SENTENCES = 3
RUN_LETTERS = "AB"

Row = Mapping[Hashable, Any]


def show_examples(
    rows: pd.DataFrame, runs: Sequence[Run], on: ScoredOn, key: str, sense: str | None = None
) -> None:
    """List some rows of a run's predictions, with the verdict of each of one or two runs.

    With a `sense`, the verdicts are those of its binary classifier.
    """
    if rows.empty:
        st.caption("No example falls here.")
        return
    corpus = load_corpus(on.corpus or context.corpus_name())
    identity = ["doc", "relation"] if "relation" in rows else ["doc", "start", "end"]
    # Other examples start again on their first page.
    state = f"{key}-{digest_of(rows[identity].to_numpy().tolist())}"
    with st.container(horizontal=True, vertical_alignment="center"):
        st.markdown(f"**{counted(len(rows), 'example')}**", width="stretch")
        pages = -(-len(rows) // PAGE_SIZE)
        page = st.pagination(pages, key=state, max_visible_pages=5) if pages > 1 else 1
    shown = rows.iloc[(page - 1) * PAGE_SIZE : page * PAGE_SIZE]
    verdicts = [
        shown[identity].merge(on.predictions(run), how="left", on=identity).to_dict("records")
        for run in runs
    ]
    for index, row in enumerate(shown.to_dict("records")):
        judged = [(run, each[index]) for run, each in zip(runs, verdicts, strict=True)]
        with st.container(border=True, gap="xsmall"):
            st.html(_example_html(corpus.by_id[row["doc"]], row, judged, sense))
            with st.container(horizontal=True, vertical_alignment="center"):
                inserted = "relation" in row and row["connective"]
                source = row["doc"] + (f" · inserted connective: {inserted}" if inserted else "")
                st.caption(literal(source), width="stretch")
                if st.button(
                    "Why?", key=f"{key}.why.{index}", icon=":material/search:", size="small"
                ):
                    _show_reasons(row, judged, on, sense)
    show_downloads(key, {"csv": lambda: csv_bytes(_with_text(rows, corpus))})


def _relation(document: Document, row: Row) -> Relation:
    return relation_at(document, row["relation"])


def _highlights(document: Document, row: Row, colour: str = ACCENT) -> list[Highlight]:
    if "relation" in row:
        return relation_highlights(_relation(document, row), colour)
    return [Highlight(range(row["start"], row["end"]))]


def _run_names(count: int) -> list[str]:
    return [f"Run {letter}" for letter in RUN_LETTERS] if count > 1 else ["Model"]


def _example_html(
    document: Document, row: Row, judged: Sequence[tuple[Run, Row]], sense: str | None
) -> str:
    colours = sense_colours(judged[0][0].labels) if "relation" in row else {}
    facts = [f"<div><small>Corpus</small>{_chip(row['gold'], colours)}</div>"]
    for name, (_, verdict) in zip(_run_names(len(judged)), judged, strict=True):
        facts.append(_verdict_html(name, row, verdict, sense, colours))
    highlights = _highlights(document, row, colours.get(row["gold"], ACCENT))
    return f'<div class="dd-verdicts">{"".join(facts)}</div>{passage_html(document, highlights)}'


def _chip(answer: str | bool, colours: Mapping[str, str]) -> str:
    if isinstance(answer, str):
        return chip_html(answer, colours.get(answer, GREY))
    return chip_html("connective", ACCENT) if answer else chip_html("not a connective")


def _verdict_html(
    name: str, row: Row, verdict: Row, sense: str | None, colours: Mapping[str, str]
) -> str:
    answer, note = verdict["predicted"], ""
    if "relation" not in row:
        answer, probability = answer is True, verdict["probability"]
        right = answer == row["gold"]
        if verdict["candidate"] is not True:
            note = "not on its list of candidates"
        elif verdict["accepted"] and not answer:
            note = "an overlapping candidate won"
    elif sense:
        answer = sense if verdict[f"is:{sense}"] else f"not {sense}"
        probability = verdict.get(f"p:{sense}")
        right = verdict[f"is:{sense}"] == (row["gold"] == sense)
    else:
        probability, right = verdict.get(f"q:{answer}"), answer == row["gold"]
    if not note and probability is not None:
        note = f"p = {probability:.2f}"
    heading = " · ".join(filter(None, [name, "right" if right else "<b>wrong</b>", note]))
    return f"<div><small>{heading}</small>{_chip(answer, colours)}</div>"


@st.dialog("Why?", width="large")
def _show_reasons(
    row: Row, judged: Sequence[tuple[Run, Row]], on: ScoredOn, sense: str | None
) -> None:
    from discdash.runs.training import corpus_for

    corpus = on.corpus or context.corpus_name()
    st.html(_example_html(load_corpus(corpus).by_id[row["doc"]], row, judged, sense))
    parses = {}
    for column, name, (run, verdict) in zip(
        st.columns(len(judged), gap="large"), _run_names(len(judged)), judged, strict=True
    ):
        with column:
            st.markdown(f"**{name}**: {literal(run.label)}")
            try:
                document = corpus_for(run.config, corpus).by_id[row["doc"]]
                parses[run.config.parse] = document
                if run.imported:
                    st.caption("An imported run has predictions, but no features.")
                elif on.split == "cv":
                    st.caption("The folds' models are not kept. Choose a split to see features.")
                else:
                    _show_features(run.model(), document, verdict, sense)
            except DiscdashError as error:
                st.warning(literal(error))
    for parse, document in parses.items():
        owner = "parser" if parse == "predicted" else "corpus"
        st.markdown(f"**The {owner}'s syntax**")
        if parse == "predicted":
            st.caption(DERIVED_TREES)
        _show_syntax(document, _highlights(document, row))


def _show_features(model: Any, document: Document, verdict: Row, sense: str | None) -> None:
    if "relation" in verdict:
        label = sense or verdict["predicted"]
        weights = model.explain(document, _relation(document, verdict), label, binary=bool(sense))
    elif verdict["candidate"] is True:
        label, weights = "a connective", model.explain(document, (verdict["start"], verdict["end"]))
    else:
        st.caption("The classifier never saw these words: they are not on its list of candidates.")
        return
    st.caption(literal(f"Features for (+) and against (−) {label}"))
    show_contributions(weights)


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


def _with_text(rows: pd.DataFrame, corpus: Corpus) -> pd.DataFrame:
    texts = []
    for row in rows.to_dict("records"):
        document = corpus.by_id[row["doc"]]
        parts = _highlights(document, row)
        text = {
            part.tag.lower() or "text": " ".join(document.forms[at] for at in part.positions)
            for part in parts
        }
        if "relation" not in row:
            text["sentence"] = document.sentences[document.locate(row["start"])[0]].text
        texts.append(text)
    return rows.assign(**{column: [text[column] for text in texts] for column in texts[0]})
