"""The recipes of both tiers: which corpora and settings give the runs that `data/models` holds."""

import random
import shutil
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from discdash.build.distant_pairs import distant_pairs
from discdash.build.tier_scores import obvious_pairs, tier_scores
from discdash.corpus.library import fetch_corpus, load_corpus
from discdash.corpus.model import Corpus, Document
from discdash.encoders import missing_reason, weights
from discdash.errors import DiscdashError
from discdash.files.paths import cache_dir
from discdash.files.storage import digest_of, write_json
from discdash.network.confidence import Outcome, fit_curves
from discdash.network.matching import as_running_text
from discdash.network.tuning import confidence_examples
from discdash.pipeline.scoring import from_raw_text
from discdash.pipeline.shipped import ACCURATE, CONFIDENCE, LIGHT, SCORES, Tier
from discdash.pipeline.tiers import analyzer_of
from discdash.progress import Progress, stage
from discdash.runs.config import config_from_dict
from discdash.runs.store import save_run
from discdash.runs.training import train
from discdash.runs.training_data import from_source
from discdash.syntax.parser import load_parser
from discdash.syntax.parser_files import added_parsers
from discdash.syntax.sentence import Sentence
from discdash.tasks.registry import task_named

Corpora = Mapping[str, Corpus]

LIGHT_RUNS: dict[str, dict[str, Any]] = {
    "connectives": {"features": "combined", "parse": "predicted", "sure_forms": "accept"},
    "explicit": {"syntax": "ud", "parse": "predicted"},
    "implicit": {
        "also": ("discogem", "sample"),
        "level": 3,
        "normalization": "segment-l2",
        "fuse": ("cnw-50:segment-l2",),
        "extra": ("ud", "clauses", "first-last"),
        "penalty": "l2",
        "cutoff": 4,
    },
}
"""The settings of each run on GUM, chosen on dev."""

_DISTANT_PER_SENSE = 200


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
    scores = {}
    for at, name in enumerate(tiers):
        step = stage(progress, at / len(tiers), (at + 1) / len(tiers), f"The {name} tier: ")
        with TemporaryDirectory() as scratch:
            temporary = Path(scratch) / name
            build = _build_light if name == LIGHT else _build_accurate
            build(temporary, corpora, stage(step, 0, 0.9))
            analyzer = analyzer_of(load_parser(), Tier(temporary))
            scores[name] = tier_scores(analyzer, corpora, stage(step, 0.9, 1))
            write_json(temporary / SCORES, scores[name])
            shutil.rmtree(folder / name, ignore_errors=True)
            shutil.copytree(temporary, folder / name)
    return scores


def _build_light(folder: Path, corpora: Corpora, progress: Progress) -> None:
    for at, (task, settings) in enumerate(LIGHT_RUNS.items()):
        config = config_from_dict(task, {"corpus": "gum", **settings})
        run = train(config, stage(progress, at / len(LIGHT_RUNS), (at + 1) / len(LIGHT_RUNS)))
        # Predictions hold the corpora's annotation, which is not ours to ship.
        shutil.copytree(run.folder, folder / task, ignore=shutil.ignore_patterns("evaluations"))
    analyzer = analyzer_of(load_parser(), Tier(folder))
    examples: list[Outcome] = []
    for gold in map(as_running_text, corpora["gum"].split("dev")):
        examples += confidence_examples(gold, analyzer.uncalibrated(from_raw_text(analyzer, gold)))
    write_json(folder / CONFIDENCE, fit_curves(examples))


def _build_accurate(folder: Path, corpora: Corpora, progress: Progress) -> None:
    """What `discdash relations` does, with pairs from raw text as one more corpus."""
    gum, discogem = corpora["gum"], corpora["discogem"]
    further = {
        "discogem": _without_syntax(discogem.split("train")),
        "sample": _without_syntax(load_corpus("sample").split("train")),
        "distant pairs": distant_pairs(_DISTANT_PER_SENSE, random.Random(0)),
    }
    training = gum.split("train")
    for name, documents in further.items():
        training += from_source(name, documents)
    dev = gum.split("dev") + from_source("discogem", discogem.split("dev"))
    dev += from_source("obvious pairs", obvious_pairs("dev"))
    settings = {"corpus": gum.name, "also": tuple(further), "start": weights.NAME}
    config = config_from_dict("relations", settings)
    checkpoints = cache_dir("checkpoints") / "shipped"
    kind = task_named(config.task).model_class(config)
    model = kind.fit(config, training, dev, gum.language, progress, checkpoints)
    run = save_run(digest_of(settings), config, gum, model.labels, {}, model)
    folder.mkdir()
    shutil.move(run.folder, folder / config.task)


def _without_syntax(documents: Sequence[Document]) -> list[Document]:
    """Theirs is the parser's, whose mistakes the network should not learn."""
    return [
        replace(each, sentences=tuple(Sentence(x.forms, glued=x.glued) for x in each.sentences))
        for each in documents
    ]
