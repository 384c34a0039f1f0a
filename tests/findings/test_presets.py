import json
from dataclasses import replace

import pytest
from connective_corpus import toy_corpus
from sweep_support import in_process, stored, toy_vectors
from toy_store import store_toy
from ui_support import open_page, page_text, wait_for_jobs

from discdash.corpus.parses import with_predicted_syntax
from discdash.corpus.serialization import make_corpus
from discdash.errors import DiscdashError
from discdash.findings.braud_denis import preset
from discdash.findings.presets import run_preset
from discdash.findings.report import markdown_report
from discdash.findings.store import computed_path, read_findings
from discdash.learning import selection
from discdash.runs.store import list_runs, open_run


@pytest.fixture
def short_search(monkeypatch):
    """The presets' own logic is under test here, not the tuning of each cell."""
    variants = [each for each in preset.VARIANTS if each[2].endswith("l2")]
    monkeypatch.setattr(preset, "VARIANTS", variants)
    monkeypatch.setattr(selection, "STRENGTHS", (1.0,))
    monkeypatch.setattr(selection, "CUTOFFS", (1,))
    monkeypatch.setattr(selection, "l1_candidates", lambda *given: iter(()))


def verdicts(findings):
    return {each["id"]: "" if each["untested"] else each["verdict"] for each in findings["claims"]}


def test_braud_denis_on_a_corpus_that_supports_part_of_it(home, tmp_path, short_search):
    corpus = store_toy()
    names = [*toy_vectors(tmp_path), "hpca-50"]
    findings, _ = run_preset("braud-denis", "toy", names, in_process)
    assert read_findings(computed_path("braud-denis", corpus.digest)) == json.loads(
        json.dumps(findings)
    )
    assert findings["head_syntax"] == "ud"
    assert {"sense": "Temporal", "train": 20, "dev": 6, "test": 12} in findings["examples"]
    reasons = " ".join(each["reason"] for each in findings["left_out"])
    assert "are English" in reasons and {row["row"] for row in findings["extra"]} == {
        "one-hot product",
        "best",
    }
    untested = {name for name, verdict in verdicts(findings).items() if not verdict}
    assert untested == {"word-pairs", "concat-size", "product-size", "extra"}

    [best] = [row for row in findings["extra"] if row["row"] == "best"]
    cells = {cell["label"]: cell for cell in findings["cells"] if cell["words"] == "all"}
    for sense, label in best["chosen"].items():
        assert cells[label]["dev"][sense][0] == max(c["dev"][sense][0] for c in cells.values())
        assert best["f1"][sense][0] == open_run(cells[label]["run"]).summary()["f1"][sense]
    assert 0 < sum(run.has("cv") for run in list_runs()) < len(list_runs()) == 15

    assert "Table 3. Representations, heads (UD)" in markdown_report([findings], "")
    app = open_page("findings", corpus="toy")
    assert app.button_group(key="results").value == "own" and "Stored results" not in page_text(app)
    assert len(app.get("vega_lite_chart")) == 2


def test_han_is_computed_from_the_page_and_reported_by_the_commands(home, cli):
    stored(toy_corpus(noise=0.1))
    app = open_page("findings", corpus="toy", paper="han")
    assert "They are not about toy" in page_text(app)
    app.button(key="findings-han").click().run()
    wait_for_jobs()
    text = page_text(app.run())
    assert not app.exception and "Stored results" not in text and "on toy" in text

    status, out, err = cli("sweep", "--preset", "han", "--corpus", "toy", "--json")
    findings = json.loads(out)
    assert status == 0 and findings["counts"]["computed"] == 0
    assert [each["cell"] for each in findings["left_out"]] == [
        "li · PTB predicted",
        "li · UD predicted",
    ]
    assert "no parser" in err
    # The two tag sets of this corpus differ in their names only.
    assert findings["changes"][0]["span_f1"] == [0, 0, 0]
    assert (verdicts(findings)["features"], verdicts(findings)["predicted"]) == ("fails", "")
    [cell] = [each for each in findings["cells"] if each["row"] == "li, UD gold"]
    table = open_run(cell["run"]).predictions()
    errors = [
        e["false_positives"] + e["misses"] for e in findings["errors"] if e["row"] == cell["row"]
    ]
    assert sum(errors) == (table["gold"] != table["predicted"]).sum() > 0
    assert "Table 3. Differences" in cli("sweep", "--preset", "han", "--corpus", "toy")[1]
    assert "Figure 1" in cli("findings", "--corpus", "toy")[1]


def test_predicted_syntax_is_not_compared_with_itself(home):
    parsed = with_predicted_syntax(make_corpus("", toy_corpus().documents))
    stored(make_corpus("", parsed.documents))
    findings, _ = run_preset("han", "toy", runner=in_process)
    assert ["no gold syntax" in each["reason"] for each in findings["left_out"]] == [True, True]
    assert verdicts(findings)["predicted"] == ""


def test_the_wall_street_journal_takes_the_papers_own_split(home):
    documents = [
        replace(document, id=f"wsj_{section:02}01")
        for section, document in enumerate(toy_corpus(layers=["upos"]).documents)
    ]
    stored(make_corpus("", documents, language="zxx"))
    findings, _ = run_preset("han", "toy", runner=in_process)
    assert findings["corpus"] == "toy@lin"
    assert set(open_run(findings["cells"][0]["run"]).predictions()["doc"]) == {"wsj_2301"}


@pytest.mark.parametrize(
    ("paper", "split", "message"),
    [("han", "dev", "no train or test split.*toy@seeded"), ("braud-denis", "", "No cell.*sense")],
)
def test_a_corpus_that_supports_nothing_is_told_why(home, paper, split, message):
    documents = [replace(each, split=split or each.split) for each in toy_corpus().documents]
    stored(make_corpus("", documents, language="zxx"))
    with pytest.raises(DiscdashError, match=message):
        run_preset(paper, "toy", runner=in_process)


def test_one_command_runs_both_papers(home, tmp_path, cli, monkeypatch, short_search):
    monkeypatch.setattr("discdash.cli.sweep._runner", lambda jobs, scheduler: in_process)
    store_toy()
    embedding, _ = toy_vectors(tmp_path)
    options = ["--corpus", "toy", "--representation", embedding, "--json"]
    status, output, _ = cli("sweep", "--preset", "both", *options)
    computed = {paper: each["counts"]["computed"] > 0 for paper, each in json.loads(output).items()}
    assert (status, computed) == (0, {"braud-denis": True, "han": True})
