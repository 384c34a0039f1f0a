"""Time to a first drawn page, and from a click to a redraw on cached runs, in Chromium.

    python benchmarks/dashboard_latency.py [--corpus gum] [--repeats 9] [--pages implicit errors]

Needs chromium on PATH and the dev extra. Trains the runs that the pages open on, if missing.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, cast

import psutil

from discdash.corpus.library import default_corpus, load_corpus
from discdash.runs.training import train
from discdash.tasks.implicit.config import ImplicitConfig
from discdash.ui.implicit.view import IMPLICIT_GRID
from discdash.ui.task_views import starter_pair

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "tests"))
from ui_support import CHROMIUM, browser_page, running_server, settle  # noqa: E402

CHART = "svg.marks .role-mark path"

# What shows that each page has drawn its first result.
FIRST_RESULT = {"demo": ".demo-text *", "implicit": CHART, "errors": CHART, "runs": "canvas"}

# Milliseconds from the next press of the mouse to the first frame in which an element is new.
STOPWATCH = """(selector) => {
    const content = () => document.querySelector(selector)?.textContent;
    const before = content();
    window.redrawn = new Promise(done => document.addEventListener("pointerdown", press => {
        const check = () => content() && content() !== before
            ? done(performance.now() - press.timeStamp) : requestAnimationFrame(check);
        check();
    }, {once: true, capture: true}));
}"""

Timing = tuple[float, float]
"""Seconds on the clock, and seconds of the server's CPU."""


@contextmanager
def fresh_server() -> Iterator[tuple[str, psutil.Process, float]]:
    started = time.perf_counter()
    with running_server() as address:
        [server] = (each for each in psutil.Process().children() if "discdash" in each.cmdline())
        yield address, server, time.perf_counter() - started


def cpu_seconds(server: psutil.Process) -> float:
    return sum(server.cpu_times()[:2])


def time_opening(page: Any, address: str, selector: str, server: psutil.Process) -> Timing:
    cpu, started = cpu_seconds(server), time.perf_counter()
    page.goto(address, wait_until="commit")
    page.wait_for_function("selector => document.querySelector(selector)", arg=selector)
    timing = time.perf_counter() - started, cpu_seconds(server) - cpu
    settle(page)
    return timing


def time_click(page: Any, target: Any, selector: str, server: psutil.Process) -> Timing:
    cpu = cpu_seconds(server)
    page.evaluate(STOPWATCH, selector)
    target.click(force=True)
    seconds = page.evaluate("window.redrawn") / 1000
    settle(page)
    return seconds, cpu_seconds(server) - cpu


def clicks_on(name: str, page: Any, repeats: int) -> dict[str, tuple[list[Any], str]]:
    """For each kind of click on a page, what to click in turn and the element that it changes."""

    def in_turn(*labels: str) -> list[Any]:
        buttons = [page.get_by_role("radio", name=label, exact=True) for label in labels]
        return [buttons[at % len(buttons)] for at in range(repeats)]

    if name == "errors":
        cells = [page.locator(".mark-rect path").nth(5 * (1 + at % 3)) for at in range(repeats)]
        views = in_turn("Inserted connective", "Argument length", "Confusion matrix")
        return {"a cell": (cells, ".dd-passage"), "another view": (views, "svg.marks")}
    return {}


def report(what: str, timings: list[Timing]) -> None:
    clock, cpu = (statistics.median(column) for column in zip(*timings, strict=True))
    slowest = max(seconds for seconds, _ in timings)
    print(f"{what:<50}{clock:>8.2f}{slowest:>9.2f}{cpu:>12.2f}", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", default=default_corpus())
    parser.add_argument("--repeats", type=int, default=9, help="clicks of each kind")
    parser.add_argument("--pages", nargs="+", choices=FIRST_RESULT, default=list(FIRST_RESULT))
    options = parser.parse_args()
    if not CHROMIUM:
        sys.exit("This benchmark needs chromium on PATH.")
    for config in starter_pair("implicit", load_corpus(options.corpus)):
        for composition in IMPLICIT_GRID["composition"]:
            train(replace(cast(ImplicitConfig, config), composition=composition))

    print(f"{'seconds, on ' + options.corpus:<50}{'median':>8}{'slowest':>9}{'server CPU':>12}")
    for name in options.pages:
        with fresh_server() as (address, server, start_up), browser_page() as page:
            report(f"{name}: starting the server", [(start_up, cpu_seconds(server))])
            link = f"{address}/{name}?corpus={options.corpus}&shipped=0"
            for visit in ("first visit, fresh server and browser", "second visit"):
                report(f"{name}: {visit}", [time_opening(page, link, FIRST_RESULT[name], server)])
            for kind, (targets, selector) in clicks_on(name, page, options.repeats).items():
                timings = [time_click(page, target, selector, server) for target in targets]
                report(f"{name}: click on {kind}", timings)


if __name__ == "__main__":
    main()
