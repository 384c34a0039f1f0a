from pathlib import Path

import pandas as pd
import pytest
from ui_support import open_page, page_text

from discdash.errors import DiscdashError
from discdash.findings.braud_denis import preset as braud_denis
from discdash.findings.han import preset as han
from discdash.findings.report import LAYOUTS
from discdash.findings.store import (
    PAPERS,
    SHIPPED_CORPORA,
    computed_path,
    read_findings,
    shipped_path,
    write_findings,
)
from discdash.findings.study import cell_record
from discdash.runs import identity
from discdash.runs.config import config_from_dict
from discdash.runs.identity import run_id
from discdash.runs.training import train

TASKS = {"braud-denis": "implicit", "han": "connectives"}
REBUILD = "the shipped findings are out of date: see docs/sweeps.md to rebuild them"


def config_of(paper, cell):
    return config_from_dict(TASKS[paper], cell["settings"] | {"corpus": "gum"})


def test_the_results_page_of_the_docs_is_in_step(cli):
    written = Path(__file__).parents[2] / "docs" / "results.md"
    assert cli("findings")[1] == written.read_text(encoding="utf-8"), (
        "run: discdash findings > docs/results.md"
    )


@pytest.mark.parametrize("paper", PAPERS)
def test_nothing_was_left_out_and_no_input_has_changed_since(gum, nltk_data, paper):
    findings = read_findings(shipped_path(paper))
    assert not findings["left_out"] and not any(each["untested"] for each in findings["claims"])
    stale = [c["label"] for c in findings["cells"] if run_id(config_of(paper, c)) != c["run"]]
    assert not stale, REBUILD


@pytest.mark.parametrize("corpus", ["discogem", "ita.pdtb.luna"])
@pytest.mark.parametrize("paper", PAPERS)
def test_no_input_of_another_corpus_s_cells_has_changed_since(
    nltk_data, monkeypatch, paper, corpus
):
    """Its stored digest stands in for the corpus, which would take a minute to parse."""
    findings = read_findings(shipped_path(paper, corpus))
    monkeypatch.setattr(identity, "corpus_digest", lambda name: findings["corpus_digest"])
    cells = findings["cells"]
    assert cells or all(claim["untested"] for claim in findings["claims"])
    assert not [c["label"] for c in cells if run_id(config_of(paper, c)) != c["run"]], REBUILD


@pytest.mark.parametrize(
    ("paper", "label"),
    [
        ("braud-denis", "hpca-50 · concat · l2"),
        ("braud-denis", "brown-100 · concat · l2 · PTB heads"),
        ("han", "li · UD"),
    ],
)
def test_recomputed_cells_have_not_drifted(gum, paper, label):
    [cell] = [
        each for each in read_findings(shipped_path(paper))["cells"] if each["label"] == label
    ]
    splits = [split for split in ("train", "dev", "test") if split in cell]
    preset = han if paper == "han" else braud_denis
    again = cell_record(train(config_of(paper, cell)), splits, preset.cell_scores)
    assert again["features"] == cell["features"], REBUILD
    # Another processor's rounding may flip an example or two, which moves a rare sense's F1 most.
    headline, tolerance = ("all", 0.75) if paper == "braud-denis" else ("span_f1", 0.3)
    for split in splits:
        assert again[split][headline][0] == pytest.approx(
            cell[split][headline][0], abs=tolerance
        ), REBUILD


@pytest.mark.parametrize(("paper", "charts"), [("braud-denis", 17), ("han", 3)])
def test_the_page_shows_stored_results_with_no_corpus_fetched(home, paper, charts):
    app = open_page("findings", paper=paper)
    text, findings = page_text(app), read_findings(shipped_path(paper))
    assert "Stored results" in text and "They are not about sample" in text
    assert "Published, on the PDTB 2" in text and "cannot be compared" in text
    for claim in findings["claims"]:
        assert f"{claim['verdict']}]\n**{claim['claim']}**" in text
    assert len(app.get("vega_lite_chart")) == charts and len(app.dataframe) >= 6
    assert app.button(key=f"findings-{paper}").label == "Compute on sample"
    assert not (home / "runs").exists()


def test_the_table_by_corpus_gives_reasons_and_survives_a_damaged_file(home, tmp_path, cli):
    released = read_findings(shipped_path("han")) | {"corpus": "<mine>"}
    released["claims"][0] |= {"verdict": "undecided", "untested": "A cell was left out."}
    write_findings(released, computed_path("han", "0"))
    computed_path("han", "1").write_text("{")
    status, _, errors = cli("findings", "--by-corpus", "--output", tmp_path / "all.csv")
    assert status == 0 and "han-1.json is damaged" in errors
    table = pd.read_csv(tmp_path / "all.csv").set_index(["id", "corpus"])
    assert len(table) == 15 * (len(SHIPPED_CORPORA) + 1)
    assert list(table.loc["ud", "<mine>, here"][2:]) == ["not testable", "A cell was left out."]
    assert table.loc["features", "LUNA"]["reason"] == "The corpus's tags are not the PTB's."
    text = page_text(open_page("findings", paper="han", results="ita.pdtb.luna"))
    assert "&lt;mine&gt;, here" in text and "Measured on LUNA" in text


def test_a_newer_or_damaged_file_is_refused(tmp_path):
    write_findings({"format": 2}, path := tmp_path / "findings.json")
    with pytest.raises(DiscdashError, match="newer discdash"):
        read_findings(path)
    path.write_text("{")
    with pytest.raises(DiscdashError, match="damaged"):
        read_findings(path)


def test_a_tables_numbers_keep_its_stars_and_its_baseline():
    findings = read_findings(shipped_path("braud-denis"))
    table = next(x for x in LAYOUTS["braud-denis"].tables(findings) if x.name == "table-3-all")
    assert list(table.numbers["model"].unique()) == list(table.shown["Model"])
    stars = "".join(table.numbers["stars"].dropna())
    assert len(stars) == table.shown.to_csv().count("*") > 0
