"""Analysing many texts: in this process, on this machine's cores, or on a Dask cluster."""

import os
import signal
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice
from typing import Any

import psutil
from joblib import cpu_count
from joblib.externals.loky import ProcessPoolExecutor

from discdash.corpus.decisions import uncorrected
from discdash.corpus.serialization import pack_document, unpack_document
from discdash.encoders.encodings import transient
from discdash.errors import DiscdashError
from discdash.files.storage import digest_of
from discdash.pipeline.analyzer import Analyzer
from discdash.pipeline.credit import credit_for
from discdash.pipeline.tiers import load_analyzer
from discdash.progress import Progress, silent, stage
from discdash.reading.source import Source
from discdash.syntax.sentence import Sentence
from discdash.texts.unfinished import CutShort

_BYTES_PER_WORKER = 700 << 20
_CHARACTERS_PER_WORKER = 30_000  # fewer are analysed in the time that a worker takes to start
_WAITING_ON_CLUSTER = 256
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_LOADING = threading.Lock()


@dataclass(frozen=True)
class WorkItem:
    key: str  # under which its result is kept
    name: str
    size: int  # in characters
    load: Callable[[], Source | bytes]  # a text, or a packed document to analyse again


Result = bytes | str
"""A packed document, or why there is none."""

Models = tuple[tuple[str, ...], str, bool]
"""The runs, the parser and whether to use the encoder, as `load_analyzer` takes them."""


def identity_of(analyzer: Analyzer) -> str:
    return digest_of([analyzer.identity, credit_for(analyzer.description, analyzer.tier)])


def _analyse(analyzer: Analyzer, name: str, content: Source | bytes, progress: Progress) -> Result:
    try:
        if isinstance(content, Source):
            return pack_document(analyzer.analyze(content, name, progress).document)
        earlier = uncorrected(unpack_document(content))
        words = tuple(Sentence(each.forms, glued=each.glued) for each in earlier.sentences)
        bare = replace(earlier, sentences=words, relations=(), connectives=(), verdicts=())
        with transient():
            return pack_document(analyzer.annotate(bare, progress))
    except (MemoryError, OSError):
        raise
    except DiscdashError as error:
        return str(error)
    except Exception as error:  # one odd text must not cost all the others
        return f"{name} could not be analysed ({type(error).__name__}: {error})."


@lru_cache(maxsize=1)
def _worker_analyzer(models: Models, identity: str) -> Analyzer:
    runs, parser, encoder = models
    analyzer = load_analyzer(runs, parser or None, encoder)
    if identity_of(analyzer) != identity:
        raise DiscdashError("It has other models. Install the same discdash everywhere.")
    return analyzer


def _work(models: Models, identity: str, name: str, content: Source | bytes) -> Result:
    try:
        with _LOADING:
            analyzer = _worker_analyzer(models, identity)
    except DiscdashError as error:
        raise DiscdashError(f"A worker could not load the models. {error}") from None
    return _analyse(analyzer, name, content, silent)


def _end_with_parent(parent: int) -> None:
    def watch() -> None:
        psutil.Process(parent).wait()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()


def worker_count(items: Sequence[WorkItem], jobs: int) -> int:
    """`jobs`, or else one for each core, as far as there is memory and work for them."""
    if not jobs:
        memory = psutil.virtual_memory().available // _BYTES_PER_WORKER
        work = sum(item.size for item in items) // _CHARACTERS_PER_WORKER
        jobs = min(cpu_count(), memory, work)
    return max(min(jobs, len(items)), 1)


def analyse_all(
    analyzer: Analyzer,
    models: Models,
    jobs: int,
    scheduler: str,
    items: Sequence[WorkItem],
    progress: Progress,
) -> Iterator[tuple[WorkItem, Result]]:
    """Each result as it is ready. It is the same wherever it is computed."""
    arguments = models, identity_of(analyzer)
    if scheduler and items:
        from discdash.sweeps.cluster import connected

        with connected(scheduler) as client:

            def submit(item: WorkItem) -> Any:
                return client.submit(_work, *arguments, item.name, item.load(), pure=False)

            def workers() -> int:
                return len(client.nthreads())

            yield from _gather(items, submit, _WAITING_ON_CLUSTER, workers, progress)
    elif (count := worker_count(items, jobs)) > 1:
        pool = ProcessPoolExecutor(
            count, initializer=_end_with_parent, initargs=(os.getpid(),), env=_ONE_THREAD
        )
        try:
            yield from _gather(
                items,
                lambda item: pool.submit(_work, *arguments, item.name, item.load()),
                4 * count,
                lambda: count,
                progress,
            )
        finally:
            pool.shutdown(kill_workers=True)
    else:
        done, total = 0, sum(item.size for item in items) or 1
        for number, item in enumerate(items, 1):
            prefix = f"Text {number:,} of {len(items):,}, {item.name}: "
            step = stage(progress, done / total, (done + item.size) / total, prefix)
            step(0, "analysing")
            yield item, _analyse(analyzer, item.name, item.load(), step)
            done += item.size


def _gather(
    items: Sequence[WorkItem],
    submit: Callable[[WorkItem], Any],
    most_waiting: int,
    workers: Callable[[], int],
    progress: Progress,
) -> Iterator[tuple[WorkItem, Result]]:
    """The longest go first, so that no worker is left with one at the end."""
    unsent = iter(sorted(items, key=lambda item: -item.size))
    waiting: dict[Any, WorkItem] = {}
    finished, done, total = 0, 0, sum(item.size for item in items) or 1
    while finished < len(items):
        try:
            waiting |= {submit(x): x for x in islice(unsent, most_waiting - len(waiting))}
            message = f"{finished:,} of {len(items):,} texts analysed; workers: {workers()}"
            results = [(future, future.result()) for future in _next_finished(list(waiting))]
        except DiscdashError:
            raise
        except ImportError as error:
            raise DiscdashError(f"A worker lacks a package ({error}). Install discdash.") from None
        except Exception as error:
            raise CutShort(
                f"A worker or the scheduler was lost ({type(error).__name__}), perhaps for lack "
                "of memory. The texts that were done are kept: add them again to go on."
            ) from error
        progress(done / total, message)
        for future, result in results:
            item = waiting.pop(future)
            finished, done = finished + 1, done + item.size
            yield item, result


def _next_finished(futures: Sequence[Any]) -> list[Any]:
    """None, if there is none within two seconds."""
    deadline = time.monotonic() + 2
    while time.monotonic() < deadline and not any(future.done() for future in futures):
        time.sleep(0.01)
    return [future for future in futures if future.done()]
