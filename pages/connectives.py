"""Compare models that tell discourse connectives from other uses of the same words."""

import streamlit as st

from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.ui import context, url
from discdash.ui.comparison.differences import show_differences
from discdash.ui.comparison.effects import show_effects
from discdash.ui.comparison.gathering import gather
from discdash.ui.comparison.scores import show_scores
from discdash.ui.connectives import glossary
from discdash.ui.connectives.choices import choose_models
from discdash.ui.connectives.errors import show_errors
from discdash.ui.widgets.scored_on import choose_scored_on
from discdash.ui.widgets.text import literal, page_header, show_commands, show_terms

page_header(
    "Connectives",
    "“And” links two clauses in “she knocked and he answered”, but not in “salt and pepper”. "
    "Which features, from which kind of syntax, tell a classifier the difference?",
)
corpus = context.current_corpus()
commands: list[str] = []
if reason := ConnectiveConfig(features="string").obstacle(corpus):
    st.info(literal(f"{reason} Choose another corpus in the sidebar, or add one."))
    url.link("data", "Add a corpus", ":material/database:")
else:
    on = choose_scored_on(corpus)
    grid = choose_models(corpus)
    comparison, commands = gather("connectives", corpus, on, grid)
    with st.container():
        if any(each.parse == "predicted" and "brackets" in each.layers for each in grid):
            st.caption(
                "Predicted constituent trees are derived by rules from the parser's dependencies "
                "and tags, so PTB and UD share the parser's mistakes."
            )
        if comparison:
            metric = comparison.choose_metric()
            commands += show_effects(comparison, metric)
            show_scores(comparison, metric, with_train=True)
            commands += show_differences(comparison, metric, comparison.framework_pair()[0].id)
            commands += show_errors(comparison)

show_terms(glossary.TERMS)
show_commands(commands)
