"""The live demo: connectives and implicit relations in any text."""

import streamlit as st

from discdash.errors import DiscdashError
from discdash.ui import url
from discdash.ui.demo import models, modes
from discdash.ui.widgets import text

text.page_header(
    "Live demo",
    "Paste a text to see how its parts relate: through a connective such as “because”, or "
    "implicitly.",
)
with st.container(horizontal=True, horizontal_alignment="distribute"):
    mode = url.select(
        "Mode",
        "mode",
        {"text": "A text", "pair": "Two arguments"},
        kind="segments",
        pin=False,
        label_visibility="collapsed",
    )
    analyzer, encoder_pending = models.choose_models()
loading_notice = st.empty()
models.show_sample_notice(analyzer)

try:
    if mode == "text":
        modes.show_text_analysis(analyzer, modes.choose_text())
    else:
        modes.show_pair_analysis(analyzer, *modes.choose_arguments())
except DiscdashError as error:
    st.warning(text.literal(str(error)), icon=":material/info:")

st.caption(text.literal(f"Models: {analyzer.description}."))
models.show_shipped_scores()
text.show_terms(
    {
        "Connective": "a word or phrase that names the relation between two clauses, such as "
        "“because” or “on the other hand”.",
        "Rejected candidate": "a word that can be a connective but is not one here, such as "
        "“and” between two nouns.",
        "Implicit relation": "one that the reader infers between two adjacent sentences.",
        "Temporal": "one event comes before, after or during the other.",
        "Contingency": "one is the cause, result, purpose or condition of the other.",
        "Comparison": "the two are contrasted, or one holds in spite of the other.",
        "Expansion": "one adds to the other, restates it or gives an instance.",
        "PTB and UD": "two ways of describing syntax: the Penn Treebank's nested phrases, and "
        "Universal Dependencies' links between words.",
    }
)
text.show_commands([models.command_for(analyzer)])
if encoder_pending:
    models.switch_to_encoder(loading_notice)
