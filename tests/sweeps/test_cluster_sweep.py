import os
import socket
from dataclasses import replace
from functools import partial

import pandas as pd
import psutil
import pytest
from sweep_support import in_process, toy_vectors
from toy_store import store_toy

from discdash.corpus.library import load_corpus, stored_path
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.errors import DiscdashError
from discdash.representations.library import add_representation
from discdash.runs.store import open_run
from discdash.runs.training import corpus_for
from discdash.sweeps import cluster
from discdash.sweeps.cells import Cell, sweep
from discdash.sweeps.cluster_inputs import Shipment
from discdash.syntax.parser_files import add_parser, shipped_parser_file
from discdash.tasks.connectives.config import ConnectiveConfig
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.tasks.implicit.lexicons import add_lexicon

LOOPBACK = "127.0.0.1"


@pytest.fixture
def dask_cluster(tmp_path):
    """Two worker processes, whose data folder is not the user's."""
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host=LOOPBACK,
        dashboard_address=f"{LOOPBACK}:0",
        worker_dashboard_address=f"{LOOPBACK}:0",
        local_directory=tmp_path / "scratch",
        memory_limit=None,
        env={"DISCDASH_HOME": str(tmp_path / "workers-home"), "NLTK_DATA": ""},
    ) as started:
        yield started


def cells_with_private_inputs(folder):
    """They need a stored corpus, vectors by name and by path, a lexicon and cached parses."""
    store_toy()
    write_corpus(make_corpus("", load_corpus("toy").documents), stored_path("english"))
    store_toy("third", seed=3)
    embedding, clusters = toy_vectors(folder)
    add_representation("mine", embedding)
    (lexicon := folder / "clues.tff").write_text("type=weaksubj word1=broke priorpolarity=negative")
    add_lexicon("mpqa", lexicon)
    quick = ImplicitConfig(corpus="toy", penalty="l2")
    return [
        Cell(quick, cv=True),
        Cell(replace(quick, representation="mine", fuse=(f"{clusters}:product",))),
        Cell(replace(quick, representation="brown-100")),
        Cell(replace(quick, extra=("polarity",))),
        Cell(ConnectiveConfig("english", parse="predicted"), cv=True),
        Cell(replace(quick, also=("english",), share=50), on=("third",)),
    ]


def test_a_cluster_that_loses_a_worker_gives_the_same_runs(
    home, tmp_path, monkeypatch, dask_cluster
):
    cells = cells_with_private_inputs(tmp_path)
    in_process([Cell(cells[0].config)], None)  # here already, but not cross-validated
    with dask_cluster.get_client() as client:
        process_ids = client.run(os.getpid)
    lost = []

    def lose_a_busy_worker(fraction, message):
        if not lost and " done" in message and not message.startswith("0 of"):
            workers = dask_cluster.scheduler.workers
            lost.append(next(address for address in workers if workers[address].processing))
            psutil.Process(process_ids[lost[0]]).kill()

    runner = partial(cluster.run_on_cluster, address=dask_cluster.scheduler_address)
    remote = sweep(cells, runner, lose_a_busy_worker)
    assert [(outcome.state, outcome.reason) for outcome in remote] == [("computed", "")] * 6
    assert lost[0] not in dask_cluster.scheduler.workers
    assert not (tmp_path / "workers-home").exists()

    monkeypatch.setenv("DISCDASH_HOME", str(tmp_path / "second-home"))
    for theirs, ours in zip(
        remote, sweep(cells_with_private_inputs(tmp_path), in_process), strict=True
    ):
        received, trained = theirs.run, open_run(ours.run.id)
        assert received.id == trained.id and received.folder.parent.parent == home
        for field in (
            "config",
            "label",
            "labels",
            "chosen",
            "n_features",
            "corpus_name",
            "warnings",
        ):
            assert getattr(received, field) == getattr(trained, field)
        assert received.evaluations() == trained.evaluations()
        for scored in ((each.split, each.corpus_digest) for each in trained.evaluations()):
            pd.testing.assert_frame_equal(*(x.predictions(*scored) for x in (received, trained)))
        assert (received.model().weights == trained.model().weights).all()


def test_an_encoder_folder_and_the_users_parser_travel_too(home, small_encoder, dask_cluster):
    store_toy()
    add_parser("xx", shipped_parser_file())
    cell = Cell(ConnectiveConfig("toy", parse="predicted", encoder=str(small_encoder)))
    runner = partial(cluster.run_on_cluster, address=dask_cluster.scheduler_address)
    [outcome] = sweep([cell], runner)
    assert (outcome.state, outcome.reason) == ("computed", "")
    again = outcome.run.model().predict(corpus_for(cell.config).split("test"))
    pd.testing.assert_frame_equal(again, outcome.run.predictions("test"), atol=1e-3)


def test_a_request_names_nothing_on_the_users_disk(home, tmp_path):
    shipment = Shipment(lambda fraction, message: None)
    for cell in cells_with_private_inputs(tmp_path):
        request, _ = shipment.pack(cell)
        assert tmp_path.name not in str(request) and "mine" not in str(request)
    folders = {place.split("/")[0] for place in shipment.files}
    assert folders == {"corpora", "vectors", "lexicons", "cache"}


def test_an_address_where_no_scheduler_listens_is_explained(home, monkeypatch):
    pytest.importorskip("distributed")
    monkeypatch.setattr(cluster, "_SECONDS_TO_CONNECT", 0.2)
    with socket.socket() as reserved:
        reserved.bind((LOOPBACK, 0))
        address = f"tcp://{LOOPBACK}:{reserved.getsockname()[1]}"
        with pytest.raises(DiscdashError, match="No Dask scheduler answers"):
            cluster.run_on_cluster([], lambda fraction, message: None, address)


def test_without_the_extra_the_message_names_it(cli, monkeypatch):
    monkeypatch.setattr(cluster, "find_spec", lambda name: None)
    status, _, err = cli("sweep", "--preset", "han", "--scheduler", "unused")
    assert status == 1 and 'pip install ".[cluster]"' in err
