import json
from dataclasses import replace

import pytest
from connective_corpus import toy_corpus
from ui_support import open_page, page_text, table_with, wait_for_jobs

from discdash.corpus.library import add_corpus
from discdash.corpus.model import Relation
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.evaluation import slices
from discdash.runs.training import cross_validate, train
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.registry import task_named


@pytest.fixture
def store(home, tmp_path):
    """Stores a corpus as `toy` and trains models on it."""

    def add(corpus, *models):
        write_corpus(corpus, tmp_path / "toy.json.gz")
        add_corpus("toy", tmp_path / "toy.json.gz")
        return [train(ConnectiveConfig("toy", *model.split())) for model in models]

    return add


def models(app):
    return set(table_with(app, "Model")["Model"]) - {"trivial baseline"}


def test_the_opening_comparison_shows_the_stored_scores(store):
    runs = store(toy_corpus(noise=0.15), "string", "lin", "li ptb", "li ud", "structure")
    app = open_page("connectives", corpus="toy")
    for split, shown in zip(("test", "train"), app.dataframe[1:], strict=False):
        scores = shown.value.set_index("Model")
        for run in runs:
            summary, row = run.summary(split), scores.loc[run.label]
            cell = row[f"Exact-span F1 (n = {summary['n']})"]
            assert float(cell.split()[0]) == pytest.approx(summary["span_f1"], abs=0.06)
            assert row["Features"] == run.n_features
    assert [app.selectbox(key=key).value for key in ("run", "versus")] == [runs[2].id, runs[3].id]
    differences = table_with(app, "Wilcoxon p, errors").set_index("model")
    assert differences.loc["string", "high"] < 0
    assert "Feature set matters" in page_text(app) and "The grid has holes" in page_text(app)
    assert "--features structure" in app.code[0].value


def test_a_link_to_a_bar_lists_its_examples_literally(store):
    _, run = store(toy_corpus(noise=0.15), "li ptb", "li ud")
    app = open_page("connectives", corpus="toy", features="li", kind="misses", bar="B:or")
    labelled = task_named(run.task).with_outcomes(run.predictions())
    misses = slices.rows_behind(labelled, connective="or", outcome=slices.MISS)
    text = page_text(app)
    assert f"**{len(misses)} examples**" in text and "Misses on “or”** by UD" in text
    assert "&lt;b&gt;" in text and "*$5*" in text


def test_a_new_choice_trains_and_joins_the_comparison(store):
    store(toy_corpus(), "li ptb")
    app = open_page("connectives", corpus="toy", features="li", syntax="ptb")
    assert "No errors here" in page_text(app)
    app.button_group(key="features").set_value(["li", "pitler"]).run()
    assert models(app) == {"li · PTB"}
    app.button(key="train").click().run()
    wait_for_jobs()
    assert models(app.run()) == {"li · PTB", "pitler · PTB"}


def test_choices_that_the_corpus_cannot_support_are_struck_out(store):
    store(toy_corpus(layers=("upos", "heads")), "string", "li ud", "structure")
    app = open_page("connectives", corpus="toy")
    assert len(app.button_group(key="features").options) == 4  # string, li, structure and rich
    assert app.button_group(key="parse").options == ["corpus\\'s syntax"]
    assert "no constituent trees" in page_text(app) and "no parser" in page_text(app)
    assert models(app) == {"string", "li · UD", "structure · UD"}


def test_an_empty_grid_gets_a_message(store):
    store(toy_corpus())
    assert "Choose at least one" in page_text(open_page("connectives", corpus="toy", features=""))
    app = open_page("connectives", corpus="toy", features="lin", syntax="ud")
    assert "it needs PTB" in page_text(app)


def test_a_corpus_with_no_connectives_says_so(store):
    documents = [replace(each, connectives=()) for each in toy_corpus().documents]
    relation = Relation("implicit", ("Expansion",), (0,), (1,))
    store(make_corpus("toy", [replace(each, relations=(relation,)) for each in documents]))
    assert "marks no explicit connectives" in page_text(open_page("connectives", corpus="toy"))


def test_imported_predictions_are_compared_like_a_run(store, cli, tmp_path):
    _, run = store(toy_corpus(noise=0.15), "string", "li ud")
    cli("export", run.id, "--output", tmp_path / "theirs.conllu")
    _, output, _ = cli("import", tmp_path / "theirs.conllu", "--corpus", "toy", "--json")
    imported = json.loads(output)["run"]
    grid = {"corpus": "toy", "features": ["string", "li"], "syntax": "ud"}
    app = open_page("connectives", **grid, imported=imported, baseline=imported, run=imported)
    differences = table_with(app, "Wilcoxon p").set_index("model")["difference"]
    assert differences["li · UD"] == 0 > differences["string"]
    assert "by theirs" in page_text(app)


def test_cross_validation_scores_every_document(store):
    corpus = toy_corpus(noise=0.15)
    for run in store(corpus, "li ptb", "li ud"):
        cross_validate(run)
    app = open_page("connectives", corpus="toy", features="li", split="cv")
    total = sum(len(document.connectives) for document in corpus.documents)
    assert f"Exact-span F1 (n = {total})" in app.dataframe[0].value
    assert "--cv" in app.code[0].value
