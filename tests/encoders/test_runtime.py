import numpy as np
import pytest
from encoder_support import write_tiny_roberta

from discdash.encoders import graph, runtime
from discdash.encoders.runtime import Encoder, activation_ranges
from discdash.errors import DiscdashError

RNG = np.random.default_rng(0)
SEQUENCES = RNG.integers(5, 200, (4, 30)).tolist()
PLACE = "encoder.layer.1.attention.self.value"
ADAPTERS = {
    f"{PLACE}.down": RNG.normal(0, 0.3, (2, 32)).astype(np.float32),
    f"{PLACE}.up": RNG.normal(0, 0.3, (32, 2)).astype(np.float32),
}


@pytest.fixture
def folder(tmp_path, home):
    return write_tiny_roberta(tmp_path / "roberta")


def test_states_and_word_scores_are_those_of_transformers(folder):
    torch = pytest.importorskip("torch", reason="needs the encoders extra")
    from transformers import AutoModelForMaskedLM

    model = AutoModelForMaskedLM.from_pretrained(folder).requires_grad_(False)
    change = ADAPTERS[f"{PLACE}.up"] @ ADAPTERS[f"{PLACE}.down"]
    model.roberta.get_submodule(PLACE).weight += torch.tensor(change)
    expected = model(torch.tensor(SEQUENCES), output_hidden_states=True)
    encoder = Encoder(folder, ADAPTERS)
    layers = list(encoder.hidden_states(SEQUENCES))
    assert np.allclose(layers, torch.stack(expected.hidden_states).numpy(), atol=1e-4)
    scores = encoder.word_scores(encoder.states(SEQUENCES[0]), [9, 7, 9])
    assert np.allclose(scores, expected.logits[0][:, [9, 7, 9]].numpy(), atol=1e-4)


def test_eight_bits_are_close_and_independent_of_other_sequences(folder):
    encoder = Encoder(folder, ADAPTERS, activation_ranges(folder, ADAPTERS, SEQUENCES[1:]))
    states = encoder.states(SEQUENCES[0])
    assert 0 < np.abs(states - Encoder(folder, ADAPTERS).states(SEQUENCES[0])).mean() < 0.02
    *_, together = encoder.hidden_states(SEQUENCES)
    assert np.allclose(together[0], states, atol=1e-5)


def test_no_two_adjacent_weights_can_saturate_sixteen_bits():
    weight = np.vstack([RNG.normal(size=(50, 64)), np.ones(64), -np.ones(64), np.zeros(64)])
    integers = graph._quantized(weight.astype(np.float32), RNG.random(64))["weight"].astype(int)
    assert 255 * np.abs(integers[:-1] + integers[1:]).max() < 2**15


def test_the_stored_graph_is_reused_and_follows_its_content(folder, home, monkeypatch):
    ranges = activation_ranges(folder, None, SEQUENCES)

    def states(adapters=None):
        return Encoder(folder, adapters, ranges).states(SEQUENCES[0])

    first = states()
    [file] = home.glob("cache/graphs/*.zip")
    whole = file.read_bytes()
    for damaged in (whole[:-500], whole[:5000] + bytes(100) + whole[5100:]):
        file.write_bytes(damaged)
        assert np.array_equal(states(), first)
    with monkeypatch.context() as patch:
        patch.delattr(graph, "layer_graph")
        assert np.array_equal(states(), first)
    monkeypatch.setattr(runtime, "_GRAPHS_KEPT", 2)
    assert not np.allclose(states(ADAPTERS), first)
    write_tiny_roberta(folder, seed=1)
    assert np.abs(states() - Encoder(folder).states(SEQUENCES[0])).mean() < 0.05
    assert len(list(home.glob("cache/graphs/*.zip"))) == 2


def test_what_cannot_be_computed_is_refused(folder):
    with pytest.raises(ValueError, match="is no adapter"):
        Encoder(folder, {f"roberta.{name}": array for name, array in ADAPTERS.items()})
    with pytest.raises(ValueError, match="1 to 512 pieces"):
        Encoder(folder).states([5] * 513)
    (folder / "config.json").write_text('{"model_type": "gpt2"}')
    with pytest.raises(DiscdashError, match="RoBERTa's architecture"):
        Encoder(folder)
    (folder / "model.safetensors").write_bytes(b"cut")
    with pytest.raises(DiscdashError, match="Cannot load the encoder"):
        Encoder(folder)
