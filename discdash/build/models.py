"""Train the live demo's models on GUM train, choose and calibrate on dev, and score them."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from discdash.build import measuring
from discdash.build.paragraphs import gum_paragraphs
from discdash.corpus.catalogue.gum import fetch_gum
from discdash.corpus.model import Corpus, Document
from discdash.corpus.parses import parse_document, with_predicted_syntax
from discdash.errors import DiscdashError
from discdash.files.storage import write_json
from discdash.learning.calibration import fit_calibration
from discdash.pipeline import shipped
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.explicit_senses import SenseModel
from discdash.progress import Progress, stage
from discdash.representations.encoders import DEFAULT_ENCODER, missing_reason
from discdash.syntax.parser import Parser, load_parser
from discdash.syntax.parser_files import added_parsers
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.connectives.model import ConnectiveModel
from discdash.tasks.implicit.config import PRESETS, ImplicitConfig
from discdash.tasks.implicit.examples import examples_of
from discdash.tasks.implicit.model import ImplicitModel

_SCORED_SPLITS = ("dev", "test", "test2")
_SMALLEST_WEIGHT = 0.01  # of a connective feature that is worth its place in the file

Judges = dict[str, ConnectiveModel]


def build_models(folder: Path, with_encoder: bool, progress: Progress) -> dict[str, Any]:
    """Write every model, their configs and their scores. Nothing is written until all is done."""
    if with_encoder and (reason := missing_reason()):
        raise DiscdashError(f"{reason} Or build with --no-encoder.")
    if "en" in added_parsers():
        raise DiscdashError(
            "The shipped models must be trained on the shipped parser's output. "
            "First run: discdash parser remove en"
        )
    gum, parser = fetch_gum(stage(progress, 0, 0.02)), load_parser()
    parsed = with_predicted_syntax(gum, stage(progress, 0.02, 0.1))
    train, dev = parsed.split("train"), parsed.split("dev")
    progress(0.1, "Parsing raw text")
    raw = {
        split: [measuring.as_raw_text(document, parser) for document in gum.split(split)]
        for split in _SCORED_SPLITS
    }
    progress(0.2, "Parsing the training text")
    choices = _training_syntax(gum, parsed, parser)
    senses = SenseModel.fit(train, dev)
    models: dict[str, Any] = {}
    scores: dict[str, Any] = {
        "explicit-senses": {
            split: measuring.explicit_sense_scores(senses, train, parsed.split(split))
            for split in _SCORED_SPLITS
        },
    }
    paragraphs = {split: gum_paragraphs(parsed.split(split)) for split in parsed.splits}
    for encoder in (False, True)[: 1 + with_encoder]:
        progress(0.5 if encoder else 0.3, "Training" + f" with {DEFAULT_ENCODER}" * encoder)
        trained = {name: _fit_judges(each, dev, encoder) for name, each in choices.items()}
        on_dev = {name: _score_judges(each, parser, raw["dev"]) for name, each in trained.items()}
        best = max(on_dev, key=lambda name: on_dev[name]["span_f1"]["value"])
        judges = trained[best]
        implicit = _fit_implicit(paragraphs["train"], paragraphs["dev"], encoder)
        models |= {shipped.model_name(f"connectives-{n}", encoder): m for n, m in judges.items()}
        models[shipped.model_name("implicit", encoder)] = implicit
        scores[shipped.model_name("connectives", encoder)] = {
            "training_syntax": {"chosen": best, "dev": on_dev},
            **{split: _score_judges(judges, parser, texts) for split, texts in raw.items()},
        }
        scores[shipped.model_name("implicit", encoder)] = {
            split: measuring.implicit_sense_scores(implicit, paragraphs["train"], paragraphs[split])
            for split in _SCORED_SPLITS
        }
    senses.save(folder / shipped.SENSES)
    for name, model in models.items():
        model.save(folder, f"{name}.npz")
    write_json(folder / shipped.CONFIGS, {name: asdict(m.config) for name, m in models.items()})
    write_json(folder / shipped.SCORES, scores)
    return scores


def _training_syntax(gum: Corpus, parsed: Corpus, parser: Parser) -> dict[str, list[Document]]:
    return {
        "jack-knifed": parsed.split("train"),
        "self-parsed": [parse_document(document, parser) for document in gum.split("train")],
        "gold": gum.split("train"),
    }


def _fit_judges(train: Sequence[Document], dev: Sequence[Document], encoder: bool) -> Judges:
    config = ConnectiveConfig(features="rich", parse="predicted", encoder=DEFAULT_ENCODER * encoder)
    return {
        syntax: _pruned(ConnectiveModel.fit(replace(config, syntax=syntax), train, dev))
        for syntax in shipped.FRAMEWORKS
    }


def _pruned(model: ConnectiveModel) -> ConnectiveModel:
    kept = np.abs(model.weights) >= _SMALLEST_WEIGHT
    kept[len(model.features) :] = True  # the encoder's dimensions
    features = [name for name, keep in zip(model.features, kept, strict=False) if keep]
    return replace(model, features=features, weights=model.weights[kept])


def _score_judges(
    judges: Judges, parser: Parser, texts: Sequence[measuring.RawText]
) -> dict[str, Any]:
    return measuring.raw_text_scores(Analyzer(parser, "en", judges), texts)


def _fit_implicit(
    train: Sequence[Document], dev: Sequence[Document], encoder: bool
) -> ImplicitModel:
    """The five-way classifier, calibrated. The demo has no use for the binary ones beside it."""
    config = ImplicitConfig(**PRESETS[shipped.model_name("demo", encoder)])
    model = ImplicitModel.fit(config, train, dev)
    examples = examples_of(dev, config.scope)
    logits = model.logits([(each.document, each.relation) for each in examples])
    gold = np.array([model.labels.index(each.label) for each in examples])
    scale, shifts = fit_calibration(logits, gold)
    factors = np.repeat([0, scale], len(model.labels)).astype(np.float32)
    bias = model.bias * factors + np.r_[np.zeros_like(shifts), shifts]
    shares = np.bincount(gold, minlength=len(shifts)) / len(gold)
    chosen = {**model.chosen, shipped.USUAL: dict(zip(model.labels, shares.tolist(), strict=True))}
    return replace(model, weights=model.weights * factors, bias=bias, chosen=chosen)
