from pathlib import Path

import pytest
from corpus_files import NO_PARSER, conllu, rels, table, write_files
from ui_support import confirm, open_page, page_text, wait_for_jobs

from discdash.corpus import library
from discdash.ui import context
from discdash.ui.data import connectives as data_connectives
from discdash.ui.data import overview
from discdash.ui.widgets.charts import export_chart

pytestmark = pytest.mark.usefixtures("home")

CASES = Path(__file__).parents[2] / "cases"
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
    ("page", "query"), [("search", {"q": "*now*"}), ("data", {"view": "documents", "doc": "row-1"})]
)
def test_text_shows_as_written(mine, page, query):
    text = page_text(open_page(page, corpus="mine", **query))
    assert "&lt;" in text and "*" in text and "Owls" not in text


def test_charts_draw_whatever_a_sense_is_called(mine):
    specs = [overview._sense_chart(mine, mine.digest, "implicit", 1, by) for by in ("all", "split")]
    for spec in (*specs, data_connectives._ambiguity(mine, mine.digest)[1]):
        assert ">if<" in export_chart(spec, "svg")


def test_upload_map_add_and_remove():
    app = open_page("data", view="corpora")
    content = table([row[:3] for row in ROWS], ("Before", "After", "Tag")).encode()
    app.file_uploader[0].set_value([("my table.csv", content, "text/csv")]).run()
    assert "Choose a column for: arg1, arg2, sense" in page_text(app)
    asking = [each.label for each in app.selectbox if each.placeholder == "Choose a column"]
    assert asking == ["Arg1", "Arg2", "Sense"]
    next(each for each in app.text_input if each.label == "Language").set_value(NO_PARSER)
    for role, header in {"Arg1": "Before", "Arg2": "After", "Sense": "Tag"}.items():
        next(each for each in app.selectbox if each.label == role).set_value(header)
    assert "13 kept" in page_text(app.run())
    assert library.corpus_names() == ["sample"]

    app.button(key="data.add").click().run()
    wait_for_jobs()
    assert app.run().selectbox(key="corpus").value == "my-table"

    app = open_page("data", view="corpora", corpus="my-table")
    confirm(app, "data.my-table")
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


def previewed(case):
    app = open_page("data", view="corpora")
    app.file_uploader[0].set_value([(Path(case).name, (CASES / case).read_bytes(), "text/csv")])
    return choose(app.run(), Language=NO_PARSER)


def choose(app, **values):
    for label, value in values.items():
        widgets = [*app.selectbox, *app.text_input, *app.number_input]
        next(each for each in widgets if each.label.startswith(label)).set_value(value)
    return app.run()


def test_header_row_and_columns_can_be_chosen_and_are_reported():
    app = choose(previewed("tables/wide-title.xlsx"), Header=2)
    text = page_text(choose(app, Arg1="Left clause", Arg2="Right clause", Sense="My tag"))
    assert "60 read = 60 kept" in text and "header in row 2" in text
    assert "There is no parser for it" in text
    assert "--header-row=2" in app.code[-1].value


def test_the_encoding_is_told_and_can_be_chosen():
    app = previewed("encodings/cz-cp1250.csv")
    assert "is not Unicode" in page_text(app) and "uzavřen" in page_text(app)
    assert "uzavøen" in page_text(choose(app, Encoding="cp1252"))
    assert "not valid in the encoding" in page_text(choose(app, Encoding="utf-8"))
    assert "uzavřen" in page_text(choose(app, Encoding="cp1250"))


def test_a_taken_name_is_refused_in_the_form(mine):
    app = choose(previewed("tables/leaf-senses.tsv"), Name="MINE")
    assert "already called" in app.error[0].value and app.button(key="data.add").disabled


def test_a_fronted_clause_is_arg2_and_guesses_are_marked(tmp_path):
    row = {"unit1_toks": "1-3", "rel_type": "explicit"}
    tokens = conllu("Because rain fell we left", misc={1: "Conn=B-conn"})
    folder = write_files(tmp_path / "in", {"x.rels": rels(row), "x.conllu": tokens})
    library.add_corpus("mine", folder, NO_PARSER)
    text = page_text(open_page("search", corpus="mine"))
    assert "connective inferred" in text and "Arg1 and Arg2 guessed" in text
    passage = text.partition("dd-passage")[2]
    assert passage.index("Arg2") < passage.index("Arg1")


def test_discogem_is_offered_and_a_damaged_corpus_can_be_removed(mine, monkeypatch):
    library.stored_path("mine").write_bytes(b"")
    submitted = []
    monkeypatch.setattr(
        "discdash.jobs.queue.submit_call", lambda *args, **named: submitted.append((args[2], named))
    )
    app = open_page("data", view="corpora")
    assert "is damaged" in page_text(app)
    confirm(app, "data.mine")
    assert library.corpus_names() == ["sample"]
    app.button(key="get-discogem").click().run()
    assert submitted == [("discdash.corpus.library:fetch_corpus", {"name": "discogem"})]
