"""Each zip is a data folder as a release wrote it. It is never rebuilt: a new format adds one."""

import zipfile
from pathlib import Path

import pandas as pd
import pytest

import discdash
from discdash.corpus.library import load_corpus
from discdash.representations.library import load_representation
from discdash.tasks.implicit.lexicons import load_lexicon


@pytest.fixture(autouse=True)
def format_1(home):
    zipfile.ZipFile(Path(__file__).with_name("format-1.zip")).extractall(home)


def test_the_corpus_vectors_and_lexicon_open():
    corpus = load_corpus("toy")
    assert (corpus.digest, len(corpus.documents)) == ("a0fca4796f4f53cb", 19)
    assert corpus.documents[0].relations[1].senses == ("Contingency",)
    assert load_representation("tiny").lookup(["broke"])[0] == pytest.approx([0.1, 0.8])
    assert list(load_representation("tree").paths) == ["0", "10", "11"]
    assert load_lexicon("mpqa") == {"broke": ["negative"]}


@pytest.mark.parametrize(
    ("identifier", "metric", "score"),
    [("e6b29945fd7843d0", "mean_f1", 81.49), ("16d38718a7337fc1", "span_f1", 39.58)],
)
def test_a_run_keeps_its_scores_and_its_weights_still_predict_them(identifier, metric, score):
    run = discdash.open_run(identifier)
    assert run.summary("test")[metric] == score
    again = run.model().predict(load_corpus("toy").split("test"))
    pd.testing.assert_frame_equal(again, run.predictions("test"), atol=1e-5)


def test_a_later_evaluation_is_kept():
    assert discdash.open_run("e6b29945fd7843d0").summary("cv")["n"] == 152
