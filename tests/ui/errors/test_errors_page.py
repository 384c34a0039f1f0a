import json
import re
import shlex
from dataclasses import replace
from html import unescape

import pytest
from toy_store import AWKWARD, store_toy
from ui_support import open_page, page_text, table_with

from discdash.jobs import queue
from discdash.learning import BIAS
from discdash.runs.store import find_run, list_runs, save_run
from discdash.runs.training import train
from discdash.tasks.implicit.config import ImplicitConfig

pytestmark = pytest.mark.usefixtures("toy", "idle_queue")


def opened(**query):
    return open_page("errors", **{"corpus": "toy"} | query)


def listed(app):
    return int(re.search(r"\*\*(\d+) examples?\*\*", page_text(app))[1])


def passages(app):
    bodies = (element.proto.body for element in app.get("html"))
    return [unescape(re.sub("<[^>]*>", "", body)) for body in bodies if 'dd-verdicts"' in body]


@pytest.mark.parametrize(
    ("task", "view", "sense"),
    [
        ("implicit", "confusion", "all"),
        ("implicit", "connective", "Temporal"),
        ("implicit", "position", "all"),
        ("implicit", "agreement", "Expansion"),
        ("connectives", "length", "all"),
        ("connectives", "agreement", "all"),
    ],
)
def test_a_mark_lists_as_many_examples_as_it_counts(task, view, sense):
    app = opened(task=task, view=view, sense=sense)
    counts = [count for count in table_with(app, "count")["count"] if count]
    assert len(app.selectbox(key="pick").options) == 1 + len(counts)
    for index in (1, len(counts)):
        app.selectbox(key="pick").select_index(index).run()
        assert listed(app) == counts[index - 1]
    assert all(AWKWARD in passage for passage in passages(app)) and passages(app)


def test_two_runs_are_compared_by_group_down_to_where_they_disagree(toy, cli):
    a = find_run(ImplicitConfig(corpus="toy"))
    always = {"test": a.predictions().assign(predicted="Temporal")}
    b = save_run("ab" * 8, a.config, toy, a.labels, always, label="theirs")
    ours, theirs = (run.predictions().eval("wrong = gold != predicted") for run in (a, b))
    gaps = (ours["wrong"].astype(int) - theirs["wrong"]).groupby(ours["connective"])
    group = gaps.sum().abs().idxmax()
    app = opened(run=a.id, versus=b.id, view="connective", group=group)
    assert listed(app) == gaps.get_group(group).abs().sum() > 0
    command = shlex.split(app.code[0].value.splitlines()[-1])[1:]
    rows = json.loads(cli(*command, "--json")[1])["differences"]
    assert {row["group"]: row["difference"] for row in rows} == gaps.sum().to_dict()
    assert [row["low"] for row in rows] == pytest.approx(list(table_with(app, "group")["low"]))
    assert f"“{group}”" in cli(*command)[1]


def test_a_link_opens_one_cell_of_one_run():
    run = find_run(ImplicitConfig(corpus="toy"))
    wrong = run.predictions().query("gold != predicted")
    gold, predicted = wrong.iloc[0][["gold", "predicted"]]
    assert listed(opened(run=run.id)) == len(wrong)
    app = opened(run=run.id, pick=f"A:{gold}:{predicted}")
    assert listed(app) == len(wrong.query("gold == @gold and predicted == @predicted"))
    assert "agreement" not in app.button_group(key="view").options and not app.warning
    assert app.selectbox(key="versus").value == "none"


@pytest.mark.parametrize(("task", "feature"), [("implicit", "Arg2 word"), ("connectives", "tag=")])
def test_an_example_shows_its_features_and_its_syntax(task, feature):
    app = opened(task=task)
    app.button(key="examples.why.0").click().run()
    assert not app.exception
    assert feature in page_text(app) and "Dependency tree" in page_text(app)


def test_neither_the_bias_nor_lower_case_leads_a_connectives_reasons():
    app = opened(task="connectives")
    app.button(key="examples.why.0").click().run()
    tables = re.findall('<table class="dd-weights">(.*?)</table>', page_text(app))
    assert tables and "capitalised=False" not in page_text(app)
    for table in tables:
        *reasons, last = table.split("</tr>")[:-1]
        assert BIAS in last and reasons and BIAS not in "".join(reasons)


