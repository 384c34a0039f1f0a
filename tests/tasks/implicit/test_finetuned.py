import json
from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
import pytest
from scipy.special import softmax

from discdash import encoders
from discdash.corpus.library import load_corpus
from discdash.corpus.model import Document, Relation
from discdash.errors import DiscdashError
from discdash.files.storage import read_bundle
from discdash.runs.command import command_for
from discdash.runs.identity import run_id
from discdash.runs.store import open_run
from discdash.syntax.sentence import Sentence
from discdash.tasks.implicit.config import PRESETS, ImplicitConfig
from discdash.tasks.implicit.examples import Example
from discdash.tasks.implicit.finetuned import estimate
from discdash.tasks.implicit.finetuned.classes import Classes
from discdash.tasks.implicit.finetuned.decisions import Decisions, best_temperature
from discdash.tasks.model import WEIGHTS
from discdash.tasks.registry import task_named

MARKERS = {"rain": "Contingency.Cause.Reason", "noon": "Temporal.Synchronous", "joke": "Banter"}
FILLERS = ("we", "left", "they", "stayed", "it")
CUES = ["because", "so", "then", "meanwhile", "but", "and"]


@pytest.fixture(scope="module")
def masked_model(tmp_path_factory):
    """A one-layer masked language model with random weights, which knows a few cue words."""
    torch = pytest.importorskip("torch", reason="needs the encoders extra")
    transformers = pytest.importorskip("transformers", reason="needs the encoders extra")
    folder = tmp_path_factory.mktemp("masked")
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", ",", *MARKERS, *FILLERS, *CUES]
    transformers.BertTokenizer(vocab={x: at for at, x in enumerate(pieces)}).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(pieces), num_hidden_layers=1, **shape)
    model = transformers.BertForMaskedLM(config)
    # Its one head would attend by position, and miss a word in an unusual place.
    torch.nn.init.zeros_(model.bert.embeddings.position_embeddings.weight)
    model.save_pretrained(folder)
    return folder


def marked_document():
    """One word of each second argument gives the sense away, wherever it stands."""
    sentences, relations, start = [], [], 0
    for (marker, sense), left, right in product(MARKERS.items(), (1, 2, 3), (0, 1, 2)):
        sentences += [Sentence(FILLERS[:left]), Sentence((*FILLERS[3 : 3 + right], marker))]
        middle, end = start + left, start + left + right + 1
        arguments = tuple(range(start, middle)), tuple(range(middle, end))
        relations.append(Relation("implicit", (sense,), *arguments))
        start = end
    return Document("marked", "train", tuple(sentences), tuple(relations))


DOCUMENT = marked_document()


def fitted(encoder, progress=lambda *_: None, checkpoints=None, language="en", **settings):
    config = ImplicitConfig(classifier="finetuned", encoder=encoder, **settings)
    kind = task_named("implicit").model_class(config)
    return kind.fit(config, [DOCUMENT], [DOCUMENT], language, progress, checkpoints)


def test_it_learns_senses_and_own_labels_and_names_the_telling_word(masked_model, monkeypatch):
    monkeypatch.setattr("discdash.tasks.implicit.finetuned.network._LEARNING_RATE", 1e-2)
    model = fitted(masked_model, epochs=40)
    table = model.predict([DOCUMENT])
    assert model.labels == ["Temporal", "Contingency", "Banter"]
    assert list(table["predicted"]) == list(table["gold"])
    for label in model.labels:
        assert list(table[f"is:{label}"]) == list(table["gold"] == label)
    for binary in (False, True):
        [(word, size), *_] = model.explain(DOCUMENT, DOCUMENT.relations[4], "Contingency", binary)
        assert word == "Arg2 word “rain”" and size > 0


def test_a_stopped_training_resumes_to_the_same_model(masked_model, monkeypatch, tmp_path):
    monkeypatch.setattr("discdash.encoders.training.loop.CHECKPOINT_SECONDS", -1)

    def stop_after_two(fraction, message):
        if fraction > 0.25:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        fitted(masked_model, stop_after_two, tmp_path, epochs=4)
    messages = []
    resumed = fitted(masked_model, lambda _, text: messages.append(text), tmp_path, epochs=4)
    assert sum(text.startswith("Fine-tuning") for text in messages) == 2
    table = resumed.predict([DOCUMENT])
    assert table.equals(fitted(masked_model, epochs=4).predict([DOCUMENT]))
    assert not table.equals(fitted(masked_model, epochs=4, seed=1).predict([DOCUMENT]))


def test_another_language_gets_fresh_words(masked_model):
    model = fitted(masked_model, language="de", level=2, epochs=1)
    assert model.labels == ["Temporal.Synchronous", "Contingency.Cause"]
    assert model.network.cues == [[], [], []]


