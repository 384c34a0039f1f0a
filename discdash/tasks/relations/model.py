"""The whole parser as a run's model: fitting, predicting, explaining and storing it."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd

from discdash.corpus.model import Document, Relation, Span
from discdash.encoders.files import runs_without_torch
from discdash.encoders.networks import read_pieces
from discdash.encoders.weights import encoder_folder
from discdash.errors import DiscdashError
from discdash.network.answers import implicit_answer, summed_to
from discdash.network.calibration import Calibration
from discdash.network.confidence import Curves
from discdash.network.examples import is_fully_annotated, reading_prior
from discdash.network.fingerprints import fingerprints
from discdash.network.labels import Labels, attested_connectives
from discdash.network.matching import as_running_text
from discdash.network.named import FILE, network_named
from discdash.network.network import Network, Stage, read_network
from discdash.network.readings import READINGS
from discdash.network.runner import Runner
from discdash.network.schedule import Schedule
from discdash.network.tuning import tuned
from discdash.network.weights import Weights
from discdash.progress import Progress, silent, stage
from discdash.tasks.config import by_source
from discdash.tasks.relations.config import RelationsConfig
from discdash.tasks.relations.predictions import prediction_table

_LEARNING_RATE = 8e-4
_FURTHER_LEARNING_RATE = 2e-4  # for a network that is trained already
_RANGE_WINDOWS = 8


@dataclass(frozen=True, eq=False)
class RelationsModel:
    network: Network

    @property
    def labels(self) -> list[str]:
        labels = self.network.weights.labels
        return list(summed_to(2, dict.fromkeys([*labels.senses, *labels.readings], 0.0)))

    @property
    def n_features(self) -> int:
        return self.network.parameter_count

    @property
    def chosen(self) -> dict[str, Any]:
        chosen = asdict(self.network.calibration)
        return {name: chosen[name] for name in ("scale", "unrelated_shift", "inner_cutoff")}

    @property
    def confidence(self) -> Curves:
        return self.network.calibration.confidence

    @classmethod
    def fit(
        cls,
        config: RelationsConfig,
        train: Sequence[Document],
        dev: Sequence[Document],
        language: str = "en",
        progress: Progress = silent,
        checkpoints: Path | None = None,
    ) -> Self:
        if config.network:
            return cls(network_named(config.network))
        start = network_named(config.start) if config.trained_network else None
        corpora = by_source(train)
        with TemporaryDirectory() as spare:
            step, folder = stage(progress, 0, 0.9), checkpoints or Path(spare)
            weights = _trained(config, start, list(corpora.values()), language, folder, step)
        priors = {name: reading_prior(x, weights.labels.readings) for name, x in corpora.items()}
        calibration = (
            start.calibration if start else Calibration(next(iter(priors.values())).tolist())
        )
        tuning = [(documents, priors.get(name)) for name, documents in by_source(dev).items()]
        return cls(tuned(Network(Runner(weights), calibration), tuning, stage(progress, 0.9, 1)))

    def predict(self, documents: Sequence[Document], progress: Progress = silent) -> pd.DataFrame:
        """On the corpus's own words and sentences. One with no connectives gives its pairs too."""
        is_running_text = any(document.connectives for document in documents)
        answered = []
        for done, gold in enumerate(map(as_running_text, documents)):
            progress(done / len(documents), f"Parsing document {done + 1} of {len(documents)}")
            found = self.annotate(gold) if is_running_text else self._pairs(gold)
            if not is_fully_annotated(gold):
                found = _where_annotated(gold, found)
            answered.append((gold, found))
        return prediction_table(answered)

    def _pairs(self, gold: Document) -> Document:
        pairs = [each for each in gold.relations if each.type == "implicit"]
        shares = self.pair_probabilities(gold, pairs, assume_related=True)
        return replace(gold, relations=tuple(map(implicit_answer, pairs, shares)))

    def annotate(self, document: Document) -> Document:
        return self.network.annotate(document)

    def stages(self) -> Mapping[str, Stage]:
        return self.network.stages()

    def pair_probabilities(
        self, document: Document, pairs: Sequence[Relation], assume_related: bool
    ) -> list[dict[str, float]]:
        return self.network.pair_probabilities(document, pairs, assume_related)

    def explain(self, document: Document, example: Relation | Span) -> list[tuple[str, float]]:
        if isinstance(example, Relation):
            return self.network.explain_sense(document, example)
        return self.network.explain_signal(document, example)

    def save(self, folder: Path) -> None:
        self.network.write(folder / FILE)

    @classmethod
    def load(cls, folder: Path, config: RelationsConfig) -> Self:
        return cls(read_network(folder / FILE))


def _where_annotated(gold: Document, found: Document) -> Document:
    """Without the relations at places of which the corpus says nothing."""
    places = {(each.connective_tokens or each.roles[1])[0] for each in gold.relations}
    kept = (x for x in found.relations if (x.connective_tokens or x.roles[1])[0] in places)
    return replace(found, relations=tuple(kept))


def _trained(
    config: RelationsConfig,
    start: Network | None,
    corpora: list[list[Document]],
    language: str,
    checkpoints: Path,
    progress: Progress,
) -> Weights:
    # These need the encoders extra.
    from discdash.encoders.runtime import activation_ranges
    from discdash.encoders.training.adapters import trained_arrays
    from discdash.network.export import export_heads
    from discdash.network.training import train_network

    encoder = start.weights.encoder if start else config.start
    folder = encoder_folder(encoder, stage(progress, 0, 0))
    if not runs_without_torch(folder):
        raise DiscdashError(
            f"{encoder} lacks RoBERTa's architecture or a tokenizer.json. Start from "
            "roberta-base, xlm-roberta-base or another model of their kind."
        )
    tokenizer = read_pieces(folder)
    documents = [document for corpus in corpora for document in corpus]
    seen = fingerprints(documents)
    if start:
        labels, cues = _extended(start.weights.labels, documents), start.weights.cues
        seen = np.union1d(seen, start.weights.fingerprints)
    else:
        labels = Labels.of(documents)
        cue_words = (READINGS[x].cues if x in READINGS else "" for x in labels.readings)
        cues = [tokenizer.of_cues(words.split()) for words in cue_words]
    schedule = Schedule(corpora, labels, language, tokenizer, random.Random(config.seed))
    epochs = list(schedule.epochs(config.epochs))
    network = train_network(
        folder,
        labels,
        cues,
        epochs,
        start.weights.part("") if start else {},
        _FURTHER_LEARNING_RATE if start else _LEARNING_RATE,
        config.seed,
        checkpoints,
        progress,
    )
    parameters = {name: array.astype(np.float16) for name, array in trained_arrays(network).items()}
    graphs = export_heads(network.heads, network.encoder.config.hidden_size, sum(map(len, cues)))
    weights = Weights(encoder, language, labels, cues, parameters, {}, graphs, seen)
    windows = random.Random(config.seed).choices(
        [example.window.pieces for example in epochs[0]],
        [len(example.window.pieces) ** 2 for example in epochs[0]],
        k=_RANGE_WINDOWS,
    )
    ranges = activation_ranges(folder, weights.part("encoder."), windows)
    return replace(weights, activation_ranges=ranges)


def _extended(labels: Labels, documents: Sequence[Document]) -> Labels:
    """A trained network keeps its tags and senses, and learns of further connectives."""
    counts = dict(labels.connectives)
    for form, count in attested_connectives(documents).items():
        counts[form] = counts.get(form, 0) + count
    return replace(labels, connectives=counts)
