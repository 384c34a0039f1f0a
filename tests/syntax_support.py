"""Tiny sentences written inline, and a UDPipe model for a toy French."""

import re

from discdash.build.parser_training import Workshop, read_treebank
from discdash.syntax.sentence import Sentence

TOY_FRENCH = """\
1\tIl\til\tPRON\t_\t_\t2\tnsubj\t_\t_
2\tparle\tparler\tVERB\t_\t_\t0\troot\t_\t_
3-4\tdu\t_\t_\t_\t_\t_\t_\t_\t_
3\tde\tde\tADP\t_\t_\t5\tcase\t_\t_
4\tle\tle\tDET\t_\t_\t5\tdet\t_\t_
5\tchat\tchat\tNOUN\t_\t_\t2\tobl\t_\tSpaceAfter=No
6\t.\t.\tPUNCT\t_\t_\t2\tpunct\t_\t_

"""


def train_toy_french(folder, parser="iterations=20;hidden_layer=8;batch_size=1"):
    treebank = folder / "toy.conllu"
    treebank.write_text(TOY_FRENCH * 5, encoding="utf-8")
    return Workshop(folder).train(
        read_treebank([treebank]), tokenizer="model=generic", tagger="iterations=2", parser=parser
    )


def from_tree(text):
    """`(S (NP (PRP I)) (VP (VBD ran)))` as a sentence with words, tags and a tree."""
    leaf = r"\(([^\s()]+) ([^\s()]+)\)"
    tags, forms = zip(*re.findall(leaf, text), strict=True)
    return Sentence(forms, xpos=tags, brackets="(ROOT {})".format(re.sub(leaf, r"(\1)", text)))


def from_arcs(text):
    """`I/PRP/2/nsubj ran/VBD/0/root` as a sentence with tags and dependencies."""
    forms, tags, heads, relations = zip(*(word.split("/") for word in text.split()), strict=True)
    return Sentence(forms, forms, tags, tags, tuple(int(head) - 1 for head in heads), relations)


def phrases(sentence):
    """The tree with words in place of tags."""

    def show(node):
        inside = " ".join(map(show, node.children))
        return f"({node.label} {inside})" if inside else sentence.forms[node.start]

    return show(sentence.tree.children[0])
