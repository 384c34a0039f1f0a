"""Whole runs of an earlier commit and of the present code, side by side on GUM.

    python benchmarks/against_release.py COMMIT [--parts runs chart scaling]

Needs a git checkout, a fetched GUM and a POSIX system; for the chart, also chromium on PATH and the
dev extra. Each side has a data folder of its own, and trains once unmeasured to compile its code.
"""

import argparse
import json
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import psutil
from measure import Cost, megabytes

from discdash.corpus.library import load_corpus, stored_path
from discdash.corpus.serialization import make_corpus, write_corpus

ROOT = Path(__file__).resolve().parents[1]
PRODUCT = "implicit --composition product --representation"
RUNS = (
    "implicit",
    f"{PRODUCT} onehot",
    f"{PRODUCT} brown-1000",
    f"{PRODUCT} cnw-200",
    "connectives --features li --syntax ud",
    "connectives --features lin --syntax ptb",
)
SCALING = """
import time, discdash
for corpus, size in ("sample", 100), ("sample", 50), ("tenfold", 50):
    config = discdash.ImplicitConfig(
        corpus=corpus, representation=f"hpca-{size}", composition="product"
    )
    started = time.process_time()
    run = discdash.train(config)
    print(time.process_time() - started, run.summary()["mean_f1"])
"""


@dataclass(frozen=True)
class Side:
    code: Path
    home: Path

    @property
    def environment(self) -> dict[str, str]:
        return os.environ | {
            "PYTHONPATH": str(self.code),
            "PYTHONDONTWRITEBYTECODE": "",
            "DISCDASH_HOME": str(self.home),
            "OPENBLAS_NUM_THREADS": "1",
        }

    def python(self, *arguments: str) -> Cost:
        """Of a whole process and its children, with what it printed."""
        with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
            process = subprocess.Popen(
                [sys.executable, *arguments],
                cwd=self.code,
                env=self.environment,
                stdout=output,
                stderr=errors,
            )
            _, process.returncode, usage = os.wait4(process.pid, 0)
            output.seek(0)
            errors.seek(0)
            if process.returncode:
                sys.exit(errors.read())
            return Cost(usage.ru_utime + usage.ru_stime, megabytes(usage), output.read())

    def discdash(self, command: str) -> Cost:
        cost = self.python("-m", "discdash", *command.split(), "--json")
        return cost._replace(result=json.loads(cost.result))

    def forget_runs(self) -> None:
        shutil.rmtree(self.home / "runs", ignore_errors=True)


def prepared_sides(folder: Path, commit: str) -> list[Side]:
    archive, release = folder / "release.tar", folder / "release"
    if subprocess.run(["git", "archive", "--output", archive, commit], cwd=ROOT).returncode:
        sys.exit(f"{commit!r} is no commit of this repository.")
    shutil.unpack_archive(archive, release, filter="data")
    sides = [Side(release, folder / "before"), Side(ROOT, folder / "now")]
    sample = load_corpus("sample").documents
    copies = [replace(each, id=f"{each.id}-{copy}") for copy in range(10) for each in sample]
    for side in sides:
        write_corpus(make_corpus("tenfold", copies), side.home / "corpora" / "tenfold.json.gz")
        shutil.copy(stored_path("gum"), side.home / "corpora")
        side.discdash("implicit --corpus sample --representation hpca-50")
        side.discdash("connectives --corpus sample")
    return sides


def report(what: str, before: float, now: float, remark: str = "") -> None:
    print(f"{what:<60}{before:9.2f}{now:9.2f}{before / now:8.2f}  {remark}", flush=True)


