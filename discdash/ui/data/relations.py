"""A corpus's relation, marked in its context."""

import streamlit as st

from discdash.corpus import senses
from discdash.corpus.concordance import sense_probability
from discdash.corpus.model import Corpus, Document, Relation, ordered_labels
from discdash.ui.widgets.colours import sense_colours
from discdash.ui.widgets.passages import Highlight, passage_html
from discdash.ui.widgets.text import chip_html, marked_html

_ARG1, _ARG2 = "#8a7fe0", "#e8c400"  # as in the concordance
TYPE_NAMES = senses.TYPE_NAMES | {"unknown": "Untyped"}


@st.cache_data(max_entries=8, show_spinner=False, hash_funcs={Corpus: lambda each: each.digest})
def corpus_colours(corpus: Corpus) -> dict[str, str]:
    """The colour of each top-level sense."""
    tops = (each.sense() for document in corpus.documents for each in document.relations)
    return sense_colours(ordered_labels(filter(None, tops)))


def relation_html(document: Document, relation: Relation, colour: str) -> str:
    connective = set(relation.connective_tokens)
    first, second = ([at for at in arg if at not in connective] for arg in relation.roles)
    tag = "connective?" if relation.connective_inferred else "connective"
    highlights = [
        Highlight(first, _ARG1, "Arg1"),
        Highlight(second, _ARG2, "Arg2"),
        Highlight(relation.connective_tokens, colour, tag),
    ]
    inserted = relation.type == "implicit" and relation.connective
    share = sense_probability(relation)
    origins = {
        "predicted": f"predicted, {share:.0%}" if share else "predicted",
        "corrected": "checked",
    }
    facts = [
        TYPE_NAMES[relation.type] + (f", as if with “{relation.connective}”" if inserted else ""),
        f"{document.id} ({document.split})",
    ]
    if relation.origin in origins:
        facts.append(origins[relation.origin])
    if relation.connective_inferred:
        facts.append("connective inferred")
    if relation.arg2_first is None:
        facts.append("Arg1 and Arg2 guessed")
    chips = "".join(chip_html(sense, colour) for sense in relation.senses[:1])
    others = [f"also {sense}" for sense in relation.senses[1:]]
    spans = "".join(f'<span class="dd-muted">{marked_html(fact)}</span>' for fact in others + facts)
    return f'<div class="dd-facts">{chips}{spans}</div>{passage_html(document, highlights, 8)}'
