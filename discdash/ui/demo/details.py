"""One selected item: the answer, its arguments, and the reasons for it."""

from collections.abc import Mapping
from html import escape

import streamlit as st

from discdash.corpus.model import Relation, Span
from discdash.encoders.encodings import transient
from discdash.network.answers import NO_RELATION, summed_to
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.result import Analysis, FoundRelation, quoted, short_name, trimmed
from discdash.tasks.model import Explaining
from discdash.ui import context
from discdash.ui.access import is_owner
from discdash.ui.demo.items import Item
from discdash.ui.demo.meanings import meaning_of
from discdash.ui.neighbourhoods.nearest import show_nearest_uses
from discdash.ui.widgets.colours import sense_colours
from discdash.ui.widgets.text import literal, show_contributions
from discdash.ui.widgets.trees import DERIVED_TREES, show_trees

_SHOWN = 70  # characters from each end of a long argument
_MOST_TREES = 4


@transient()
def show_item(
    analyzer: Analyzer,
    analysis: Analysis,
    item: Item,
    before: Mapping[str, float] | None = None,
    side: int = 0,
) -> None:
    """`side` is 1 for the second of two analyses, which leaves out the similar uses."""
    title, remark = _answer(analysis, item)
    st.subheader(literal(title), anchor=False)
    st.caption(literal(remark))
    if item.relation:
        _show_arguments(analysis, item)
        sense = item.found.sense if item.found else ""
        _show_probabilities(item.relation.probabilities, sense, before)
    _show_reasons(analyzer, analysis, item, side)
    example = item.relation or (item.candidate.words if item.candidate else None)
    if example and is_owner() and not side:
        similar = st.expander(
            "Similar uses in the corpus",
            icon=":material/hub:",
            key="demo-similar",
            on_change="rerun",
        )
        if similar.open:
            with similar:
                show_nearest_uses(context.corpus_name(), analysis.document, example)
    with st.expander("Syntax", icon=":material/account_tree:"):
        words = item.tokens or (item.relation.arg1 + item.relation.arg2 if item.relation else ())
        for sentence, own in analysis.document.by_sentence(words)[:_MOST_TREES]:
            show_trees(sentence, own if item.tokens else ())
        st.caption(DERIVED_TREES)


def _answer(analysis: Analysis, item: Item) -> tuple[str, str]:
    found, words = item.found, analysis.document.words(item.tokens)
    if found and found.alternative:
        title = f"Unsure: {found.sense} or {found.alternative}"
        return title, "An implicit relation. No sense leads clearly."
    if found:
        sense = found.sense if "-as-" in found.fine_sense else found.fine_sense
        return f"“{words}”: {sense}" if words else f"Implicit {sense}", _remark(found)
    if item.candidate is None:
        return item.verdict.capitalize(), "None of the senses seems to join these two sentences."
    if not item.rejected:
        return f"“{words}” is a connective", "Its two arguments were not found in this text."
    overlapped = item.candidate.probability > 0.5
    remark = "An overlapping candidate was chosen." if overlapped else "It joins no two clauses."
    return f"“{words}” is not a connective here", remark


def _remark(found: FoundRelation) -> str:
    meaning = meaning_of(found.fine_sense, found.arg2[0] < found.arg1[0])
    if found.confidence is None:
        return meaning
    parts = "Signal, arguments" if found.connective else "Arguments"
    return f"{meaning} {parts} and sense are all right with a chance of {found.confidence:.0%}."


def _show_arguments(analysis: Analysis, item: Item) -> None:
    assert item.relation is not None
    found, rows = item.found, []
    fitting = found.connective_text if found and not item.tokens and not found.alternative else ""
    for number, argument in enumerate(item.relation.roles, 1):
        text = quoted(analysis.document, trimmed(analysis.document, argument))
        text = f"{text[:_SHOWN]} … {text[-_SHOWN:]}" if len(text) > 2 * _SHOWN + 9 else text
        lead = f"<i>{escape(fitting)}</i> " if number == 2 and fitting else ""
        marked = f'<span class="dd-arg{number}">{escape(text)}</span>'
        rows.append(f'<b>Arg{number}</b><div dir="auto">{lead}{marked}</div>')
    st.html(f'<div class="demo-arguments">{"".join(rows)}</div>')


def _show_probabilities(
    shares: Mapping[str, float], sense: str, before: Mapping[str, float] | None
) -> None:
    """A bar for each class, with the answer under its own; with `before`, how far each moved."""

    def with_classes(table: Mapping[str, float]) -> dict[str, float]:
        return {**summed_to(1, table), **table}

    now, earlier = with_classes(shares), with_classes(before or shares)
    labels = [
        label
        for top in summed_to(1, shares)
        if top != NO_RELATION or now[top]
        for label in dict.fromkeys([top, sense if sense.startswith(f"{top}.") else top])
    ]
    colours, rows = sense_colours(labels), []
    for label in labels:
        moved = round(100 * now[label]) - round(100 * earlier[label])
        change = f"{'▲' if moved > 0 else '▼'} {abs(moved)}" if moved else ""
        name = "No relation" if label == NO_RELATION else short_name(label)
        style = "demo-finer" if "." in label else ""
        rows.append(
            f'<tr class="{style}"><td style="width:10em">{escape(name)}'
            f'</td><td style="width:auto"><div style="width:{now[label]:.1%};'
            f'background:{colours[label]}"></div></td><td>{now[label]:.0%}</td>'
            + (f'<td style="width:4em">{change}</td>' if before is not None else "")
            + "</tr>"
        )
    st.html(f'<table class="dd-weights">{"".join(rows)}</table>')


def _show_reasons(analyzer: Analyzer, analysis: Analysis, item: Item, side: int) -> None:
    """From the model that decided. A network takes a second, so only the open tab is worked out."""
    questions: dict[str, tuple[str, Relation | Span]] = {}
    if item.relation:
        questions["Why this answer"] = "explicit" if item.tokens else "implicit", item.relation
    if item.candidate:
        title = f"Why {'no' if item.rejected else 'a'} signal ({item.candidate.probability:.0%})"
        questions[title] = "connectives", item.candidate.words
    tabs = st.tabs(list(questions), key=f"demo-why-{side}-{item.id}", on_change="rerun")
    kept = f"demo.reasons.{side}"
    for tab, (layer, example) in zip(tabs, questions.values(), strict=True):
        model = analyzer.models[layer]
        if not tab.open or not isinstance(model, Explaining):
            continue
        key = analyzer.identity, analysis.text, example
        if st.session_state.get(kept, (None,))[0] != key:
            with tab, st.spinner("Weighing the words"):
                st.session_state[kept] = key, model.explain(analysis.document, example)
        contributions = st.session_state[kept][1]
        with tab:
            if layer == "explicit" and not any(weight for _, weight in contributions):
                st.caption("The signal alone gives this sense: no other word changes it.")
                continue
            subject = "a signal" if layer == "connectives" else "the answer"
            st.caption(f"What speaks for {subject} (blue), and against (grey).")
            show_contributions(contributions, 5)
