"""A tiny seeded corpus with a few trained runs, for the tests of the experiment pages."""

import random
import shutil
from dataclasses import replace

import pytest

from discdash.corpus.library import load_corpus, stored_path
from discdash.corpus.model import PDTB_SENSES, Document, Relation
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.runs.training import train
from discdash.syntax.sentence import Sentence
from discdash.ui.task_views import starter_pair

AWKWARD = "It cost $5 but *now* $6 <b>"
VERBS = dict(zip(PDTB_SENSES, ("left", "broke", "differed", "added"), strict=True))


def toy_document(index, split, chance):
    sentences, relations, connectives, start = [], [], [], 0
    for sense in PDTB_SENSES * 2:
        # Cues mislead now and then, so that every model has errors to show.
        verb = VERBS[sense if chance.random() < 0.7 else chance.choice(PDTB_SENSES)]
        first, second = AWKWARD.split(), ["They", verb, "if", f"w{index}x{start}", "."]
        for forms in (first, second):
            size = len(forms)
            heads = tuple(-1 if at == 1 else 1 for at in range(size))
            deprels = tuple("root" if head < 0 else "dep" for head in heads)
            tags = {"upos": ("X",) * size, "xpos": ("NN",) * size}
            sentences.append(Sentence(tuple(forms), heads=heads, deprels=deprels, **tags))
        middle, end = start + len(first), start + len(first) + len(second)
        arguments = tuple(range(start, middle)), tuple(range(middle, end))
        relations.append(Relation("implicit", (sense,), *arguments, chance.choice(["if", "*so*"])))
        connectives += [(at, at + 1) for at in (start + 3, middle + 2) if chance.random() < 0.6]
        start = end
    genre = ("news", "$5 <b>")[index % 2]
    return Document(
        f"d{index}", split, tuple(sentences), tuple(relations), tuple(connectives), genre
    )


def relabelled(names):
    """A `change` that gives senses other names."""

    def change(document):
        senses = (tuple(names.get(x, x) for x in each.senses) for each in document.relations)
        pairs = zip(document.relations, senses, strict=True)
        return replace(document, relations=tuple(replace(x, senses=own) for x, own in pairs))

    return change


def store_toy(name="toy", seed=0, change=lambda document: document):
    """It has dependency trees, and no constituent trees or second-level senses."""
    chance = random.Random(seed)
    splits = ["train"] * 10 + ["dev"] * 3 + ["test"] * 6
    documents = [change(toy_document(at, split, chance)) for at, split in enumerate(splits)]
    write_corpus(make_corpus(name, documents, language="xx", notes=(AWKWARD,)), stored_path(name))
    return load_corpus(name)


@pytest.fixture(scope="session")
def trained_home(tmp_path_factory):
    folder = tmp_path_factory.mktemp("trained")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISCDASH_HOME", str(folder))
        corpus = store_toy()
        for config in starter_pair("implicit", corpus):
            train(config)
            train(replace(config, composition="product"))
        for config in starter_pair("connectives", corpus):
            train(config)
    return folder


@pytest.fixture
def toy(trained_home, home):
    """The toy corpus, in a fresh data folder that holds the runs on which the pages open."""
    shutil.copytree(trained_home, home)
    return load_corpus("toy")


@pytest.fixture
def idle_queue(monkeypatch):
    """Jobs queue up and no worker starts, so a test sees exactly what a page submitted."""
    monkeypatch.setattr("discdash.jobs.queue._wake_worker", lambda: None)
