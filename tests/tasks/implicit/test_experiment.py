import json
import shlex
from dataclasses import replace

import numpy as np
import pytest

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Document
from discdash.errors import DiscdashError
from discdash.runs.command import command_for
from discdash.runs.identity import run_id
from discdash.runs.training import train
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.examples import examples_of
from discdash.tasks.implicit.model import ImplicitModel
from discdash.tasks.implicit.settings import Lexical

VARIANTS = [
    {"composition": "product"},
    {"representation": "brown-100", "composition": "product", "classifier": "nb"},
    {"representation": "hpca-50", "composition": "product", "words": "heads", "syntax": "ud"},
    {"representation": "hpca-50", "penalty": "l1", "normalization": "none"},
    {"arguments": "arg2", "scope": "across", "cutoff": 2},
    {"level": 2, "penalty": "l2", "cutoff": 1, "extra": "productions,first-last,ud"},
    {"fuse": ["hpca-50:heads:product", "brown-100"], "penalty": "l2", "cutoff": 1},
]


def fit(config, documents):
    splits = ([each for each in documents if each.split == name] for name in ("train", "dev"))
    return ImplicitModel.fit(config, *splits)


@pytest.mark.parametrize("settings", VARIANTS)
def test_a_stored_model_repeats_and_explains_its_predictions(settings):
    run = train(ImplicitConfig(corpus="sample", **settings))
    model, documents = run.model(), load_corpus("sample").split("test")
    assert model.predict(documents).equals(run.predictions("test"))
    fitted = run.summary("train")
    assert fitted["mean_f1"] > fitted["mean_baseline_f1"]

    example = examples_of(documents, run.config.scope, run.config.level)[0]
    added = model.explain(example.document, example.relation, model.labels[1], binary=True)
    odds = np.exp(sum(value for _, value in added) + model.bias[1])
    stored = run.predictions("test")[f"p:{model.labels[1]}"][0]
    assert odds / (1 + odds) == pytest.approx(stored, abs=1e-4)


@pytest.mark.parametrize("settings", VARIANTS)
def test_the_shown_command_reproduces_the_run(settings, cli):
    config = ImplicitConfig(corpus="sample", **settings)
    status, output, _ = cli(*shlex.split(command_for(config))[1:], "--json")
    assert (status, json.loads(output)["run"]) == (0, run_id(config))


def test_the_inserted_connective_is_never_a_feature():
    config = ImplicitConfig(extra="first-last,ud,productions", penalty="l2", cutoff=2)
    documents = load_corpus("sample").documents
    blanked = [
        replace(each, relations=tuple(replace(r, connective="") for r in each.relations))
        for each in documents
    ]
    assert np.array_equal(fit(config, documents).weights, fit(config, blanked).weights)


def test_one_argument_alone_knows_nothing_of_the_other():
    config = ImplicitConfig(arguments="arg1", normalization="none", penalty="l2", cutoff=1)
    documents = load_corpus("sample").documents
    [example, *_] = examples_of(documents)
    shortened = replace(example.relation, arg2=example.relation.arg2[:1])
    pairs = [(example.document, example.relation), (example.document, shortened)]
    assert np.allclose(*fit(config, documents).logits(pairs))


def test_documents_with_no_examples_give_an_empty_table():
    run = train(ImplicitConfig(corpus="sample", **VARIANTS[0]))
    assert list(run.model().predict([]).columns) == list(run.predictions().columns)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"composition": "prodcut"}, "Did you mean 'product'"),
        ({"composition": "product", "normalization": "segment"}, "concat only"),
        ({"fuse": "onehot:product:segment"}, "concat only"),
        ({"extra": "polarity,nonsense"}, "template 'nonsense'"),
        ({"arguments": "arg1", "extra": "numbers"}, "need both arguments"),
        ({"cutoff": -1}, "not a count"),
        ({"level": 4}, "Unknown level 4"),
        ({"representation": "onhot"}, "Did you mean 'onehot'"),
        ({"fuse": "close"}, "Did you mean 'cloze'"),
        ({"representation": "hpca-50", "classifier": "nb"}, "negative values"),
        ({"scope": "untyped"}, "needs two"),
    ],
)
def test_impossible_settings_name_the_cause(settings, message):
    with pytest.raises(DiscdashError, match=message):
        train(ImplicitConfig(corpus="sample", **settings))


def test_a_fused_path_may_hold_a_colon():
    assert Lexical.parse(r"C:\v.txt:product:heads") == (r"C:\v.txt", "heads", "product", "l2")


def test_the_json_report_keeps_the_command_lines_contract(home, cli):
    first, second = (json.loads(cli("implicit", "--cutoff", 1, "--json")[1]) for _ in range(2))
    assert (first["cached"], second["cached"]) == (False, True)
    assert first["test"] == second["test"]
    assert {"n", "f1", "mean_f1", "macro_f1", "accuracy"} <= first["test"].keys()
    assert list(first["test"]["f1"]) == ["Temporal", "Contingency", "Comparison", "Expansion"]
    assert "95% interval" in cli("implicit", "--cutoff", 1)[1]


def test_a_sense_with_no_example_is_printed_with_no_score(cli):
    output = cli("implicit", "--corpus", "sample", "--level", 2, "--penalty", "l2")[1]
    assert "Contingency.Cause binary F1" in output and "Contingency.Purpose" not in output


def test_word_pairs_on_gum_beat_the_all_positive_baseline(gum):
    run = train(ImplicitConfig(corpus="gum", composition="product"))
    scores = run.summary("test")
    assert (scores["n"], run.n_features) == (571, 587_706)
    assert scores["baseline_f1"]["Expansion"] == pytest.approx(70.1, abs=0.05)
    assert scores["mean_f1"] > scores["mean_baseline_f1"] + 7


def test_the_best_preset_on_gum(gum, cli):
    scores = json.loads(cli("implicit", "--corpus", "gum", "--preset", "best", "--json")[1])
    assert scores["test"]["mean_f1"] >= 55


def test_annotating_relates_sentences_within_paragraphs_only():
    sample = load_corpus("sample")
    config = ImplicitConfig(penalty="l2", cutoff=2, scope="adjacent")
    model = ImplicitModel.fit(config, sample.split("train"), sample.split("dev"))
    sentences = sample.documents[0].sentences[:6]
    document = Document("d", "", sentences, paragraph_starts=(0, 4), headings=(0,))
    found = model.annotate(document).relations
    assert [document.locate(each.arg2[0])[0] for each in found] == [2, 3, 5]
    for each in found:
        best = max(each.probabilities, key=each.probabilities.get)
        assert (each.origin, each.sense() or "NoRel") == ("predicted", best)
