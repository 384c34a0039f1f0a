"""Whether going on from the shipped network helps on other kinds of text.

It trains on every second document of GENTLE, with the default settings, and scores the others.
Needs a fetched GUM and the encoders extra.
"""

from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd

import discdash
from discdash.corpus.library import load_corpus
from discdash.corpus.serialization import make_corpus, write_corpus


def main() -> None:
    gentle = sorted(load_corpus("gum").split("test2"), key=lambda document: document.id)
    halves = [replace(each, split="test" if at % 2 else "train") for at, each in enumerate(gentle)]
    with TemporaryDirectory() as folder:
        file = Path(folder, "gentle.json.gz")
        write_corpus(make_corpus("gentle", halves), file)
        shipped = discdash.train(discdash.RelationsConfig(corpus=str(file), network="shipped"))
        own = discdash.train(discdash.RelationsConfig(corpus=str(file)))
        rows = []
        for metric in ("relations", "explicit", "implicit"):
            [gain] = discdash.compare_runs([own], shipped, metric).to_dict("records")
            scores = {"shipped": shipped.summary()[metric], "own": own.summary()[metric]}
            rows.append({"F1": metric, **scores, **gain})
    print(pd.DataFrame(rows).round(1).to_string(index=False))


if __name__ == "__main__":
    main()
