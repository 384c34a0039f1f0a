import shutil

import numpy as np
import pytest
from encoder_support import write_tiny_roberta

from discdash import encoders
from discdash.corpus.library import load_corpus
from discdash.encoders import frozen
from discdash.encoders.encodings import transient
from discdash.errors import DiscdashError
from discdash.runs.training import train
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import examples_of

SENTENCES = [("We", "left", "."), ("It", "was", "late", "and", "we", "were", "tired", "."), ("Go",)]


@pytest.fixture
def roberta(tmp_path, home, monkeypatch):
    """An encoder's folder, on the plain install."""
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    return write_tiny_roberta(tmp_path / "roberta")


@pytest.fixture
def encoder(roberta):
    return frozen.load_encoder(str(roberta))


def test_another_architecture_runs_on_torch_or_gives_the_command(small_encoder, home, monkeypatch):
    encoder = frozen.load_encoder(str(small_encoder))
    assert [rows.shape for rows in encoder.word_vectors(SENTENCES)] == [(3, 16), (8, 16), (1, 16)]
    assert next(encoder.cloze_states([("We left.", "[MASK]")])).shape == (4, 16)
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    config = ImplicitConfig(representation="cloze", encoder=small_encoder)
    assert 'pip install ".[encoders]"' in config.obstacle(load_corpus("sample"))


def test_a_sentences_vectors_do_not_depend_on_its_batch(encoder):
    with transient():
        together = list(encoder.word_vectors(SENTENCES))
    with transient():
        alone = [next(encoder.word_vectors([words])) for words in SENTENCES]
    assert [len(rows) for rows in together] == [3, 8, 1]
    assert np.allclose(np.vstack(together), np.vstack(alone), atol=5e-3)


def test_a_sentence_longer_than_the_models_window_is_encoded_whole(encoder):
    [rows] = encoder.word_vectors([["unbelievably", "\u200b"] * 300])
    assert len(rows) == 600
    assert np.isfinite(rows).all()
    [states] = encoder.cloze_states([("word " * 900, "<mask> " * 900)])
    assert np.isfinite(states).all()


def test_interrupted_encoding_resumes(encoder, monkeypatch):
    monkeypatch.setattr(frozen, "_WORDS_PER_STEP", 1)
    batches = []

    def stop_at_the_third(fraction, message):
        batches.append(fraction)
        if len(batches) == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        list(encoder.word_vectors(SENTENCES, stop_at_the_third))
    assert len(list(encoder.word_vectors(SENTENCES, stop_at_the_third))) == 3
    assert len(batches) == 4


def test_transient_text_leaves_nothing_on_disk(encoder, home):
    with transient():
        [rows] = encoder.span_vectors([(SENTENCES[1], [(3, 4), (0, 2)])])
    assert len(rows) == 2
    assert not list(home.rglob("*.sqlite"))


@pytest.mark.parametrize(
    "settings",
    [
        {"representation": "encoder"},
        {"representation": "encoder", "composition": "product", "words": "heads"},
        {"representation": "cloze", "fuse": "onehot"},
    ],
)
def test_encoder_runs_learn_and_explain_themselves(roberta, settings):
    config = ImplicitConfig(corpus="sample", encoder=roberta, penalty="l2", cutoff=2, **settings)
    run = train(config)
    fitted, model = run.summary("train"), run.model()
    assert fitted["mean_f1"] > fitted["mean_baseline_f1"]
    example = examples_of(load_corpus("sample").split("test"))[0]
    added = model.explain(example.document, example.relation, model.labels[0])
    [logits] = model.logits([(example.document, example.relation)])
    total = sum(value for _, value in added) + model.bias[len(model.labels)]
    assert total == pytest.approx(logits[0], abs=1e-3)


def test_a_folder_with_no_model_is_a_clear_error(small_encoder, home, tmp_path):
    with pytest.raises(DiscdashError, match="Cannot load the encoder"):
        list(frozen.load_encoder(str(tmp_path)).word_vectors(SENTENCES))


def test_a_folder_without_its_tokenizer_is_refused(small_encoder, home, tmp_path):
    partial = shutil.copytree(
        small_encoder, tmp_path / "partial", ignore=shutil.ignore_patterns("tok*", "vocab*")
    )
    with pytest.raises(DiscdashError, match="incomplete: its tokenizer has 5 word pieces"):
        frozen.load_encoder(str(partial)).span_vectors([(["word"], [(0, 1)])])


def test_truncated_weights_are_refused(small_encoder, home, tmp_path):
    weights = shutil.copytree(small_encoder, tmp_path / "cut") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-100])
    with pytest.raises(DiscdashError, match="Cannot load the encoder"):
        frozen.load_encoder(str(weights.parent)).span_vectors([(["word"], [(0, 1)])])
