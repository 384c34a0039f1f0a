import io
import json
import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest
from network_support import tiny_parser_settings

import discdash
from discdash.corpus.library import load_corpus, stored_path
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.errors import DiscdashError
from discdash.network.arguments import anchor_marks
from discdash.network.windows import SIGNAL_ANCHOR
from discdash.progress import silent
from discdash.runs.config import config_from_dict
from discdash.runs.identity import run_id
from discdash.runs.packing import pack_run, unpack_run
from discdash.runs.training import cross_validate, train
from discdash.sweeps.cells import Cell
from discdash.sweeps.cluster_inputs import Shipment
from discdash.tasks.registry import task_named
from discdash.tasks.relations.config import RelationsConfig
from discdash.tasks.scoring import Scorer

TEXT = "We left because it rained. The road was wet."


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    monkeypatch.setenv("DISCDASH_HOME", str(tmp_path_factory.getbasetemp() / "relations"))


@pytest.fixture
def run():
    return train(RelationsConfig(**tiny_parser_settings()))


def stored(name, documents, language="en"):
    write_corpus(make_corpus(name, documents, language), stored_path(name))
    return name


def test_the_exported_heads_give_what_torch_does(run):
    import torch

    from discdash.network.heads import all_heads

    runner = run.model().network.runner
    weights = runner.weights
    heads = all_heads(32, weights.labels, [len(each) for each in weights.cues])
    heads.load_state_dict({name: torch.tensor(x) for name, x in weights.part("heads.").items()})
    encoded = next(runner.windows(load_corpus("tiny").documents[0]))
    window, rows = encoded.window, len(encoded.window)
    anchors = anchor_marks(window, [(2,), (5, 6), (9,)], SIGNAL_ANCHOR)
    distances, sentence_distances = window.anchor_distances(anchors)
    cue_count = sum(map(len, weights.cues))
    further = {
        "syntax": {"arc_distances": window.distances()},
        "deprel": {"heads": np.arange(rows)[::-1].copy()},
        "signal": {"spans": np.array([[1, 1], [2, 4], [5, 5]])},
        "sense": {"anchors": anchors},
        "inner": {},
        "argument": {"anchors": anchors, "distances": distances}
        | {"sentence_distances": sentence_distances},
        "gap": {"cue_scores": np.ones((rows, cue_count), np.float32)},
    }
    for name, inputs in further.items():
        inputs = {"states": encoded.states, **inputs}
        with torch.no_grad():
            expected = heads[name](*map(torch.tensor, inputs.values()))
        expected = expected if isinstance(expected, tuple) else [expected]
        for found, wanted in zip(runner.head(name, **inputs), expected, strict=True):
            assert np.allclose(found, wanted.numpy(), atol=1e-4), name


def test_training_that_is_stopped_resumes_to_the_same_network(run, tmp_path, monkeypatch):
    from discdash.encoders.training import loop

    def stop_halfway(fraction, message):
        if fraction > 0.45:
            raise KeyboardInterrupt

    monkeypatch.setattr(loop, "CHECKPOINT_SECONDS", 0)
    corpus, kind = load_corpus("tiny"), type(run.model())
    splits = corpus.split("train"), corpus.split("dev")
    with pytest.raises(KeyboardInterrupt):
        kind.fit(run.config, *splits, "en", stop_halfway, tmp_path)
    steps = []
    resumed = kind.fit(run.config, *splits, "en", lambda done, _: steps.append(done), tmp_path)
    assert min(done for done in steps if done) > 0.45
    for name, array in run.model().network.weights.parameters.items():
        assert np.array_equal(resumed.network.weights.parameters[name], array), name


def test_a_packed_run_analyses_text_elsewhere_with_no_torch(run, tmp_path, monkeypatch):
    packed = pack_run(run.id)
    expected = discdash.analyze(TEXT, runs=[run]).to_dict()
    monkeypatch.setenv("DISCDASH_HOME", str(tmp_path))
    unpack_run(io.BytesIO(packed), "run.zip")
    script = (
        f"import json, sys, discdash; found = discdash.analyze({TEXT!r}, runs=[{run.id!r}]);"
        "print(json.dumps([found.to_dict(), 'torch' in sys.modules]))"
    )
    assert json.loads(subprocess.check_output([sys.executable, "-c", script])) == [expected, False]
    assert expected["tier"] == "own" and len(expected["implicit"]) == 1


