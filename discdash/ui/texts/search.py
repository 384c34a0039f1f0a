"""Ask for relations by word, connective, sense, group and type."""

from collections.abc import Iterable
from dataclasses import asdict

import streamlit as st

from discdash.corpus.groups import group_names
from discdash.corpus.model import Corpus, ordered_labels
from discdash.corpus.search import Query, find_hits
from discdash.files.shell import shell_line
from discdash.ui import url
from discdash.ui.data.relations import TYPE_NAMES
from discdash.ui.texts.concordance import show_concordance
from discdash.ui.widgets.text import show_commands

_ANY = "*"


def choose_query(corpus: Corpus, more_senses: Iterable[str] = ()) -> Query:
    relations = [each for document in corpus.documents for each in document.relations]
    paths = {sense for each in relations for sense in each.senses} | set(more_senses)
    senses = ordered_labels(".".join(path.split(".")[:level]) for path in paths for level in (1, 2))
    groups = {name for document in corpus.documents for name in group_names(document)}
    present = {each.type for each in relations}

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


def show_search(corpus: Corpus) -> None:
    query = choose_query(corpus)
    asked = {key: value for key, value in asdict(query).items() if value}
    hits = list(find_hits(corpus, query))
    show_concordance(corpus, hits, asked)
    if any(hit.relation for hit in hits):
        keys = {"q" if key == "words" else key: value for key, value in asked.items()}
        url.link("correct", "Correct these hits", ":material/rule:", check="hits", **keys)
    flags = [f"--{'group' if k == 'genre' else k}={v}" for k, v in asked.items() if k != "words"]
    flags += [f"--sort={url.read('sort')}"] * (url.read("sort") in ("left", "connective", "right"))
    words = ["--", query.words] * bool(query.words)
    show_commands([shell_line(["discdash", "corpus", "search", corpus.name, *flags, *words])])
