"""The live demo: the discourse relations in any text."""

from pathlib import Path

import streamlit as st

from discdash.errors import DiscdashError
from discdash.ui import url
from discdash.ui.demo import models, modes, own_text
from discdash.ui.texts.keeping import show_keep_button
from discdash.ui.widgets import text

st.html(Path(models.__file__).with_name("demo.css"))
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Live demo", anchor=False, width="stretch")
    choices = {"text": "A text", "pair": "Two arguments"}
    mode = url.select(
        "Mode", "mode", choices, kind="segments", pin=False, label_visibility="collapsed"
    )
    runs, accurate = models.choose_models()
st.caption(
    "See how the parts of a text relate: cause, time, contrast or elaboration. Paste your own "
    "text, and click a mark for its two arguments."
)
notices = st.container()
main, aside = st.columns([11, 8], gap="medium")
# The boxes come first, so that they are there while the models load.
with main:
    if mode == "text":
        source, name = own_text.choose_text()
    else:
        first, second = modes.choose_arguments()
with notices:
    analyzer = models.loaded(runs, accurate)
    models.show_tier(analyzer, accurate)
with main:
    try:
        if mode == "text":
            modes.show_text_analysis(analyzer, source, name, aside)
            show_keep_button(analyzer, source, name)
        else:
            modes.show_pair_analysis(analyzer, first, second, aside)
    except DiscdashError as error:
        st.warning(text.literal(str(error)), icon=":material/info:")
own_text.watch_editor(source.text if mode == "text" else None)

st.caption(text.literal(f"Models: {analyzer.description}."))
models.show_shipped_scores()
text.show_terms(
    {
        "Connective": "a word or phrase that names the relation between two clauses, such as "
        "“because” or “on the other hand”.",
        "Alternative lexicalization": "a phrase that does a connective's job, such as “that is "
        "why”.",
        "Rejected candidate": "a word that can be a connective but is not one here, such as "
        "“and” between two nouns.",
        "Implicit relation": "one that the reader infers, between two adjacent sentences or "
        "two clauses.",
        "Arg1 and Arg2": "the two things that are related. Arg2 is the one that the connective "
        "belongs to, or would, even where it comes first.",
        "Temporal": "one event comes before, after or during the other.",
        "Contingency": "one is the cause, result, purpose or condition of the other.",
        "Comparison": "the two are contrasted, or one holds in spite of the other.",
        "Expansion": "one adds to the other, restates it or gives an instance.",
        "Percentages": "beside a mark, the chance that the whole relation is right, word for "
        "word. The bars give the chance of each sense alone.",
        "PTB and UD": "two ways of describing syntax: the Penn Treebank's nested phrases, and "
        "Universal Dependencies' links between words.",
    }
)
text.show_commands([models.command_for(analyzer)])
