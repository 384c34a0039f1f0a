"""The live demo's view of an analysis: the marked text, and the reasons for one decision."""

from collections.abc import Mapping, Sequence
from html import escape

import streamlit as st

from discdash.pipeline.analyzer import OWN_RUN, Analyzer
from discdash.pipeline.result import Analysis, Connective, ImplicitRelation
from discdash.pipeline.shipped import USUAL
from discdash.representations.encoders.encodings import transient
from discdash.tasks.implicit.examples import NO_RELATION
from discdash.ui.widgets.colours import ACCENT, FRAMEWORK_COLOURS, GREY, sense_colour, sense_colours
from discdash.ui.widgets.text import chip_html, literal, show_contributions
from discdash.ui.widgets.trees import DERIVED_TREES, show_trees

JUDGE_NAMES = {"ptb": "PTB", "ud": "UD", OWN_RUN: "Your run"}
_MOST_TREES = 4


def sense_name(label: str) -> str:
    return "No relation" if label == NO_RELATION else label


def show_probabilities(
    probabilities: Mapping[str, float], before: Mapping[str, float] | None = None
) -> None:
    """A bar for each sense; with `before`, also how far each has moved."""
    colours, rows = sense_colours(probabilities), []
    for label, value in probabilities.items():
        moved = round(100 * value) - round(100 * (before or {}).get(label, value))
        change = f"{'▲' if moved > 0 else '▼'} {abs(moved)}" if moved else ""
        rows.append(
            f'<tr><td style="width:7.5em">{escape(sense_name(label))}</td><td style="width:auto">'
            f'<div style="width:{value:.1%};background:{colours[label]}"></div></td>'
            f"<td>{value:.0%}</td>"
            + (f'<td style="width:4em">{change}</td>' if before is not None else "")
            + "</tr>"
        )
    st.html(f'<table class="dd-weights">{"".join(rows)}</table>')


def _show_verdict(chip: str, colour: str, verdict: str) -> None:
    st.html(f'<div class="dd-facts">{chip_html(chip, colour)}<span>{escape(verdict)}</span></div>')


@transient()
def show_connective(analyzer: Analyzer, analysis: Analysis, candidate: Connective) -> None:
    document, accepted = analysis.parsed.document, candidate in analysis.connectives
    outcome = "is a connective" if accepted else "is not a connective here"
    st.subheader(literal(f"“{' '.join(candidate.text.split())}” {outcome}"), anchor=False)
    basis = "your run" if analyzer.deciding == [OWN_RUN] else "both frameworks together"
    overlapped = not accepted and candidate.probability > 0.5
    st.caption(
        f"Probability of being one: {candidate.probability:.0%}, from {basis}. "
        + "An overlapping candidate scored higher. " * overlapped
        + "Blue features speak for a verdict of connective, or for the sense; grey ones against."
    )
    with_sense = accepted and analyzer.senses is not None
    columns = st.columns(len(candidate.verdicts) + with_sense, border=True)
    for column, (judge, probability) in zip(columns, candidate.verdicts.items(), strict=False):
        name = JUDGE_NAMES[judge]
        verdict = f"{'Accepts' if probability > 0.5 else 'Rejects'} it, at {probability:.0%}"
        with column:
            _show_verdict(name, FRAMEWORK_COLOURS.get(name, ACCENT), verdict)
            show_contributions(analyzer.judges[judge].explain(document, candidate.words), 8)
    if analyzer.senses and with_sense:
        with columns[-1]:
            _show_verdict(candidate.sense, sense_colour(candidate.sense), "Its likeliest sense")
            show_probabilities(candidate.sense_probabilities)
            reasons = analyzer.senses.explain(document, candidate.words, candidate.sense)
            show_contributions(reasons, 4)
    _show_syntax(analysis, range(*candidate.words), highlight=True)


@transient()
def show_implicit(
    analyzer: Analyzer,
    analysis: Analysis,
    pair: ImplicitRelation,
    before: Mapping[str, float] | None = None,
) -> None:
    assert analyzer.implicit is not None
    title = f"Implicit {pair.sense}"
    if pair.sense == NO_RELATION:
        title = f"No relation; failing that, {pair.likeliest_sense}"
    st.subheader(literal(title), anchor=False)
    left, right = st.columns(2, border=True)
    with left:
        _show_verdict("Probabilities", GREY, "")
        show_probabilities(pair.probabilities, before)
        st.caption(_remark(pair, analyzer.implicit.chosen.get(USUAL)))
    with right:
        labels = sorted(pair.probabilities, key=lambda label: label != pair.likeliest_sense)
        label = st.selectbox(
            "Features for (blue) and against",
            labels,
            format_func=sense_name,
            key=f"why-{labels[0]}",
        )
        show_contributions(
            analyzer.implicit.explain(analysis.parsed.document, pair.words, label), 8
        )
    _show_syntax(analysis, (*pair.words.arg1, *pair.words.arg2), highlight=False)


def _remark(pair: ImplicitRelation, usual: Mapping[str, float] | None) -> str:
    if usual is None:
        always = "always gives a sense, and " * (NO_RELATION not in pair.probabilities)
        return f"This run {always}has probabilities that are not calibrated."
    # A rare sense seldom comes first, however strong the evidence for it.
    label = max(usual, key=lambda label: pair.probabilities[label] / usual[label])
    return (
        f"**{sense_name(label)}** stands out most: {pair.probabilities[label]:.0%} here, "
        f"against {usual[label]:.0%} of such pairs in GUM."
    )


def _show_syntax(analysis: Analysis, positions: Sequence[int], highlight: bool) -> None:
    for sentence, words in analysis.parsed.document.by_sentence(positions)[:_MOST_TREES]:
        show_trees(sentence, words if highlight else ())
    st.caption(DERIVED_TREES)
