"""`discdash analyze` with each tier, beside an earlier commit: a sentence, and a long text.

    python benchmarks/analysis_speed.py COMMIT

Run it in a git checkout on a POSIX system, with DISCDASH_ENCODER naming roberta-base's folder.
"""

import io
import os
import subprocess
import sys
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import Cost, megabytes

from discdash.corpus.library import load_corpus

ROOT = Path(__file__).resolve().parents[1]
SENTENCE = "We left because it rained."
TIERS = {"light": "--no-encoder", "accurate": "--encoder"}


def analyze(code: Path, home: Path, file: Path, option: str) -> Cost:
    """Of the whole process."""
    process = subprocess.Popen(
        [sys.executable, "-m", "discdash", "analyze", file, option, "--json"],
        cwd=code,
        env=os.environ | {"PYTHONPATH": str(code), "DISCDASH_HOME": str(home)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
    )
    _, process.returncode, usage = os.wait4(process.pid, 0)
    if process.returncode:
        sys.exit(f"The analysis failed in {code}.")
    return Cost(usage.ru_utime + usage.ru_stime, megabytes(usage), None)


def main(commit: str) -> None:
    documents = load_corpus("sample").split("test")
    text = "\n\n".join(" ".join(each.text for each in x.sentences) for x in documents)
    archive = subprocess.check_output(["git", "archive", commit], cwd=ROOT)
    with TemporaryDirectory() as name, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        scratch = Path(name)
        files.extractall(scratch / "code", filter="data")
        short, long = scratch / "short.txt", scratch / "long.txt"
        short.write_text(SENTENCE, encoding="utf-8")
        long.write_text(text, encoding="utf-8")
        print(f"The long text has {len(text.split()):,} words. Its time leaves out the start.")
        for tier, option in TIERS.items():
            seconds = []
            for side, code in ((commit, scratch / "code"), ("now", ROOT)):
                home = scratch / f"home-{side}"
                analyze(code, home, short, option)  # compiles the code, and prepares the graph
                start, whole = (analyze(code, home, file, option) for file in (short, long))
                seconds.append(whole.seconds - start.seconds)
                print(
                    f"{tier:<9}{side:<8} first answer {start.seconds:4.1f} s, long text "
                    f"{seconds[-1]:5.1f} s of CPU, peak {whole.megabytes:4.0f} MB",
                    flush=True,
                )
            print(f"{tier:<9}is {seconds[0] / seconds[1]:.1f} times as fast on the long text")


if __name__ == "__main__":
    main(sys.argv[1])
