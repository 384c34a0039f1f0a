"""One selected item: the answer, its arguments, and the reasons for it."""

from collections.abc import Mapping
from html import escape

import streamlit as st

from discdash.corpus.model import Relation
from discdash.corpus.senses import by_level
from discdash.encoders.encodings import transient
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.connectives import ENCODER, OWN_RUN, WORD
from discdash.pipeline.pairs import ShippedPairs
from discdash.pipeline.result import Analysis, Connective, quoted, trimmed
from discdash.tasks.explicit.model import ExplicitModel
from discdash.tasks.implicit.examples import NO_RELATION
from discdash.ui.demo.items import Item, short_name
from discdash.ui.widgets.colours import ACCENT, FRAMEWORK_COLOURS, sense_colours
from discdash.ui.widgets.text import chip_html, literal, show_contributions
from discdash.ui.widgets.trees import DERIVED_TREES, show_trees

_JUDGE_NAMES = {
    ENCODER: "Encoder",
    "ptb": "PTB",
    "ud": "UD",
    WORD: "Word alone",
    OWN_RUN: "Your run",
}
_MEANINGS = {
    "Temporal.Asynchronous": "One happens before the other.",
    "Temporal.Synchronous": "They happen at the same time.",
    "Contingency.Cause": "One is the reason for the other.",
    "Contingency.Purpose": "One is the goal of the other.",
    "Contingency.Condition": "One holds if the other does.",
    "Contingency.Negative-condition": "One holds unless the other does.",
    "Comparison.Concession": "One holds in spite of the other.",
    "Comparison.Contrast": "They differ.",
    "Comparison.Similarity": "They are alike.",
    "Expansion.Conjunction": "One adds to the other.",
    "Expansion.Disjunction": "They are alternatives.",
    "Expansion.Equivalence": "They say the same.",
    "Expansion.Exception": "One is an exception to the other.",
    "Expansion.Instantiation": "One is an example of the other.",
    "Expansion.Level-of-detail": "One gives the other in more detail.",
    "Expansion.Manner": "One says how the other is done.",
    "Expansion.Substitution": "One takes the other's place.",
}
_SHOWN = 70  # characters from each end of a long argument
_MOST_TREES = 4


@transient()
def show_item(
    analyzer: Analyzer, analysis: Analysis, item: Item, before: Mapping[str, float] | None = None
) -> None:
    title, remark = _answer(analysis, item)
    st.subheader(literal(title), anchor=False)
    st.caption(literal(remark))
    if item.relation:
        _show_arguments(analysis, item)
        sense = item.found.sense if item.found else ""
        _show_probabilities(item.relation.probabilities, sense, before)
    if item.candidate:
        _show_verdicts(analyzer, analysis, item.candidate, item.relation)
    elif item.relation:
        _show_influences(analyzer, analysis, item.relation)
    with st.expander("Syntax", icon=":material/account_tree:"):
        words = item.tokens or (item.relation.arg1 + item.relation.arg2 if item.relation else ())
        for sentence, own in analysis.document.by_sentence(words)[:_MOST_TREES]:
            show_trees(sentence, own if item.tokens else ())
        st.caption(DERIVED_TREES)


def _answer(analysis: Analysis, item: Item) -> tuple[str, str]:
    found, words = item.found, analysis.document.words(item.tokens)
    if found and found.alternative:
        title = f"Unsure: {found.sense} or {found.alternative}"
        return title, "An implicit relation. Neither class of senses leads clearly."
    if found:
        title = f"“{words}”: {found.sense}" if words else f"Implicit {found.sense}"
        return title, _MEANINGS.get(found.sense, "")
    if item.candidate is None:
        return item.verdict.capitalize(), "None of the senses seems to join these two sentences."
    if not item.rejected:
        return f"“{words}” is a connective", "Its two arguments were not found in this text."
    overlapped = item.candidate.probability > 0.5
    remark = "An overlapping candidate scored higher." if overlapped else "It joins no two clauses."
    return f"“{words}” is not a connective here", remark


