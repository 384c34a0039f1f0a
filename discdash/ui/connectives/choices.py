"""The Connectives page's controls, and the grid of configs that they span."""

from collections.abc import Mapping, Sequence
from itertools import product

import streamlit as st

from discdash import encoders
from discdash.corpus.model import Corpus
from discdash.tasks.connectives.config import CHOICES, ConnectiveConfig
from discdash.tasks.connectives.features import FEATURE_SETS
from discdash.tasks.wording import setting_of
from discdash.ui import context, url
from discdash.ui.widgets.text import literal

OPENING_FEATURES = ("string", "lin", "li", "structure")


def choose_models(
    corpus: Corpus, imported: Mapping[str, str]
) -> tuple[list[ConnectiveConfig], list[str]]:
    """Draw the controls. Gives the configs, and the ids of the wanted `imported` runs."""
    with st.container(border=True):
        left, middle, right = st.columns([5.2, 1.5, 2.2])
        with right:
            parses = _parses(corpus)
        with middle:
            syntaxes = _pills("Framework", "syntax", CHOICES["syntax"])
        with left:
            reasons = {name: _obstacle(corpus, name, parses) for name in FEATURE_SETS}
            sets = _pills("Feature set", "features", OPENING_FEATURES, reasons)
        with st.expander("More options", icon=":material/tune:", type="compact"):
            left, middle, right = st.columns(3, gap="large")
            with left:
                protocols = _pills("Training", "protocol", ["dev"], pin=False)
            with middle:
                encoder_names = _encoders()
            with right:
                wanted = url.multiselect("Imported runs", "imported", imported) if imported else []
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
    return configs, wanted


def _pills(
    label: str,
    field: str,
    default: Sequence[str] | Mapping[str, str],
    reasons: Mapping[str, str | None] | None = None,
    pin: bool = True,
) -> list[str]:
    """Any number of a field's values. Those with a reason against them are struck out below."""
    refused = {value: reason for value, reason in (reasons or {}).items() if reason}
    names = {value: setting_of("connectives", field).say(value) for value in CHOICES[field]}
    meanings = (
        f"- **{names[value]}** (`{value}`): {text}" for value, text in CHOICES[field].items()
    )
    offered = {value: name for value, name in names.items() if value not in refused}
    chosen = url.multiselect(
        label, field, offered, list(default), kind="pills", pin=pin, help="\n".join(meanings)
    )
    for reason in dict.fromkeys(refused.values()):
        struck = ", ".join(names[value] for value, each in refused.items() if each == reason)
        st.caption(f"~~{literal(struck)}~~ {literal(reason)}")
    return [value for value in offered if value in chosen]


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
    default = encoders.DEFAULT_ENCODER
    if not context.paths_allowed():
        return ["", url.select("Encoder", "encoder", [default], pin=False)]
    name = url.text_input("Encoder, by name or folder", "encoder", default, pin=False)
    return ["", name.strip() or default]
