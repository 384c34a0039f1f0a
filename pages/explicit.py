"""Compare models that find a connective's two arguments and its sense."""

from itertools import product

import streamlit as st

from discdash.runs.comparing import TRIVIAL
from discdash.tasks.explicit.config import CHOICES, ExplicitConfig, lacks_trees
from discdash.tasks.task import SYNTAX_SETTINGS
from discdash.ui import context, url
from discdash.ui.comparison.differences import show_differences
from discdash.ui.comparison.effects import show_effects
from discdash.ui.comparison.gathering import gather, imported_runs
from discdash.ui.comparison.scores import show_scores
from discdash.ui.explicit import glossary
from discdash.ui.explicit.errors import show_errors
from discdash.ui.widgets.scored_on import choose_scored_on
from discdash.ui.widgets.text import literal, page_header, show_commands, show_terms

page_header(
    "Explicit relations",
    "In “because it rained, we left”, which words does “because” link, and in what sense? "
    "How much does the answer owe to the kind of syntax, and to the parser?",
)
corpus = context.current_corpus()
grid = [ExplicitConfig(corpus.name, *values) for values in product(*CHOICES.values())]
obstacles = {config: config.obstacle(corpus) for config in grid}
possible = [config for config in grid if not obstacles[config]]
commands: list[str] = []
if not possible and not imported_runs("explicit", corpus):
    st.info(literal(f"{obstacles[grid[-1]]} Choose another corpus in the sidebar, or add one."))
    url.link("data", "Add a corpus", ":material/database:")
else:
    on = choose_scored_on(corpus)
    with st.container(border=True, horizontal=True, gap="large"):
        frameworks = SYNTAX_SETTINGS["syntax"].values
        usual = list(dict.fromkeys(config.syntax for config in possible))
        syntaxes = url.multiselect("Framework", "syntax", frameworks, usual, kind="pills")
        usual = list(dict.fromkeys(config.parse for config in possible))
        parses = url.multiselect(
            "Parse", "parse", SYNTAX_SETTINGS["parse"].values, usual, kind="pills"
        )
    chosen = [config for config in grid if config.syntax in syntaxes and config.parse in parses]
    comparison, commands = gather("explicit", corpus, on, chosen)
    with st.container():
        if not chosen and not comparison:
            st.info("Choose at least one framework and one source of syntax.")
        if any(config.syntax == "ptb" and config.uses_parser for config in chosen):
            st.caption(
                "Predicted PTB trees are derived from predicted UD trees, and share their mistakes."
            )
        if lacks_trees(corpus):
            st.caption(
                "Most of this corpus has no trees, and there is no parser for its language, so "
                "the model reads its words and any tags."
            )
        if comparison:
            metric = comparison.choose_metric()
            commands += show_effects(comparison, metric)
            show_scores(comparison, metric)
            commands += show_differences(comparison, metric, TRIVIAL)
            commands += show_errors(comparison)

show_terms(glossary.TERMS)
show_commands(commands)
