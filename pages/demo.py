"""The live demo: the discourse relations in any text."""

from pathlib import Path

import streamlit as st

from discdash.errors import DiscdashError
from discdash.ui import url
from discdash.ui.access import is_owner
from discdash.ui.demo import models, modes, own_text, side_by_side
from discdash.ui.texts.keeping import show_keep_button
from discdash.ui.widgets import text

st.html(Path(models.__file__).with_name("demo.css"))
with st.container(horizontal=True, vertical_alignment="center"):
    st.title("Live demo", anchor=False, width="stretch")
    choices = {"text": "A text", "pair": "Two arguments"}
    mode = url.select(
        "Mode", "mode", choices, kind="segments", pin=False, label_visibility="collapsed"
    )
    wanted = models.choose_models()
st.html(
    '<p class="dd-lead">Paste a text to see how its parts relate: by cause, time, contrast or '
    "detail. Click a mark for its reasons.</p>"
)
notices = st.container()
is_comparing = len(wanted) == 2
main, aside = (
    (st.container(), st.container()) if is_comparing else st.columns([11, 8], gap="medium")
)
# The boxes come first, so that they are there while the models load.
with main:
    if mode == "text":
        source, name = own_text.choose_text()
    else:
        first, second = modes.choose_arguments()
with notices:
    analyzers = models.load_models(wanted)
with main:
    try:
        if mode == "pair":
            columns = side_by_side.titled_columns(analyzers) if is_comparing else [aside]
            for side, column in enumerate(columns):
                with column:
                    modes.show_pair_analysis(analyzers[side], first, second, side)
        elif is_comparing:
            side_by_side.show_both(analyzers, source)
        else:
            modes.show_text_analysis(analyzers[0], source, name, aside)
            show_keep_button(analyzers[0], source, name)
    except DiscdashError as error:
        st.warning(text.literal(str(error)), icon=":material/info:")
    if is_owner():
        with st.container(key="demo-onward", gap="xsmall"):
            st.markdown("**What makes a model good at this?** The experiments find out.")
            with st.container(horizontal=True):
                url.link("implicit", "One-hot, Brown or vectors?", ":material/compare_arrows:")
                url.link("connectives", "PTB or UD syntax?", ":material/link:")
                url.link("findings", "Do the papers hold?", ":material/fact_check:")
own_text.watch_editor(source.text if mode == "text" else None)

if not is_comparing:
    st.caption(text.literal(f"Models: {analyzers[0].description}."))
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
text.show_commands([models.command_for(each) for each in analyzers])
