"""A trained model of explicit relations: given a connective, its arguments and its sense."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

import pandas as pd

from discdash.corpus.model import Document, Relation
from discdash.corpus.senses import likeliest_sense
from discdash.errors import DiscdashError
from discdash.learning.feature_index import FeatureIndex
from discdash.network.answers import signalled_answer, with_candidate_senses
from discdash.network.labels import plain_sense
from discdash.network.pairing import whole_connectives
from discdash.progress import Progress, silent, stage
from discdash.tasks.explicit.arguments import ArgumentModel, Arguments, Passages
from discdash.tasks.explicit.config import ExplicitConfig
from discdash.tasks.explicit.cuts import CutModel
from discdash.tasks.explicit.examples import explicit_relations, name_of, wording_of
from discdash.tasks.explicit.matching import second_level
from discdash.tasks.explicit.predictions import answer_of, prediction_table, usual_senses
from discdash.tasks.explicit.ranker import Ranker
from discdash.tasks.explicit.senses import SenseModel, sense_features
from discdash.tasks.model import WEIGHTS, read_weights, write_weights

Connective = tuple[int, ...]
_Analysis = tuple[list[Arguments], list[list[str]]]
_RANKER_ARRAYS = ("named", "numeric", "output")


@dataclass(frozen=True, eq=False)
class ExplicitModel:
    config: ExplicitConfig
    language: str
    arguments: ArgumentModel
    senses: SenseModel
    usual: dict[str, str]  # each connective's most frequent sense, which is the baseline
    chosen: dict[str, Any]
    directions: dict[str, str]  # see `_usual_directions`

    @property
    def labels(self) -> list[str]:
        return self.senses.labels

    @property
    def _parts(self) -> dict[str, CutModel | Ranker | SenseModel]:
        return {**vars(self.arguments), "senses": self.senses}

    @property
    def n_features(self) -> int:
        return sum(len(part.vocabulary.names) for part in self._parts.values())

    @classmethod
    def fit(
        cls,
        config: ExplicitConfig,
        train: Sequence[Document],
        dev: Sequence[Document],
        language: str = "en",
        progress: Progress = silent,
        checkpoints: Path | None = None,
    ) -> Self:
        """Only the sense classifier is tuned on dev."""
        texts = [Passages(document, config.syntax) for document in train]
        examples = [(each, r) for each in texts for r in explicit_relations(each.document)]
        if not examples:
            raise DiscdashError(
                "The training split has no explicit relation with its connective marked in the "
                "text, so there is nothing to learn from. Choose a corpus that has them."
            )
        arguments = ArgumentModel.fit(texts, language, stage(progress, 0, 0.8))
        progress(0.8, "Learning the senses")
        training = [
            (sense_features(each, r.connective_tokens, Arguments(*r.roles), language), _sense(r))
            for each, r in examples
        ]
        tuning: list[tuple[list[str], str]] = []
        for document in dev:
            gold = explicit_relations(document)
            connectives = [each.connective_tokens for each in gold]
            _, features = _read(arguments, Passages(document, config.syntax), connectives, language)
            tuning += zip(features, map(_sense, gold), strict=True)
        senses, chosen = SenseModel.fit(training, tuning)
        usual, directions = usual_senses(train, language), _usual_directions(train, language)
        return cls(config, language, arguments, senses, usual, chosen, directions)

    def _read(self, document: Document, connectives: Sequence[Connective]) -> _Analysis:
        passages = Passages(document, self.config.syntax)
        return _read(self.arguments, passages, connectives, self.language)

    def relations(
        self, document: Document, connectives: Sequence[Connective]
    ) -> list[Relation | None]:
        """Each connective's relation, or `None` where the text lacks an argument."""
        found, features = self._read(document, connectives)
        answers = zip(connectives, found, self.senses.probabilities(features), strict=True)
        return [self._relation(document, *answer) for answer in answers]

    def _relation(
        self, document: Document, connective: Connective, found: Arguments, probs: dict[str, float]
    ) -> Relation | None:
        if not found.arg1 or not found.arg2:
            return None
        wording = wording_of(document, connective)
        relation = Relation.from_roles("explicit", [], *found, wording, connective)
        relation = signalled_answer(relation, probs)
        # Given the connective and the second level, the third is nearly always the same.
        name, [sense] = name_of(document, connective, self.language), relation.senses
        finer = self.directions.get(f"{name} {sense}") or self.directions.get(sense)
        return replace(relation, senses=(plain_sense(finer),)) if finer else relation

    def predict(self, documents: Sequence[Document], progress: Progress = silent) -> pd.DataFrame:
        """A row for each of the corpus's connectives."""
        answered = []
        for done, document in enumerate(documents):
            progress(done / len(documents), "Finding arguments and senses")
            gold = explicit_relations(document)
            found = self.relations(document, [each.connective_tokens for each in gold])
            answered += [(document, g, answer_of(r)) for g, r in zip(gold, found, strict=True)]
        return prediction_table(answered, self.usual, self.language)

    def annotate(self, document: Document) -> Document:
        """With a relation for each of its connectives, in place of its explicit relations."""
        kept = [each for each in document.relations if each.type != "explicit"]
        found = filter(None, self.relations(document, whole_connectives(document)))
        document = replace(document, relations=(*kept, *found))
        candidates = [tuple(range(*verdict.span)) for verdict in document.verdicts]
        return with_candidate_senses(document, self.sense_probabilities(document, candidates))

    def sense_probabilities(
        self, document: Document, connectives: Sequence[Connective]
    ) -> list[dict[str, float]]:
        """The senses that each span would have if it were a connective."""
        return self.senses.probabilities(self._read(document, connectives)[1])

    def explain(
        self, document: Document, connective: Connective | Relation, sense: str | None = None
    ) -> list[tuple[str, float]]:
        """Each feature's contribution to the score of `sense`, by default the predicted one."""
        tokens = connective.connective_tokens if isinstance(connective, Relation) else connective
        features = self._read(document, [tokens])[1]
        sense = sense or likeliest_sense(self.senses.probabilities(features)[0])
        return self.senses.explain(features[0], sense)

    def save(self, folder: Path) -> None:
        header = {
            "language": self.language,
            "labels": self.labels,
            "usual": self.usual,
            "chosen": self.chosen,
            "directions": self.directions,
            "features": {name: part.vocabulary.names for name, part in self._parts.items()},
        }
        arrays = {"cuts": self.arguments.cuts.weights, "senses": self.senses.weights}
        for role in ("arg1", "arg2"):
            arrays |= {f"{role} {n}": getattr(self._parts[role], n) for n in _RANKER_ARRAYS}
        write_weights(folder / WEIGHTS, header, arrays)

    @classmethod
    def load(cls, folder: Path, config: ExplicitConfig) -> Self:
        header, arrays = read_weights(folder / WEIGHTS)
        known = {name: FeatureIndex(names) for name, names in header["features"].items()}
        rankers = {
            role: Ranker(known[role], *(arrays[f"{role} {name}"] for name in _RANKER_ARRAYS))
            for role in ("arg1", "arg2")
        }
        arguments = ArgumentModel(CutModel(known["cuts"], arrays["cuts"]), **rankers)
        senses = SenseModel(header["labels"], known["senses"], arrays["senses"])
        directions = header.get("directions", {})  # release 0.1 stored none
        language, usual, chosen = header["language"], header["usual"], header["chosen"]
        return cls(config, language, arguments, senses, usual, chosen, directions)


def _read(
    model: ArgumentModel, passages: Passages, connectives: Sequence[Connective], language: str
) -> _Analysis:
    """Each connective's arguments, and the features of its sense."""
    found = model.find(passages, connectives, language)
    pairs = zip(connectives, found, strict=True)
    return found, [sense_features(passages, *pair, language) for pair in pairs]


def _sense(relation: Relation) -> str:
    return second_level(relation.senses[0])


def _usual_directions(documents: Sequence[Document], language: str) -> dict[str, str]:
    """The commonest third-level sense of each second-level one: with each connective, and alone."""
    counts: Counter[tuple[str, str]] = Counter()
    for document in documents:
        for relation in explicit_relations(document):
            name, sense = name_of(document, relation.connective_tokens, language), _sense(relation)
            if relation.sense(3):
                counts[f"{name} {sense}", relation.senses[0]] += 1
                counts[sense, relation.senses[0]] += 1
    return dict(pair for pair, _ in reversed(counts.most_common()))
