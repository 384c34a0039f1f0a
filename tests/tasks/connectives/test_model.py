from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from connective_corpus import VERBS, marked, toy_corpus
from prediction_tables import CONNECTIVES
from scipy.special import expit
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression, LogisticRegressionCV
from sweep_support import stored

from discdash.errors import DiscdashError
from discdash.runs import training
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.connectives.features import FEATURE_SETS
from discdash.tasks.connectives.matrix import features_of
from discdash.tasks.connectives.model import ConnectiveModel

CLEAN, NOISY = toy_corpus(), toy_corpus(noise=0.15)
STRING = ConnectiveConfig(features="string")


def fitted(corpus=NOISY, **settings):
    config = ConnectiveConfig(**settings)
    return ConnectiveModel.fit(config, corpus.split("train"), corpus.split("dev"))


class VerbSpotter:
    """An encoder whose first dimension tells, off centre, whether a verb comes before the span."""

    def span_vectors(self, items, progress):
        return [
            np.array([[7 + (words[start - 1] in VERBS), 3] for start, _ in spans], np.float32)
            for words, spans in items
        ]


@pytest.fixture
def encoder(monkeypatch):
    monkeypatch.setattr("discdash.encoders.frozen.load_encoder", lambda _: VerbSpotter())
    return "verb-spotter"


@pytest.mark.parametrize("features", FEATURE_SETS)
def test_syntax_tells_clauses_from_nouns_and_the_string_does_not(features):
    score = CONNECTIVES.summary(fitted(CLEAN, features=features).predict(CLEAN.split("test")))
    assert score["span_f1"] < 70 if features == "string" else score["span_f1"] == 100


def test_an_encoder_adds_what_the_features_lack(encoder):
    model = fitted(CLEAN, features="string", encoder=encoder)
    assert CONNECTIVES.summary(model.predict(CLEAN.split("test")))["span_f1"] == 100
    assert model.n_features == len(model.features) + 2
    assert model.predict([marked("nothing here")]).empty


def test_vectors_too_large_for_memory_are_refused(encoder, monkeypatch):
    monkeypatch.setattr("psutil.virtual_memory", lambda: SimpleNamespace(available=1_000))
    with pytest.raises(DiscdashError, match="216 contextual vectors of size 2 would need"):
        fitted(encoder=encoder)


def test_the_papers_protocol_equals_scikit_learn_on_plain_features():
    model = fitted(protocol="paper")
    train, test = (model.candidates.find(NOISY.split(name)) for name in ("train", "test"))
    rows = [
        [dict.fromkeys(features_of(c, model.config), 1) for c in each] for each in (train, test)
    ]
    columns = DictVectorizer(sparse=False).fit(rows[0])
    plain = LogisticRegressionCV(
        cv=10,
        class_weight="balanced",
        scoring="accuracy",
        l1_ratios=[0],
        use_legacy_attributes=False,
    ).fit(columns.transform(rows[0]), [each.gold for each in train])
    assert model.features == columns.feature_names_
    expected = plain.predict_proba(columns.transform(rows[1]))[:, 1]
    assert list(model.predict(NOISY.split("test")).probability) == pytest.approx(expected, abs=1e-3)


def test_tuning_on_dev_fits_what_scikit_learn_fits():
    model = fitted()
    train = model.candidates.find(NOISY.split("train"))
    rows = DictVectorizer(sparse=False).fit_transform(
        [dict.fromkeys(features_of(each, model.config), 1) for each in train]
    )
    plain = LogisticRegression(C=model.chosen["C"], tol=1e-8).fit(rows, [x.gold for x in train])
    slope = model.chosen["calibration"]["slope"]
    assert model.weights == pytest.approx(slope * plain.coef_[0], abs=0.02)


def test_a_split_that_fitting_saw_is_predicted_like_any_other():
    model, train = fitted(features="combined"), NOISY.split("train")
    assert model.predict(train).equals(model.predict([replace(each) for each in train]))