def test_the_command_estimates_then_stores_a_run_that_opens_whole(masked_model, cli, home):
    command = ["implicit", "--preset", "finetuned", "--corpus", "sample", "--encoder", masked_model]
    command += ["--scope", "adjacent", "--epochs", 1, "--json"]
    status, output, errors = cli(*command)
    assert status == 0
    assert errors.index("should take") < errors.index("min left")
    assert "should take" not in cli(*command)[2]

    run = open_run(json.loads(output)["run"])
    model, documents = run.model(), load_corpus("sample").split("test")
    assert "NoRel" in model.labels and model.n_features == run.n_features
    pd.testing.assert_frame_equal(model.predict(documents), run.predictions(), check_dtype=False)
    assert model.predict([]).empty and model.probabilities([]).shape == (0, len(model.labels))
    annotated = model.annotate(documents[0])
    assert any(each.origin == "predicted" for each in annotated.relations)
    assert model.annotate(annotated) == annotated
    _, arrays = read_bundle(run.folder / WEIGHTS)
    assert all(name.endswith((".up", ".down")) or "predictions" in name for name in arrays)
    assert not list(home.glob("cache/checkpoints/*"))


def test_an_encoder_with_no_masked_word_head_is_refused(small_encoder):
    with pytest.raises(DiscdashError, match="not a whole masked language model"):
        fitted(small_encoder)


def test_the_estimate_follows_the_work_and_downloads_nothing(monkeypatch, tmp_path):
    monkeypatch.setattr(estimate, "_probe", lambda: 1e10)

    def seconds(layers, encoder=tmp_path, **settings):
        (tmp_path / "config.json").write_text(json.dumps({"dim": 768, "n_layers": layers}))
        config = ImplicitConfig(classifier="finetuned", encoder=encoder, **settings)
        return estimate.finetuning_seconds(config, load_corpus("sample"))

    assert seconds(24) == pytest.approx(2 * seconds(12))
    assert seconds(12, epochs=6) > seconds(12)
    assert seconds(1, tmp_path / "absent") == seconds(12)


def test_settings_with_no_effect_leave_no_trace():
    plain = ImplicitConfig(corpus="sample", classifier="finetuned")
    idle = PRESETS["rutherford-xue"] | PRESETS["best"] | {"fuse": "encoder", "words": "heads"}
    busy = ImplicitConfig(**idle | {"corpus": "sample", "classifier": "finetuned"})
    assert run_id(busy) == run_id(plain) != run_id(replace(plain, seed=1))
    assert busy.label() == "fine-tuned"
    assert command_for(busy) == "discdash implicit --corpus sample --classifier finetuned"
    assert replace(busy, epochs=2, level=2).label() == "fine-tuned · level 2 · 2 epochs"
    linear = ImplicitConfig(corpus="sample")
    assert run_id(replace(linear, seed=1, epochs=9)) == run_id(linear)


@pytest.mark.parametrize("bad", [{"epochs": 0}, {"seed": -1}, {"seed": 1.0}, {"arguments": "arg1"}])
def test_impossible_settings_are_refused(bad):
    with pytest.raises(DiscdashError, match="whole number|needs both"):
        ImplicitConfig(classifier="finetuned", **bad)


def test_without_the_extra_it_gives_the_install_command(monkeypatch, cli):
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    status, _, errors = cli("implicit", "--preset", "finetuned", "--corpus", "sample")
    assert status and "[encoders]" in errors and "should take" not in errors
    with pytest.raises(DiscdashError, match="optional extra"):
        fitted("roberta-base")


@pytest.mark.parametrize(
    ("sense", "count"),
    [("Contingency.Cause.Result", 1), ("Contingency.Cause", 2), ("Contingency.Condition", 3)],
)
def test_a_finer_sense_narrows_the_readings_of_its_label(sense, count):
    example = Example(DOCUMENT, DOCUMENT.relations[0], 0, "Contingency", sense)
    classes = Classes.of(["Contingency", "NoRel"])
    assert classes.allowed(example).sum(axis=1).tolist() == [3, count]
    assert np.exp(classes.log_priors([example])).sum(axis=1) == pytest.approx([1, 1])


def test_dev_corrects_overconfidence_and_favours_a_rare_sense():
    chance, shares = np.random.default_rng(0), np.array([0.85, 0.1, 0.05])
    gold = chance.multinomial(1, shares, 4000).astype(bool)
    evidence = gold + chance.normal(size=gold.shape)  # also each label's true log likelihood
    temperature = best_temperature(2 * evidence, np.log(shares), np.eye(3, dtype=bool), gold)
    assert temperature == pytest.approx(2, abs=0.25)
    logs = np.log(softmax(evidence + np.log(shares), axis=1))
    decisions = Decisions.tuned(logs, gold, shares)
    assert 0.2 < decisions.prior_weight < 0.8
    assert decisions.thresholds == sorted(decisions.thresholds, reverse=True)
    assert decisions.thresholds[2] < 0.2
