"""Read a document with its relations marked."""

from collections import defaultdict
from collections.abc import Mapping
from html import escape

import streamlit as st

from discdash.corpus.model import Corpus, Document, Relation, runs_of
from discdash.corpus.search import in_split_order
from discdash.corpus.statistics import words_at
from discdash.ui import url
from discdash.ui.data.relations import TYPE_NAMES, corpus_colours, relation_html
from discdash.ui.widgets.colours import ACCENT, GREY
from discdash.ui.widgets.controls import page_of
from discdash.ui.widgets.passages import spaced_words
from discdash.ui.widgets.text import Mark, chip_html, counted, literal, marked_html

_MOST_IN_MENU = 2000
_SENTENCES_ON_A_PAGE = 150


def show_documents(corpus: Corpus) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        document = choose_document(corpus)
        shown = page_of(len(document.sentences), _SENTENCES_ON_A_PAGE, f"page.{document.id}")
    tokens = range(
        document.sentence_starts[shown.start],
        document.sentence_starts[min(shown.stop, len(document.sentences))],
    )
    facts = [
        document.split,
        document.genre,
        counted(len(document.forms), "token"),
        counted(len(document.relations), "relation"),
    ]
    st.caption(literal(" · ".join(filter(None, facts))))
    colours = corpus_colours(corpus)
    reading, inspecting = st.columns([3, 2], gap="medium")
    with inspecting:
        chosen = _choose_relation(document, tokens, colours)
        url.link(
            "correct", "Correct this text", ":material/rule:", check="document", doc=document.id
        )
    with reading:
        st.html(" ".join(chip_html(sense, colour) for sense, colour in colours.items()) or " ")
        with st.container(border=True, height=560 if len(tokens) > 250 else "content"):
            st.html(_document_html(document, tokens, chosen, colours))
        st.caption(
            "Connectives are highlighted. A label in brackets stands where Arg2 of "
            "any other relation starts. Point at either for its full sense. The chosen relation "
            "is bold."
        )


def choose_document(corpus: Corpus, width: int = 380) -> Document:
    names = [document.id for document in in_split_order(corpus)]
    if len(names) > _MOST_IN_MENU:
        part = url.text_input("Name contains", "name", pin=False, width=200).casefold()
        names = [name for name in names if part in name.casefold()][:_MOST_IN_MENU] or names[:1]
        if (linked := url.read("doc")) in corpus.by_id and linked not in names and not part:
            names.append(linked)
    return corpus.by_id[url.select("Document", "doc", names, width=width)]


def _choose_relation(
    document: Document, tokens: range, colours: Mapping[str, str]
) -> Relation | None:
    options = {
        str(index): f"{index + 1}. {TYPE_NAMES[each.type]} {each.sense() or ''}: "
        + words_at(document, each.roles[1][:6])
        for index, each in enumerate(document.relations)
        if each.roles[1][0] in tokens
    }
    if not options:
        return None
    relation = document.relations[int(url.select("Relation", "relation", options, pin=False))]
    with st.container(border=True):
        st.html(relation_html(document, relation, colours.get(relation.sense() or "", GREY)))
    return relation


def _document_html(
    document: Document, tokens: range, chosen: Relation | None, colours: Mapping[str, str]
) -> str:
    signalled: dict[int, Relation] = {}
    opening: dict[int, list[Relation]] = defaultdict(list)
    for relation in reversed(document.relations):
        if relation.connective_tokens and relation.type == "explicit":
            signalled |= dict.fromkeys(relation.connective_tokens, relation)
        else:
            opening[relation.roles[1][0]].insert(0, relation)
    connectives = {at for start, end in document.connectives for at in range(start, end)}
    ends = dict(runs_of(connectives))
    in_chosen = {*chosen.arg1, *chosen.arg2} if chosen else set()

    def mark(text: str, relation: Relation | None, faint: bool = False) -> str:
        colour = colours.get(relation.sense() or "", GREY) if relation else ACCENT
        tooltip = " ".join([TYPE_NAMES[relation.type], *relation.senses]) if relation else ""
        if relation and relation.connective_inferred:
            tooltip += " (inferred)"
        return marked_html(text, [Mark(0, len(text.rstrip()), colour, "", tooltip, faint)])

    paragraphs = {document.sentence_starts[at] for at in document.paragraph_starts} - {tokens.start}
    pieces: list[str] = []
    position = tokens.start
    while position < tokens.stop:
        end = ends.get(position, position + 1)
        if position in paragraphs:
            pieces.append("<br><br>")
        for relation in (each for at in range(position, end) for each in opening.get(at, ())):
            label = relation.sense() or TYPE_NAMES[relation.type]
            pieces.append(f'<small class="dd-muted">{mark(f"[{label}]", relation, True)}</small> ')
        text = "".join(spaced_words(document, position, end))
        html = mark(text, signalled.get(position)) if position in ends else escape(text)
        pieces.append(f"<b>{html}</b>" if position in in_chosen else html)
        position = end
    return f'<div class="dd-passage" dir="auto">{"".join(pieces)}</div>'
