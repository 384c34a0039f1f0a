"""The top-level sense of an explicit connective, by multinomial logistic regression."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from scipy import sparse
from scipy.special import log_softmax, softmax

from discdash.corpus.formats.drafts import runs_of
from discdash.corpus.model import PDTB_SENSES, Document, Span
from discdash.files.storage import read_bundle, write_bundle
from discdash.learning.calibration import fit_calibration
from discdash.syntax.heads import semantic_head
from discdash.syntax.sentence import ROOT
from discdash.tasks.connectives.candidates import form_at
from discdash.tasks.connectives.english import head_form

_STRENGTHS = (0.1, 0.3, 1.0, 3.0)
_CUTOFF = 2

Located = tuple[Document, Span]


def sense_examples(documents: Iterable[Document]) -> tuple[list[Located], np.ndarray]:
    """Each piece of each explicit connective, and its first sense as an index in `PDTB_SENSES`."""
    located, senses = [], []
    for document in documents:
        first: dict[Span, str] = {}
        for relation in document.relations:
            if relation.type == "explicit" and (sense := relation.sense()) in PDTB_SENSES:
                for span in runs_of(relation.connective_tokens):
                    first.setdefault(span, sense)
        located += [(document, span) for span in first]
        senses += [PDTB_SENSES.index(sense) for sense in first.values()]
    return located, np.array(senses)


def sense_features(document: Document, span: Span) -> list[str]:
    """The connective, alone and crossed with its surroundings and the two clauses' verbs."""
    index, start = document.locate(span[0])
    sentence = document.sentences[index]
    end = min(start + span[1] - span[0], len(sentence))
    words = [form.lower() for form in sentence.forms]
    heads, tags = sentence.heads or (), sentence.xpos or sentence.upos or ()
    lemmas, relations = sentence.lemmas or words, sentence.deprels or ()
    own = semantic_head(sentence, range(start, end), "ud")
    context = [
        f"relation={relations[own]}",
        f"previous word={words[start - 1] if start else '(start)'}",
        f"next word={words[end] if end < len(words) else '(end)'}",
        f"next tag={tags[end] if end < len(words) else '(end)'}",
    ]
    verb = own
    for clause in ("its clause", "the clause above"):
        if (verb := heads[verb]) == ROOT:
            break
        context += [f"{clause}: verb={lemmas[verb]}", f"{clause}: tag={tags[verb]}"]
        context.append(f"{clause}: relation={relations[verb]}")
        context += [
            f"{clause}: has {words[at]}"
            for at, head in enumerate(heads)
            if head == verb and at != own and relations[at] in ("aux", "cop", "advmod", "mark")
        ]
    form = form_at(document, span)
    name = f"connective={head_form(form)}"
    parts = [f"connective has {word}" for word in words[start:end]]
    crossed = [f"{name} & {feature}" for feature in context]
    return list(dict.fromkeys([name, f"wording={form}", *parts, *context, *crossed]))


@dataclass(frozen=True, eq=False)
class SenseModel:
    features: list[str]
    weights: np.ndarray  # features by senses, calibrated
    bias: np.ndarray

    @classmethod
    def fit(cls, train: Sequence[Document], dev: Sequence[Document]) -> Self:
        """Dev chooses the strength of the penalty, by log loss, and calibrates."""
        from sklearn.linear_model import LogisticRegression

        (examples, gold), (tuning, dev_gold) = sense_examples(train), sense_examples(dev)
        counts = Counter(name for each in examples for name in sense_features(*each))
        features = sorted(name for name, count in counts.items() if count >= _CUTOFF)
        columns = {name: at for at, name in enumerate(features)}
        matrix, dev_matrix = _matrix(examples, columns), _matrix(tuning, columns)
        models = []
        for strength in _STRENGTHS:
            fitted = LogisticRegression(C=strength, max_iter=500).fit(matrix, gold)
            scale, shifts = fit_calibration(fitted.decision_function(dev_matrix), dev_gold)
            weights = (scale * fitted.coef_.T).astype(np.float32)
            models.append(cls(features, weights, scale * fitted.intercept_ + shifts))

        def likelihood(model: Self) -> float:
            logs = log_softmax(dev_matrix @ model.weights + model.bias, axis=1)
            return logs[np.arange(len(dev_gold)), dev_gold].sum()

        return max(models, key=likelihood)

    @cached_property
    def _columns(self) -> dict[str, int]:
        return {name: at for at, name in enumerate(self.features)}

    def probabilities(self, connectives: Sequence[Located]) -> np.ndarray:
        """Connectives by `PDTB_SENSES`."""
        return softmax(_matrix(connectives, self._columns) @ self.weights + self.bias, axis=1)

    def explain(self, document: Document, span: Span, sense: str) -> list[tuple[str, float]]:
        """What each feature adds to a sense's score."""
        column = self.weights[:, PDTB_SENSES.index(sense)]
        known = (name for name in sense_features(document, span) if name in self._columns)
        return [(name, float(column[self._columns[name]])) for name in known]

    def save(self, path: Path) -> None:
        arrays = {"weights": self.weights, "bias": self.bias}
        write_bundle(path, {"features": self.features}, arrays, compress=True)

    @classmethod
    def load(cls, path: Path) -> Self:
        header, arrays = read_bundle(path)
        return cls(header["features"], arrays["weights"], arrays["bias"])


def _matrix(connectives: Sequence[Located], columns: dict[str, int]) -> sparse.csr_array:
    rows = [[columns[n] for n in sense_features(*each) if n in columns] for each in connectives]
    indices = np.array([column for row in rows for column in row], np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    return sparse.csr_array((np.ones(len(indices)), indices, starts), (len(rows), len(columns)))
