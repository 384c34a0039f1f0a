import pytest
from ui_support import confirm, open_page, page_text
from use_support import stand_in_encoder

from discdash.neighbourhoods.index import build_index
from discdash.representations import library

pytestmark = pytest.mark.usefixtures("home")


def neighbourhoods(**query):
    app = open_page("neighbourhoods", corpus="sample", **query)
    assert not app.error
    return app


@pytest.mark.parametrize("query", [{}, {"projection": "tsne", "colour": "sense"}])
def test_it_opens_on_lists_overlap_and_a_map(query):
    app = neighbourhoods(**query)
    assert page_text(app).count("in 4 lists") >= 4
    assert list(app.dataframe[0].value)[1:] == ["brown-1000", "hlbl-100", "hpca-100", "cnw-50"]
    assert len(app.get("vega_lite_chart")) == 1


def test_an_unknown_word_gets_suggestions_that_can_be_clicked():
    app = neighbourhoods(word="Tusday", representation="hlbl-50")
    assert "“Tusday” is not in hlbl-50" in page_text(app)
    next(button for button in app.button if button.label == "Tuesday").click().run()
    assert app.text_input(key="word").value == "Tuesday"
    assert "Wednesday" in page_text(app)


@pytest.mark.parametrize("view", ["words", "tree", "pairs"])
def test_typed_text_shows_literally(view):
    app = neighbourhoods(view=view, word="*$5* <b>", first="zzqq<b>")
    assert "is not in" in page_text(app)
    assert not any("<b>" in each.value or "*$5*" in each.value for each in app.markdown)


def test_a_phrase_is_looked_up_in_vectors_and_not_in_clusters():
    text = page_text(neighbourhoods(word="even though", representation=["brown-100", "hlbl-50"]))
    assert "“even though” is not in brown-100." in text and "although" in text


def test_the_tree_lists_the_cluster():
    app = neighbourhoods(view="tree", word="Tuesday")
    assert {"Tuesday", "Thursday"} <= set(app.dataframe[0].value["word"])
    assert len(app.get("vega_lite_chart")) == 1


@pytest.mark.parametrize(
    "query", [{}, {"vectors": "brown-100", "composition": "concat", "words": "all"}]
)
def test_a_pair_finds_head_pairs_and_examples(query):
    text = page_text(neighbourhoods(view="pairs", **query))
    assert "Their senses" in text
    assert text.count("<span>similarity") == 8


def test_one_hot_finds_nothing_for_an_unseen_pair():
    app = neighbourhoods(view="pairs", vectors="onehot", first="zzqq")
    assert "Nothing in the training set" in page_text(app)


def test_uses_are_mapped_and_searched_once_the_corpus_is_indexed(monkeypatch):
    stand_in_encoder(monkeypatch)
    app = neighbourhoods(view="uses")
    assert app.button(key="index-uses") and not app.get("vega_lite_chart")
    build_index("sample")
    assert len(app.run().get("vega_lite_chart")) == 1 and "Contingency.Cause" in page_text(app)
    app.text_input(key="sentence").set_value("It was <b>odd</b>, since it rained.").run()
    assert page_text(app).count("<span>similarity") == 6
    app.text_input(key="phrase").set_value("zzqq<b>").run()
    assert "has no use of “zzqq<b>”" in page_text(app) and not app.exception
    text = page_text(neighbourhoods(view="uses", of="between", by="errors", sentence="One."))
    assert "No such run" in text and "That is 1 sentence, not two" in text


def test_a_link_cannot_name_a_file(tmp_path):
    (tmp_path / "private").write_text("rose 1 0\nsecret 1 0.5\n")
    text = page_text(neighbourhoods(representation=str(tmp_path / "private")))
    assert "not available" in text and "secret" not in text


def panel():
    return open_page("data", corpus="sample", view="vectors")


def test_the_panel_previews_adds_and_removes_an_upload():
    app = panel()
    for content, words in ((b"a 1 0\nb 0 1\n", 2), (b"the 1 0\nof 0 1\nand 1 1\n", 3)):
        app.file_uploader(key="vectors.files.0").set_value(
            [("my.txt", content, "text/plain")]
        ).run()
        assert f"my.txt: {words} words" in page_text(app)
    assert library.user_names() == []
    app.button(key="vectors.add").click().run()
    assert library.load_representation("my").words == ["the", "of", "and"]
    assert "The 2 nearest words" in page_text(neighbourhoods(word="of", representation="my"))
    confirm(app, "vectors.my")
    assert library.user_names() == [] and not app.exception


def test_the_panel_reads_a_path_and_explains_a_bad_file(tmp_path):
    (tmp_path / "paths").write_text("0\ta\t1\n1\tb\t1\n")
    (tmp_path / "cut.vec").write_text("2 2\na 1 0\nb 1\n")
    app = panel()
    app.text_input(key="vectors.path.0").set_value(str(tmp_path / "paths")).run()
    assert "2 clusters" in page_text(app)
    app.text_input(key="vectors.path.0").set_value(str(tmp_path / "cut.vec")).run()
    assert "cut.vec, line 3" in page_text(app)


def test_remote_visitors_cannot_name_paths(monkeypatch):
    monkeypatch.setattr("discdash.ui.context.paths_allowed", lambda: False)
    assert not panel().text_input