def _show_arguments(analysis: Analysis, item: Item) -> None:
    assert item.relation is not None
    found, rows = item.found, []
    fitting = found.connective_text if found and not item.tokens and not found.alternative else ""
    for number, argument in enumerate(item.relation.roles, 1):
        text = quoted(analysis.document, trimmed(analysis.document, argument))
        text = f"{text[:_SHOWN]} … {text[-_SHOWN:]}" if len(text) > 2 * _SHOWN + 9 else text
        lead = f"<i>{escape(fitting)}</i> " * (number == 2 and bool(fitting))
        marked = f'<span class="dd-arg{number}">{escape(text)}</span>'
        rows.append(f'<b>Arg{number}</b><div dir="auto">{lead}{marked}</div>')
    st.html(f'<div class="demo-arguments">{"".join(rows)}</div>')


def _show_probabilities(
    shares: Mapping[str, float], sense: str, before: Mapping[str, float] | None
) -> None:
    """A bar for each class, with the answer under its own; with `before`, how far each moved."""

    def with_classes(table: Mapping[str, float]) -> dict[str, float]:
        return {**by_level(table), **table}

    now, earlier = with_classes(shares), with_classes(before or shares)
    labels = [
        label
        for top in by_level(shares)
        if top != NO_RELATION or now[top]
        for label in dict.fromkeys([top, sense if sense.startswith(f"{top}.") else top])
    ]
    colours, rows = sense_colours(labels), []
    for label in labels:
        moved = round(100 * now[label]) - round(100 * earlier[label])
        change = f"{'▲' if moved > 0 else '▼'} {abs(moved)}" if moved else ""
        name = "No relation" if label == NO_RELATION else short_name(label)
        rows.append(
            f'<tr class="{"demo-finer" * ("." in label)}"><td style="width:10em">{escape(name)}'
            f'</td><td style="width:auto"><div style="width:{now[label]:.1%};'
            f'background:{colours[label]}"></div></td><td>{now[label]:.0%}</td>'
            + (f'<td style="width:4em">{change}</td>' if before is not None else "")
            + "</tr>"
        )
    st.html(f'<table class="dd-weights">{"".join(rows)}</table>')


def _show_influences(analyzer: Analyzer, analysis: Analysis, pair: Relation) -> None:
    assert analyzer.pairs is not None
    if isinstance(analyzer.pairs, ShippedPairs):
        st.caption("**The words that moved it**: blue for the answer, grey against.")
    else:
        st.caption("**Your run's reasons**, for (blue) and against. It is not calibrated.")
    key = analyzer.identity, analysis.text, pair
    if st.session_state.get("demo.influences", (None,))[0] != key:
        with st.spinner("Leaving out one word at a time"):
            influences = analyzer.pairs.influences(analysis.document, pair)
        st.session_state["demo.influences"] = key, influences
    show_contributions(st.session_state["demo.influences"][1], 5)


def _show_verdicts(
    analyzer: Analyzer, analysis: Analysis, candidate: Connective, relation: Relation | None
) -> None:
    assert analyzer.connectives is not None
    chips = "".join(
        chip_html(f"{name} {candidate.verdicts[judge]:.0%}", FRAMEWORK_COLOURS.get(name, ACCENT))
        for judge, name in _JUDGE_NAMES.items()
        if judge in candidate.verdicts
    )
    lead = f"<span>A connective, at {candidate.probability:.0%}:</span>"
    st.html(f'<div class="dd-facts" style="gap:0.3rem 0.5rem">{lead}{chips}</div>')
    reasons = {
        f"{_JUDGE_NAMES[name]} features": judge.explain(analysis.document, candidate.words)
        for name, judge in analyzer.connectives.judges.items()
        if name in candidate.verdicts
    }
    if relation and isinstance(analyzer.explicit, ExplicitModel):
        reasons["Its sense"] = analyzer.explicit.explain(analysis.document, relation)
    for tab, contributions in zip(st.tabs([*reasons]), reasons.values(), strict=True):
        with tab:
            show_contributions(contributions, 4)
