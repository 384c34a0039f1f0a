"""Runs through deletion, packing, damage, and the removal of what they need."""

import io
import json
import os
import zipfile

import pytest
from toy_store import store_toy

from discdash.corpus.library import stored_path
from discdash.errors import DiscdashError
from discdash.representations.library import add_representation
from discdash.runs import dependencies, trash
from discdash.runs.identity import run_id
from discdash.runs.packing import pack_run, unpack_run
from discdash.runs.store import list_runs, open_run, scan_runs
from discdash.runs.training import cross_validate, train
from discdash.tasks.implicit.config import ImplicitConfig


@pytest.fixture
def vectors(tmp_path):
    (path := tmp_path / "vectors.txt").write_text("left 1 0\nbroke 0 1\nadded 1 1\n")
    return path


@pytest.fixture
def run(home, vectors):
    store_toy()
    add_representation("mine", vectors)
    return train(ImplicitConfig(corpus="toy", representation="mine", penalty="l2"))


def test_a_deletion_can_be_undone(run, cli):
    scores = run.summary()
    assert "runs restore" in cli("runs", "delete", run.id)[2]
    assert not list_runs() and run.id in cli("runs", "list", "--deleted")[1]
    assert cli("runs", "restore", run.id)[0] == 0
    assert open_run(run.id).summary() == scores and open_run(run.id).model()
    assert not trash.was_deleted(run.id)


def test_the_trash_lets_go_after_a_week_and_remembers_the_deletion(run, home, cli):
    other = train(ImplicitConfig(corpus="toy", penalty="l2"))
    trash.delete_run(run.id)
    os.utime(home / "trash" / run.id, (0, 0))
    trash.delete_run(other.id)
    assert [each.id for each in trash.deleted_runs()] == [other.id]
    assert "not in the trash" in cli("runs", "restore", run.id)[2]
    cli("runs", "purge")
    assert not list(home.glob("trash/*/*")) and trash.was_deleted(run.id)


def repacked(packed, change):
    """`change` maps the files by name to those of the new zip."""
    with zipfile.ZipFile(io.BytesIO(packed)) as source:
        files = {name: source.read(name) for name in source.namelist() if name[-1] != "/"}
    with zipfile.ZipFile(stream := io.BytesIO(), "w") as target:
        for name, content in change(files).items():
            target.writestr(name, content)
    return io.BytesIO(stream.getvalue())


def test_a_packed_run_opens_elsewhere_even_if_zipped_again(run, cli, tmp_path, monkeypatch):
    scores = run.summary()
    again = repacked(
        pack_run(run.id),
        lambda files: {f"{top}/{k}": v for k, v in files.items() for top in ("a b", "__MACOSX")},
    )
    (path := tmp_path / "run.zip").write_bytes(again.read())
    monkeypatch.setenv("DISCDASH_HOME", str(tmp_path / "elsewhere"))
    for _ in range(2):
        assert json.loads(cli("runs", "unpack", path, "--json")[1])["test"] == scores


def test_a_bad_pack_is_refused_and_leaves_nothing(run, home):
    packed = pack_run(run.id)
    trash.delete_run(run.id)

    def with_file(name, content):
        return repacked(packed, lambda files: files | {f"{run.id}/{name}": content})

    for file, message in [
        (io.BytesIO(b"doc,predicted"), "no packed runs"),
        (io.BytesIO(packed[:-40]), "cannot be read"),
        (with_file("../../escaped", b""), "no file of a run"),
        (with_file("model.npz", b""), "model.npz is not as it was written"),
        (with_file("run.json", b"null"), "holds no record"),
        (with_file("run.json", b'{"format": 2}'), "newer discdash"),
    ]:
        with pytest.raises(DiscdashError, match=message):
            unpack_run(file, "theirs.zip")
    assert not list(home.glob("runs/*")) and not (home / "escaped").exists()


def test_null_anywhere_in_a_record_damages_that_run_alone(run):
    record = json.loads((run.folder / "run.json").read_text())
    damaged = [None, [], *(record | {key: None} for key in record if key != "method_version")]
    damaged += [record | {"created": "today"}, record | {"config": {"words": None}}]
    for number, content in enumerate(damaged):
        (folder := run.folder.with_name(f"{number:016x}")).mkdir()
        (folder / "run.json").write_text(json.dumps(content))
    runs, problems = scan_runs()
    assert [each.id for each in runs] == [run.id]
    assert ["is damaged" in each for each in problems] == [True] * len(damaged)


def test_a_removal_names_the_runs_that_lose_by_it(run, vectors):
    store_toy("other", seed=1)
    for loss in (dependencies.loss_of_corpus("toy"), dependencies.loss_of_vectors("mine")):
        assert [each.id for each in loss.runs] == [run.id] and "no longer" in loss.meaning
    assert dependencies.loss_of_corpus("other") == ([], "No stored run depends on it.")
    store_toy("twin")
    add_representation("twin", vectors)
    for loss in (dependencies.loss_of_corpus("toy"), dependencies.loss_of_vectors("mine")):
        assert not loss.runs and "also stored as twin" in loss.meaning


def test_the_same_content_under_a_new_name_is_found_again(run, vectors, cli):
    for removal in (cli("corpus", "remove", "toy"), cli("vectors", "remove", "mine")):
        assert "can no longer" in removal[2] and run.id in removal[2]
    assert dependencies.was_removed("mine") and not dependencies.was_removed("never")
    store_toy("toy", seed=1)  # another corpus takes the name
    assert "mine, were removed" in cli("runs", "evaluate", run.id, "toy")[2]
    stored_path("empty").touch()
    store_toy("renamed")
    add_representation("again", vectors)
    assert cli("runs", "evaluate", run.id, "toy")[0] == 0
    config = dependencies.current_config(run)
    assert (config.corpus, config.representation, run_id(config)) == ("renamed", "again", run.id)
    cross_validate(run)
    assert run.has("cv")


def test_commands_give_differences_and_error_counts(run, cli):
    other = train(ImplicitConfig(corpus="toy", penalty="l2"))
    compare = "runs", "compare", other.id, "--baseline", run.id, "--split", "dev"
    gap = other.summary("dev")["mean_f1"] - run.summary("dev")["mean_f1"]
    rows = json.loads(cli(*compare, "--json")[1])["differences"]
    assert rows[-1]["difference"] == pytest.approx(gap, abs=0.02)
    assert "Temporal" in cli(*compare)[1]
    rows = json.loads(cli("runs", "errors", run.id, "--json")[1])["errors"]
    assert sum(row["count"] for row in rows) == len(run.predictions().query("gold != predicted"))
    assert "Choose from" in cli("runs", "errors", run.id, "--by", "agreement")[2]
