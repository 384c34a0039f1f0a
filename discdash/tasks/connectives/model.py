"""A trained connective identifier: a candidate list and a logistic regression."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import expit

from discdash.corpus.model import Document, Span, Verdict
from discdash.errors import DiscdashError
from discdash.learning import BIAS
from discdash.learning.feature_index import FeatureIndex
from discdash.learning.memory import require_memory
from discdash.progress import Progress, silent, stage
from discdash.tasks.connectives.candidates import Candidate, CandidateList, resolve_overlaps
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.connectives.fitting import fit_as_in_paper, fit_on_dev
from discdash.tasks.connectives.matrix import (
    contextual_vectors,
    features_of,
    learn_features,
    one_hot,
)
from discdash.tasks.connectives.predictions import Judgement, prediction_table
from discdash.tasks.connectives.sure_forms import sure_forms, with_sure_forms
from discdash.tasks.model import WEIGHTS, BySplit, read_weights, write_weights

ENCODER_LENGTH = 6.0
"""The typical length of a standardised contextual vector; a one-hot feature's is 1."""

_SURE_FORMS = "sure forms"
_BYTES_PER_VALUE = 40  # in the sparse matrices, and in the solver's own copy


@dataclass(frozen=True, eq=False)
class ConnectiveModel:
    config: ConnectiveConfig
    candidates: CandidateList
    features: list[str]
    weights: np.ndarray  # one for each feature, then one for each of the encoder's dimensions
    bias: float
    chosen: dict[str, Any]
    centre: np.ndarray | None = None  # the mean of the training candidates' contextual vectors
    labels: list[str] = field(default_factory=lambda: ["connective"])
    _found: BySplit[tuple[list[Candidate], sparse.csr_array]] = field(
        default_factory=BySplit, init=False, repr=False
    )

    @property
    def n_features(self) -> int:
        return len(self.weights)

    @classmethod
    def fit(
        cls,
        config: ConnectiveConfig,
        train: Sequence[Document],
        dev: Sequence[Document],
        language: str = "en",
        progress: Progress = silent,
        checkpoints: Path | None = None,
    ) -> Self:
        known = CandidateList.from_training(train, language)
        examples = known.find(train)
        tuning = known.find(dev) if config.protocol == "dev" else []
        gold, dev_gold = (np.array([c.gold for c in each], bool) for each in (examples, tuning))
        _require_both_classes(gold)

        # Where extracting features and encoding end on the progress bar.
        extracted = 0.1 if config.encoder or config.protocol == "paper" else 0.6
        encoded = 0.8 if config.encoder else extracted
        features, matrix = learn_features(examples, config, stage(progress, 0, extracted))
        dev_matrix = one_hot(tuning, config, FeatureIndex(features), silent)
        found = [(train, examples, matrix), (dev, tuning, dev_matrix)]
        centre, scale = None, np.ones(0)
        if config.encoder:
            encoding = stage(progress, extracted, encoded)
            vectors = contextual_vectors(examples + tuning, config.encoder, encoding)
            require_memory(
                vectors.size * _BYTES_PER_VALUE,
                f"Fitting on {len(vectors):,} contextual vectors of size {vectors.shape[1]:,}",
                "Use a smaller encoder, or none.",
            )
            centre, scale = _standardisation(vectors[: len(examples)])
            scaled = sparse.csr_array((vectors - centre) * scale)
            matrix = sparse.hstack([matrix, scaled[: len(examples)]], format="csr")
            dev_matrix = sparse.hstack([dev_matrix, scaled[len(examples) :]], format="csr")

        dev_spans = sum(len(document.connectives) for document in dev)

        def span_f1(scores: np.ndarray) -> float:
            predicted = resolve_overlaps(tuning, scores)
            return 2 * (predicted & dev_gold).sum() / (predicted.sum() + dev_spans)

        fitting = stage(progress, encoded, 1)
        if config.protocol == "paper":
            fit = fit_as_in_paper(matrix, gold, fitting)
        else:
            fit = fit_on_dev(matrix, gold, dev_matrix, dev_gold, span_f1, fitting)
        weights = fit.weights.astype(np.float32)
        weights[len(features) :] *= scale
        chosen = fit.chosen
        if config.sure_forms == "accept":
            chosen = chosen | {_SURE_FORMS: sure_forms(examples)}
        model = cls(config, known, features, weights, fit.bias, chosen, centre)
        for documents, candidates, rows in found:
            if candidates:
                model._found.keep(documents, (candidates, rows))
        return model

    @cached_property
    def _index(self) -> FeatureIndex:
        return FeatureIndex(self.features)

    def predict(self, documents: Sequence[Document], progress: Progress = silent) -> pd.DataFrame:
        """A row for each candidate, and for each gold connective that is not a candidate."""
        encoded = 0.9 if self.config.encoder else 0.0
        found, matrix = self._found.get(documents) or (self.candidates.find(documents), None)
        scores = self.bias + self._encoder_scores(found, stage(progress, 0, encoded))
        if matrix is None:
            matrix = one_hot(found, self.config, self._index, stage(progress, encoded, 1))
        scores = scores + matrix @ self.weights[: len(self.features)]
        scores = with_sure_forms(found, scores, self.chosen.get(_SURE_FORMS, {}))
        verdicts = expit(scores), scores > 0, resolve_overlaps(found, scores)
        judged: dict[str, dict[Span, Judgement]] = {each.id: {} for each in documents}
        for candidate, *verdict in zip(found, *(each.tolist() for each in verdicts), strict=True):
            judged[candidate.document.id][candidate.span] = Judgement(*verdict)
        return prediction_table(((x, judged[x.id]) for x in documents), self.candidates.language)

    def annotate(self, document: Document) -> Document:
        rows = self.predict([document]).query("candidate").to_dict("records")
        verdicts = tuple(Verdict((row["start"], row["end"]), row["probability"]) for row in rows)
        spans = tuple((row["start"], row["end"]) for row in rows if row["predicted"])
        return replace(document, connectives=spans, verdicts=verdicts)

    def _encoder_scores(self, candidates: Sequence[Candidate], progress: Progress) -> np.ndarray:
        if not self.config.encoder or not candidates:
            return np.zeros(len(candidates))
        vectors = contextual_vectors(candidates, self.config.encoder, progress)
        return ((vectors - self.centre) @ self.weights[len(self.features) :]).astype(float)

    def explain(self, document: Document, span: Span) -> list[tuple[str, float]]:
        """Each feature's contribution to a candidate's log odds. Empty for any other span."""
        candidate = self.candidates.at(document, span)
        if candidate is None:
            return []
        parts = defaultdict(float, {BIAS: self.bias})
        for name in features_of(candidate, self.config):
            stem, _, value = name.partition("capitalised=")
            if value in ("True", "False"):
                # Most words are in lower case, so only a capital is listed as a reason.
                usual = self._weight(f"{stem}capitalised=False")
                parts[stem.removesuffix(" & ") or BIAS] += usual
                if value == "True":
                    parts[f"{stem}capitalised"] += self._weight(name) - usual
            elif name in self._index.columns:
                parts[name] += self._weight(name)
        if self.config.encoder:
            score = float(self._encoder_scores([candidate], silent)[0])
            parts[f"context as read by {self.config.encoder}"] = score
        score = sum(parts.values())
        if score <= 0 and (shares := self.chosen.get(_SURE_FORMS)):
            others = self.candidates.find([document])
            raised = with_sure_forms(others, np.full(len(others), score), shares)
            gain = raised[[each.span for each in others].index(candidate.span)] - score
            if gain:
                parts["this form is nearly always a connective"] = float(gain)
        return sorted(parts.items(), key=lambda part: -abs(part[1]))

    def _weight(self, feature: str) -> float:
        column = self._index.columns.get(feature)
        return 0.0 if column is None else float(self.weights[column])

    def save(self, folder: Path) -> None:
        header = {
            "language": self.candidates.language,
            "forms": sorted(self.candidates.forms),
            "features": self.features,
            "bias": self.bias,
            "chosen": self.chosen,
        }
        arrays = {"weights": self.weights}
        if self.centre is not None:
            arrays["centre"] = self.centre
        write_weights(folder / WEIGHTS, header, arrays)

    @classmethod
    def load(cls, folder: Path, config: ConnectiveConfig) -> Self:
        header, arrays = read_weights(folder / WEIGHTS)
        known = CandidateList(frozenset(map(tuple, header["forms"])), header["language"])
        stored = header["features"], arrays["weights"], header["bias"], header["chosen"]
        return cls(config, known, *stored, arrays.get("centre"))


def _standardisation(vectors: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    deviation = np.maximum(vectors.std(axis=0), 1e-4)
    return vectors.mean(axis=0), ENCODER_LENGTH / vectors.shape[1] ** 0.5 / deviation


def _require_both_classes(gold: np.ndarray) -> None:
    if not gold.any():
        raise DiscdashError(
            "The training split marks no explicit connective, so there is nothing to learn from. "
            "Choose a corpus that marks connectives in running text."
        )
    if gold.all():
        raise DiscdashError(
            "Every candidate in the training split is a connective, so there are no other uses to "
            "tell them from. Add whole documents, and not only the sentences with connectives."
        )
