"""A sweep on a Dask cluster: the inputs go out, and the runs come back into the user's store."""

import io
import json
import logging
import re
import time
import uuid
import warnings
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any, cast

import pandas as pd

from discdash.corpus.library import load_corpus
from discdash.errors import DiscdashError
from discdash.files.storage import atomic, digest_of
from discdash.progress import Progress, stage
from discdash.runs.identity import run_id
from discdash.runs.models import MANIFEST
from discdash.runs.store import save_run
from discdash.sweeps import cluster_worker
from discdash.sweeps.cells import Cell, Tally
from discdash.sweeps.cluster_inputs import Shipment
from discdash.tasks.model import Model

_SECONDS_TO_CONNECT = 10
_POLL_SECONDS = 2
_LOST = "The scheduler was lost. The runs that had come back are stored: sweep again to go on."


def require_dask() -> None:
    if not find_spec("distributed"):
        raise DiscdashError(
            "A cluster needs an optional extra. In the discdash folder, run: "
            'pip install ".[cluster]"'
        )


@contextmanager
def connected(address: str) -> Iterator[Any]:
    require_dask()
    from distributed import Client

    # It would log a lost connection as pages of tracebacks, above our own message.
    logging.getLogger("distributed.client").setLevel(logging.CRITICAL)
    try:
        client = Client(address, timeout=_SECONDS_TO_CONNECT, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise DiscdashError(
            f"No Dask scheduler answers at {address!r} ({error}). Start one with "
            "`dask scheduler`, and give the address that it prints, such as tcp://HOST:8786."
        ) from None
    with client, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        yield client


def run_on_cluster(cells: Sequence[Cell], progress: Progress, address: str) -> dict[Cell, str]:
    """Each run is stored as it arrives. Dask gives a lost worker's cells to the others."""
    name = uuid.uuid4().hex
    with connected(address) as client:
        futures, failures = _submit(client, name, cells, stage(progress, 0, 0.02))
        tally = Tally(list(futures.values()), stage(progress, 0.02, 1))
        try:
            while futures:
                for future in _next_finished(client, list(futures), tally):
                    cell = futures.pop(future)
                    if failure := _receive(future, cell):
                        failures[cell] = failure
                    future.release()
                    tally.finish(cell)
        finally:
            if client.status == "running":
                with suppress(OSError):
                    client.cancel(list(futures))
                    client.run(cluster_worker.clean_up, name, on_error="ignore")
    return failures


def _submit(
    client: Any, name: str, cells: Sequence[Cell], progress: Progress
) -> tuple[dict[Any, Cell], dict[Cell, str]]:
    shipment, workers = Shipment(progress), _workers_of(client)
    held: dict[str, Any] = {}
    futures, failures = {}, {}
    for at, cell in enumerate(cells):
        progress(at / len(cells), f"Sending the inputs; {workers}")
        try:
            request, places = shipment.pack(cell)
        except (DiscdashError, OSError) as error:
            failures[cell] = str(error)
            continue
        for place in set(places) - set(held):
            key = f"input-{digest_of([name, place])}"
            held[place] = client.submit(cluster_worker.hold, shipment.files[place], key=key)
        files = {place: held[place] for place in places}
        key = f"cell-{digest_of([name, request['id']])}"
        futures[client.submit(cluster_worker.compute, name, request, files, key=key)] = cell
    return futures, failures


def _next_finished(client: Any, futures: Sequence[Any], tally: Tally) -> list[Any]:
    deadline = time.monotonic() + _POLL_SECONDS
    while time.monotonic() < deadline and not any(future.done() for future in futures):
        time.sleep(0.05)
    if finished := [future for future in futures if future.done()]:
        return finished
    tally.say(_workers_of(client))
    return []


def _workers_of(client: Any) -> str:
    try:
        count = len(client.nthreads())
    except (OSError, AttributeError):
        raise DiscdashError(_LOST) from None
    return f"workers: {count}" if count else "waiting for a worker to join the cluster"


def _receive(future: Any, cell: Cell) -> str:
    from distributed import KilledWorker

    if future.cancelled():
        raise DiscdashError(_LOST)
    try:
        made = future.result()
    except KilledWorker:
        return "Every worker that tried it was lost, perhaps for lack of memory."
    except ImportError as error:
        return f"The cluster lacks a package ({error}). Install discdash on each of its machines."
    except Exception as error:
        return f"The cluster gave no result ({type(error).__name__}: {error}). Sweep again."
    if isinstance(made, str):
        return made
    _store(cell, made)
    return ""


@dataclass(frozen=True)
class _ReceivedModel:
    n_features: int
    chosen: dict[str, Any]
    files: Mapping[str, bytes]

    def save(self, folder: Path) -> None:
        for name in json.loads(self.files[MANIFEST])["files"]:
            with atomic(folder / name) as temporary:
                temporary.write_bytes(self.files[name])


def _store(cell: Cell, files: Mapping[str, bytes]) -> None:
    """Store the run under the user's own names for its corpus and vectors."""
    record, corpus = json.loads(files["run.json"]), load_corpus(cell.config.corpus)
    read = (
        pd.read_parquet(io.BytesIO(files[name]))
        for name in files
        if name.startswith("evaluations/")
    )
    tables = {(table.attrs["corpus_digest"], table.attrs["split"]): table for table in read}
    also = tuple(load_corpus(name).name for name in cell.config.also)
    corpora = {each.digest: each for each in map(load_corpus, (*cell.on, *cell.config.corpora))}
    digests = re.compile("|".join(corpora))  # the worker knew the corpora by these
    run = save_run(
        run_id(cell.config),
        replace(cell.config.canonical(), corpus=corpus.name, also=also),
        corpus,
        record["labels"],
        {split: table for (digest, split), table in tables.items() if digest == corpus.digest},
        cast(Model, _ReceivedModel(record["n_features"], record["chosen"], files)),
        seconds=record["seconds"],
        warnings=[digests.sub(lambda x: corpora[x[0]].name, each) for each in record["warnings"]],
    )
    for (digest, split), table in tables.items():
        if not run.has(split, digest):
            run.add_evaluation(corpora[digest], split, table)
