"""A tiny parsed corpus in which "and" is a connective exactly when it joins clauses."""

import random
from dataclasses import replace

from discdash.corpus.model import Document
from discdash.corpus.serialization import make_corpus
from discdash.syntax.sentence import Sentence

NOUNS = ("cats", "dogs", "birds", "bees", "*$5*", "<b>")
VERBS = ("sleep", "bark", "sing", "hum")


def clauses(words="cats sleep and dogs bark"):
    return Sentence(
        forms=tuple(words.split()),
        upos=("NOUN", "VERB", "CCONJ", "NOUN", "VERB"),
        xpos=("NNS", "VBP", "CC", "NNS", "VBP"),
        heads=(1, -1, 4, 4, 1),
        deprels=("nsubj", "root", "cc", "nsubj", "conj"),
        brackets="(ROOT (S (S (NP (NNS)) (VP (VBP))) (CC) (S (NP (NNS)) (VP (VBP)))))",
    )


def nouns(words="cats and dogs sleep"):
    return Sentence(
        forms=tuple(words.split()),
        upos=("NOUN", "CCONJ", "NOUN", "VERB"),
        xpos=("NNS", "CC", "NNS", "VBP"),
        heads=(3, 2, 0, -1),
        deprels=("nsubj", "cc", "conj", "root"),
        brackets="(ROOT (S (NP (NNS) (CC) (NNS)) (VP (VBP))))",
    )


def marked(*sentences, name="d", split="train"):
    """A document from sentences such as `it fell [so] we left`, with no syntax."""
    spans, position, parsed = [], 0, []
    for sentence in sentences:
        for word in sentence.split():
            if word.startswith("["):
                start = position
            position += 1
            if word.endswith("]"):
                spans.append((start, position))
        parsed.append(Sentence(tuple(word.strip("[]") for word in sentence.split())))
    return Document(name, split, tuple(parsed), connectives=tuple(spans))


def toy_corpus(noise=0.0, layers=("upos", "xpos", "heads", "brackets")):
    """With `noise`, that share of the labels is flipped, so that models make errors.

    Its language has no parser, so a layer that is left out stays out.
    """
    chance = random.Random(0)
    removed = dict.fromkeys({"upos", "xpos", "heads", "brackets"} - set(layers))
    documents = []
    for index in range(24):
        sentences, spans = [], []
        for _ in range(12):
            (a, b), (does, did) = chance.sample(NOUNS, 2), chance.sample(VERBS, 2)
            word, joins_clauses = chance.choice(["and", "or"]), chance.random() < 0.4
            at = sum(map(len, sentences)) + 1 + joins_clauses
            sentence = nouns(f"{a} {word} {b} {does}")
            if joins_clauses:
                sentence = clauses(f"{a} {does} {word} {b} {did}")
            sentences.append(replace(sentence, **removed))
            if joins_clauses != (chance.random() < noise):
                spans.append((at, at + 1))
        split = ("train", "train", "dev", "test")[index % 4]
        documents.append(Document(f"d{index}", split, tuple(sentences), connectives=tuple(spans)))
    return make_corpus("toy", documents, language="zxx")
