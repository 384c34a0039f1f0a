from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as some
from syntax_support import from_arcs, from_tree, phrases

from discdash.syntax.constituents import PTB_TAGS, with_brackets
from discdash.syntax.scoring import bracket_f1, word_scores
from discdash.syntax.sentence import Sentence

RELATIONS = (
    "nsubj obj obl advmod advcl acl amod det case mark cc conj cop aux xcomp ccomp compound "
    "compound:prt nummod nmod nmod:poss fixed flat parataxis punct expl dep"
)


@pytest.mark.parametrize(
    ("arcs", "tree"),
    [
        (
            "The/DT/2/det cat/NN/3/nsubj sat/VBD/0/root on/IN/5/case it/PRP/3/obl ././3/punct",
            "(S (NP The cat) (VP sat (PP on (NP it))) .)",
        ),
        (
            "We/PRP/4/nsubj will/MD/4/aux not/RB/4/advmod go/VB/0/root",
            "(S (NP We) (VP will not (VP go)))",
        ),
        (
            "It/PRP/4/nsubj is/VBZ/4/cop very/RB/4/advmod old/JJ/0/root",
            "(S (NP It) (VP is (ADJP very old)))",
        ),
        (
            "If/IN/3/mark it/PRP/3/nsubj rains/VBZ/5/advcl ,/,/3/punct stay/VB/0/root",
            "(S (SBAR If (S (NP it) (VP rains))) , (VP stay))",
        ),
        (
            "I/PRP/2/nsubj came/VBD/0/root and/CC/5/cc she/PRP/5/nsubj left/VBD/2/conj",
            "(S (S (NP I) (VP came)) and (S (NP she) (VP left)))",
        ),
        (
            "I/PRP/2/nsubj came/VBD/0/root and/CC/4/cc left/VBD/2/conj",
            "(S (NP I) (VP (VP came) and (VP left)))",
        ),
        ("salt/NN/0/root and/CC/3/cc pepper/NN/1/conj", "(NP salt and pepper)"),
        (
            "men/NNS/0/root who/WP/3/nsubj sing/VBP/1/acl:relcl",
            "(NP (NP men) (SBAR (WHNP who) (S (VP sing))))",
        ),
        (
            "Try/VB/0/root to/TO/3/mark sleep/VB/1/xcomp",
            "(S (VP Try (S (VP to (VP sleep)))))",
        ),
        (
            "Rest/VB/0/root after/IN/3/mark eating/VBG/1/advcl",
            "(S (VP Rest (PP after (S (VP eating)))))",
        ),
        (
            "Why/WRB/4/advmod did/VBD/4/aux you/PRP/4/nsubj go/VB/0/root ?/./4/punct",
            "(SBARQ (WHADVP Why) (SQ did (NP you) (VP go)) ?)",
        ),
        (
            "Make/VB/0/root it/PRP/1/obj short/JJ/1/xcomp",
            "(S (VP Make (S (NP it) (ADJP short))))",
        ),
        (
            "Ann/NNP/3/nmod:poss 's/POS/1/case dog/NN/0/root",
            "(NP (NP Ann 's) dog)",
        ),
        (
            "tea/NN/0/root [/-LRB-/3/punct 2/CD/1/dep ]/-RRB-/3/punct",
            "(NP (NP tea) (PRN [ (NP 2) ]))",
        ),
        ("!/./0/root", "(FRAG !)"),
    ],
)
def test_derived_tree(arcs, tree):
    assert phrases(with_brackets(from_arcs(arcs))) == tree


@some.composite
def any_dependency_tree(draw):
    order = draw(some.permutations(range(draw(some.integers(1, 14)))))
    heads = {word: draw(some.sampled_from(order[:at] or [-1])) for at, word in enumerate(order)}

    def column(values):
        return tuple(draw(some.sampled_from(values)) for _ in order)

    return Sentence(
        ("w",) * len(order),
        xpos=column(sorted(PTB_TAGS) + ["VBD", "NN", "TO", "WP"] * 6),
        heads=tuple(heads[word] for word in sorted(heads)),
        deprels=column(RELATIONS.split()),
    )


@settings(max_examples=300)
@given(any_dependency_tree())
def test_any_parse_gives_a_tree_with_every_word_in_order(sentence):
    leaves = with_brackets(sentence).tree.leaves()
    assert tuple(leaf.label for leaf in leaves) == sentence.xpos


def test_a_very_deep_parse_does_not_overflow_the_stack():
    size = 600
    chain = Sentence(
        ("say",) * size,
        xpos=("VBP",) * size,
        heads=tuple(range(-1, size - 1)),
        deprels=("ccomp",) * size,
    )
    assert len(with_brackets(chain).tree.leaves()) == size


@pytest.mark.parametrize("tags", [None, ("Vmip3s",)])
def test_no_tree_without_ptb_tags(tags):
    assert with_brackets(replace(from_arcs("va/VB/0/root"), xpos=tags)).brackets is None


def test_bracket_f1_ignores_punctuation():
    gold = from_tree("(S (NP (PRP I)) (VP (VBD ran) (NP (NN home))) (. .))")
    guess = from_tree("(S (NP (PRP I)) (VP (VBD ran) (ADVP (NN home) (. .))))")
    assert bracket_f1([gold], [guess]) == 75


def test_attachment_scores_ignore_subtypes():
    gold = from_arcs("a/DT/2/det b/NN/3/nsubj:pass c/VBN/0/root d/RB/3/advmod")
    guess = from_arcs("a/DT/3/det b/NN/3/nsubj c/VBD/0/root d/RB/3/obl")
    expected = {"upos": 75, "xpos": 75, "lemmas": 100, "uas": 75, "las": 50}
    assert word_scores([gold], [guess]) == expected
