"""Train both tiers on the training splits, make their choices on dev, and score them."""

import shutil
from collections.abc import Mapping
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from discdash.build import measuring
from discdash.build.light_training import train_light
from discdash.build.pair_measuring import calibrate, scored_sets
from discdash.corpus.library import download_corpus, fetch_corpus, load_corpus
from discdash.corpus.model import Corpus
from discdash.encoders import missing_reason
from discdash.encoders.weights import fetch_weights
from discdash.errors import DiscdashError
from discdash.files.storage import write_json
from discdash.pipeline import shipped
from discdash.pipeline.connectives import sure_forms
from discdash.pipeline.shipped import ACCURATE, LIGHT, ModelFolder
from discdash.pipeline.tiers import accurate_analyzer, light_analyzer
from discdash.progress import Progress, stage
from discdash.syntax.parser import load_parser
from discdash.syntax.parser_files import added_parsers
from discdash.tasks.model import write_weights

Corpora = Mapping[str, Corpus]


def build_models(folder: Path, tiers: list[str], progress: Progress) -> dict[str, Any]:
    """A tier's folder is replaced only once it is whole and scored."""
    if ACCURATE in tiers and (reason := missing_reason()):
        raise DiscdashError(f"{reason} Or build with --no-encoder.")
    if "en" in added_parsers():
        raise DiscdashError(
            "The shipped models must be trained on the shipped parser's output. "
            "First run: discdash parser remove en"
        )
    corpora = {name: fetch_corpus(name, stage(progress, 0, 0.01)) for name in ("gum", "discogem")}
    corpora["sample"] = load_corpus("sample")
    scores = {}
    for at, tier in enumerate(tiers):
        step = stage(progress, at / len(tiers), (at + 1) / len(tiers), f"The {tier} tier: ")
        with TemporaryDirectory() as scratch:
            temporary = ModelFolder(Path(scratch))
            if tier == ACCURATE:  # it consults the light tier's connective models
                source = folder if (folder / LIGHT).is_dir() else shipped.shipped_models().path
                shutil.copytree(source / LIGHT, temporary.path / LIGHT)
            scores[tier] = (_build_light if tier == LIGHT else _build_accurate)(
                temporary, corpora, step
            )
            write_json(temporary.path / tier / shipped.SCORES, scores[tier])
            shutil.rmtree(folder / tier, ignore_errors=True)
            shutil.copytree(temporary.path / tier, folder / tier)
    return scores


def _build_light(models: ModelFolder, corpora: Corpora, progress: Progress) -> dict[str, Any]:
    train_light(corpora, models.path / LIGHT, stage(progress, 0, 0.7))
    calibration = calibrate(scored_sets(models.light_scorer, corpora, "dev"), corpora)
    sure = sure_forms(models.judges["ud"], corpora["gum"].split("train"))
    choices = {"pairs": calibration._asdict(), "sure_forms": sure}
    write_json(models.path / LIGHT / shipped.CHOICES, choices)
    analyzer = light_analyzer(models, load_parser())
    return measuring.tier_scores(analyzer, corpora, stage(progress, 0.7, 1))


def _build_accurate(models: ModelFolder, corpora: Corpora, progress: Progress) -> dict[str, Any]:
    folder, parser = models.path / ACCURATE, load_parser()
    _train_accurate(corpora, folder, stage(progress, 0, 0.85))
    progress(0.85, "Choosing on dev")
    structure, scorer = models.accurate
    calibration = calibrate(scored_sets(scorer, corpora, "dev"), corpora)
    choices = {"pairs": calibration._asdict(), "encoder_weight": 1.0, "inner_cutoff": 1.0}
    write_json(folder / shipped.CHOICES, choices)
    untuned = accurate_analyzer(models, parser)
    choices |= measuring.choose_for_structure(untuned, structure, corpora["gum"].split("dev"))
    write_json(folder / shipped.CHOICES, choices)
    return measuring.tier_scores(
        accurate_analyzer(models, parser), corpora, stage(progress, 0.9, 1)
    )


def _train_accurate(corpora: Corpora, folder: Path, progress: Progress) -> None:
    # These need the encoders extra.
    from discdash.build.encoder_graph import write_layer_graph
    from discdash.build.pair_training import train_pairs
    from discdash.build.structure_training import train_structure

    base = fetch_weights(stage(progress, 0, 0.01))
    train = {name: corpus.split("train") for name, corpus in corpora.items()}
    treebank, first = download_corpus("gum") / "dep", stage(progress, 0.01, 0.65)
    for name, (header, arrays) in {
        shipped.STRUCTURE: train_structure(train["gum"], treebank, base, first),
        shipped.PAIRS: train_pairs(train, base, stage(progress, 0.65, 1)),
    }.items():
        write_weights(folder / name, header, {k: v.astype(np.float16) for k, v in arrays.items()})
    write_layer_graph(folder / shipped.GRAPH)
