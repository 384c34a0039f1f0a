"""Runs each side of a comparison in a fresh process with one thread, so that peaks do not mix."""

import resource
import sys
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from typing import Any, NamedTuple

from threadpoolctl import threadpool_limits


class Cost(NamedTuple):
    seconds: float  # of CPU
    megabytes: float  # the whole process's peak, interpreter and corpus included
    result: Any


def megabytes(usage: resource.struct_rusage) -> float:
    return usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)


def _measured(prepare: Callable[[], Any], work: Callable[[Any], Any]) -> Cost:
    prepared = prepare()
    with threadpool_limits(1):
        start = time.process_time()
        result = work(prepared)
        seconds = time.process_time() - start
    return Cost(seconds, megabytes(resource.getrusage(resource.RUSAGE_SELF)), result)


def measure(name: str, prepare: Callable[[], Any], work: Callable[[Any], Any]) -> Cost:
    """The cost of `work(prepare())`, with the time of `prepare` left out."""
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        cost = pool.submit(_measured, prepare, work).result()
    print(f"{name:<44}{cost.seconds:8.1f} s of CPU{cost.megabytes:8,.0f} MB", flush=True)
    return cost
