"""Analysing many texts: in this process, on this machine's cores, or on a Dask cluster."""

import os
import signal
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import islice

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
from discdash.texts.unfinished import WorkerLost

_BYTES_PER_WORKER = 700 << 20
_CHARACTERS_PER_WORKER = 30_000  # fewer are analysed in the time that a worker takes to start
_PENDING_ON_CLUSTER = 256
_ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}
_LOADING = threading.Lock()


@dataclass(frozen=True)
class WorkItem:
    key: str  # of its result on the shelf
    name: str
    size: int  # in characters
    load: Callable[[], Source | bytes]  # gives a text, or a packed document to analyse again


Result = bytes | str
"""A packed document, or the reason why the text could not be analysed."""
_Results = Iterator[tuple[WorkItem, Result]]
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
    """Make a worker exit when its parent does, even if that is killed."""

    def watch() -> None:
        psutil.Process(parent).wait()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl-C is the parent's to handle
    threading.Thread(target=watch, daemon=True).start()


@dataclass(frozen=True)
class Workers:
    """The models that analyse the texts, and where they run. The results are the same anywhere."""

    analyzer: Analyzer
    models: Models  # from which each worker loads its own copy of the analyzer
    jobs: int  # processes; 0 for as many as are useful
    scheduler: str  # a Dask cluster's address, if it is to do the work

    def analyse(self, items: Sequence[WorkItem], progress: Progress) -> _Results:
        """Each result as soon as it is ready."""
        if self.scheduler and items:
            from discdash.sweeps.cluster import connected

            with connected(self.scheduler) as client:
                pool = client.get_executor(pure=False)
                yield from self._in_pool(
                    pool, _PENDING_ON_CLUSTER, lambda: len(client.nthreads()), items, progress
                )
        elif (count := self._process_count(items)) > 1:
            pool = ProcessPoolExecutor(
                count, initializer=_end_with_parent, initargs=(os.getpid(),), env=_ONE_THREAD
            )
            try:
                yield from self._in_pool(pool, 4 * count, lambda: count, items, progress)
            finally:
                pool.shutdown(kill_workers=True)
        else:
            yield from self._in_this_process(items, progress)

    def _process_count(self, items: Sequence[WorkItem]) -> int:
        """By default one for each core, as far as there is memory and work for them."""
        memory = psutil.virtual_memory().available // _BYTES_PER_WORKER
        work = sum(item.size for item in items) // _CHARACTERS_PER_WORKER
        return min(self.jobs or min(cpu_count(), memory, work), len(items))

    def _in_this_process(self, items: Sequence[WorkItem], progress: Progress) -> _Results:
        done, total = 0, sum(item.size for item in items) or 1
        for number, item in enumerate(items, 1):
            prefix = f"Text {number:,} of {len(items):,}, {item.name}: "
            step = stage(progress, done / total, (done + item.size) / total, prefix)
            step(0, "analysing")
            yield item, _analyse(self.analyzer, item.name, item.load(), step)
            done += item.size

    def _in_pool(
        self,
        pool: Executor,
        most_pending: int,
        count_workers: Callable[[], int],
        items: Sequence[WorkItem],
        progress: Progress,
    ) -> _Results:
        """The longest texts go first, so that no worker is still busy with one at the end."""
        identity = identity_of(self.analyzer)
        unsent = iter(sorted(items, key=lambda item: -item.size))
        pending: dict[Future[Result], WorkItem] = {}
        finished, done, total = 0, 0, sum(item.size for item in items) or 1
        while finished < len(items):
            with _worker_errors_explained():
                for item in islice(unsent, most_pending - len(pending)):
                    pending[pool.submit(_work, self.models, identity, item.name, item.load())] = (
                        item
                    )
                workers = count_workers()
                ready, _ = wait(pending, timeout=2, return_when=FIRST_COMPLETED)
                results = [(pending.pop(future), future.result()) for future in ready]
            message = f"{finished:,} of {len(items):,} texts analysed; workers: {workers}"
            progress(done / total, message)
            yield from results
            finished += len(results)
            done += sum(item.size for item, _ in results)


@contextmanager
def _worker_errors_explained() -> Iterator[None]:
    try:
        yield
    except DiscdashError:
        raise
    except ImportError as error:
        raise DiscdashError(f"A worker lacks a package ({error}). Install discdash.") from None
    except Exception as error:
        raise WorkerLost(
            f"A worker or the scheduler was lost ({type(error).__name__}), perhaps for lack "
            "of memory. The texts that were done are kept: add them again to go on."
        ) from error
