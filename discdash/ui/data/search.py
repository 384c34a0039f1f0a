"""Search a corpus's relations."""

import streamlit as st

from discdash.corpus.model import Corpus, ordered_labels
from discdash.corpus.search import Query, find_relations
from discdash.ui import url
from discdash.ui.data.relations import TYPE_NAMES, show_relations

_ANY = "*"


def show_search(corpus: Corpus) -> None:
    relations = [each for document in corpus.documents for each in document.relations]
    paths = {sense for each in relations for sense in each.senses}
    senses = ordered_labels(".".join(path.split(".")[:level]) for path in paths for level in (1, 2))
    genres = sorted({document.genre for document in corpus.documents} - {""})
    present = {each.type for each in relations}

    def menu(label: str, key: str, options: dict[str, str]) -> str:
        chosen = url.select(label, key, {_ANY: "Any"} | options, pin=False, disabled=not options)
        return "" if chosen == _ANY else chosen

    with st.container(horizontal=True):
        query = Query(
            words=url.text_input("Word or phrase", "q", pin=False, placeholder="in a relation"),
            connective=url.text_input(
                "Connective", "connective", pin=False, placeholder="written or inserted"
            ),
            sense=menu("Sense", "sense", {sense: sense for sense in senses}),
            genre=menu("Genre", "genre", {genre: genre for genre in genres}),
            type=menu("Type", "type", {k: name for k, name in TYPE_NAMES.items() if k in present}),
        )
    show_relations(corpus, list(find_relations(corpus, query)), "relations")
