import io
import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest

import discdash
from discdash.corpus.library import load_corpus, stored_path
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.errors import DiscdashError
from discdash.runs import store, training
from discdash.runs.identity import run_id
from discdash.runs.packing import pack_run
from discdash.runs.trash import delete_run
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.model import ImplicitModel

QUICK = ImplicitConfig(corpus="sample", penalty="l2", cutoff=2)


def keep(name, documents):
    write_corpus(make_corpus(name, documents), stored_path(name))
    return replace(QUICK, corpus=name)


def test_identity_follows_content_and_method_and_not_names(home, monkeypatch):
    documents = load_corpus("sample").documents
    usual = run_id(QUICK)
    assert run_id(keep("copy", documents)) == usual
    assert run_id(replace(QUICK, syntax="ud", parse="predicted", encoder="unused")) == usual
    assert run_id(keep("copy", documents[1:])) != usual
    assert run_id(replace(QUICK, normalization="none")) != usual
    monkeypatch.setattr(ImplicitConfig, "method_version", 99)
    assert run_id(QUICK) != usual


def test_changed_vectors_make_another_run_and_stop_the_old_weights(home, tmp_path):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text("the 0.1 0.2\na 0.3 0.1\nwas 0.9 0.4\n")
    config = replace(QUICK, representation=str(vectors))
    run = training.train(config)
    vectors.write_text("the 0.5 0.2\na 0.3 0.1\nwas 0.9 0.45\n")
    assert store.find_run(config) is None
    assert len(store.open_run(run.id).predictions("test"))
    with pytest.raises(DiscdashError, match="representation has changed"):
        run.model()


def test_a_failure_while_saving_leaves_no_run(home, monkeypatch):
    def fail(self, path):
        raise OSError("disk full")

    monkeypatch.setattr(ImplicitModel, "save", fail)
    with pytest.raises(OSError, match="disk full"):
        training.train(QUICK)
    assert list((home / "runs").iterdir()) == []


def test_a_packed_run_holds_no_pickle_and_opens_in_another_store(home):
    run = training.train(QUICK)
    scores, packed = run.summary(), pack_run(run.id)
    delete_run(run.id)
    assert store.list_runs() == []
    zipfile.ZipFile(io.BytesIO(packed)).extractall(home / "runs")
    assert store.find_run(QUICK).summary() == scores
    with np.load(run.folder / "model.npz", allow_pickle=False) as arrays:
        assert all(arrays[name].dtype != object for name in arrays.files)


@pytest.mark.parametrize(
    ("content", "message"), [("{", "is damaged"), ('{"format": 2}', "needs a newer discdash")]
)
def test_a_run_that_cannot_be_opened_is_reported_and_kept(home, cli, content, message):
    folder = store.run_folder("0123456789abcdef")
    folder.mkdir(parents=True)
    (folder / "run.json").write_text(content)
    status, _, errors = cli("runs", "list")
    assert (status, message in errors) == (0, True)
    assert (folder / "run.json").read_text() == content


@pytest.mark.parametrize("identifier", ["..", "", "0123456789abcdef"])
def test_only_a_stored_run_can_be_deleted(home, identifier):
    with pytest.raises(DiscdashError, match="discdash runs list"):
        delete_run(identifier)


def test_cross_validation_predicts_each_document_once_and_never_trains_on_it(home, monkeypatch):
    run = training.train(QUICK)
    seen, fit = [], ImplicitModel.fit

    def spy(config, train, dev, *rest):
        assert not {each.id for each in train} & {each.id for each in dev}
        seen.append({document.id for document in train + dev})
        return fit(config, train, dev, *rest)

    monkeypatch.setattr(ImplicitModel, "fit", spy)
    training.cross_validate(run)
    pooled = run.predictions("cv")
    assert len(pooled) == sum(len(run.predictions(split)) for split in ("train", "dev", "test"))
    assert not pooled.duplicated(["doc", "relation"]).any()
    for fold, rows in pooled.groupby("fold"):
        assert seen[fold].isdisjoint(rows["doc"])
    assert len(seen) == 5


def test_a_run_is_scored_on_another_corpus(home, cli):
    run = training.train(QUICK)
    keep("other", [replace(each, split="a/b") for each in load_corpus("sample").split("test")])
    status, output, _ = cli("runs", "evaluate", run.id, "other", "--json")
    assert (status, json.loads(output)["a/b"]) == (0, run.summary("test"))
    assert [each.split for each in run.evaluations()] == ["train", "dev", "test", "a/b"]


def test_no_dev_split_and_an_untrained_sense_are_warnings(home):
    def without_temporal(document):
        kept = tuple(each for each in document.relations if each.sense() != "Temporal")
        return replace(document, relations=kept)

    sample = load_corpus("sample")
    run = training.train(
        keep("gaps", [*map(without_temporal, sample.split("train")), *sample.split("test")])
    )
    assert "Temporal" not in run.labels
    assert "no dev split" in " ".join(run.warnings)
    assert "No training example has the sense Temporal" in " ".join(run.warnings)
    assert "Temporal" in set(run.predictions("test")["gold"])


def test_the_public_api_shares_the_store_with_the_command_line(home, cli):
    run = discdash.train(discdash.ImplicitConfig(penalty="l2", cutoff=2))
    assert [each.id for each in discdash.list_runs()] == [run.id]
    assert json.loads(cli("runs", "show", run.id, "--json")[1])["test"] == run.summary("test")
    assert all(getattr(discdash, name) for name in discdash.__all__)


def test_a_run_trained_from_a_relative_path_works_from_another_folder(home, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "vectors.txt").write_text("the 0.1 0.2\na 0.3 0.1\nwas 0.9 0.4\n")
    run = training.train(replace(QUICK, representation="vectors.txt", fuse=("vectors.txt:heads",)))
    monkeypatch.chdir(home)
    assert store.open_run(run.id).model().n_features == 8


def test_a_corpus_with_no_train_split_is_told_how_to_get_one(home):
    config = keep("held-out", load_corpus("sample").split("test"))
    with pytest.raises(DiscdashError, match="held-out@seeded"):
        training.train(config)
    assert training.train(replace(config, corpus="held-out@seeded")).has("test")
