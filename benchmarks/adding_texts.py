"""Adding texts in one process and on all cores, in time on the clock. Run it on an idle machine.

The texts are 12,000 words of the State of the Union speeches in NLTK_DATA.
"""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

from corpus_memory import write_texts
from joblib import cpu_count

from discdash.corpus.library import corpus_digest
from discdash.pipeline.tiers import analyze
from discdash.texts.adding import add_texts


def main() -> None:
    with TemporaryDirectory() as folder:
        os.environ |= {"DISCDASH_HOME": f"{folder}/home", "OMP_NUM_THREADS": "1"}
        write_texts(Path(folder, "texts"), 12_000, replay=False)
        analyze("The graph is prepared once.", encoder=True)
        seconds, digests = [], set()
        for jobs in (1, cpu_count()):
            name, started = f"jobs-{jobs}", time.perf_counter()
            add_texts(name, f"{folder}/texts", encoder=True, jobs=jobs)
            seconds.append(time.perf_counter() - started)
            digests.add(corpus_digest(name))
            print(f"--jobs {jobs}: {seconds[-1]:.1f} s", flush=True)
    assert len(digests) == 1, "the corpora differ"
    print(f"{seconds[0] / seconds[1]:.1f} times as fast, and the same corpus")


if __name__ == "__main__":
    main()
