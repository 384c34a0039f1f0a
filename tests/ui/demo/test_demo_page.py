import re
from xml.etree import ElementTree

import pytest
from syntax_support import from_arcs
from ui_support import open_page, page_text

from discdash.encoders import weights
from discdash.jobs import queue
from discdash.network.labels import FINEST_SENSES
from discdash.pipeline.examples import ARGUMENTS, EXAMPLES
from discdash.runs.training import train
from discdash.syntax.constituents import with_brackets
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.ui.demo.meanings import meaning_of
from discdash.ui.demo.own_text import PAGE_LIMIT
from discdash.ui.widgets.trees import constituent_svg, dependency_svg


def open_demo(**query):
    return open_page("demo", encoder="0", **query)


def why(app):
    return next(menu for menu in app.selectbox if menu.label == "Why?")


@pytest.mark.parametrize("example", EXAMPLES)
def test_every_item_of_every_example_can_be_explained(example):
    app = open_demo(example=example)
    titles = set()
    for at in range(min(len(why(app).options), 3)):
        why(app).select_index(at).run()
        assert not app.exception
        titles.add(app.subheader[0].value)
    assert titles and "dd-weights" in page_text(app)


def test_the_browser_is_told_the_selection_on_every_run():
    # A menu drawn anew, as after a change of models, otherwise shows its first option.
    menu = why(open_demo().run()).proto
    assert menu.set_value and menu.raw_value == (opened := why(open_demo())).options[opened.index]


def test_own_text_stays_literal_and_out_of_the_url():
    app = open_demo()
    app.text_area(key="demo-text").set_value("It cost $5 but *now* it costs $6 <b>").run()
    assert app.selectbox(key="example").value == "own"
    assert "$5" not in str(app.query_params)
    assert "now it costs $6 &lt;b&gt;" in page_text(app).replace(" &gt;", "&gt;")
    app.selectbox(key="example").set_value("when").run()
    app.selectbox(key="example").set_value("own").run()
    assert app.text_area(key="demo-text").value.startswith("It cost $5")


def test_editing_an_example_makes_another_own_text_whose_markup_can_be_changed():
    app = open_demo()
    app.text_area(key="demo-text").set_value("We left.").run()
    app.selectbox(key="example").set_value("when").run()
    app.text_area(key="demo-text").set_value("We left ~~because it rained~~.").run()
    assert app.selectbox(key="example").value == "own-2"
    assert app.selectbox(key="demo-markup").value == "markdown" and "struck out 3" in page_text(app)
    assert "Left out" not in page_text(app.selectbox(key="demo-markup").set_value("plain").run())
    assert app.selectbox(key="example").set_value("own").run().text_area[0].value == "We left."


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("  ", "The text is empty"),
        ("Шёл дождь, и мы остались дома.", "does not look like English"),
        ("word " * PAGE_LIMIT, "the limit is 20,000"),
        ("Hello.", "0 connectives"),
    ],
    ids=range(4),
)
def test_text_with_nothing_to_show_gets_a_message(text, message):
    app = open_demo()
    app.text_area(key="demo-text").set_value(text).run()
    assert not app.exception and message in page_text(app)


def test_an_upload_replaces_the_text():
    app = open_demo()
    text = "We left because it’s late."
    app.file_uploader(key="demo-upload").set_value(("a.txt", text.encode("utf-16"), "text/plain"))
    assert app.run().text_area(key="demo-text").value == text
    assert "“because”: Contingency.Cause" in page_text(app)
    assert app.get("download_button")[0].proto.id.endswith("a-relations.json")


def test_swapping_or_editing_the_arguments_moves_the_prediction():
    app = open_demo(mode="pair")
    assert "▲" not in page_text(app)
    app.button(key="swap").click().run()
    assert tuple(box.value for box in app.text_input) == ARGUMENTS[::-1]
    swapped = page_text(app)
    assert "▲" in swapped and "▼" in swapped
    app.text_input(key="demo-arg2").set_value("What a pity!").run()
    assert page_text(app) != swapped
    app.text_input(key="demo-arg1").set_value("").run()
    assert "The first argument is empty" in page_text(app)


