"""Reopening a stored corpus against parsing its files, on GUM. The target is 10 times faster.

Both sides end with every document, sentence and relation in memory, and must be equal.
"""

import argparse
import tempfile
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from discdash.corpus.formats.options import ImportOptions
from discdash.corpus.formats.sources import files_at
from discdash.corpus.ingest.assembly import read_files
from discdash.corpus.library import download_corpus
from discdash.corpus.model import Corpus
from discdash.corpus.serialization import read_corpus, write_corpus


def fastest(work: Callable[[], Corpus], repeats: int) -> tuple[float, Corpus]:
    """The least CPU time of several runs, and what the work gives."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        corpus = work()
        times.append(time.process_time() - start)
    return min(times), corpus


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--repeats", type=int, default=3)
    repeats = parser.parse_args().repeats
    files = files_at(download_corpus("gum"))
    parsing, parsed = fastest(lambda: read_files(files, ImportOptions("en"))[0], repeats)
    with tempfile.TemporaryDirectory() as folder:
        stored = Path(folder) / "gum.json.gz"
        write_corpus(parsed, stored)
        reopening, reopened = fastest(lambda: read_corpus(stored, "gum"), repeats)
        megabytes = stored.stat().st_size / 1e6
    if reopened != replace(parsed, name="gum"):
        raise SystemExit("The reopened corpus differs from the parsed one.")
    print(f"first parse  {parsing:6.2f} s of CPU")
    print(f"reopening    {reopening:6.2f} s of CPU, from {megabytes:.1f} MB, equal documents")
    print(f"{parsing / reopening:.1f} times faster (target: 10)")


if __name__ == "__main__":
    main()
