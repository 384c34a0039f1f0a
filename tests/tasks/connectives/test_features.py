from dataclasses import replace

import pytest
from connective_corpus import clauses, nouns

from discdash.syntax.sentence import Sentence
from discdash.tasks.connectives.features import FEATURE_SETS
from discdash.tasks.connectives.features.base import Occurrence
from discdash.tasks.connectives.features.constituents import self_node

AND = Occurrence(clauses(), 2, 3, "and")
EVERY_SET = [(name, syntax) for name, each in FEATURE_SETS.items() for syntax in each.frameworks]


def features(name, syntax, occurrence=AND):
    return set(FEATURE_SETS[name].extract(occurrence, syntax))


@pytest.mark.parametrize(
    ("syntax", "tag", "before", "after"),
    [("ud", "CCONJ", "VERB", "NOUN"), ("ptb", "CC", "VBP", "NNS")],
)
def test_li_has_the_words_and_tags_on_either_side(syntax, tag, before, after):
    name = f"{syntax.upper()} tag"
    assert features("li", syntax) == {
        "connective=and",
        f"{name}={tag}",
        "connective=and & previous word=sleep",
        "connective=and & next word=dogs",
        f"previous {name}={before}",
        f"next {name}={after}",
        f"{name}={tag} & previous {name}={before}",
        f"{name}={tag} & next {name}={after}",
    }


def test_pitler_has_six_features_here_and_all_their_pairs():
    singles = {
        "connective=and",
        "self category=CC",
        "parent=S",
        "left sibling=S",
        "right sibling=S",
        "right sibling holds a VP",
    }
    found = features("pitler", "ptb")
    assert {each for each in found if " & " not in each} == singles
    assert len(found) == 6 + 15 and "parent=S & right sibling holds a VP" in found
    assert "right sibling holds a VP" not in features(
        "pitler", "ptb", Occurrence(nouns(), 1, 2, "and")
    )


def test_a_trace_in_the_right_sibling_is_seen():
    sentence = Sentence(("when", "asked"), brackets="(SBAR (WRB) (S (VP (VBN) *)))")
    assert "right sibling holds a trace" in features(
        "pitler", "ptb", Occurrence(sentence, 0, 1, "when")
    )


@pytest.mark.parametrize(
    ("start", "end", "category"),
    [(0, 1, "NP"), (0, 2, "S"), (2, 3, "CC"), (2, 4, "S"), (4, 5, "VP")],
)
def test_self_category_is_the_highest_exact_node_or_else_the_lowest_cover(start, end, category):
    assert self_node(Occurrence(clauses(), start, end, "")).label == category


def test_lin_adds_the_path_whole_and_collapsed():
    occurrence = Occurrence(clauses(), 3, 4, "dogs")
    parts = features("pitler", "ptb", occurrence) | features("li", "ptb", occurrence)
    added = {"path=S>S>ROOT", "collapsed path=S>ROOT"}
    assert features("lin", "ptb", occurrence) == parts | added


def test_li_self_adds_one_feature():
    assert features("li-self", "ptb") == features("li", "ptb") | {"self category=CC"}


def test_structure_crosses_each_arc_feature_with_the_connective():
    arcs = {
        "relation=cc",
        "head's tag=VERB",
        "head's relation=conj",
        "supertag=cc[]",
        "head's supertag=conj[cc,nsubj]",
        "relation path=cc>conj>root",
    }
    crossed = {f"connective=and & {each}" for each in arcs}
    assert features("structure", "ud") == features("li", "ud") | arcs | crossed


@pytest.mark.parametrize(("name", "syntax"), EVERY_SET)
def test_a_set_reads_only_the_layers_that_it_declares(name, syntax):
    declared = FEATURE_SETS[name].layers[syntax]
    unused = dict.fromkeys({"upos", "xpos", "heads", "brackets"} - set(declared))
    if "heads" in unused:
        unused["deprels"] = None
    stripped = replace(AND, sentence=replace(AND.sentence, **unused))
    assert features(name, syntax, stripped) == features(name, syntax)


@pytest.mark.parametrize(("name", "syntax"), EVERY_SET)
@pytest.mark.parametrize(
    "sentence",
    [
        Sentence(("so",)),
        Sentence(("so",), upos=("X",), xpos=("X",), heads=(-1,), deprels=("root",), brackets="(X)"),
        replace(clauses(), heads=(1, 2, 0, 3, 1)),
    ],
    ids=["no syntax", "one word", "cycle"],
)
def test_odd_sentences_still_have_features(name, syntax, sentence):
    assert "connective=so" in features(name, syntax, Occurrence(sentence, 0, 1, "so"))


@pytest.mark.parametrize(
    ("syntax", "feature"),
    [
        ("ud", "head word=bark"),
        ("ud", "head's head word=sleep"),
        ("ud", "clause=cc VERB conj with subject"),
        ("ud", "way to head=cc right 2-3"),
        ("ud", "head has nsubj after it"),
        ("ud", "UD tags up to the next verb=NOUN VERB"),
        ("ptb", "parent's rule=S>S CC S"),
        ("ptb", "right sibling's head word=bark"),
        ("ptb", "previous PTB verb and distance=VBP 1"),
    ],
)
def test_rich_features_alone_and_crossed(syntax, feature):
    expected = {feature, f"connective=and & {feature}"}
    assert expected <= features("rich", syntax) <= features("combined", syntax)