def compare_runs(sides: Sequence[Side]) -> None:
    costs = {}
    for command in RUNS:
        before, now = costs[command] = [side.discdash(command) for side in sides]
        assert before.result["run"] == now.result["run"], "the run's id has changed"
        headline = "mean_f1" if command.startswith("implicit") else "span_f1"
        scores = (
            f"{split} {before.result[split][headline]:.1f} and {now.result[split][headline]:.1f}"
            for split in ("dev", "test")
        )
        report(command, before.seconds, now.seconds, ", ".join(scores))
    totals = [sum(pair[at].seconds for pair in costs.values()) for at in (0, 1)]
    report("all six", totals[0], totals[1])
    cached = [[side.discdash(RUNS[0]).seconds for side in sides] for _ in range(3)]
    medians = [statistics.median(column) for column in zip(*cached, strict=True)]
    report("a cached answer, median of 3", medians[0], medians[1])
    before, now = costs[f"{PRODUCT} cnw-200"]
    report("the cnw-200 product's peak, MB", before.megabytes, now.megabytes)


def compare_scaling(sides: Sequence[Side]) -> None:
    """In one process whose first run is left out: imports would flatter the ratio."""
    growth = []
    for side in sides:
        side.forget_runs()
        _, once, tenfold = map(str.split, side.python("-c", SCALING).result.splitlines())
        growth.append((float(once[0]), float(tenfold[0]), f"{once[1]}, then {tenfold[1]}"))
    before, now = growth
    report("the hpca-50 product on the sample", before[0], now[0])
    report("on ten copies of it", before[1], now[1], f"test {before[2]} and {now[2]}")
    report("times the time", before[1] / before[0], now[1] / now[0])


def family_seconds(server: psutil.Process) -> float:
    return sum(sum(each.cpu_times()[:4]) for each in [server, *server.children(recursive=True)])


def train_to_chart(side: Side, page: Any) -> tuple[float, float]:
    """Seconds of the server's and its workers' CPU, and seconds on the clock."""
    from ui_support import running_server, settle

    with running_server(side.code, side.environment) as address:
        [server] = (each for each in psutil.Process().children() if "discdash" in each.cmdline())
        # A first visit trains unasked. After a cancellation the page waits for Train.
        page.goto(f"{address}/implicit?corpus=gum")
        page.get_by_role("button", name="Cancel").click()
        page.get_by_role("button", name="Train").wait_for()
        side.forget_runs()
        page.reload()
        button = page.get_by_role("button", name="Train 4 models")
        button.wait_for()
        settle(page)
        busy = -1.0
        while family_seconds(server) - busy > 0.05:  # the user reads the page meanwhile
            busy = family_seconds(server)
            time.sleep(2)
        cpu, started = family_seconds(server), time.perf_counter()
        button.click()
        page.get_by_role("button", name="Cancel").wait_for()
        page.wait_for_function(
            """() => !document.querySelector('[data-testid=stProgress]')
                && document.querySelector('[data-test-script-state=notRunning] svg.marks')""",
            timeout=0,
            polling=100,
        )
        assert len(list(side.home.glob("runs/*/run.json"))) == 4
        return family_seconds(server) - cpu, time.perf_counter() - started


def compare_charts(sides: Sequence[Side]) -> None:
    sys.path.insert(0, str(ROOT / "tests"))
    from ui_support import browser_page

    with browser_page() as page:
        for side in sides:
            side.forget_runs()
        before, now = (train_to_chart(side, page) for side in sides)
    report("from Train to the chart, four models", before[0], now[0])
    report("the same on the clock", before[1], now[1])


PARTS = {"runs": compare_runs, "chart": compare_charts, "scaling": compare_scaling}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("commit", help="a commit, tag or branch to compare with")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=list(PARTS))
    arguments = parser.parse_args()
    if not stored_path("gum").is_file():
        sys.exit("This benchmark needs GUM: discdash corpus fetch gum")
    with tempfile.TemporaryDirectory() as folder:
        sides = prepared_sides(Path(folder), arguments.commit)
        print(f"{'seconds of CPU':<60}{arguments.commit[:8]:>9}{'now':>9}{'ratio':>8}")
        for part in arguments.parts:
            PARTS[part](sides)


if __name__ == "__main__":
    main()
