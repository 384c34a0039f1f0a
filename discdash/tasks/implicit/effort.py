"""Roughly how long a run takes. The rates are seconds per thousand examples, timed on GUM."""

from discdash.corpus.model import Corpus
from discdash.representations.library import describe
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import examples_of
from discdash.tasks.implicit.finetuned.estimate import finetuning_seconds
from discdash.tasks.implicit.settings import ENCODER_REPRESENTATIONS, Lexical

_SPARSE = 1.5
_DENSE = {"concat": (0.15, 0.004), "product": (1, 0.025)}  # at least, and for each dimension
_ENCODER_DIMENSIONS = 768
_TEMPLATE = 0.7
_SOLVERS = {"tuned": 1, "l1": 0.8, "l2": 0.5}
_BAYES = 0.3
_SECOND_LEVEL = 3.5  # each level has about this many times as many classifiers


def implicit_seconds(config: ImplicitConfig, corpus: Corpus) -> float:
    if config.is_finetuned:
        return finetuning_seconds(config, corpus)
    solver = _BAYES if config.classifier == "nb" else _SOLVERS[config.penalty]
    fitting = sum(map(_rate, config.lexicals)) * solver * _SECOND_LEVEL ** (config.level - 1)
    examples = len(examples_of(corpus.split("train"), config.scope, config.level))
    return (fitting + _TEMPLATE * len(config.extra)) * examples / 1000


def _rate(lexical: Lexical) -> float:
    name, size = lexical.representation, _ENCODER_DIMENSIONS
    if name not in ENCODER_REPRESENTATIONS:
        if name == "onehot" or (about := describe(name))["kind"] == "clusters":
            return _SPARSE
        size = about["size"]
    least, per_dimension = _DENSE[lexical.composition]
    return least + per_dimension * size
