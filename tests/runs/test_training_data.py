import json
import shlex
from collections import Counter
from dataclasses import replace

import pytest
from sweep_support import in_process
from toy_store import relabelled, store_toy
from toy_task import ToyConfig, ToyModel, toy_task  # noqa: F401

from discdash.corpus.library import load_corpus, stored_path
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.errors import DiscdashError
from discdash.runs.command import command_for
from discdash.runs.dependencies import loss_of_corpus, reproducing_config
from discdash.runs.identity import run_id
from discdash.runs.mismatches import transfer_mismatches
from discdash.runs.training import cross_validate, evaluate, train
from discdash.runs.training_data import drawn
from discdash.tasks.implicit.config import ImplicitConfig

QUICK = ImplicitConfig(corpus="toy", penalty="l2")


@pytest.fixture(autouse=True)
def corpus(home):
    return store_toy()


@pytest.fixture
def fits(toy_task, monkeypatch):  # noqa: F811
    """The train and dev documents of each fit of the toy task."""
    seen = []

    def fit(config, train, dev, *more):
        seen.append((train, dev))
        return ToyModel(config, {})

    monkeypatch.setattr(ToyModel, "fit", fit)
    return seen


def test_shares_nest_keep_the_genres_even_and_follow_the_seed(corpus):
    documents = corpus.split("train")

    def ids(share, seed=0, given=documents):
        return {each.id for each in drawn(given, replace(QUICK, share=share, share_seed=seed))}

    assert [len(ids(share)) for share in (1, 20, 60, 100)] == [1, 2, 6, 10]
    assert ids(1) < ids(20) < ids(60) == ids(60, given=documents[::-1])
    assert len({frozenset(ids(40, seed)) for seed in range(4)}) > 2
    assert set(Counter(corpus.by_id[each].genre for each in ids(60)).values()) == {3}


def test_each_corpus_gives_its_share_with_its_own_syntax_and_no_test_document(fits):
    sample = load_corpus("sample")
    run = train(ToyConfig("toy", also=("sample",), share=50))
    [(training, dev)] = fits
    assert len(training) == 5 + round(len(sample.split("train")) / 2)
    assert len(dev) == 3 + len(sample.split("dev"))
    assert {each.split for each in training} == {"train"}
    assert [each.sentences[0].brackets is None for each in training[4:6]] == [True, False]
    assert run.predictions("train")["doc"].nunique() == 5 and run.has("test", sample.digest)
    assert "several languages: toy (xx), sample (en)" in run.warnings[-1]
    cross_validate(run)
    for (training, dev), (_, fold) in zip(
        fits[1:], run.predictions("cv").groupby("fold"), strict=True
    ):
        assert {each.id for each in training + dev}.isdisjoint(fold["doc"])
        assert any(each.id.startswith(sample.digest) for each in training)


def test_a_run_knows_its_further_corpora_by_content():
    store_toy("other", seed=1, change=relabelled({"Temporal": "Odd"}))
    run = train(both := replace(QUICK, also=("other",)))
    assert "Odd" in run.labels and "toy has no training example of Odd" in " ".join(run.warnings)
    assert run_id(replace(QUICK, also=("toy",), share_seed=4)) == run_id(QUICK) != run.id
    assert loss_of_corpus("other").runs[0].id == run.id
    stored_path("other").rename(stored_path("moved"))
    assert reproducing_config(run) == replace(both, also=("moved",))
    store_toy("other", seed=2)
    assert run_id(both) != run.id


def test_the_command_trains_on_several_and_reproduces_itself(cli):
    store_toy("other", seed=1)
    config = replace(QUICK, also=("other",), share=50, share_seed=1)
    found = json.loads(cli(*shlex.split(command_for(config))[1:], "--json")[1])
    assert found["run"] == run_id(config) and found["also"]["other"]["test"]["n"] == 48


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"also": "twin"}, "twin is the same corpus as toy"),
        ({"corpus": "sample", "also": "toy", "words": "heads"}, "toy has no constituent trees"),
        ({"also": "absent"}, "no such corpus"),
        ({"share": 0.5}, "from 1 to 100"),
        ({"share": 50, "share_seed": -1}, "0 or more"),
    ],
)
def test_what_cannot_be_trained_is_explained(settings, message):
    store_toy("twin")
    with pytest.raises(DiscdashError, match=message):
        train(replace(QUICK, **settings))


def test_scores_elsewhere_come_with_what_differs(cli):
    store_toy("other", seed=1, change=relabelled({"Temporal": "Odd"}))
    err = cli("runs", "evaluate", train(QUICK).id, "other")[2]
    assert "never answers Odd, as 12 of the 48" in err and "answer Temporal, which other" in err
    assert "language" not in err
    assert "(xx) is scored on sample (en)" in cli("runs", "evaluate", train(QUICK).id, "sample")[2]


def test_test_documents_that_were_trained_on_are_reported(fits):
    copies = [replace(each, split="test") for each in load_corpus("sample").split("train")[:3]]
    write_corpus(make_corpus("", copies, "en"), stored_path("leaky"))
    run = train(ToyConfig("sample"))
    [(_, warning)] = transfer_mismatches(run, evaluate(run, "leaky"), "test")
    assert "sample repeats 3 of the test documents of leaky" in warning


def test_a_sweep_file_mixes_draws_and_scores_elsewhere(cli, tmp_path, monkeypatch):
    monkeypatch.setattr("discdash.cli.sweep.choose_runner", lambda jobs, scheduler: in_process)
    store_toy("other", seed=1)
    store_toy("bare", change=lambda document: replace(document, relations=()))
    (file := tmp_path / "grid.toml").write_text(
        'corpus = "toy"\non = ["other", "bare"]\n[[implicit]]\npenalty = "l2"\n'
        'also = ["", "other"]\nshare = [50, 100]\nshare_seed = [0, 1]'
    )
    result = json.loads(cli("sweep", file, "--json")[1])
    assert (result["counts"]["computed"], result["counts"]["skipped"]) == (6, 6)
    [plain] = (x for x in result["cells"] if x["run"] == run_id(QUICK))
    assert plain["test"] == train(QUICK).summary("test", load_corpus("other").digest)
    assert "bare has no examples" in result["cells"][-1]["reason"]
