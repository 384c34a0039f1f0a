"""The Implicit relations page's controls, and the grid of configs that they span."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Any

import streamlit as st

from discdash import encoders
from discdash.corpus.model import Corpus
from discdash.errors import DiscdashError
from discdash.sweeps.forecast import training_notice
from discdash.tasks.implicit import lexicons
from discdash.tasks.implicit.config import PRESETS, ImplicitConfig
from discdash.tasks.implicit.settings import CHOICES, representation_choices
from discdash.tasks.implicit.templates import TEMPLATES, expand_templates
from discdash.tasks.implicit.wording import SETTINGS
from discdash.tasks.wording import describe
from discdash.ui import url
from discdash.ui.implicit.view import IMPLICIT_GRID, scope_obstacles
from discdash.ui.widgets.controls import choose_encoder, choose_values, show_struck_out
from discdash.ui.widgets.jobs import background_button
from discdash.ui.widgets.text import counted, literal

LARGEST_GRID = 240
SHOWN_PRESETS = ("best", "best-encoder", "finetuned", "rutherford-xue")
CUTOFFS = {"0": "tuned"} | {str(count): str(count) for count in (1, 2, 3, 5, 10, 20)}
_SCOPES = {
    "all": "All implicit relations",
    "within": "Within a sentence",
    "across": "Across sentences",
    "untyped": "Relations of unknown type",
    "adjacent": "Adjacent sentences, related or not",
}


@dataclass(frozen=True)
class Selection:
    grid: list[ImplicitConfig]
    presets: dict[str, ImplicitConfig]
    examples: dict[str, Any]  # the scope and the level


def choose_models(corpus: Corpus) -> Selection:
    obstacles = scope_obstacles(corpus)
    if all(obstacles.values()):
        raise DiscdashError(obstacles["all"])
    with st.container(border=True):
        axes = _main_axes(corpus)
        with st.expander("More options", icon=":material/tune:", type="compact"):
            features, learning, rows = st.columns(3, gap="large")
            with learning:
                axes |= _learning_axes(corpus)
            with features:
                axes["extra"] = _extra_axis(corpus, axes["parse"])
                fixed: dict[str, Any] = {"fuse": _fusion()}
                axes["arguments"] = _axis("Arguments", "arguments")
            with rows:
                examples = _examples(corpus)
                shared = {"corpus": corpus.name, **examples}
                presets = _presets()
                shared["encoder"] = choose_encoder()
    _offer_lexicons([*axes["extra"], *(PRESETS[name].get("extra", ()) for name in presets)])
    grid = _grid(axes, fixed | shared)
    # The fine-tuned model reads no representation, so it is a further row and not a cell.
    if any(config.is_finetuned for config in grid):
        presets = [*presets, "finetuned"]
    further = {name: ImplicitConfig(**(PRESETS[name] | shared)).canonical() for name in presets}
    if finetuned := further.get("finetuned"):
        _show_estimate(finetuned)
    return Selection([config for config in grid if not config.is_finetuned], further, examples)


def _axis(
    label: str,
    field: str,
    reasons: Mapping[str, str | None] | None = None,
    pin: bool = False,
    **widget: Any,
) -> list[str]:
    default = IMPLICIT_GRID.get(field, [getattr(ImplicitConfig, field)])
    return choose_values(
        "implicit", field, label, CHOICES[field], default, reasons, pin=pin, **widget
    )


def _syntax_reason(corpus: Corpus, parses: Sequence[str], **fields: Any) -> str | None:
    """Why none of these parses gives the syntax that the fields need."""
    reasons = [ImplicitConfig(parse=each, **fields).scoring_obstacle(corpus) for each in parses]
    return reasons[0] if reasons and all(reasons) else None


def _representations() -> dict[str, str]:
    return {name: SETTINGS["representation"].say(name) for name in representation_choices()}


def _main_axes(corpus: Corpus) -> dict[str, list[Any]]:
    axes = {
        "representation": url.multiselect(
            "Representation",
            "representation",
            _representations(),
            IMPLICIT_GRID["representation"],
            help="How a word becomes a vector: its own dimension (one-hot), its cluster (Brown), "
            "or an embedding of so many dimensions. "
            "Choose several values anywhere to compare them.",
        )
    }
    parses = list(CHOICES["parse"])
    trees = {
        syntax: _syntax_reason(corpus, parses, words="heads", syntax=syntax)
        for syntax in CHOICES["syntax"]
    }
    no_trees = trees["ud"] if all(trees.values()) else None
    columns = st.columns([2.1, 4.4, 2, 1.5])
    with columns[0]:
        axes["composition"] = _axis("Composition", "composition", pin=True)
    with columns[1]:
        axes["normalization"] = _axis("Normalization", "normalization", pin=True)
    with columns[2]:
        axes["words"] = _axis("Words", "words", {"heads": no_trees}, pin=True)
    axes["syntax"] = [ImplicitConfig.syntax]
    if not no_trees:
        idle = "heads" not in axes["words"]
        with columns[3]:
            syntax = _axis("Syntax, for heads", "syntax", trees, pin=True, disabled=idle)
            if idle:
                st.caption("Only heads use syntax.")
            else:
                axes["syntax"] = syntax
    return axes


def _learning_axes(corpus: Corpus) -> dict[str, list[Any]]:
    no_parser = _syntax_reason(corpus, ["predicted"], words="heads")
    axes: dict[str, list[Any]] = {
        "classifier": _axis("Classifier", "classifier", {"finetuned": encoders.missing_reason()}),
        "penalty": _axis("Penalty", "penalty"),
    }
    meaning = "Sparse features seen fewer times than this are dropped."
    cutoffs = url.multiselect(
        "Frequency cut-off", "cutoff", CUTOFFS, ["0"], kind="pills", pin=False, help=meaning
    )
    axes["cutoff"] = [int(count) for count in cutoffs]
    axes["threshold"] = _axis("Threshold", "threshold")
    axes["parse"] = _axis("Parse", "parse", {"predicted": no_parser})
    return axes


def _extra_axis(corpus: Corpus, parses: Sequence[str]) -> list[tuple[str, ...]]:
    reasons = {name: _syntax_reason(corpus, parses, extra=(name,)) for name in TEMPLATES}
    usable = [name for name, reason in reasons.items() if not reason]
    chosen = url.multiselect(
        "Extra features",
        "extra",
        {"all": "all of the paper's"} | {name: name for name in usable},
        help="\n".join(f"- **{name}**: {each.description}" for name, each in TEMPLATES.items()),
    )
    show_struck_out(reasons)
    names = tuple(name for name in expand_templates(chosen) if name in usable)
    if not names:
        return [()]
    ways: dict[str, list[tuple[str, ...]]] = {
        "without": [()],
        "together": [names],
        "each": [(name,) for name in names],
    }
    labels = {"without": "without", "together": "together", "each": "one by one"}
    wanted = url.multiselect(
        "Compare them", "extras", labels, ["without", "together"], kind="pills", pin=False
    )
    return list(dict.fromkeys(extra for way in wanted for extra in ways[way]))


def _fusion() -> tuple[str, ...]:
    help_text = "Further representations, each as concat and l2, joined to every model's features."
    return tuple(url.multiselect("Fuse with", "fuse", _representations(), help=help_text))


def _examples(corpus: Corpus) -> dict[str, Any]:
    reasons = scope_obstacles(corpus)
    scopes = {scope: label for scope, label in _SCOPES.items() if not reasons[scope]}
    scope = url.select("Examples", "scope", scopes, pin=False)
    # Most corpora have no untyped relations, which is no lack.
    show_struck_out({_SCOPES[each]: why for each, why in reasons.items() if each != "untyped"})
    no_second = ImplicitConfig(scope=scope, level=2).obstacle(corpus)
    levels = {"1": "Top level"} | ({} if no_second else {"2": "Second level"})
    level = url.select("Senses", "level", levels, kind="segments", pin=False)
    show_struck_out({"Second level": no_second})
    return {"scope": scope, "level": int(level)}


def _presets() -> list[str]:
    no_encoder = encoders.missing_reason()
    configs = {name: ImplicitConfig(**PRESETS[name]) for name in SHOWN_PRESETS}
    return url.multiselect(
        "Presets, as further rows",
        "preset",
        [name for name, config in configs.items() if not (config.is_finetuned and no_encoder)],
        kind="pills",
        help="\n".join(f"- **{name}**: {describe(config)}" for name, config in configs.items()),
    )


def _show_estimate(config: ImplicitConfig) -> None:
    with st.spinner("Timing this machine"):
        notice = training_notice(config, url.read("split") == "cv")
    if notice:
        st.info(literal(notice), icon=":material/schedule:")


def _offer_lexicons(extras: Sequence[Sequence[str]]) -> None:
    templates = expand_templates(name for extra in extras for name in extra)
    sources = []
    for name in filter(None, (TEMPLATES[template].lexicon for template in templates)):
        stand_in = lexicons.LEXICONS[name].stand_in
        if source := lexicons.source_of(name):
            sources.append(source)
        else:
            background_button(
                literal(f"Fetch {stand_in}"),
                f"fetch-{name}",
                f"Fetching {stand_in}",
                "discdash.tasks.implicit.lexicons:fetch_lexicon",
                name=name,
            )
    if sources:
        st.caption(literal(f"Lexicons: {'; '.join(sources)}."))


def _grid(axes: Mapping[str, list[Any]], fixed: Mapping[str, Any]) -> list[ImplicitConfig]:
    size = math.prod(map(len, axes.values()))
    if size > LARGEST_GRID:
        raise DiscdashError(
            f"These choices span {size:,} models, and the page compares at most {LARGEST_GRID}. "
            "Choose fewer values, or run the grid with: discdash sweep"
        )
    if empty := [field for field, values in axes.items() if not values]:
        st.info(f"Choose at least one value for: {', '.join(empty)}.")
    configs = []
    refused: Counter[str] = Counter()
    for values in product(*axes.values()):
        try:
            configs.append(ImplicitConfig(**dict(zip(axes, values, strict=True)), **fixed))
        except DiscdashError as error:
            refused[str(error)] += 1
    for reason, count in refused.items():
        st.caption(literal(f"{counted(count, 'combination')} left out. {reason}"))
    return [config.canonical() for config in configs]
