"""What holds for every task in the registry, and for its model."""

import shutil
from dataclasses import replace
from pathlib import Path

import pandas as pd
import pytest
from network_support import tiny_parser_settings
from toy_task import toy_task  # noqa: F401

from discdash.corpus.library import load_corpus
from discdash.errors import DiscdashError
from discdash.evaluation import slices
from discdash.files.storage import read_bundle, read_json, write_bundle, write_json
from discdash.pipeline.shipped import shipped_tier
from discdash.runs.config import config_from_dict, config_to_dict
from discdash.runs.models import MANIFEST, load_model, save_model
from discdash.runs.training import train
from discdash.tasks.model import WEIGHTS, Explaining
from discdash.tasks.registry import TASKS, task_named
from discdash.tasks.scoring import Scorer

QUICK = {"implicit": {"penalty": "l2", "cutoff": 2}}


KINDS = [*TASKS, "toy", "finetuned", *(f"network {x}" for x in TASKS if x != "relations")]


@pytest.fixture(params=KINDS)
def run(request, toy_task):  # noqa: F811
    """One for each kind of model. The light tier's are of the first three kinds."""
    task, settings = request.param, {"corpus": "sample"} | QUICK.get(request.param, {})
    if task == "relations":
        settings = tiny_parser_settings()
    elif task == "finetuned":
        tiny = tiny_parser_settings()
        task, settings = "implicit", {"corpus": "tiny", "preset": task, "encoder": tiny["start"]}
    elif task.startswith("network"):
        network = train(config_from_dict("relations", tiny_parser_settings()))
        task, settings = task.split()[1], {"corpus": "tiny", "network": network.id}
    return train(config_from_dict(task, settings))


def held_out(run):
    return load_corpus(run.corpus_name).split("test")


@pytest.fixture
def copy(run, tmp_path):
    return replace(run, folder=Path(shutil.copytree(run.folder, tmp_path / run.id)))


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """Shared by these tests only: others could not open the toy task's run."""
    monkeypatch.setenv("DISCDASH_HOME", str(tmp_path_factory.getbasetemp() / "contract"))


def test_a_config_takes_a_path_and_survives_as_plain_data(run):
    config = replace(run.config, corpus=Path("some/folder"))
    assert config.corpus == str(Path("some/folder"))
    assert config_from_dict(run.task, config_to_dict(config)) == config
    assert config.with_resources(lambda kind, name: name).canonical() == config.canonical()
    for preset in task_named(run.task).presets:
        assert config_from_dict(run.task, {"preset": preset}).task == run.task


def test_a_config_keeps_and_names_what_it_learns_from(run):
    for preset in {"", *task_named(run.task).presets} - {"shipped"}:  # which learns nothing
        given = {"preset": preset, "also": ["other"], "share": 25, "share_seed": 2}
        config = config_from_dict(run.task, given).canonical()
        assert config.label().endswith("with other · 25% of train, seed 2")


def test_predictions_have_what_the_task_declares(run):
    task, table = task_named(run.task), run.predictions("test")
    assert len(table) and not table.duplicated(list(task.key)).any()
    scores = Scorer(task, run.labels).scores(table)
    [headline] = scores[scores["metric"] == task.headline].itertuples()
    assert headline.low <= headline.value <= headline.high
    assert run.summary("test")[task.headline] == pytest.approx(headline.value, abs=0.01)
    for aspect in [None, *list(task.aspects(run.labels))[1:]]:
        labelled = task.with_outcomes(task.paired(table, table)[0], aspect)
        for column, _ in task.slicings.values():
            errors = slices.error_counts(labelled, column)["count"].sum()
            assert errors >= slices.is_error(labelled).sum()


def test_each_metric_across_corpora_agrees_with_the_summary_and_has_a_baseline(run):
    task, table = task_named(run.task), run.predictions("test")
    scorer, summary = Scorer(task, run.labels), run.summary()
    for metric, about in task.metrics.items():
        assert scorer.mean([table, table], metric).value == pytest.approx(summary[metric], abs=0.01)
        assert (summary["baseline"].get(metric, 0) > 0) == bool(about.baseline)
    if (labels := task.example_labels(run.config, held_out(run))) is not None:
        assert len(labels) == run.summary()["n"]


def test_a_loaded_model_predicts_what_the_fitted_one_did(run):
    loaded = run.model()
    assert (loaded.labels, loaded.n_features) == (run.labels, run.n_features)
    again = loaded.predict(held_out(run))
    pd.testing.assert_frame_equal(again, run.predictions("test"), check_dtype=False)
    assert loaded.predict([]).empty


def test_annotating_keeps_the_words_and_is_idempotent(run):
    document = held_out(run)[0]
    annotated = run.model().annotate(document)
    assert (annotated.id, annotated.sentences) == (document.id, document.sentences)
    assert run.model().annotate(annotated) == annotated


def test_a_model_that_explains_names_its_reasons(run):
    row = run.predictions("test").to_dict("records")[0]
    document = load_corpus(run.corpus_name).by_id[row["doc"]]
    example = task_named(run.task).example(document, row)
    assert len(example) == 2 if isinstance(example, tuple) else example.arg2
    if isinstance(model := run.model(), Explaining):
        sizes = [abs(size) for _, size in model.explain(document, example)]
        assert sizes and sizes == sorted(sizes, reverse=True)


def test_a_changed_resource_stops_the_weights(run, tmp_path, monkeypatch):
    model, kind = run.model(), type(run.config)
    monkeypatch.setattr(kind, "resources", lambda self: {"encoder": "before"})
    save_model(model, run.config, tmp_path / "saved")
    assert load_model(tmp_path / "saved", run.config).labels == model.labels
    monkeypatch.setattr(kind, "resources", lambda self: {"encoder": "after"})
    with pytest.raises(DiscdashError, match="encoder has changed"):
        load_model(tmp_path / "saved", run.config)


def test_any_truncated_or_missing_file_gives_a_message(copy):
    for name in [*read_json(copy.folder / MANIFEST)["files"], MANIFEST]:
        whole = (file := copy.folder / name).read_bytes()
        file.write_bytes(whole[: len(whole) // 2])
        with pytest.raises(DiscdashError, match=f"{copy.id} .* is damaged"):
            copy.model()
        file.write_bytes(whole)
    assert copy.model().labels == copy.labels
    for name in read_json(copy.folder / MANIFEST)["files"]:
        (copy.folder / name).unlink()
    with pytest.raises(DiscdashError, match="is damaged"):
        load_model(copy.folder, copy.config)


@pytest.mark.parametrize("tier", ["light", "accurate"])
def test_the_shipped_models_are_intact_runs_without_the_corpora_s_annotation(tier):
    for shipped in shipped_tier(tier).runs:
        assert shipped.model().labels == shipped.labels and not shipped.evaluations()


def test_a_newer_format_is_refused(copy):
    write_json(copy.folder / MANIFEST, {"format": 2})
    with pytest.raises(DiscdashError, match="newer discdash"):
        copy.model()


@pytest.mark.parametrize("run", ["implicit", "connectives"], indirect=True)
def test_weights_alone_have_a_version_and_are_checked_too(copy):
    (copy.folder / MANIFEST).unlink()
    assert copy.model().labels == copy.labels
    header, arrays = read_bundle(file := copy.folder / WEIGHTS)
    write_bundle(file, header | {"format": header["format"] + 1}, arrays)
    with pytest.raises(DiscdashError, match="newer discdash"):
        copy.model()
    file.write_bytes(file.read_bytes()[:100])
    with pytest.raises(DiscdashError, match="is damaged"):
        copy.model()
