"""A small folder of raw texts, and the corpus that the light tier makes of it."""

import shutil
from dataclasses import replace

import pytest
from corpus_files import write_files

from discdash.corpus import library
from discdash.corpus.raw_text import with_text
from discdash.pipeline.shipped import ACCURATE
from discdash.pipeline.tiers import load_analyzer
from discdash.texts import adding
from discdash.texts.adding import add_texts
from discdash.texts.corrections import decide
from discdash.texts.spots import as_decided, proposals, spots_of

CAUSAL = "We left because it rained {n} times. The roads and paths were wet. Nobody came.\r\n"
CONTRASTIVE = "Ann sold {n} <b>cakes</b>, but Bob sold none.\n\n=He was sad. He went home."
TEXTS = {
    **{f"Old/text {n}.txt": CAUSAL.format(n=n) for n in range(5)},
    **{f"new/text {n}.txt": CONTRASTIVE.format(n=n) for n in range(5)},
}


@pytest.fixture(scope="session")
def _analysed(tmp_path_factory):
    root = tmp_path_factory.mktemp("essays")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISCDASH_HOME", str(root / "home"))
        add_texts("essays", str(write_files(root / "in", TEXTS)), encoder=False)
        return library.stored_path("essays")


@pytest.fixture
def essays(_analysed, home):
    (home / "corpora").mkdir(parents=True)
    shutil.copy(_analysed, library.stored_path("essays"))
    return library.load_corpus("essays")


@pytest.fixture
def tiers(monkeypatch):
    """In place of the accurate tier, one that sees no connective, and so more implicit pairs."""
    light = load_analyzer(encoder=False)
    stages = {layer: light.stages[layer] for layer in ("syntax", "implicit")}
    deaf = replace(light, stages=stages, tier=ACCURATE, description="deaf")
    monkeypatch.setattr(adding, "load_analyzer", lambda *given: deaf if given[2] else light)


def spot_at(document, word):
    """The spot whose connective, or else whose second argument, starts with this word."""
    return next(x for x in spots_of(with_text(document)) if document.forms[x.position] == word)


def accept(corpus, identifier, word, sense, arg1=None):
    document = with_text(corpus.by_id[identifier])
    [proposal] = proposals(document, [spot := spot_at(document, word)], corpus.language)
    relation = as_decided(document, spot, sense, arg1 or proposal.roles[0], proposal.roles[1])
    decide(corpus.name, document, spot.key, relation)


def reject(corpus, identifier, word):
    document = corpus.by_id[identifier]
    decide(corpus.name, document, spot_at(document, word).key, None)
