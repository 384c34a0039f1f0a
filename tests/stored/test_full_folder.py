"""A second data folder of format 1, written by release 0.1.0 (c11d6a9) and never rebuilt.

It holds runs on `sample` (cross-validated, imported, on predicted syntax, scored elsewhere), the
corpus `excerpt` (14 of the sample's documents) with runs and both papers' findings, three tiny
lexicons, and an English parser trained on a few of the sample's documents.
`format-1-full.json` has what the release answered when it opened the folder.
"""

import json
import re

import pandas as pd
import pytest
from release.support import STORED, TEXT, json_of, unpack_full_folder

import discdash
from discdash.corpus.library import load_corpus

ANSWERS = json.loads((STORED / "format-1-full.json").read_text("utf-8"))
RUNS = ANSWERS["runs"]
SHIPPED_PARSERS_RUN = "f794ef894b5ac3d1"  # its predictions follow a parser that is not stored


@pytest.fixture(autouse=True)
def full_folder(home):
    unpack_full_folder(home)


def within(now, then):
    """`now` without the keys that were added since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: within(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(within, now, then))
    return pytest.approx(now, abs=0.011) if isinstance(now, float) else now


def test_every_run_is_listed_without_a_warning(cli):
    status, output, errors = cli("runs", "list", "--json")
    assert (status, errors) == (0, "")
    assert sorted(each["run"] for each in json.loads(output)["runs"]) == sorted(RUNS)


@pytest.mark.parametrize("identifier", RUNS)
def test_a_run_keeps_its_settings_and_scores(cli, identifier):
    assert within(json_of(cli, "runs", "show", identifier), RUNS[identifier]) == RUNS[identifier]


def test_scores_on_another_corpus_are_kept(cli, home):
    then = ANSWERS["evaluated"]
    (home / "runs" / then["run"] / "model.npz").unlink()  # so that they cannot be computed again
    assert within(json_of(cli, "runs", "evaluate", then["run"], "excerpt"), then) == then


@pytest.mark.parametrize("identifier", ANSWERS["trained"])
def test_stored_weights_still_predict_what_they_did(cli, home, identifier):
    run = discdash.open_run(identifier)
    before = run.predictions("test")
    for table in (home / "runs" / identifier / "evaluations").iterdir():
        table.unlink()
    json_of(cli, "runs", "evaluate", identifier, run.config.corpus)
    after = discdash.open_run(identifier).predictions("test")
    pd.testing.assert_frame_equal(after[before.columns], before, atol=1e-5)


def test_a_run_on_the_shipped_parsers_syntax_still_analyses_a_text(home):
    (home / "parsers" / "en.udpipe").unlink()
    found = discdash.analyze(TEXT, runs=[SHIPPED_PARSERS_RUN], encoder=False)
    assert {each.text: each.verdicts["run"] for each in found.connectives}["because"] > 0.5


def test_the_corpus_opens_whole(cli):
    assert (
        within(json_of(cli, "corpus", "stats", "excerpt"), ANSWERS["corpus"]) == ANSWERS["corpus"]
    )
    excerpt, sample = load_corpus("excerpt"), load_corpus("sample")
    assert excerpt.digest == ANSWERS["digest"]
    for document in excerpt.documents:
        assert document.sentences == sample.by_id[document.id].sentences


def test_the_parser_still_serves_english(cli, home, tmp_path):
    assert json_of(cli, "parser", "list")["parsers"]["en"] == str(home / "parsers" / "en.udpipe")
    (tmp_path / "a.txt").write_text(TEXT)
    output = cli("analyze", tmp_path / "a.txt", "--no-encoder", "--format", "conllu")[1]
    rows = [line.split("\t") for line in output.splitlines() if line[:1].isdigit()]
    assert " ".join(f"{row[1]}/{row[4]}/{row[6]}" for row in rows) == ANSWERS["parse"]


def test_the_findings_print_every_figure_of_their_tables(cli):
    status, output, errors = cli("findings", "--corpus", "excerpt")
    assert status == 0, errors
    assert figures_by_row(output) >= set(ANSWERS["findings"])


def figures_by_row(markdown):
    rows = (re.findall(r"\d+\.\d+", row) for row in markdown.splitlines() if row.startswith("|"))
    return {" ".join(row) for row in rows if row}
