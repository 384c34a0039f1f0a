"""The Connectives page's controls, and the grid of configs that they span."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import streamlit as st

from discdash.corpus.model import Corpus
from discdash.tasks.connectives.config import CHOICES, ConnectiveConfig
from discdash.tasks.connectives.features import FEATURE_SETS
from discdash.tasks.wording import setting_of
from discdash.ui import url
from discdash.ui.widgets.controls import choose_encoder, choose_values
from discdash.ui.widgets.text import literal

OPENING_FEATURES = ("string", "lin", "li", "structure")


def choose_models(corpus: Corpus) -> list[ConnectiveConfig]:
    with st.container(border=True):
        left, middle, right = st.columns([5.2, 1.5, 2.2])
        with right:
            parses = _parses(corpus)
        with middle:
            syntaxes = _pills("Framework", "syntax", list(CHOICES["syntax"]))
        with left:
            reasons = {name: _obstacle(corpus, name, parses) for name in FEATURE_SETS}
            sets = _pills("Feature set", "features", OPENING_FEATURES, reasons)
        with st.expander("More options", icon=":material/tune:", type="compact"):
            left, right = st.columns(2, gap="large")
            with left:
                protocols = _pills("Training", "protocol", ["dev"], pin=False)
            with right:
                encoder_names = _encoders()
    configs = [
        ConnectiveConfig(corpus.name, *values)
        for values in product(sets, syntaxes, parses, protocols, encoder_names)
        if values[1] in FEATURE_SETS[values[0]].frameworks
    ]
    for name in sets:
        frameworks = FEATURE_SETS[name].frameworks
        if syntaxes and not set(syntaxes) & set(frameworks):
            words = setting_of("connectives", "features").say(name)
            st.caption(literal(f"“{words}” is left out: it needs {frameworks[0].upper()}."))
    if not (sets and syntaxes and parses and protocols):
        st.info("Choose at least one feature set, framework, parse and way of training.")
    return configs


def _pills(label: str, field: str, *arguments: Any, **widget: Any) -> list[str]:
    """In the setting's own order, whatever the order of the clicks."""
    chosen = choose_values("connectives", field, label, CHOICES[field], *arguments, **widget)
    return [value for value in CHOICES[field] if value in chosen]


def _parses(corpus: Corpus) -> list[str]:
    no_parser = ConnectiveConfig(parse="predicted").obstacle(corpus)
    has_syntax = corpus.layers - {"lemmas"}
    default = "corpus" if has_syntax or no_parser else "predicted"
    return _pills("Parse", "parse", [default], {"predicted": no_parser})


def _obstacle(corpus: Corpus, features: str, parses: Sequence[str]) -> str | None:
    """Why a feature set works under no framework with any of these parses."""
    reasons = [
        ConnectiveConfig(features=features, syntax=syntax, parse=parse).obstacle(corpus)
        for syntax, parse in product(FEATURE_SETS[features].frameworks, parses)
    ]
    return reasons[0] if reasons and all(reasons) else None


def _encoders() -> list[str]:
    """The encoders to compare, where an empty name stands for none."""
    label = "Add each model again with an encoder"
    meaning = "A pretrained model's vector of the candidate in its sentence joins the features."
    if not url.toggle(label, "encode", help=meaning):
        return [""]
    return ["", choose_encoder()]
