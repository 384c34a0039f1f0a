"""Analysing 200 words with each tier, beside release 0.1 (c11d6a9) with and without its encoder.

Run it in a git checkout, with the `encoders` extra and the weights of roberta-base.
"""

import io
import subprocess
import sys
import tarfile
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from measure import measure

ROOT = Path(__file__).resolve().parents[1]
RELEASE = "c11d6a9"
WORDS, TEXTS = 200, 6


def paragraphs() -> list[str]:
    """Different texts, so that nothing is answered from memory."""
    from discdash.corpus.library import load_corpus

    documents = load_corpus("sample").split("test")
    words = " ".join(each.text for document in documents for each in document.sentences).split()
    return [" ".join(words[at * WORDS : (at + 1) * WORDS]) for at in range(TEXTS + 1)]


def warmed_up(source: str, encoder: bool) -> tuple[list[str], bool]:
    for name in [name for name in sys.modules if name.startswith("discdash")]:
        del sys.modules[name]
    sys.path.insert(0, source)
    import discdash

    first, *others = paragraphs()
    discdash.analyze(first, encoder=encoder)
    return others, encoder


def analyze_all(prepared: tuple[list[str], bool]) -> None:
    import discdash

    for text in prepared[0]:
        discdash.analyze(text, encoder=prepared[1]).to_dict()


def main() -> None:
    archive = subprocess.check_output(["git", "archive", RELEASE], cwd=ROOT)
    with TemporaryDirectory() as released, tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(released, filter="data")
        for tier, encoder in ("light", False), ("accurate", True):
            old, new = (
                measure(f"{tier}, {name}", partial(warmed_up, source, encoder), analyze_all)
                for name, source in ((RELEASE, released), ("now", str(ROOT)))
            )
            print(
                f"{new.seconds / TEXTS:.2f} s a text: {new.seconds / old.seconds:.2f} of the time"
            )


if __name__ == "__main__":
    main()
