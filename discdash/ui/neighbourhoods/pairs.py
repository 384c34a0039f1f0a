"""The training pairs and examples that lie nearest to a typed pair, once composed."""

from collections import Counter
from html import escape

import pandas as pd
import streamlit as st

from discdash.representations.base import Clusters, Representation
from discdash.representations.induction.tokens import tokenize
from discdash.representations.library import load_representation
from discdash.representations.neighbours import knows
from discdash.tasks.implicit.arguments import argument_words
from discdash.tasks.implicit.examples import Example
from discdash.tasks.implicit.neighbours import HEAD_RULES, HeadPair, TrainingPairs, WordPair
from discdash.ui import context, url
from discdash.ui.neighbourhoods import inputs
from discdash.ui.widgets.colours import sense_colours
from discdash.ui.widgets.passages import passage_html, relation_highlights
from discdash.ui.widgets.tables import About, show_table_downloads
from discdash.ui.widgets.text import chip_html, literal

_HEAD_PAIRS = 20
_EXAMPLES = 8
_COMPOSITIONS = {"product": "Product", "concat": "Concatenation"}
_WORDS = {"heads": "Their heads", "all": "All their words"}
_NOTHING_NEAR = (
    "Nothing in the training set has anything in common with this pair. That is the weakness of "
    "sparse features: try concatenation, fewer clusters or dense vectors."
)


def show_pairs() -> None:
    corpus = context.current_corpus()
    training = inputs.training_pairs(corpus)
    if not training.examples:
        st.info(
            literal(f"{corpus.name} has no implicit relations in a training split to search."),
            icon=":material/info:",
        )
        return
    slots = st.columns([2, 2, 2, 3])
    with slots[0]:
        first = inputs.typed("Word in Arg1", "first", "rose")
    with slots[1]:
        second = inputs.typed("Word in Arg2", "second", "tumbled")
    with slots[2]:
        name = url.select(
            "Representation", "vectors", ["onehot", *inputs.stored_names()], "hlbl-100"
        )
    with slots[3]:
        composition = url.select("Composition", "composition", _COMPOSITIONS, kind="segments")
    representation = None if name == "onehot" else load_representation(name)
    query = _words(first, "first", representation), _words(second, "second", representation)
    if not all(query):
        st.info("Type a word, or a few, for each argument.", icon=":material/search:")
        return
    pair = ", ".join(map(" ".join, query))
    about = {"near": pair, "vectors": name, "composition": composition, "corpus": corpus.name}
    left, right = st.columns([2, 3], gap="large")
    with left:
        _show_heads(training, query, representation, composition, about)
    with right:
        _show_examples(training, query, representation, composition, about)


def _words(text: str, key: str, representation: Representation | None) -> list[str]:
    if representation is None:
        return tokenize(text)
    words = [text] if knows(representation, text) else tokenize(text)
    unknown = [word for word in dict.fromkeys(words) if not knows(representation, word)]
    for word in unknown[:2]:
        inputs.show_unknown(word, [representation], key, text)
    if unknown:
        fate = "is ignored" if isinstance(representation, Clusters) else "gets the mean vector"
        st.caption(f"As in training, an unknown word {fate}.")
    return words


def _show_heads(
    training: TrainingPairs,
    query: WordPair,
    representation: Representation | None,
    composition: str,
    about: About,
) -> None:
    st.subheader("Nearest head-word pairs", anchor=False)
    if not training.has_heads:
        st.info("This corpus has no syntax, so its arguments have no heads.")
        return
    found = training.nearest_heads(query, representation, composition, _HEAD_PAIRS)
    if not found:
        st.info(_NOTHING_NEAR)
        return
    colours = sense_colours(training.labels)
    near = sum((pair.senses for pair in found), Counter())
    overall = Counter(example.label for example in training.examples)
    shares = ", ".join(
        f"{label} {count / near.total():.0%} ({overall[label] / overall.total():.0%})"
        for label, count in near.most_common(4)
    )
    st.caption(literal(f"Their senses, with the share in all training examples: {shares}."))
    rows = "".join(_pair_html(pair, colours) for pair in found)
    st.html(f'<table class="dd-weights">{rows}</table>')
    table = pd.DataFrame(
        {"arg1": pair.heads[0], "arg2": pair.heads[1], "similarity": pair.similarity}
        | {label: pair.senses[label] for label in training.labels}
        for pair in found
    )
    show_table_downloads(table, "head-pairs", about=about)


def _pair_html(pair: HeadPair, colours: dict[str, str]) -> str:
    chips = " ".join(
        chip_html(f"{label} ×{count}" if count > 1 else label, colours[label])
        for label, count in pair.senses.most_common()
    )
    return (
        f'<tr><td>{escape(", ".join(pair.heads))}</td><td style="width:45%">{chips}</td>'
        f"<td>{pair.similarity:.2f}</td></tr>"
    )


def _show_examples(
    training: TrainingPairs,
    query: WordPair,
    representation: Representation | None,
    composition: str,
    about: About,
) -> None:
    st.subheader("Nearest training examples", anchor=False)
    choices = _WORDS if training.has_heads else {"all": _WORDS["all"]}
    words = url.select("Compare with", "words", choices, kind="segments")
    found = training.nearest_examples(query, representation, composition, words, _EXAMPLES)
    if not found:
        st.info(_NOTHING_NEAR)
        return
    colours = sense_colours(training.labels)
    for example, similarity in found:
        st.container(border=True).html(
            _example_html(example, similarity, colours[example.label], words)
        )
    table = pd.DataFrame(
        {
            "doc": example.document.id,
            "sense": example.label,
            "similarity": similarity,
            "arg1": " ".join(example.document.forms[at] for at in example.relation.arg1),
            "arg2": " ".join(example.document.forms[at] for at in example.relation.arg2),
        }
        for example, similarity in found
    )
    show_table_downloads(table, "nearest-examples", about=about)


def _example_html(example: Example, similarity: float, colour: str, words: str) -> str:
    heads = ""
    if words == "heads":
        [first], [second] = argument_words(example.document, example.relation, words, HEAD_RULES)
        heads = f"<b>{escape(first)}, {escape(second)}</b>"
    return (
        f'<div class="dd-facts">{chip_html(example.label, colour)}{heads}'
        f"<span>similarity {similarity:.2f}</span>"
        f'<span class="dd-muted">{escape(example.document.id)}</span></div>'
    ) + passage_html(example.document, relation_highlights(example.relation, colour), context=0)
