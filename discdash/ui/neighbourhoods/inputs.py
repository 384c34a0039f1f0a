"""What the views of the Neighbourhoods page share: the typed word, and the training pairs."""

from collections import defaultdict
from collections.abc import Sequence
from typing import TYPE_CHECKING

import streamlit as st

from discdash.corpus.model import Corpus
from discdash.files.shell import shell_line
from discdash.representations import library
from discdash.representations.base import Representation
from discdash.representations.neighbours import knows, suggestions, words_of
from discdash.ui import url
from discdash.ui.widgets.text import literal

if TYPE_CHECKING:
    from discdash.tasks.implicit.neighbours import TrainingPairs

DEFAULT_WORD = "rose"
MAX_TYPED = 300


def stored_names(kind: str | None = None) -> list[str]:
    described, _ = library.describe_all()
    return [name for name, about in described.items() if kind in (None, about["kind"])]


def typed(label: str, key: str, default: str) -> str:
    return url.text_input(label, key, default, icon=":material/search:").strip()[:MAX_TYPED]


def unknown_word(representation: Representation, phrase: str) -> str | None:
    """The first word of a phrase that the representation lacks."""
    return next((x for x in words_of(representation, phrase) if not knows(representation, x)), None)


def knowing(phrase: str, representations: Sequence[Representation]) -> list[Representation]:
    """Those that know a word or phrase. For the others, say so and offer words that they know."""
    if not phrase:
        st.info("Type a word, such as “rose” or “because”.", icon=":material/search:")
        return []
    by_unknown: dict[str | None, list[Representation]] = defaultdict(list)
    for each in representations:
        by_unknown[unknown_word(each, phrase)].append(each)
    for word, lacking in by_unknown.items():
        if word is not None:
            show_unknown(word, lacking, "word", phrase)
    return by_unknown[None]


def show_unknown(word: str, lacking: Sequence[Representation], key: str, text: str) -> None:
    """Each suggestion is a button that replaces `word` in the `text` of the input `key`."""
    close = list(dict.fromkeys(each for one in lacking[:2] for each in suggestions(one, word)))
    message = f"“{word}” is not in {', '.join(each.name for each in lacking)}."
    advice = "Did you mean:" if close else "Try a single, more frequent word."
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(f":orange[:material/help:] {literal(message)} {advice}", width="content")
        for each in close[:6]:
            st.button(
                literal(each),
                key=f"suggestion.{key}.{word}.{each}",
                on_click=url.write,
                args=(key, text.replace(word, each, 1)),
            )


def recentre(picked: dict[str, str] | None) -> None:
    if picked:
        url.write("word", picked["word"])


def neighbours_command(word: str, name: str, count: int) -> str:
    command = ["discdash", "neighbours", "--representation", name, "--top", str(count)]
    return shell_line([*command, "--", word] if word.startswith("-") else [*command, word])


@st.cache_resource(max_entries=3, show_spinner=False, hash_funcs={Corpus: lambda each: each.digest})
def training_pairs(corpus: Corpus) -> "TrainingPairs":
    from discdash.tasks.implicit.neighbours import TrainingPairs

    return TrainingPairs(corpus)
