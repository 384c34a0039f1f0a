import json
from dataclasses import replace

import pandas as pd
import pytest

from discdash import ExplicitConfig, open_run, train
from discdash.corpus.library import load_corpus
from discdash.network.matching import as_running_text
from discdash.tasks.explicit.task import ExplicitTask
from discdash.tasks.relations.predictions import prediction_table
from discdash.tasks.scoring import Scorer


@pytest.fixture
def run():
    return train(ExplicitConfig("sample"))


@pytest.fixture
def exported(cli, run, tmp_path):
    def export(extension, *options):
        file = tmp_path / f"output.{extension}"
        assert cli("export", run.id, "--output", file, *options)[0] == 0
        return file

    return export


def imported(cli, file):
    status, output, errors = cli("import", file, "--corpus", "sample", "--json")
    assert status == 0, errors
    return json.loads(output)


def test_scores_come_with_a_baseline_and_intervals(cli, run):
    report = json.loads(cli("explicit", "--corpus", "sample", "--json")[1])
    test = report["test"]
    assert (report["run"], report["cached"]) == (run.id, True)
    assert test["n"] == len(run.predictions("test"))
    assert min(test["arg1"], test["arg2"]) >= test["both"] > test["baseline"]["both"] > 0
    assert test["top_sense_accuracy"] >= test["sense_accuracy"] >= test["relation"]
    printed = cli("explicit", "--corpus", "sample")[1]
    assert "95% interval" in printed and "baseline" in printed


def test_a_mistyped_setting_is_refused(cli):
    status, _, errors = cli("explicit", "--corpus", "sample", "--parse", "predict")
    assert status == 1 and "Did you mean 'predicted'" in errors


@pytest.mark.parametrize("extension", ["json", "csv"])
def test_exported_predictions_come_back_with_the_same_scores(cli, run, exported, extension):
    report = imported(cli, exported(extension))
    assert (report["task"], report["test"]) == ("explicit", run.summary("test"))
    tables = (each.predictions("test") for each in (open_run(report["run"]), run))
    gap = Scorer(ExplicitTask(), ()).differences(*tables)[["difference", "low", "high"]]
    assert gap.to_dict("records") == [{"difference": 0, "low": 0, "high": 0}]


def test_the_gold_file_is_all_right(cli, exported):
    assert imported(cli, exported("json", "--gold"))["test"]["relation"] == 100


def test_what_a_system_misses_is_wrong_and_what_it_adds_is_ignored(cli, exported):
    file = exported("json", "--gold")
    first, second, *rest = map(json.loads, file.read_text().splitlines())
    spurious = first | {"Connective": {"TokenList": [0, 1, 2]}}
    second["Arg1"]["TokenList"] = []
    lines = [spurious, second, first | {"Type": "Implicit"}, *rest]
    file.write_text("\r\n".join(map(json.dumps, lines)), encoding="utf-8-sig")
    report = imported(cli, file)
    size = len(rest) + 2
    assert report["test"]["arg1"] == round(100 * (size - 2) / size, 2)
    assert report["test"]["arg2"] == round(100 * (size - 1) / size, 2)
    assert f"1 of the {size} connectives of test have no relation" in report["warnings"][0]
    assert "line 1: the corpus has no explicit relation with this" in report["warnings"][1]


def test_a_relation_that_the_whole_parser_missed_is_wrong_once_imported(cli, tmp_path):
    documents = map(as_running_text, load_corpus("sample").split("test"))
    table = prediction_table((x, replace(x, relations=x.relations[::2])) for x in documents)
    table.to_csv(file := tmp_path / "parser.csv", index=False)
    scores = imported(cli, file)["test"]
    assert scores["both"] == scores["sense_accuracy"] and 30 < scores["both"] < 70


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("arg1_tokens", "3-5", "arg1_tokens is '3-5'"),
        ("arg2_tokens", "1..999999999", "runs past the"),
        ("predicted", "causal", "has no sense 'causal'"),
    ],
)
def test_a_bad_cell_is_refused_with_its_line(cli, exported, column, value, message):
    table = pd.read_csv(file := exported("csv"), keep_default_na=False)
    table.loc[1, column] = value
    table.to_csv(file, index=False)
    status, _, errors = cli("import", file, "--corpus", "sample")
    assert status == 1 and "line 3" in errors and message in errors
