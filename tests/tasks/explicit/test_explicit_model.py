from dataclasses import replace
from math import exp

import pytest
from explicit_support import arguments_of, marked

import discdash
from discdash.corpus.library import load_corpus
from discdash.corpus.model import Relation
from discdash.corpus.senses import likeliest_sense
from discdash.errors import DiscdashError
from discdash.runs.identity import run_id
from discdash.tasks.explicit.config import ExplicitConfig
from discdash.tasks.explicit.model import ExplicitModel
from discdash.tasks.explicit.task import ExplicitTask
from discdash.tasks.scoring import Scorer


@pytest.fixture(scope="module")
def model():
    return discdash.train(discdash.ExplicitConfig("sample")).model()


def relabelled(documents, rename):
    def relation(each):
        return replace(each, senses=tuple(map(rename, each.senses)))

    return [replace(each, relations=tuple(map(relation, each.relations))) for each in documents]


@pytest.mark.parametrize(
    ("sentences", "arg1", "arg2", "top"),
    [
        (
            ["It was late .", "{Because} it rained , we left ."],
            "we left",
            "it rained",
            "Contingency",
        ),
        (["He was tired , {but} he kept going ."], "He was tired", "he kept going", "Comparison"),
        (["It rained .", "{However} , we went out ."], "It rained", "we went out", "Comparison"),
        (["{If} you heat ice , {then} it melts ."], "it melts", "you heat ice", "Contingency"),
        (["He paints .", "He {also} sings ."], "He paints", "He sings", "Expansion"),
        (
            ["Sales fell by 5 % {because} it cost $ 9 ( net ) ."],
            "Sales fell by 5 %",
            "it cost $ 9 ( net )",
            "Contingency",
        ),
    ],
)
def test_plain_sentences_get_a_readers_answer(model, sentences, arg1, arg2, top):
    document = model.annotate(marked(*sentences))
    [relation] = document.relations
    assert arguments_of(document) == [(arg1, arg2)]
    assert (relation.type, relation.origin, relation.sense()) == ("explicit", "predicted", top)
    assert sum(relation.probabilities.values()) == pytest.approx(1)


@pytest.mark.parametrize(
    ("sentences", "headings"),
    [
        (["{However} , we went out ."], ()),
        (["The storm", "{However} , we went out ."], (0,)),
        (["It rained .", "Why we left {and} came back"], (1,)),
        (["It rained .", "{But} ..."], ()),
        (["* * *", "{But} we went out ."], ()),
        (["{&}"], ()),
    ],
)
def test_there_is_no_relation_without_two_arguments_outside_headings(model, sentences, headings):
    document = marked(*sentences, headings=headings)
    assert model.annotate(document).relations == ()
    [senses] = model.sense_probabilities(document, [tuple(range(*document.connectives[0]))])
    assert sum(senses.values()) == pytest.approx(1)


def test_arg1_is_found_beyond_a_heading_and_other_relations_stay(model):
    other = Relation.from_roles("implicit", ["Expansion"], [0], [1])
    sentences = "It rained .", "The walk", "{However} , we went out ."
    document = model.annotate(marked(*sentences, headings=(1,), relations=(other,)))
    assert arguments_of(document) == [("It", "rained"), ("It rained", "we went out")]


def test_a_sentence_without_syntax_still_gets_arguments(model):
    document = model.annotate(marked("He was tired , {but} he kept going .", parse=False))
    assert arguments_of(document) == [("He was tired", "he kept going")]


def test_the_top_level_is_chosen_before_the_second():
    shares = {
        "Temporal.Synchronous": 0.4,
        "Comparison.Contrast": 0.35,
        "Comparison.Concession": 0.25,
    }
    assert likeliest_sense(shares) == "Comparison.Contrast"


def test_an_explanation_adds_up_to_the_odds_between_senses(model):
    document, senses = marked("We left {because} it rained ."), model.labels[:2]
    [shares] = model.sense_probabilities(document, [(2,)])
    one, other = (sum(w for _, w in model.explain(document, (2,), sense)) for sense in senses)
    assert exp(one - other) == pytest.approx(shares[senses[0]] / shares[senses[1]], 1e-3)


@pytest.mark.parametrize(
    ("syntax", "rename", "labels"),
    [
        ("ptb", lambda s: s.split(".")[0], ["Temporal", "Contingency", "Comparison", "Expansion"]),
        ("ud", lambda s: "causal" if "Contingency" in s else "other", ["causal", "other"]),
        ("ud", lambda s: "related", ["related"]),
    ],
)
def test_any_label_set_is_learnt_under_either_framework(syntax, rename, labels):
    corpus = load_corpus("sample")
    train, test = (relabelled(corpus.split(name), rename) for name in ("train", "test"))
    fitted = ExplicitModel.fit(ExplicitConfig(syntax=syntax), train, [])
    scores = Scorer(ExplicitTask(), labels).summary(fitted.predict(test))
    assert fitted.labels == labels
    assert scores["both"] > scores["baseline"]["both"] and scores["sense_accuracy"] > 65


def test_one_relation_is_enough_to_train_on_and_none_gives_a_message():
    relation = Relation.from_roles("explicit", ["Expansion"], [0], [2], "and", [1])
    document = marked("Sing {and} dance", relations=(relation,))
    fitted = ExplicitModel.fit(ExplicitConfig(), [document], [document])
    assert arguments_of(fitted.annotate(document)) == [("Sing", "dance")]
    with pytest.raises(DiscdashError, match="no explicit relation"):
        ExplicitModel.fit(ExplicitConfig(), [replace(document, relations=())], [])


def test_a_runs_id_depends_on_the_roles(monkeypatch):
    corpus, config = load_corpus("sample"), ExplicitConfig("sample")
    before, first = run_id(config), corpus.documents[0]
    swapped = tuple(replace(each, arg2_first=not each.arg2_first) for each in first.relations)
    changed = replace(corpus, documents=(replace(first, relations=swapped), *corpus.documents[1:]))
    monkeypatch.setattr("discdash.tasks.config.load_corpus", lambda name: changed)
    assert run_id(config) != before


def test_obstacles_name_what_the_corpus_lacks():
    corpus = load_corpus("sample")
    bare = replace(corpus, documents=tuple(replace(d, relations=()) for d in corpus.documents))
    assert "no explicit relation" in ExplicitConfig().obstacle(bare)
    relation = Relation.from_roles("explicit", ["Expansion"], [0], [2], "und", [1])
    unparsed = marked("Singt {und} tanzt", parse=False, relations=(relation,), split="train")
    german = replace(corpus, documents=(unparsed,), language="de")
    assert "no Penn Treebank tags" in ExplicitConfig(syntax="ptb").obstacle(german)
    assert ExplicitConfig().obstacle(german) is None
    assert "Choose predicted" in ExplicitConfig().obstacle(replace(german, language="en"))
    assert "no parser" in ExplicitConfig(parse="predicted").obstacle(german)
