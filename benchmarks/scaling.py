"""A whole run of the one-hot product on GUM, and on a corpus ten times as large.

Each further copy of GUM has new document ids and its own spelling of every word but the 100 most
frequent, so that the vocabulary and the word pairs grow with the text.
"""

import os
import tempfile
from collections import Counter
from dataclasses import replace
from functools import partial

from measure import measure

from discdash.corpus.library import load_corpus, stored_path
from discdash.corpus.model import Document
from discdash.corpus.serialization import make_corpus, write_corpus
from discdash.runs.training import train
from discdash.runs.trash import delete_run
from discdash.tasks.implicit.config import ImplicitConfig

COPIES = 10
SHARED_WORDS = 100


def renamed(document: Document, copy: int, shared: set[str]) -> Document:
    sentences = tuple(
        replace(each, forms=tuple(w if w in shared else f"{w}{copy}" for w in each.forms))
        for each in document.sentences
    )
    return replace(document, id=f"{document.id}-{copy}", sentences=sentences)


def store_corpora(folder: str) -> None:
    documents = load_corpus("gum").documents
    counts = Counter(form for document in documents for form in document.forms)
    shared = {word for word, _ in counts.most_common(SHARED_WORDS)}
    os.environ["DISCDASH_HOME"] = folder
    copies = [renamed(each, copy, shared) for copy in range(1, COPIES) for each in documents]
    for name, content in (("once", documents), ("tenfold", [*documents, *copies])):
        write_corpus(make_corpus(name, content), stored_path(name))


def warm_up() -> None:
    """Imports and compiled code would weigh on the small run alone, and flatter the ratio."""
    delete_run(train(ImplicitConfig(corpus="sample")).id)


def run(corpus: str, _: None) -> int:
    return train(ImplicitConfig(corpus=corpus, composition="product")).n_features


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        measure("writing both corpora", partial(str, folder), store_corpora)
        os.environ["DISCDASH_HOME"] = folder
        small, large = (measure(name, warm_up, partial(run, name)) for name in ("once", "tenfold"))
    print(f"{small.result:,} and {large.result:,} features")
    print(f"{large.seconds / small.seconds:.1f} times the time (target: 12)")
    print(f"{large.megabytes / 1024:.1f} GB at the peak (target: 4)")


if __name__ == "__main__":
    main()
