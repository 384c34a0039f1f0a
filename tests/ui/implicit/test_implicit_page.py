import json
import shlex
from dataclasses import replace

import pytest
from toy_store import AWKWARD, store_toy
from ui_support import open_page, page_text, table_with

from discdash.jobs import queue
from discdash.runs import training
from discdash.runs.store import find_run, list_runs, save_run
from discdash.tasks.implicit.config import ImplicitConfig

pytestmark = pytest.mark.usefixtures("toy", "idle_queue")

ONE_MODEL = {"representation": "onehot", "composition": "concat"}


def opened(**query):
    return open_page("implicit", **{"corpus": "toy"} | query)


def queued():
    return sorted(job.label for job in queue.list_jobs() if job.active)


def scores(app):
    return table_with(app, "Model").set_index("Model")


def test_it_opens_on_a_comparison_whose_scores_are_the_runs_own():
    app = opened()
    assert len(app.get("vega_lite_chart")) == 4
    assert AWKWARD in page_text(app)
    summary = find_run(ImplicitConfig(corpus="toy", composition="product")).summary()
    for metric in ("f1", "precision", "recall"):
        app.selectbox(key="metric").set_value(metric).run()
        cell = scores(app).loc["onehot · product · l2", "Temporal (n = 12)"]
        assert float(cell.split()[0]) == pytest.approx(summary[metric]["Temporal"], abs=0.06)
        baseline = {"f1": "40.0", "precision": "25.0", "recall": "100.0"}[metric]
        assert scores(app).loc["trivial baseline", "Temporal (n = 12)"] == baseline
    assert not queued()


def test_differences_are_from_the_chosen_baseline():
    product, concat = (
        find_run(ImplicitConfig(corpus="toy", composition=each)) for each in ("product", "concat")
    )
    table = table_with(opened(baseline=product.id), "model").set_index(["model", "sense"])
    gap = concat.summary()["mean_f1"] - product.summary()["mean_f1"]
    assert table.loc[("onehot · concat · l2", "all"), "difference"] == pytest.approx(gap, abs=0.02)
    assert {"t-test p", "Wilcoxon p", "low", "high"} <= set(table.columns)


def test_changed_settings_show_no_old_scores_and_wait_for_a_click():
    app = opened(**ONE_MODEL)
    app.button_group(key="normalization").set_value(["none"]).run()
    assert not app.dataframe and not queued()
    app.button(key="train").click().run()
    assert queued() == ["onehot · concat · none"]
    assert app.get("progress")


def test_a_first_visit_trains_by_itself_but_not_after_a_cancellation():
    store_toy("fresh", seed=1)
    app = opened(corpus="fresh")
    opened(corpus="fresh")
    assert len(queued()) == 4
    app.button(key="train.cancel").click().run()
    reloaded = opened(corpus="fresh")
    assert not queued()
    assert reloaded.button(key="train").label == "Train 4 models"


def test_a_link_to_a_large_grid_asks_first():
    app = opened(normalization=["none", "l2", "segment"], penalty=["l1", "l2"])
    assert not queued()
    assert app.button(key="train").label == "Train 20 models"
    assert "4 combinations left out" in page_text(app)


def test_a_grid_past_the_limit_is_refused_with_its_size():
    app = opened(
        cutoff=list("01235"),
        penalty=["l1", "l2"],
        arguments=["both", "arg1", "arg2"],
        normalization=["none", "l2", "segment"],
    )
    assert "360 models" in page_text(app)


@pytest.mark.parametrize("key", ["corpus", "on", "representation", "fuse", "encoder"])
def test_a_visitor_cannot_name_a_path(key, tmp_path, monkeypatch):
    monkeypatch.setattr("discdash.ui.context.paths_allowed", lambda: False)
    monkeypatch.setattr("discdash.encoders.missing_reason", lambda: None)
    monkeypatch.setattr("discdash.corpus.library.default_corpus", lambda: "toy")
    vectors = tmp_path / "v.txt"
    vectors.write_text("left 1 0\nbroke 0 1\n")
    app = opened(**{key: str(vectors)})
    assert "not available" in app.warning[0].value
    assert "v.txt" not in app.code[0].value and not queued()


def test_what_the_corpus_cannot_support_is_disabled_with_the_reason():
    app = opened(words="heads", **ONE_MODEL)
    assert app.button_group(key="syntax").options == ["UD"]
    assert "productions" not in app.multiselect(key="extra").options
    for reason in ("no constituent trees", "no parser for the language", "level-2 sense"):
        assert reason in page_text(app)
    assert queued() == ["onehot · concat · l2 · UD heads"]


def test_a_corpus_without_relation_types_opens_on_its_untyped_relations():
    def untyped(document):
        relations = tuple(replace(each, type="unknown") for each in document.relations)
        return replace(document, relations=relations)

    store_toy("untyped", change=untyped)
    opened(corpus="untyped", **ONE_MODEL)
    assert queued() == ["onehot · concat · l2 · untyped"]


def test_only_fine_tuning_is_disabled_without_the_extra(monkeypatch):
    monkeypatch.setattr("discdash.encoders.find_spec", lambda name: None)
    app = opened()
    assert "encoder's state at the gap" in app.multiselect(key="representation").options
    assert "pip install" in page_text(app)


