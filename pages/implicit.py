"""Compare models of implicit relations, over any grid of settings."""

import streamlit as st

from discdash.ui import context
from discdash.ui.comparison.differences import show_differences
from discdash.ui.comparison.effects import show_effects
from discdash.ui.comparison.gathering import gather
from discdash.ui.comparison.scores import show_scores
from discdash.ui.implicit import glossary
from discdash.ui.implicit.choices import choose_models
from discdash.ui.implicit.heat_map import show_heat_map
from discdash.ui.widgets.scored_on import choose_scored_on
from discdash.ui.widgets.text import page_header, show_commands, show_terms

page_header(
    "Implicit relations",
    "“It rained. The match was called off.” No word says “because”, yet a reader hears it. "
    "Which way of turning the two arguments into features lets a classifier hear it too?",
)
corpus = context.current_corpus()
on = choose_scored_on(corpus)
selection = choose_models(corpus)
comparison, commands = gather(
    "implicit", corpus, on, selection.grid, selection.presets, **selection.examples
)

with st.container():
    if comparison:
        metric = comparison.choose_metric()
        commands += show_effects(comparison, metric)
        show_scores(comparison, metric)
        show_heat_map(comparison)
        commands += show_differences(comparison, metric)
        comparison.link_to_errors("See the errors, example by example", comparison.runs)

show_terms(glossary.TERMS)
show_commands(commands)
