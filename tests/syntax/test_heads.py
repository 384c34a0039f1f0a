import pytest
from syntax_support import from_arcs, from_tree

from discdash.syntax.heads import argument_head
from discdash.syntax.sentence import Sentence

SHE = "(NP (PRP she))"
WHEN_IT_RAINED = from_tree(
    f"(S (SBAR (IN when) (S (NP (PRP it)) (VP (VBD rained)))) (, ,) {SHE} (VP (VBD left)) (. .))"
)


def semantic_head(sentence, positions, framework):
    return argument_head([(sentence, positions)], framework)[1]


@pytest.mark.parametrize(
    ("tree", "head"),
    [
        (f"(S {SHE} (VP (VBD sold) (NP (NNS shares))) (. .))", "sold"),
        (f"(S {SHE} (VP (MD may) (VP (VB have) (VP (VBN been) (VP (VBN seen))))))", "seen"),
        (f"(S {SHE} (VP (VBZ is) (RB not) (ADJP (RB very) (JJ tall))))", "tall"),
        (f"(S {SHE} (VP (VBZ ’s) (NP (NP (DT a) (NN friend)) (PP (IN of) {SHE}))))", "friend"),
        (f"(S {SHE} (VP (VBZ is) (PP (IN in) (NP (NNP Rome)))))", "is"),
        (f"(S {SHE} (VP (VBD had) (S (VP (TO to) (VP (VB leave))))))", "leave"),
        (f"(S {SHE} (VP (VBD had) (NP (NN lunch))))", "had"),
        (f"(S {SHE} (VP (VBD tried) (S (VP (TO to) (VP (VB leave))))))", "tried"),
        (f"(S {SHE} (VP (VP (VBD sang)) (CC and) (VP (VBD danced))))", "sang"),
        (f"(S (S {SHE} (VP (VBD won))) (CC but) (S {SHE} (VP (VBD cried))))", "won"),
        ("(NP (JJ old) (NNS cats) (, ,) (NNS dogs) (, ,) (CC and) (NNS mice))", "cats"),
        (f"(SBAR (IN because) (S {SHE} (VP (VBD left))))", "left"),
        (f"(SQ (VBZ is) {SHE} (NP (DT a) (NN doctor)) (. ?))", "doctor"),
        (f"(SQ (VBD did) {SHE} (VP (VB call)) (. ?))", "call"),
        ("(PP (IN in) (NP (NN spring)))", "in"),
        ("(FRAG (: -))", "-"),
    ],
)
def test_head_of_a_whole_tree(tree, head):
    sentence = from_tree(tree)
    assert sentence.forms[semantic_head(sentence, range(len(sentence)), "ptb")] == head


@pytest.mark.parametrize(
    ("positions", "head"),
    [([4, 5], "left"), ([1, 2], "rained"), ([0, 1, 2, 3], "rained"), ([1, 3, 4], "it"), ([3], ",")],
)
def test_head_of_part_of_a_tree(positions, head):
    assert WHEN_IT_RAINED.forms[semantic_head(WHEN_IT_RAINED, positions, "ptb")] == head


@pytest.mark.parametrize(("positions", "head"), [(range(6), 4), ([0, 1, 2, 5], 2), ([0, 1], 0)])
def test_under_ud_the_head_is_the_highest_word(positions, head):
    sentence = from_arcs(
        "If/IN/3/mark it/PRP/3/nsubj rains/VBZ/5/advcl we/PRP/5/nsubj stay/VBP/0/root ././5/punct"
    )
    assert semantic_head(sentence, positions, "ud") == head


def test_an_argument_of_several_sentences_takes_its_first_independent_clause():
    heading = from_tree("(NP (NN Weather))")
    pieces = [(heading, [0]), (WHEN_IT_RAINED, list(range(7))), (WHEN_IT_RAINED, [1, 2])]
    assert argument_head(pieces, "ptb") == (WHEN_IT_RAINED, 5)


def test_with_no_syntax_the_first_word_stands_in():
    assert semantic_head(Sentence(("“", "Go", "on")), [0, 1, 2], "ptb") == 1