def test_changing_the_task_needs_no_warning_and_a_run_implies_its_task():
    app = opened()
    app.button_group(key="task").set_value("connectives").run()
    assert not app.warning
    assert app.query_params["run"] in {run.id for run in list_runs("connectives")}
    assert opened(run=app.query_params["run"]).query_params["task"] == "connectives"


def test_an_unknown_run_is_named():
    assert "0123456789abcdef" in opened(run="0123456789abcdef").warning[0].value


def test_a_link_to_a_run_that_is_not_here_trains_nothing():
    store_toy("fresh", seed=1)
    elsewhere = list_runs()[0].id
    assert "trained on toy" in page_text(opened(corpus="fresh", run=elsewhere))
    app = opened(corpus="fresh", run="0123456789abcdef")
    assert "not stored here" in page_text(app) and not queue.list_jobs()
    app.button(key="other-runs").click().run()
    assert len(queue.list_jobs()) == 2


def test_an_empty_cell_lists_no_example():
    cell = opened().dataframe[0].value.query("count == 0").iloc[0]
    app = opened(pick=":".join(cell[["run", "gold", "predicted"]]))
    assert "No example falls here" in page_text(app) and not app.warning


@pytest.mark.parametrize("view", ["confusion", "genre", "agreement"])
def test_the_command_gives_the_same_counts(view, cli):
    app = opened(view=view, sense="Temporal", split="dev")
    command = shlex.split(app.code[0].value.splitlines()[-1])
    rows = json.loads(cli(*command[1:], "--json")[1])["errors"]
    assert [row["count"] for row in rows] == list(table_with(app, "count")["count"])


def test_with_no_run_it_trains_a_pair():
    store_toy("fresh", seed=1)
    app = opened(corpus="fresh", task="connectives")
    assert [job.label for job in queue.list_jobs()] == ["li · PTB", "li · UD"]
    assert len(app.get("progress")) == 2


def test_the_whole_parser_is_not_downloaded_without_a_click():
    app = opened(task="relations", corpus="sample")
    assert not queue.list_jobs() and app.button(key="train-relations")


def test_an_imported_run_is_analysed_like_the_rest(toy):
    own = find_run(ImplicitConfig(corpus="toy"))
    tables = {"test": own.predictions().filter(regex="^(?![pq]:)")}
    theirs = save_run("ab" * 8, own.config, toy, own.labels, tables, label="theirs")
    app = opened(run=theirs.id, versus=own.id, view="agreement")
    assert list(table_with(app, "count")["count"][1:3]) == [0, 0]
    app.button(key="examples.why.0").click().run()
    assert "no features" in page_text(app)
    assert "imported without them" in page_text(opened(run=theirs.id, split="dev"))


def test_labels_named_all_and_mean_are_senses_like_any_other(cli):
    def relabelled(document):
        names = {"Temporal": "all", "Comparison": "Mean"}
        relations = (
            replace(x, senses=(names.get(x.senses[0], "other"),)) for x in document.relations
        )
        return replace(document, relations=tuple(relations))

    store_toy("own", change=relabelled)
    run, _ = (train(ImplicitConfig(corpus="own", normalization=x)) for x in ("l2", "none"))
    table = run.predictions()
    binary = (table["is:all"] != (table["gold"] == "all")).sum()
    wrong = (table["gold"] != table["predicted"]).sum()
    assert binary != wrong
    link = {"corpus": "own", "run": run.id, "view": "genre"}
    assert (listed(opened(**link, sense="all")), listed(opened(**link))) == (binary, wrong)
    counted = json.loads(cli("runs", "errors", run.id, "--aspect", "all", "--json")[1])["errors"]
    assert sum(row["count"] for row in counted) == binary

    grid = {"representation": "onehot", "composition": "concat", "normalization": ["l2", "none"]}
    app = open_page("implicit", corpus="own", bar=f"{run.id}:all", **grid)
    scores, differences = (each.value for each in app.dataframe)
    assert listed(app) == binary
    assert scores["all (n = 12)"][0].startswith(f"{run.summary()['f1']['all']:.1f} (")
    assert scores["Mean binary F1 (n = 48)"][0].startswith(f"{run.summary()['mean_f1']:.1f} (")
    assert sorted(differences["sense"]) == ["Mean", "all", "all (overall)", "other"]