def test_it_goes_on_from_another_run_on_a_corpus_of_pairs_and_is_compared_with_it(run, cli):
    pairs = [
        replace(
            each, connectives=(), relations=tuple(x for x in each.relations if x.type == "implicit")
        )
        for each in load_corpus("sample").split("train")[5:7]
    ]
    options = ["--corpus", "tiny", "--also", stored("pairs", pairs), "--epochs", 1, "--json"]
    status, output, errors = cli("relations", "--start", run.id, *options)
    assert status == 0 and "Training should take" in errors
    further = discdash.open_run(json.loads(output)["run"])
    before, after = (each.model().network.weights for each in (run, further))
    assert after.labels.senses == before.labels.senses
    assert set(before.fingerprints) < set(after.fingerprints)
    change = np.abs(
        after.part("")["heads.syntax.upos.weight"] - before.part("")["heads.syntax.upos.weight"]
    )
    assert 0 < change.max() < 0.01
    scorer = Scorer(task_named("relations"), run.labels)
    [row] = scorer.differences(further.predictions(), run.predictions()).itertuples()
    expected = further.summary()["relations"] - run.summary()["relations"]
    assert row.difference == pytest.approx(expected, abs=0.02)


def test_runs_on_different_texts_are_not_compared(run):
    with pytest.raises(DiscdashError, match="different examples"):
        task_named("relations").paired(run.predictions("test"), run.predictions("dev"))


def test_the_user_s_signals_are_part_of_a_network_s_id_and_of_no_other(home):
    configs = [
        config_from_dict("connectives", {"corpus": "sample", **settings})
        for settings in ({"preset": "shipped"}, {})
    ]
    before = [run_id(config) for config in configs]
    home.mkdir(exist_ok=True)
    (home / "signals.tsv").write_text("type\tform\tsenses\tphrases\naltlex\tadverbial\t\tergo\n")
    assert [run_id(config) in before for config in configs] == [False, True]


def test_a_cluster_s_worker_gets_the_network_that_a_cell_names(run, tmp_path, monkeypatch):
    config = config_from_dict("connectives", {"corpus": "tiny", "network": run.id})
    shipment, expected = Shipment(silent), train(config)
    request, places = shipment.pack(Cell(config))
    for place in places:
        (tmp_path / place).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / place).write_bytes(shipment.files[place])
    monkeypatch.setenv("DISCDASH_HOME", str(tmp_path))
    assert train(config_from_dict("connectives", request["settings"])).id == expected.id


def test_a_corpus_of_pairs_with_labels_of_its_own_gives_a_parser_of_pairs():
    def relabelled(document):
        pairs = [x for x in document.relations if x.type == "implicit"]
        own = (replace(x, senses=("ab"[at % 2] + ".1.x",)) for at, x in enumerate(pairs))
        return replace(document, connectives=(), relations=tuple(own))

    settings = tiny_parser_settings()
    name = stored("own", map(relabelled, load_corpus("tiny").documents))
    run = train(RelationsConfig(**settings | {"corpus": name, "epochs": 1}))
    table = run.predictions()
    assert set(table["predicted"]) <= {"a.1.x", "b.1.x"} and (table["gold"] != "").all()
    analysis = discdash.analyze(TEXT, runs=[run], encoder=False)
    assert analysis.tier == "light" and analysis.connectives[0].text == "because"
    assert set(analysis.implicit[0].probabilities) == {"a.1.x", "b.1.x", "NoRel"}


@pytest.mark.parametrize("task", ["connectives", "explicit", "implicit", "relations"])
def test_a_network_is_never_scored_on_its_training_text(run, task):
    scored = train(config_from_dict(task, {"corpus": "tiny", "network": run.id}))
    assert [each.split for each in scored.evaluations()] == ["dev", "test"]
    assert "train of tiny is not scored" in scored.warnings[-1]
    moved = [replace(each, split="test") for each in load_corpus("tiny").split("train")]
    with pytest.raises(DiscdashError, match="was trained on 100% of this text"):
        train(replace(scored.config, corpus=stored("moved", moved)))
    with pytest.raises(DiscdashError, match="cannot be cross-validated.*was trained on"):
        cross_validate(scored)


@pytest.mark.parametrize(
    "command",
    [
        ["evaluate", "sample", "--split", "train"],
        ["explicit", "--preset", "shipped", "--corpus", "seen"],
    ],
)
def test_the_shipped_models_are_refused_on_their_training_text(cli, command):
    stored("seen", load_corpus("sample").split("train"))
    status, _, errors = cli(*command)
    assert status == 1 and "trained on 100% of this text" in errors


def test_what_cannot_be_started_from_is_refused_with_the_remedy(small_encoder):
    settings = tiny_parser_settings()
    french = stored("french", load_corpus("tiny").documents, "fr")
    with pytest.raises(DiscdashError, match="not in the language of the shipped network"):
        train(RelationsConfig(corpus=french))
    with pytest.raises(DiscdashError, match="lacks RoBERTa's architecture"):
        train(RelationsConfig(**settings | {"start": str(small_encoder)}))