def test_probabilities_are_calibrated_on_dev():
    dev = fitted().predict(NOISY.split("dev"))
    assert dev.probability.mean() == pytest.approx(dev.gold.mean(), abs=1e-3)


@pytest.mark.parametrize("with_encoder", [False, True])
def test_contributions_add_up_to_the_probability(with_encoder, encoder):
    model = fitted(features="combined", encoder=encoder * with_encoder)
    document = NOISY.split("test")[0]
    for row in model.predict([document]).itertuples():
        values = [value for _, value in model.explain(document, (row.start, row.end))]
        assert expit(sum(values)) == pytest.approx(row.probability, abs=1e-5)
        assert values == sorted(values, key=abs, reverse=True)
        assert "=False" not in str(model.explain(document, (row.start, row.end)))
    assert model.explain(document, (0, 1)) == []


def test_gold_labels_play_no_part_in_prediction():
    model, documents = fitted(features="combined"), NOISY.split("test")
    blind = [replace(each, connectives=()) for each in documents]
    assert model.predict(blind).probability.equals(model.predict(documents).probability)


def test_connectives_that_the_list_lacks_are_misses():
    train = [marked("a [so] b", "c [so] d", "e and f", "g and h")]
    dev = [marked("a [whereupon] b")]
    model = ConnectiveModel.fit(STRING, train, dev)
    table = model.predict([marked("x [whereupon] y [so] z [in", "sum] w")])
    assert table[["connective", "gold", "candidate", "predicted"]].to_numpy().tolist() == [
        ["whereupon", True, False, False],
        ["so", True, True, True],
        ["in sum", True, False, False],
    ]
    assert CONNECTIVES.summary(table)["candidate_recall"] == 33.33


@pytest.mark.parametrize("protocol", ["dev", "paper"])
@pytest.mark.parametrize("copies", [1, 3])
def test_a_tiny_corpus_with_no_dev_trains(protocol, copies):
    train = [marked(*["a [so] b", "c and d"] * copies)]
    model = ConnectiveModel.fit(replace(STRING, protocol=protocol), train, [])
    so, conjunction = model.predict([marked("so and")]).probability
    assert so > conjunction
    assert model.predict([]).dtypes.equals(model.predict(train).dtypes)


@pytest.mark.parametrize(
    ("text", "message"), [("a and b", "nothing to learn"), ("a [and] b", "no other uses")]
)
def test_one_class_is_refused(text, message):
    with pytest.raises(DiscdashError, match=message):
        ConnectiveModel.fit(STRING, [marked(text)], [])


@pytest.mark.parametrize("with_encoder", [False, True])
def test_training_is_repeatable_and_survives_saving(tmp_path, with_encoder, encoder):
    settings = {"features": "combined", "encoder": encoder * with_encoder}
    model, documents = fitted(**settings), NOISY.split("test")
    fitted(**settings).save(tmp_path)
    loaded = ConnectiveModel.load(tmp_path, model.config)
    pd.testing.assert_frame_equal(loaded.predict(documents), model.predict(documents))
    annotated, rows = loaded.annotate(documents[0]), model.predict(documents[:1])
    assert [start for start, _ in annotated.connectives] == list(rows.query("predicted")["start"])
    assert [each.probability for each in annotated.verdicts] == list(rows["probability"])
    assert (loaded.chosen, loaded.candidates) == (model.chosen, model.candidates)


def test_a_run_is_stopped_once_its_encoder_has_changed(home, tmp_path, encoder, monkeypatch):
    monkeypatch.setattr("discdash.encoders.missing_reason", lambda: None)
    (folder := tmp_path / encoder).mkdir()
    (folder / "weights").write_text("before")
    run = training.train(ConnectiveConfig(stored(NOISY).name, encoder=folder))
    assert run.model().centre is not None
    (folder / "weights").write_text("and after")
    with pytest.raises(DiscdashError, match="encoder has changed"):
        run.model()
