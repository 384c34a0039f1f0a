"""The shipped adapters and heads give the same numbers on ONNX Runtime as in torch."""

import numpy as np
import pytest

from discdash.corpus.library import load_corpus
from discdash.encoders.pieces import Pieces
from discdash.pipeline.accurate.encoder import PLAIN_LAYERS
from discdash.pipeline.accurate.windows import EXPLICIT_ANCHOR
from discdash.pipeline.answers import LINKS
from discdash.pipeline.shipped import read_arrays, shipped_models
from discdash.tasks.implicit.cues import READINGS

torch = pytest.importorskip("torch", reason="needs the encoders extra")
transformers = pytest.importorskip("transformers", reason="needs the encoders extra")


@pytest.fixture(autouse=True)
def full_precision_without_gradients(monkeypatch):
    monkeypatch.setattr("discdash.encoders.training.adapters.working_type", lambda: torch.float32)
    with torch.no_grad():
        yield


def restored(network, file):
    from discdash.encoders.training.adapters import restore

    restore(network, read_arrays(shipped_models().path / "accurate" / file)[1])
    return network


def test_pairs_that_share_a_pass_score_as_in_torch(base_weights):
    from discdash.encoders.training.cloze import ClozeNetwork

    pieces = Pieces.of_roberta(base_weights / "tokenizer.json")
    cues = [pieces.of_cues(each.cues.split()) for each in READINGS.values()] + [[]] * len(LINKS)
    model = transformers.AutoModelForMaskedLM.from_pretrained(base_weights)
    network = restored(ClozeNetwork(model, cues, pieces.mask, 8, PLAIN_LAYERS), "pairs.npz")
    pairs = [("It snowed.", "Type <mask> to stay in.", False), ("He ran", "to catch it", True)]
    expected = network([pieces.of_cloze(*pair) for pair in pairs]).cpu().numpy()
    assert shipped_models().accurate[1](pairs) == pytest.approx(expected, abs=0.01)


def test_every_head_of_the_structure_model_scores_as_in_torch(base_weights):
    from discdash.build.structure_network import StructureNetwork, tensor

    model = shipped_models().accurate[0]
    encoder = transformers.AutoModel.from_pretrained(base_weights, add_pooling_layer=False)
    network = restored(StructureNetwork(encoder, model.labels), "structure.npz")
    window, states, _ = next(model.windows(load_corpus("sample").documents[0]))
    [wanted] = network.states([window])
    marks = np.zeros((2, len(window)), int)
    marks[0, 5] = marks[1, 40:42] = EXPLICIT_ANCHOR
    heads, possible = np.arange(len(window)) // 2, window.possible_arcs()
    for found, expected in [
        *((model.heads.tags(name, states), each(wanted)) for name, each in network.taggers.items()),
        (
            model.heads.arcs(window, states)[possible],
            network.arcs(window, wanted)[tensor(possible)],
        ),
        (model.heads.deprels(states, heads), network.deprels(wanted, tensor(heads))),
        (model.heads.senses(states, marks), network.sense(network.anchors(wanted, marks))),
        (model.heads.arguments(window, states, marks), network.arguments(window, wanted, marks)),
    ]:
        np.testing.assert_allclose(found, expected.cpu().numpy(), atol=0.05, rtol=0.005)
