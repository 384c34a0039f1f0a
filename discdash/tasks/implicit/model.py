"""The linear classifiers: fitting, predicting, explaining and storing them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

import numpy as np

from discdash.corpus.model import Document, Relation
from discdash.learning import selection
from discdash.learning.matrices import Joined, Matrix, precision_for, spread
from discdash.learning.selection import CandidateFit, Labelled
from discdash.progress import Progress, silent, stage
from discdash.tasks.implicit.arguments import pairs_of
from discdash.tasks.implicit.blocks import make_blocks
from discdash.tasks.implicit.blocks.base import Contributions, FeatureBlock
from discdash.tasks.implicit.classifier import (
    MULTI_CLASS,
    Relations,
    SenseClassifier,
    labels_to_learn,
    relations_of,
)
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import Example, examples_of
from discdash.tasks.model import WEIGHTS, BySplit, read_weights, write_weights


@dataclass(frozen=True, eq=False)
class ImplicitModel(SenseClassifier):
    config: ImplicitConfig
    labels: list[str]
    blocks: list[FeatureBlock]
    widths: list[int]
    weights: np.ndarray  # features by (one binary classifier per label, then the multi-class one)
    bias: np.ndarray
    chosen: dict[str, Any]
    _scored: BySplit[np.ndarray] = field(default_factory=BySplit, init=False, repr=False)

    @property
    def n_features(self) -> int:
        return len(self.weights)

    @classmethod
    def fit(
        cls,
        config: ImplicitConfig,
        train: Sequence[Document],
        dev: Sequence[Document],
        language: str = "en",
        progress: Progress = silent,
        checkpoints: Path | None = None,
    ) -> Self:
        examples = [examples_of(split, config.scope, config.level) for split in (train, dev)]
        labels = labels_to_learn(*examples)
        blocks = make_blocks(config)
        share = 0.7 if config.uses_encoder else 0.1
        steps = stage(progress, 0, 0.85 * share), stage(progress, 0.85 * share, share)
        progress(0, "Building features")
        parts = []
        for found, step in zip(examples, steps, strict=True):
            pairs = pairs_of(relations_of(found), config.syntax)
            parts.append([block.build(pairs, step) for block in blocks])
        # Equal spread makes one grid of strengths fit every block. Naive Bayes needs true counts.
        scales = [1 / spread(part) if config.classifier == "maxent" else 1.0 for part in parts[0]]
        precision = precision_for(parts[0])
        number = {label: at for at, label in enumerate(labels)}
        training, tuning = (
            Labelled(
                Joined(split, scales).astype(precision),
                np.array([number.get(e.label, -1) for e in found]),
            )
            for split, found in zip(parts, examples, strict=True)
        )
        search = _candidates(config, training, tuning, len(labels), stage(progress, share, 1))
        if config.threshold == "f1":
            search = selection.with_f1_thresholds(
                search, training.classes, tuning.classes, len(labels)
            )
        best = selection.choose(search, tuning.classes, len(labels))
        widths = [part.shape[1] for part in parts[0]]
        weights = best.weights
        weights *= np.repeat(np.array(scales, np.float32), widths)[:, None]
        chosen = dict(zip([*labels, MULTI_CLASS], best.settings, strict=True))
        model = cls(config, labels, blocks, widths, weights, best.bias, chosen)
        for documents, split in zip((train, dev), parts, strict=True):
            model._scored.keep(documents, model._scores_of(split))
        return model

    def scores(self, relations: Relations, progress: Progress = silent) -> np.ndarray:
        pairs = pairs_of(relations, self.config.syntax)
        if not pairs:
            return np.zeros((0, len(self.bias)))
        return self._scores_of(block.build(pairs, progress) for block in self.blocks)

    def split_scores(
        self, documents: Sequence[Document], examples: Sequence[Example], progress: Progress
    ) -> np.ndarray:
        scores = self._scored.get(documents)
        return super().split_scores(documents, examples, progress) if scores is None else scores

    def _scores_of(self, parts: Iterable[Matrix]) -> np.ndarray:
        scores = self.bias
        for part, (_, weights) in zip(parts, self._by_block(), strict=True):
            scores = scores + part.times(weights)
        return scores

    def _by_block(self) -> Iterator[tuple[FeatureBlock, np.ndarray]]:
        return zip(self.blocks, np.split(self.weights, np.cumsum(self.widths)[:-1]), strict=True)

    def explain(
        self, document: Document, relation: Relation, label: str = "", binary: bool = False
    ) -> Contributions:
        """What each feature adds to the score of a label, or of the answer; not the intercept."""
        label = label or self.labels[self.logits([(document, relation)]).argmax()]
        column = self.labels.index(label) + (0 if binary else len(self.labels))
        [pair] = pairs_of([(document, relation)], self.config.syntax)
        found = [
            contribution
            for block, weights in self._by_block()
            for contribution in block.explain(pair, weights[:, column])
        ]
        return sorted(found, key=lambda contribution: -abs(contribution[1]))

    def save(self, folder: Path) -> None:
        arrays, states = {"weights": self.weights, "bias": self.bias}, []
        for at, block in enumerate(self.blocks):
            held = {k: v for k, v in block.state.items() if isinstance(v, np.ndarray)}
            arrays |= {f"{at}.{part}": array for part, array in held.items()}
            states.append({k: v for k, v in block.state.items() if k not in held})
        header = {
            "labels": self.labels,
            "widths": self.widths,
            "chosen": self.chosen,
            "states": states,
        }
        write_weights(folder / WEIGHTS, header, arrays, compress=self.n_features < 100_000)

    @classmethod
    def load(cls, folder: Path, config: ImplicitConfig) -> Self:
        header, arrays = read_weights(folder / WEIGHTS)
        weights, bias = arrays.pop("weights"), arrays.pop("bias")
        for key, array in arrays.items():
            at, part = key.split(".")
            header["states"][int(at)][part] = array
        blocks = make_blocks(config, header["states"])
        return cls(
            config, header["labels"], blocks, header["widths"], weights, bias, header["chosen"]
        )


def _candidates(
    config: ImplicitConfig, train: Labelled, dev: Labelled, labels: int, progress: Progress
) -> Iterator[CandidateFit]:
    cutoffs = [config.cutoff] if config.cutoff else selection.distinct_cutoffs(train.matrix)
    search = train, dev.matrix, labels, cutoffs
    if config.classifier == "nb":
        yield from selection.bayes_candidates(*search, progress)
        return
    # The multi-class classifier is always L2.
    slots = range(labels if config.penalty == "l1" else 0, labels + 1)
    middle = {"tuned": 0.6, "l1": 0.3, "l2": 1}[config.penalty]
    yield from selection.l2_candidates(*search, slots, stage(progress, 0, middle))
    if config.penalty != "l2":
        yield from selection.l1_candidates(*search, stage(progress, middle, 1))
