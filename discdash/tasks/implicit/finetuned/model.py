"""The fine-tuned classifier: fitting, predicting, explaining and storing it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING, Any, Self

import numpy as np

from discdash.corpus.model import Document, Relation
from discdash.encoders import missing_reason
from discdash.encoders.networks import onnx_folder
from discdash.encoders.weights import encoder_folder
from discdash.errors import DiscdashError
from discdash.progress import Progress, silent, stage
from discdash.tasks.implicit.classifier import (
    MULTI_CLASS,
    Relations,
    SenseClassifier,
    labels_to_learn,
    relations_of,
)
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import examples_of
from discdash.tasks.implicit.finetuned.classes import Classes
from discdash.tasks.implicit.finetuned.decisions import (
    Decisions,
    best_temperature,
    label_log_probs,
    log_odds,
)
from discdash.tasks.implicit.finetuned.scorer import GapScorer, pieces_of
from discdash.tasks.model import WEIGHTS, read_weights, write_weights

if TYPE_CHECKING:
    from discdash.tasks.implicit.finetuned.network import GapNetwork


@dataclass(frozen=True, eq=False)
class FinetunedModel(SenseClassifier):
    config: ImplicitConfig
    labels: list[str]
    classes: Classes
    cue_words: list[list[str]]
    network: "GapNetwork | GapScorer"
    priors: np.ndarray  # as `Classes.log_priors` gives them
    temperature: float
    decisions: Decisions

    @property
    def n_features(self) -> int:
        """The numbers that were trained."""
        return sum(array.size for array in self.network.arrays.values())

    @property
    def chosen(self) -> dict[str, Any]:
        thresholds = zip(self.labels, self.decisions.thresholds, strict=True)
        joint = {
            "temperature": round(self.temperature, 2),
            "prior weight": self.decisions.prior_weight,
        }
        return {label: {"threshold": round(x, 3)} for label, x in thresholds} | {MULTI_CLASS: joint}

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
        if reason := missing_reason():
            raise DiscdashError(reason)
        from discdash.tasks.implicit.finetuned.network import GapNetwork, TrainingExample

        training, development = (
            examples_of(split, config.scope, config.level) for split in (train, dev)
        )
        labels = labels_to_learn(training, development)
        classes = Classes.of(labels)
        cue_words, priors = classes.cue_words(language), classes.log_priors(training)
        encoder_folder(config.encoder, stage(progress, 0, 0))
        progress(0, f"Loading {config.encoder}")
        network = GapNetwork(config.encoder, cue_words, config.seed)
        pieces = network.pieces
        examples = [
            TrainingExample(
                pieces_of(pieces, each.document, each.relation), prior, classes.allowed(each)
            )
            for each, prior in zip(
                training, priors[_positions(relations_of(training))], strict=True
            )
        ]
        with TemporaryDirectory() as spare:
            checkpoint = (checkpoints or Path(spare)) / "training.npz"
            network.learn(examples, config.epochs, checkpoint, stage(progress, 0, 0.98))

        tuning = relations_of(development)
        scores = network.scores(
            [pieces_of(pieces, *each) for each in tuning], stage(progress, 0.98, 1)
        )
        gold = np.array([[each.label == label for label in labels] for each in development])
        dev_priors, counts = priors[_positions(tuning)], Counter(each.label for each in training)
        temperature = best_temperature(scores, dev_priors, classes.members, gold)
        decisions = Decisions.tuned(
            label_log_probs(scores / temperature, dev_priors, classes.members),
            gold,
            np.array([counts[label] for label in labels]) / len(training),
        )
        return cls(config, labels, classes, cue_words, network, priors, temperature, decisions)

    def scores(self, relations: Relations, progress: Progress = silent) -> np.ndarray:
        sequences = [pieces_of(self.network.pieces, *each) for each in relations]
        return self._scores(sequences, _positions(relations), progress)

    def _scores(
        self, sequences: Sequence[list[int]], positions: np.ndarray, progress: Progress = silent
    ) -> np.ndarray:
        if not sequences:
            return np.empty((0, 2 * len(self.labels)))
        scores = self.network.scores(sequences, progress) / self.temperature
        log_probs = label_log_probs(scores, self.priors[positions], self.classes.members)
        return self.decisions.scores(log_probs)

    def explain(
        self, document: Document, relation: Relation, label: str = "", binary: bool = False
    ) -> list[tuple[str, float]]:
        """How far the log odds of a label, or of the answer, fall when each word is left out."""
        words = [("Arg1", at) for at in relation.arg1] + [("Arg2", at) for at in relation.arg2]
        sequences = [pieces_of(self.network.pieces, document, relation)]
        sequences += [pieces_of(self.network.pieces, document, relation, at) for _, at in words]
        alone, joint = np.hsplit(self._scores(sequences, _positions([(document, relation)])), 2)
        column = self.labels.index(label) if label else joint[0].argmax()
        whole, *lacking = (alone if binary else log_odds(joint))[:, column].tolist()
        moved: dict[str, float] = defaultdict(float)
        for (side, at), odds in zip(words, lacking, strict=True):
            moved[f"{side} word “{document.forms[at]}”"] += whole - odds
        return sorted((each for each in moved.items() if each[1]), key=lambda each: -abs(each[1]))

    def save(self, folder: Path) -> None:
        header = {
            "classes": list(self.classes.by_label.items()),
            "cue words": self.cue_words,
            "priors": self.priors.tolist(),
            "temperature": self.temperature,
            "decisions": asdict(self.decisions),
        }
        write_weights(folder / WEIGHTS, header, self.network.arrays, compress=False)

    @classmethod
    def load(cls, folder: Path, config: ImplicitConfig) -> Self:
        header, arrays = read_weights(folder / WEIGHTS)
        classes = Classes(dict(header["classes"]))
        network = _stored_network(config, header["cue words"], arrays)
        return cls(
            config,
            list(classes.by_label),
            classes,
            header["cue words"],
            network,
            np.array(header["priors"]),
            header["temperature"],
            Decisions(**header["decisions"]),
        )


def _stored_network(
    config: ImplicitConfig, cue_words: list[list[str]], arrays: dict[str, np.ndarray]
) -> "GapNetwork | GapScorer":
    if folder := onnx_folder(config.encoder, silent):
        return GapScorer(folder, cue_words, arrays)
    from discdash.encoders.training.adapters import restore
    from discdash.tasks.implicit.finetuned.network import GapNetwork

    network = GapNetwork(config.encoder, cue_words, config.seed)
    restore(network.module, arrays)
    return network


def _positions(relations: Relations) -> np.ndarray:
    """Each relation's row of the priors."""
    return np.array([document.within_sentence(each) for document, each in relations], int)