@pytest.mark.parametrize(
    ("draw", "labels"), [(dependency_svg, {"root", "obj"}), (constituent_svg, {"VP", "NN"})]
)
def test_trees_are_well_formed_svg_with_literal_words(draw, labels):
    sentence = with_brackets(from_arcs("Type/VB/0/root <b>&/NN/1/obj"))
    texts = {each.text: each for each in ElementTree.fromstring(draw(sentence, [1]))}
    assert labels | {"Type", "<b>&"} <= set(texts)
    assert texts["<b>&"].get("font-weight") > texts["Type"].get("font-weight")


def test_a_relation_shows_its_roles_its_direction_and_the_whole_s_percentage():
    app = open_demo()
    app.text_area(key="demo-text").set_value("Since it rained, we sold salt and pepper.").run()
    shown = page_text(app)
    assert 'dd-arg1">we sold salt and pepper<' in shown and 'dd-arg2">it rained<' in shown
    [label] = why(app).options
    sense, percentage = label.split(":")[0].split()[1:]
    assert sense == "Reason" and f"all right with a chance of {percentage}" in shown
    assert "Arg2 is the reason for Arg1" in shown and "derived from it" in shown
    app.toggle(key="rejected").set_value(True).run()
    assert any("not a connective" in each and "[and]" in each for each in why(app).options)


def test_trained_runs_replace_the_shipped_models():
    connectives = train(ConnectiveConfig(corpus="sample", features="string"))
    implicit = train(ImplicitConfig(corpus="sample", penalty="l2"))
    shown = page_text(open_demo(example="when", connective_run=connectives.id))
    assert "connectives: string on sample" in shown and "with a chance of" not in shown
    assert "model-written and model-labelled" in shown
    assert "implicit: onehot" in page_text(open_demo(mode="pair", implicit_run=implicit.id))


def test_a_run_that_cannot_be_loaded_is_named_and_the_page_still_works(home):
    run = train(ConnectiveConfig(corpus="sample", features="string"))
    (home / "runs" / run.id / "model.npz").write_bytes(b"PK")
    app = open_demo(example="when", connective_run=run.id)
    assert "The shipped models answer instead" in page_text(app)
    assert app.text_area(key="demo-text").value and why(app).options


def test_without_the_weights_the_page_fetches_them_once_and_answers_meanwhile(monkeypatch):
    submitted = []
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr(weights, "fetch_weights", pytest.fail)
    monkeypatch.setattr(queue, "submit_call", lambda *call: submitted.append(call[-1]))
    app = open_page("demo").run()
    assert submitted == ["discdash.encoders.weights:fetch_weights"]
    assert "The light tier answers" in page_text(app) and why(app).options
    open_demo()
    assert len(submitted) == 1


def test_offline_the_light_tier_answers_and_says_why(monkeypatch):
    monkeypatch.setattr(queue, "submit_call", pytest.fail)
    assert "HF_HUB_OFFLINE forbids a download. The light tier" in page_text(open_page("demo"))


def test_with_the_weights_the_accurate_tier_answers_and_explains_by_words(base_weights):
    app = open_page("demo", example="contrast")
    shown = page_text(app)
    assert "Models: the accurate tier" in shown and "less accurate" not in shown and not app.warning
    reasons = re.findall(r"<tr><td>(.*?)</td>", shown)
    assert "Implicit Comparison" in shown and len(reasons) == 5
    assert set(reasons) <= set(re.findall(r"\w+", EXAMPLES["contrast"].text))
    app.text_area(key="demo-text").set_value("It rained. For this reason, we left.").run()
    assert "The signal alone gives this sense" in page_text(app)


@pytest.mark.parametrize(
    ("sense", "arg2_first", "words"),
    [
        ("Contingency.Cause.Reason", False, "The second is the reason for the first."),
        ("Contingency.Cause.Reason", True, "Arg2 is the reason for Arg1."),
        ("Comparison.Concession.Arg1-as-denier", False, "The first holds in spite of the second."),
        ("Contingency.Purpose", False, "One is the goal of the other."),
    ],
)
def test_a_direction_is_said_in_words(sense, arg2_first, words):
    assert meaning_of(sense, arg2_first) == words
    assert all(meaning_of(each, arg2_first) for each in FINEST_SENSES)
