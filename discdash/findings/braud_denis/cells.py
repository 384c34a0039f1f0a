"""Which cells Braud and Denis's preset trains, and which of them it is likely to cross-validate."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import mean
from typing import Any, cast

from discdash.corpus.model import Corpus, ordered_labels
from discdash.files.storage import digest_of
from discdash.findings.braud_denis.claims import claims_about
from discdash.findings.braud_denis.grid import BROWN, ONEHOT, GridEntry, TrainedGrid
from discdash.findings.braud_denis.needs import lacks_of, traits_of
from discdash.findings.claims import runs_to_cross_validate
from discdash.findings.study import PresetPlan
from discdash.representations.catalogue import ENCODER_VECTORS
from discdash.representations.library import SHIPPED, user_names
from discdash.runs.store import Run, find_run
from discdash.sweeps.cells import Cell
from discdash.tasks.config import Config
from discdash.tasks.implicit.config import PRESETS, ImplicitConfig
from discdash.tasks.implicit.examples import examples_of
from discdash.tasks.implicit.templates import TEMPLATES

# With one word per argument, the segment normalizations equal the plain ones.
VARIANTS = (
    *(("all", "concat", each) for each in ("l2", "segment-l2", "none", "segment")),
    *(("all", "product", each) for each in ("l2", "none")),
    *(("heads", "concat", each) for each in ("l2", "none")),
    *(("heads", "product", each) for each in ("l2", "none")),
)
BASELINE = "one-hot product"
BEST_WITH_EXTRAS = "best + extra features"
_ENGLISH_ONLY = (
    "The shipped representations are English. Make others with `discdash induce`, and name each "
    "with --representation."
)


def head_syntax(corpus: Corpus) -> str:
    return "ptb" if "brackets" in corpus.layers else "ud"


def grid_configs(
    corpus: Corpus, names: Sequence[str]
) -> tuple[list[ImplicitConfig], dict[Config, str]]:
    """The cells to try, and those of another language with the reason."""
    configs = [
        ImplicitConfig(
            corpus=corpus.name,
            representation=name,
            words=words,
            composition=composition,
            normalization=normalization,
            syntax=head_syntax(corpus),
        ).canonical()
        for name in (ONEHOT, *names)
        for words, composition, normalization in VARIANTS
    ]
    foreign: dict[Config, str] = {
        config: _ENGLISH_ONLY
        for config in configs
        if config.representation in SHIPPED and corpus.language != "en"
    }
    return [config for config in configs if config not in foreign], foreign


def encoder_vector_configs(corpus: Corpus, representations: Sequence[str]) -> list[ImplicitConfig]:
    """Beside the shipped vectors, those learned from far more text, if they have been fetched.

    They enter the effects, and none of the paper's tables or claims.
    """
    if representations or corpus.language != "en" or ENCODER_VECTORS not in user_names():
        return []
    configs, _ = grid_configs(corpus, [ENCODER_VECTORS])
    return [config for config in configs if config.representation == ENCODER_VECTORS]


def extra_configs(grid: TrainedGrid, corpus: Corpus) -> dict[str, dict[str, Config]]:
    """The rows that table 4 adds, each with a cell for every sense."""
    config_of = {entry.run.id: entry.config for entry in grid.entries}
    wanted: dict[str, dict[str, Config]] = {}
    if clusters := grid.where(kind=BROWN):
        finest = max(clusters, key=lambda entry: entry.size).config.representation
        preset = ImplicitConfig(corpus=corpus.name, **PRESETS["rutherford-xue"])
        for classifier, name in (("nb", "naive Bayes"), ("maxent", "maxent")):
            config = replace(preset, representation=finest, classifier=classifier)
            wanted[f"Rutherford and Xue, {name}"] = dict.fromkeys(grid.labels, config)
    systems = {
        f"{BASELINE} + extra features": grid.best(words="all", kind=ONEHOT, composition="product"),
        BEST_WITH_EXTRAS: grid.best(words="all"),
    }
    for name, system in systems.items():
        wanted[name] = {
            sense: replace(config_of[run.id], extra=("all",)) for sense, run in system.items()
        }
    return wanted


def grid_of(runs: Mapping[Any, Run]) -> TrainedGrid:
    """From the run of each config."""
    traits = {name: traits_of(name) for name in {config.representation for config in runs}}
    return TrainedGrid(
        [
            GridEntry(run, config, *traits[config.representation], run.summary("dev"))
            for config, run in runs.items()
        ]
    )


@dataclass(frozen=True)
class _Untrained:
    """Stands in for a run in the forecast. Its random scores give about as many winning cells."""

    config: Config
    labels: list[str]

    @property
    def id(self) -> str:
        return self.config.label()

    def summary(self, split: str) -> dict[str, Any]:
        scores = {sense: int(digest_of([self.id, sense])[:4], 16) for sense in self.labels}
        return {"f1": scores, "mean_f1": mean(scores.values())}


def _stored(configs: Iterable[Config]) -> dict[Config, Run]:
    """Their runs if all are stored, and else none."""
    runs = {}
    for config in configs:
        if not ((run := find_run(config)) and run.has("dev")):
            return {}
        runs[config] = run
    return runs


def _without_lexicons(config: Config) -> Config:
    """A stand-in of the same cost. Its id needs no compiled lexicon, which would take seconds."""
    assert isinstance(config, ImplicitConfig)
    return replace(config, extra=tuple(name for name in TEMPLATES if not TEMPLATES[name].lexicon))


def plan(corpus: Corpus, representations: Sequence[str]) -> PresetPlan:
    """Exact once the grid is trained. Until then the later cells are stand-ins."""
    names = list(dict.fromkeys(representations or SHIPPED))
    configs, left_out = grid_configs(corpus, names)
    labels = ordered_labels(each.label for each in examples_of(corpus.split("train")))

    def untrained(config: Config) -> Run:
        return cast(Run, _Untrained(config, labels))

    possible = [config for config in configs if not config.obstacle(corpus)]
    stored = _stored(possible)
    runs = stored or {config: untrained(config) for config in possible}
    grid = grid_of(runs)
    rows = extra_configs(grid, corpus)
    with_extras = {sense: untrained(config) for sense, config in rows[BEST_WITH_EXTRAS].items()}
    claims = claims_about(grid, with_extras, lacks_of(corpus, names))
    folded = {run.id for run in runs_to_cross_validate(claims)}
    further = dict.fromkeys(config for row in rows.values() for config in row.values())
    cells = [Cell(config, config in runs and runs[config].id in folded) for config in configs]
    cells += map(Cell, encoder_vector_configs(corpus, representations))
    for config in further:
        is_exact = stored or config.obstacle(corpus)
        cells.append(
            Cell(config if is_exact else _without_lexicons(config), untrained(config).id in folded)
        )
    return PresetPlan(cells, left_out, [claim.obstacles for claim in claims])
