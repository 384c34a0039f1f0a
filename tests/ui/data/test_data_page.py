import pytest
from corpus_files import NO_PARSER, table, write_files
from ui_support import open_page, page_text, wait_for_jobs

from discdash.corpus import library
from discdash.ui import context
from discdash.ui.data import connectives as data_connectives
from discdash.ui.data import overview
from discdash.ui.widgets.charts import export_chart

pytestmark = pytest.mark.usefixtures("home")

AWKWARD = "It cost $5 but *now* $6 <b>"
ROWS = [
    (AWKWARD, "we left", "if", "explicit", "but"),
    *((f"Owls hunt {number}", "Mice hide", "if", "implicit", "") for number in range(12)),
    ("no second argument", "", "if", "implicit", ""),
]
HEADER = ("arg1", "arg2", "sense", "type", "connective")


@pytest.fixture
def mine(tmp_path):
    folder = write_files(tmp_path / "in", {"t.csv": table(ROWS, HEADER)})
    return library.add_corpus("mine", folder, NO_PARSER)


@pytest.mark.parametrize(
    ("view", "text", "column"),
    [
        ("overview", "Click a bar to read its relations", "Tokens"),
        ("documents", "dd-passage", None),
        ("search", "dd-passage", None),
        ("connectives", "The commonest connectives", "As a connective"),
        ("corpora", "ships with discdash", None),
        ("vectors", "word2vec", "nearest"),
    ],
)
def test_every_view_shows_its_own_content(view, text, column):
    app = open_page("data", view=view)
    assert not app.error and text in page_text(app)
    assert not column or any(column in each.value and len(each.value) for each in app.dataframe)


def test_the_report_adds_up_and_names_file_and_line(mine):
    app = open_page("data", corpus="mine")
    assert "14 read = 13 kept + 1 skipped" in page_text(app)
    assert app.dataframe[-1].value.values.tolist() == [["relation", "empty argument", "t.csv", 15]]


@pytest.mark.parametrize(
    "query", [{"view": "search", "q": "*now*"}, {"view": "documents", "doc": "row-1"}]
)
def test_text_shows_as_written(mine, query):
    text = page_text(open_page("data", corpus="mine", **query))
    assert "&lt;" in text and "*" in text and "Owls" not in text


def test_search_results_come_in_pages(mine):
    app = open_page("data", corpus="mine", view="search", q="owls")
    assert page_text(app).count("Mice hide") == 10
    assert page_text(app.number_input[0].set_value(2).run()).count("Mice hide") == 2


def test_charts_draw_whatever_a_sense_is_called(mine):
    specs = [overview._sense_chart(mine, mine.digest, "implicit", 1, by) for by in ("all", "split")]
    for spec in (*specs, data_connectives._ambiguity(mine, mine.digest)[1]):
        assert ">if<" in export_chart(spec, "svg")


def test_upload_map_add_and_remove():
    app = open_page("data", view="corpora")
    content = table([row[:3] for row in ROWS], ("Before", "After", "Tag")).encode()
    app.file_uploader[0].set_value([("my table.csv", content, "text/csv")]).run()
    assert "Choose a column for: arg1, arg2, sense" in page_text(app)
    next(each for each in app.text_input if each.label == "Language").set_value(NO_PARSER)
    for role, header in {"Arg1": "Before", "Arg2": "After", "Sense": "Tag"}.items():
        next(each for each in app.selectbox if each.label == role).set_value(header)
    assert "13 kept" in page_text(app.run())
    assert library.corpus_names() == ["sample"]

    app.button(key="data.add").click().run()
    wait_for_jobs()
    assert app.run().selectbox(key="corpus").value == "my-table"

    app = open_page("data", view="corpora", corpus="my-table")
    app.button(key="data.remove.my-table").click().run()
    assert library.corpus_names() == ["sample"] and not app.exception


def test_a_bad_file_is_a_message(tmp_path, monkeypatch):
    monkeypatch.setattr(context, "paths_allowed", lambda: True)
    folder = write_files(tmp_path / "in", {"t.csv": table([("a", "b", "c", "d")])})
    app = open_page("data", view="corpora")
    assert "t.csv, line 2: 4 cells" in page_text(
        app.text_input(key="data.path").set_value(str(folder)).run()
    )


def test_visitors_from_other_machines_cannot_name_paths(monkeypatch):
    monkeypatch.setattr(context, "paths_allowed", lambda: False)
    app = open_page("data", view="corpora")
    assert app.file_uploader and not app.text_input
