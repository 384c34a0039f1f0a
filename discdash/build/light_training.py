"""Train the light tier, which needs no download."""

import random
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy import sparse
from sklearn.linear_model import LogisticRegression

from discdash.build.distant_pairs import distant_pairs
from discdash.build.pair_data import Pair, pairs_of, stripped_pairs, unrelated_pairs
from discdash.corpus.model import Corpus, Document
from discdash.corpus.parses import with_predicted_syntax
from discdash.pipeline import shipped
from discdash.pipeline.answers import LINKS
from discdash.pipeline.light_pairs import pair_features, pair_matrix
from discdash.progress import Progress, stage
from discdash.tasks.connectives.model import ConnectiveModel
from discdash.tasks.explicit.model import ExplicitModel
from discdash.tasks.implicit.cues import READINGS, readings_of
from discdash.tasks.model import write_weights

_SMALLEST_WEIGHT = 0.01  # of a connective feature that is worth its place in the file
_RAREST_FEATURE = 4
_STRENGTH = 0.03
_DISTANT_PER_SENSE, _UNRELATED = 1500, 1000


def train_light(corpora: Mapping[str, Corpus], folder: Path, progress: Progress) -> None:
    parsed = with_predicted_syntax(corpora["gum"], stage(progress, 0, 0.2))
    train, dev = parsed.split("train"), parsed.split("dev")
    # Gold trees teach what the syntax means, and the parser's teach how far to trust it.
    both = train + [replace(each, id=f"{each.id}, gold") for each in corpora["gum"].split("train")]
    for name, config in shipped.CONNECTIVE_CONFIGS.items():
        progress(0.4, "Training on connectives")
        (folder / f"connectives-{name}").mkdir(parents=True)
        _pruned(ConnectiveModel.fit(config, both, dev)).save(folder / f"connectives-{name}")
    (folder / "explicit").mkdir()
    step = stage(progress, 0.6, 0.8)
    ExplicitModel.fit(shipped.EXPLICIT_CONFIG, train, dev, "en", step).save(folder / "explicit")
    progress(0.8, "Training on implicit relations")
    train_light_pairs({name: each.split("train") for name, each in corpora.items()}, folder)


def _pruned(model: ConnectiveModel) -> ConnectiveModel:
    kept = np.abs(model.weights) >= _SMALLEST_WEIGHT
    features = [name for name, keep in zip(model.features, kept, strict=True) if keep]
    return replace(model, features=features, weights=model.weights[kept])


def train_light_pairs(train: Mapping[str, Sequence[Document]], folder: Path) -> None:
    chance = random.Random(0)
    distant = distant_pairs(_DISTANT_PER_SENSE, chance)
    sources = [
        *(pairs_of(documents, "implicit", *LINKS[1:]) for documents in train.values()),
        stripped_pairs([*train["gum"], *train["sample"]]),
        [Pair(first, second, False, sense, "implicit") for first, second, sense in distant],
        unrelated_pairs([*train["gum"], *train["sample"]], _UNRELATED, chance),
    ]
    pairs = [pair for source in sources for pair in source]
    seen = Counter(name for pair in pairs for name in set(pair_features(pair[:3])))
    features = sorted(name for name, count in seen.items() if count >= _RAREST_FEATURE)
    matrix = pair_matrix([pair[:3] for pair in pairs], {n: at for at, n in enumerate(features)})
    # A feature for the source takes up its own mix of senses, and is then dropped.
    source_of = 3 * np.eye(len(sources))[np.repeat(range(len(sources)), [*map(len, sources)])]
    readings = np.array([readings_of(pair.sense)[0] if pair.sense else "" for pair in pairs])
    links = np.array(["" if pair.within else pair.link for pair in pairs])
    senses = _fit(sparse.hstack([matrix, source_of], format="csr"), readings, [*READINGS])
    scores = matrix @ senses[: matrix.shape[1]]
    # Centred, so that the readings start level, as the accurate tier's do.
    bias = -scores[readings != ""].mean(axis=0)
    linking = _fit(matrix, links, LINKS)
    arrays = {
        "weights": np.hstack([senses[: matrix.shape[1]], linking[:-1]]).astype(np.float16),
        "bias": np.r_[bias, linking[-1]].astype(np.float32),
    }
    write_weights(folder / shipped.PAIRS, {"features": features}, arrays)


def _fit(matrix: sparse.csr_array, labels: np.ndarray, order: Sequence[str]) -> np.ndarray:
    """A column of weights for each label in `order`, with the intercept last."""
    rows = np.flatnonzero(labels != "")
    model = LogisticRegression(C=_STRENGTH, max_iter=300, tol=1e-3).fit(matrix[rows], labels[rows])
    columns = [model.classes_.tolist().index(label) for label in order]
    return np.vstack([model.coef_.T, model.intercept_])[:, columns]
