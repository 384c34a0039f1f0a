"""How ambiguous each connective is: how often it is one, and with which senses."""

import altair as alt
import pandas as pd
import streamlit as st

from discdash.corpus.model import Corpus
from discdash.corpus.search import find_uses
from discdash.corpus.statistics import NO_SENSE, NOT_A_CONNECTIVE, connective_ambiguity
from discdash.ui.data.relations import corpus_colours
from discdash.ui.widgets.charts import Spec, colour_scale, dimmed_unless, pick, show_chart, to_spec
from discdash.ui.widgets.colours import ACCENT, GREY
from discdash.ui.widgets.controls import page_of
from discdash.ui.widgets.passages import Highlight, passage_html
from discdash.ui.widgets.tables import show_table
from discdash.ui.widgets.text import counted, literal, text_row

_IN_CHART = 20
PAGE_SIZE = 10
_COLUMNS = ["Connective", "Occurrences", "As a connective", "Share, %"]


def show_ambiguity(corpus: Corpus) -> None:
    if not any(document.connectives for document in corpus.documents):
        st.info("This corpus marks no explicit connectives.", icon=":material/info:")
        return
    table, chart = _ambiguity(corpus, corpus.digest)
    st.markdown(
        "The commonest connectives. Grey is where the same words are not one, as in “salt *and* "
        "pepper”. Click a bar to read its examples."
    )
    if any(each.connective_inferred for doc in corpus.documents for each in doc.relations):
        st.caption("The files do not link connectives to relations, so their senses are inferred.")
    about = {"corpus": corpus.name}
    if picked := show_chart(chart, "ambiguity", about=about):
        _show_uses(corpus, picked["form"], picked["use"])
    st.subheader("Every connective", anchor=False)
    share = st.column_config.ProgressColumn(format="%.0f", min_value=0, max_value=100)
    show_table(table, "connectives", about=about, column_config={"Share, %": share})


def _colours(corpus: Corpus) -> dict[str, str]:
    return corpus_colours(corpus) | {NO_SENSE: ACCENT, NOT_A_CONNECTIVE: GREY}


def _show_uses(corpus: Corpus, form: str, use: str) -> None:
    found = find_uses(corpus, form, use)
    with text_row(f"**{literal(f'“{form}”, {use}')}**: {counted(len(found), 'example')}"):
        shown = page_of(len(found), PAGE_SIZE, f"uses.{form}.{use}")
    for document, span in found[shown]:
        with st.container(border=True):
            st.html(passage_html(document, [Highlight(range(*span), _colours(corpus)[use])], 8))


@st.cache_data(max_entries=8, show_spinner=False)
def _ambiguity(_corpus: Corpus, digest: str) -> tuple[pd.DataFrame, Spec]:
    uses = connective_ambiguity(_corpus)
    colours = {
        use: colour
        for use, colour in _colours(_corpus).items()
        if any(use in each for each in uses.values())
    }
    senses = [use for use in colours if use != NOT_A_CONNECTIVE]
    rows = []
    for form, counts in uses.items():
        signalling = counts.total() - counts[NOT_A_CONNECTIVE]
        share = 100 * signalling / counts.total()
        rows.append([form, counts.total(), signalling, share, *(counts[each] for each in senses)])
    table = pd.DataFrame(rows, columns=[*_COLUMNS, *(f"as {sense}" for sense in senses)])

    labels = {form: f"{form} ({uses[form].total():,})" for form in list(uses)[:_IN_CHART]}
    marks = pd.DataFrame(
        {
            "form": form,
            "label": label,
            "use": use,
            "count": count,
            "rank": list(colours).index(use),
            "share": count / uses[form].total(),
        }
        for form, label in labels.items()
        for use, count in uses[form].items()
    )
    picked = pick("form", "use")
    chart = (
        alt.Chart(marks, height=alt.Step(22))
        .mark_bar(cursor="pointer")
        .encode(
            y=alt.Y("label:N", scale=alt.Scale(domain=list(labels.values())), title=None),
            x=alt.X(
                "share:Q",
                title="share of occurrences",
                axis=alt.Axis(format="%", tickCount=5),
                scale=alt.Scale(domain=[0, 1]),
            ),
            color=alt.Color(
                "use:N", scale=colour_scale(colours), legend=alt.Legend(orient="bottom", title=None)
            ),
            order="rank:Q",
            opacity=dimmed_unless(picked),
            tooltip=["form:N", "use:N", "count:Q", alt.Tooltip("share:Q", format=".1%")],
        )
        .add_params(picked)
    )
    return table, to_spec(chart)
