"""Loading a text file of 400,000 × 300 vectors: the first time, and ever after.

Each load runs in a new process and ends by reading the same two rows, whose sum is printed.
"""

import argparse
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

LOAD = """
import sys, time
import psutil
from discdash.representations.library import load_representation

reports = []
start = time.process_time()
def progress(fraction, message):
    reports.append(psutil.Process().memory_info().rss)
embedding = load_representation(sys.argv[1], progress)
rows = embedding.vectors[embedding.rows(["word0", embedding.words[-1]])]
seconds = time.process_time() - start
memory = max(reports, default=psutil.Process().memory_info().rss)
print(f"{seconds:6.2f} s of CPU, {memory / 1e6:4.0f} MB, {len(reports)} progress reports, "
      f"checksum {rows.sum():.5f}")
"""


def write_glove(path: Path, n_words: int, size: int) -> None:
    """A thousand different rows, repeated: parsing them costs the same as parsing new ones."""
    vectors = np.random.default_rng(0).normal(0, 0.4, (1000, size))
    rows = [" ".join(f"{number:.5f}" for number in row) for row in vectors]
    with path.open("w", encoding="utf-8") as file:
        file.writelines(f"word{at} {rows[at % len(rows)]}\n" for at in range(n_words))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=400_000)
    parser.add_argument("--size", type=int, default=300)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "glove.txt")
        write_glove(path, options.words, options.size)
        print(f"{options.words:,} × {options.size}, {path.stat().st_size / 1e6:,.0f} MB of text")
        environment = os.environ | {"DISCDASH_HOME": str(Path(folder, "home"))}
        for label in ("first load", "later load"):
            print(label, end=" ", flush=True)
            subprocess.run([sys.executable, "-c", LOAD, str(path)], env=environment, check=True)


if __name__ == "__main__":
    main()
