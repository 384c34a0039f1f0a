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
from discdash.findings.braud_denis import cells, needs
from discdash.findings.presets import outlook, run_preset
from discdash.findings.report import markdown_report
from discdash.findings.store import computed_path, read_findings
from discdash.learning import selection
from discdash.runs.store import list_runs, open_run


@pytest.fixture
def short_search(monkeypatch):
    """The presets' own logic is under test here, not the tuning of each cell."""
    variants = [each for each in cells.VARIANTS if each[2].endswith("l2")]
    monkeypatch.setattr(cells, "VARIANTS", variants)
    monkeypatch.setattr(needs, "LEAST_COVERAGE", 0)
    monkeypatch.setattr(selection, "STRENGTHS", (1.0,))
    monkeypatch.setattr(selection, "CUTOFFS", (1,))
    monkeypatch.setattr(selection, "l1_candidates", lambda *given: iter(()))


def verdicts(findings):
    return {each["id"]: "" if each["untested"] else each["verdict"] for each in findings["claims"]}


def test_braud_denis_on_a_corpus_that_supports_part_of_it(home, tmp_path, short_search):
    corpus = store_toy()
    names = [*toy_vectors(tmp_path), "hpca-50"]
    before = outlook("braud-denis", "toy", names)
    findings, _ = run_preset("braud-denis", "toy", names, in_process)
    after = outlook("braud-denis", "toy", names)
    assert (before.cells.waiting, after.cells.cached, after.cells.waiting) == (15, 15, 0)
    assert before.obstacles == [each.get("reasons", []) for each in findings["claims"]]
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
        assert best["f1"][sense][0] == pytest.approx(
            open_run(cells[label]["run"]).summary()["f1"][sense], abs=0.006
        )
    assert 0 < sum(run.has("cv") for run in list_runs()) < len(list_runs()) == 15

    compared = [(each["factor"], each["pairs"]) for each in findings["effects"]]
    assert [factor for factor, _ in compared[-3:]] == ["composition", "normalization", "words"]
    assert compared[0] == ("representation", 5)
    assert "Table 3. Representations, heads (UD)" in markdown_report([findings], "")
    app = open_page("findings", corpus="toy")
    assert app.button_group(key="results").value == "own" and "Stored results" not in page_text(app)
    assert len(app.get("vega_lite_chart")) == 17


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
    assert "han: 5 of 7 cells can run, and none needs computing. 2 of 5 claims" in err
    assert "Not testable: There is no parser" in err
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
    table = json.loads(cli("findings", "--by-corpus", "--json")[1])["verdicts"]
    own = {each["id"]: each["verdict"] for each in table if each["corpus"] == "toy, here"}
    assert (own["features"], own["ud"], own["dense"]) == ("fails", "not testable", "not computed")


def test_predicted_syntax_is_not_compared_with_itself(home):
    parsed = with_predicted_syntax(make_corpus("", toy_corpus().documents))
    stored(make_corpus("", parsed.documents))
    found = outlook("han", "toy")
    assert "2 of 5 claims" in found.sentence()
    assert ["no gold syntax" in reason for reason in found.reasons] == [True]


def test_the_wall_street_journal_takes_the_papers_own_split(home):
    documents = [
        replace(document, id=f"wsj_{section:02}01")
        for section, document in enumerate(toy_corpus(layers=["upos"]).documents)
    ]
    stored(make_corpus("", documents, language="zxx"))
    findings, _ = run_preset("han", "toy", runner=in_process)
    assert findings["corpus"] == "toy@lin"
    assert set(open_run(findings["cells"][0]["run"]).predictions()["doc"]) == {"wsj_2301"}


def test_a_corpus_without_the_splits_is_told_why(home):
    stored(make_corpus("", [replace(each, split="dev") for each in toy_corpus().documents], "zxx"))
    with pytest.raises(DiscdashError, match="no train or test split.*toy@seeded"):
        run_preset("han", "toy", runner=in_process)


def test_no_claim_is_testable_on_a_corpus_that_lacks_the_task(home):
    stored(toy_corpus())
    findings, _ = run_preset("braud-denis", "toy", runner=in_process)
    assert {(each["verdict"], each["untested"]) for each in findings["claims"]} == {
        ("not testable", "The corpus has no implicit relations to train on.")
    }
    assert "### Left out" in markdown_report([findings], "")
    assert "0 of 10 claims can be tested" in page_text(open_page("findings", corpus="toy"))


def test_another_treebanks_tags_are_not_taken_for_the_ptbs(home):
    def retagged(document):
        own = (replace(each, xpos=each.upos, brackets=None) for each in document.sentences)
        return replace(document, sentences=tuple(own))

    stored(make_corpus("", map(retagged, toy_corpus().documents), "it"))
    findings, _ = run_preset("han", "toy", runner=in_process)
    assert [cell["row"] for cell in findings["cells"]] == ["li, UD gold"]
    reasons = {each["id"]: each["reasons"] for each in findings["claims"]}
    assert reasons["features"] == ["The corpus's tags are not the PTB's."]
    assert "The corpus has no constituent trees." in reasons["generalisation"]


def test_no_verdict_rests_on_vectors_that_do_not_fit(home, tmp_path, cli):
    store_toy()
    (tmp_path / "text.txt").write_text("It cost but They left if broke differed added now. " * 200)
    assert cli("induce", tmp_path / "text.txt", "--size", 2, "--name", "little")[0] == 0
    foreign, _ = toy_vectors(tmp_path)
    for name, reason in [
        ("hpca-50", needs.NO_REPRESENTATION),
        ("little", needs.TOO_LITTLE_TEXT),
        (foreign, needs.TOO_FEW_WORDS),
    ]:
        found = outlook("braud-denis", "toy", [name])
        assert found.obstacles[0] == [reason] and "1 of 10 claims" in found.sentence()
    status, output, errors = cli("sweep", "--preset", "both", "--corpus", "toy", "--dry-run")
    assert (status, output) == (0, "") and "130 cannot run: The shipped" in errors
    assert not list_runs()


def test_one_command_runs_both_papers(home, tmp_path, cli, monkeypatch, short_search):
    monkeypatch.setattr("discdash.cli.sweep.choose_runner", lambda jobs, scheduler: in_process)
    store_toy()
    embedding, _ = toy_vectors(tmp_path)
    options = ["--corpus", "toy", "--representation", embedding, "--json"]
    status, output, _ = cli("sweep", "--preset", "both", *options)
    computed = {paper: each["counts"]["computed"] > 0 for paper, each in json.loads(output).items()}
    assert (status, computed) == (0, {"braud-denis": True, "han": True})
