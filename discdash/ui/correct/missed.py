"""Adding a relation where the models saw no candidate."""

from collections.abc import Sequence

import streamlit as st

from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.texts.corrections import decide
from discdash.texts.spots import missed_relation
from discdash.ui.correct.lists import go_to
from discdash.ui.widgets.text import show_error

_KINDS = {"explicit": "A connective", "altlex": "Other wording", "implicit": "Nothing"}
_LONGEST_OPTION = 140


def show_missed(name: str, document: Document, senses: Sequence[str]) -> None:
    key = f"missed.{name}.{document.id}"
    form = st.expander("Add a relation that was missed", key="missed", on_change="rerun")
    if not form.open:
        return

    def sentence(index: int) -> str:
        words = document.words(range(*document.sentence_starts[index : index + 2]))
        return f"{index + 1}. {words[:_LONGEST_OPTION]}"

    with form, st.form(key, border=False):
        sentences = range(len(document.sentences))
        st.selectbox("The sentence of Arg2", sentences, format_func=sentence, key=f"{key}.sentence")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            st.selectbox(
                "Signalled by", list(_KINDS), format_func=_KINDS.__getitem__, key=f"{key}.kind"
            )
            st.text_input(
                "Its words, or the first of Arg2",
                key=f"{key}.words",
                help="Leave it empty to join the whole sentence to the one before it.",
            )
            st.selectbox("Sense", senses, key=f"{key}.sense")
            st.form_submit_button(
                "Add", key=f"{key}.add", on_click=_add, args=(name, document, key)
            )
        st.caption("Its arguments are a guess. It is shown above, where you can edit them.")
        if problem := st.session_state.pop("missed.problem", None):
            show_error(problem)


def _add(name: str, document: Document, key: str) -> None:
    chosen = (st.session_state[f"{key}.{part}"] for part in ("sentence", "words", "kind", "sense"))
    try:
        spot, relation = missed_relation(document, *chosen)
        decide(name, document, spot, relation)
        go_to(spot)
    except (DiscdashError, OSError) as error:
        st.session_state["missed.problem"] = str(error)
