"""Ask for relations by word, connective, sense, group and type."""

from collections.abc import Iterable
from dataclasses import asdict

import streamlit as st

from discdash.corpus.concordance import ORDERS
from discdash.corpus.search import Query
from discdash.corpus.senses import with_coarser
from discdash.files.shell import shell_line
from discdash.texts.hits import find
from discdash.texts.index import RelationIndex
from discdash.ui import url
from discdash.ui.data.relations import TYPE_NAMES
from discdash.ui.texts.concordance import show_concordance
from discdash.ui.widgets.text import show_commands

_ANY = "*"
_OPTIONS = {"connective": "connective", "sense": "sense", "genre": "group", "type": "type"}


def choose_query(index: RelationIndex, more_senses: Iterable[str] = ()) -> Query:
    senses = with_coarser(
        {sense for kind in index.totals for sense in kind.senses} | {*more_senses}
    )
    groups = {name for text in index.texts for name in text.group_names}
    present = {kind.type for kind in index.totals}

    def menu(label: str, key: str, options: dict[str, str]) -> str:
        chosen = url.select(label, key, {_ANY: "Any"} | options, pin=False, disabled=not options)
        return "" if chosen == _ANY else chosen

    with st.container(horizontal=True):
        return Query(
            words=url.text_input("Word or phrase", "q", pin=False, placeholder="in a relation"),
            connective=url.text_input(
                "Connective", "connective", pin=False, placeholder="written or inserted"
            ),
            sense=menu("Sense", "sense", {sense: sense for sense in senses}),
            genre=menu("Group or genre", "genre", {x: x for x in sorted(groups, key=_own_first)}),
            type=menu("Type", "type", {k: name for k, name in TYPE_NAMES.items() if k in present}),
        )


def _own_first(group: str) -> tuple[bool, str]:
    return ": " in group, group


def show_search(index: RelationIndex) -> None:
    query = choose_query(index)
    asked = {key: value for key, value in asdict(query).items() if value}
    hits = find(index, query)
    show_concordance(hits, asked)
    if hits and any(kind.type for kind in index.totals):
        keys = {"q" if key == "words" else key: value for key, value in asked.items()}
        url.link("correct", "Correct these hits", ":material/rule:", check="hits", **keys)
    command = ["discdash", "corpus", "search", index.about.name]
    command += [f"--{option}={asked[key]}" for key, option in _OPTIONS.items() if key in asked]
    if url.read("sort") in ORDERS:
        command.append(f"--sort={url.read('sort')}")
    if query.words:
        command += ["--", query.words]
    show_commands([shell_line(command)])
