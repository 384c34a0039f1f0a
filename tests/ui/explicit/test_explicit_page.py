import json
import math
import shlex

import pytest
from ui_support import open_page, page_text

from discdash import ExplicitConfig, train
from discdash.corpus.library import load_corpus
from discdash.tasks.explicit.argument_reasons import argument_reasons
from discdash.tasks.registry import task_named


@pytest.fixture(scope="module")
def runs():
    return [train(ExplicitConfig("sample", syntax)) for syntax in ("ud", "ptb")]


def test_the_page_compares_frameworks_with_each_other_and_the_baseline(runs):
    app = open_page("explicit", corpus="sample", parse="corpus")
    scores, differences = (each.value for each in app.dataframe[:2])
    assert list(scores["Model"]) == [*(run.label for run in runs), "trivial baseline"]
    ud = runs[0].summary("test")
    assert scores[f"Both arguments exact (n = {ud['n']})"][0].startswith(f"{ud['both']:.1f} (")
    over_baseline = ud["both"] - ud["baseline"]["both"]
    assert differences["difference"][0] == pytest.approx(over_baseline, abs=0.02)
    assert "discdash explicit --corpus sample --syntax ptb" in app.code[0].value


def test_the_commands_give_the_pages_differences(runs, cli):
    app = open_page("explicit", corpus="sample", parse="corpus", metric="arg1", split="dev")
    commands = [shlex.split(line)[1:] for line in app.code[0].value.splitlines()]
    compared = (cli(*each, "--json")[1] for each in commands if each[1] == "compare")
    rows = [row for output in compared for row in json.loads(output)["differences"]]
    shown = app.dataframe[1].value
    for column in ("difference", "low", "high"):
        assert [row[column] for row in rows] == pytest.approx(list(shown[column]))
    assert commands[-1][:3] == ["runs", "errors", runs[1].id]


def test_with_nothing_chosen_the_page_says_so():
    assert "Choose at least one" in page_text(open_page("explicit", corpus="sample", syntax=""))


def test_a_wrong_argument_leads_to_the_corpuss_and_the_models_spans(runs):
    table = runs[0].predictions("test")
    wrong = table[~table["arg1_right"] & (table["predicted"] != "")].iloc[0]
    pick = f"A:{wrong['connective']}:wrong Arg1"
    app = open_page("errors", corpus="sample", run=runs[0].id, pick=pick)
    example = next(each.proto.body for each in app.get("html") if "<b>wrong</b>" in each.proto.body)
    assert "<b>wrong</b> · Arg1" in example
    assert example.count('class="dd-passage"') == 2
    app.button(key="examples.why.0").click().run()
    assert not app.exception and f"connective={wrong['connective']}" in page_text(app)
    assert "Arg1 was chosen with p = " in page_text(app)


def test_the_reasons_for_an_argument_add_up_to_its_odds_against_the_corpuss(runs):
    model, corpus, explained = runs[0].model(), load_corpus("sample"), 0
    for row in runs[0].predictions("test").head(40).to_dict("records"):
        document = corpus.by_id[row["doc"]]
        gold = task_named("explicit").example(document, row)
        for role, why in argument_reasons(model, document, gold).items():
            assert (why.probability == why.gold_probability) == row[f"{role}_right"]
            if why.gold_probability and not row[f"{role}_right"]:
                odds = math.log(why.probability / why.gold_probability)
                assert sum(x for _, x in why.contributions) == pytest.approx(odds, abs=1e-3)
                explained += 1
    assert explained