@pytest.mark.parametrize(
    "choice", [{"preset": "finetuned"}, {"classifier": ["maxent", "finetuned"]}]
)
def test_fine_tuning_is_one_row_that_waits_for_a_click_after_its_estimate(choice, monkeypatch):
    monkeypatch.setattr("discdash.encoders.missing_reason", lambda: None)
    monkeypatch.setattr("discdash.tasks.implicit.finetuned.estimate._probe", lambda: 1e15)
    app = opened(**choice)
    assert "under a minute on this machine" in app.info[0].value and not queued()
    app.button(key="train").click().run()
    assert queued() == ["fine-tuned"]


def test_the_syntax_framework_is_disabled_until_heads_are_chosen():
    app = opened(**ONE_MODEL)
    assert app.button_group(key="syntax").disabled and "Only heads use" in page_text(app)
    app.button_group(key="words").set_value(["all", "heads"]).run()
    assert not app.button_group(key="syntax").disabled and "Only heads use" not in page_text(app)


def test_extra_features_are_compared_one_by_one():
    opened(extra=["modality", "numbers"], extras=["without", "each"], **ONE_MODEL)
    assert [label.split(" · ")[-1] for label in queued()] == ["+ modality", "+ numbers"]


def test_a_missing_lexicon_is_one_click_to_fetch(monkeypatch):
    monkeypatch.setattr("discdash.tasks.implicit.lexicons._in_nltk_data", lambda name: False)
    app = opened(extra="polarity", **ONE_MODEL)
    assert "stand-in for the MPQA lexicon" in page_text(app)
    assert list(scores(app).index) == ["onehot · concat · l2", "trivial baseline"]
    app.button(key="fetch-mpqa").click().run()
    assert [job.arguments for job in queue.list_jobs()] == [{"name": "mpqa"}]


@pytest.mark.parametrize(("query", "size"), [({"split": "cv"}, 152), ({"on": "other"}, 48)])
def test_a_run_is_cross_validated_or_scored_elsewhere_on_request(query, size):
    store_toy("other", seed=2)
    app = opened(**query, **ONE_MODEL)
    assert not app.dataframe
    app.button(key="evaluate").click().run()
    [job] = queue.list_jobs()
    run = find_run(ImplicitConfig(corpus="toy"))
    if "on" in query:
        assert job.arguments["corpus"] == "other"
        training.evaluate(run, "other")
    else:
        assert job.arguments["action"] == "cv"
        training.cross_validate(run)
    assert f"Mean binary F1 (n = {size})" in scores(app.run())


def test_an_imported_run_is_a_further_row(toy):
    own = find_run(ImplicitConfig(corpus="toy"))
    tables = {"test": own.predictions().filter(regex="^(?![pq]:)")}
    theirs = save_run("ab" * 8, own.config, toy, own.labels, tables, label=AWKWARD, warnings=["Hm"])
    app = opened(imported=theirs.id, **ONE_MODEL)
    assert scores(app).index[1].startswith(AWKWARD)
    assert (app.dataframe[1].value["difference"] == 0).all()
    assert app.warning[0].value == "Hm"
    assert "imported" not in {menu.key for each in app.expander for menu in each.multiselect}
    assert len(scores(app.multiselect(key="imported").set_value([]).run())) == 2


def test_the_commands_reproduce_the_runs(cli):
    app = opened()
    *lines, effects, compare = app.code[0].value.splitlines()
    answers = [json.loads(cli(*shlex.split(line)[1:], "--json")[1]) for line in lines]
    assert {each["run"] for each in answers} == {run.id for run in list_runs("implicit")}
    assert all(each["cached"] for each in answers)
    rows = json.loads(cli(*shlex.split(compare)[1:], "--json")[1])["differences"]
    assert [row["low"] for row in rows] == pytest.approx(list(table_with(app, "model")["low"]))
    found = json.loads(cli(*shlex.split(effects)[1:], "--json")[1])
    shown = table_with(app, "factor").to_dict("records")
    assert [row["factor"] for row in shown] == ["representation", "composition"]
    assert all(a.items() <= b.items() for a, b in zip(shown, found["effects"], strict=True))
    assert found["sentence"] in page_text(app)


def test_an_unclear_effect_is_cross_validated_in_one_click():
    app = opened().button(key="effects-cv").click().run()
    assert app.query_params["split"] == "cv" and app.get("progress")
    assert [job.arguments["action"] for job in queue.list_jobs()] == ["cv"] * 4


def test_a_link_opens_the_errors_of_a_bar_and_a_cell():
    run = find_run(ImplicitConfig(corpus="toy", composition="product"))
    text = page_text(opened(bar=f"{run.id}:Temporal", cell=f"{run.id}:all"))
    for classifier in ("Temporal", "multi-class"):
        assert f"Errors of one-hot words, product: its {classifier} classifier" in text


def test_a_job_says_what_it_waits_for():
    queue.submit(ImplicitConfig(corpus="toy", cutoff=3))
    text = page_text(opened(normalization="none", **ONE_MODEL))
    assert "Waiting behind 1 other job: onehot · concat · l2 · cut-off 3" in text


def test_the_sample_corpus_says_what_it_is_and_offers_gum():
    app = opened(corpus="sample", composition="")
    assert "model-written and model-labelled" in page_text(app)
    app.button(key="get-gum").click().run()
    assert queued() == ["Downloading GUM"]
    store_toy("gum")
    assert app.run().query_params["corpus"] == "gum"
    assert "model-written" not in page_text(app)
