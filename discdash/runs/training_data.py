"""What a run learns from: a share of the training documents of one corpus, or of several."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Corpus, Document
from discdash.files.storage import digest_of
from discdash.runs.folds import hold_out_dev
from discdash.tasks.config import SOURCE, Config

Splits = tuple[list[Document], list[Document]]
"""The documents to fit on, and those to tune on."""


def drawn(documents: Sequence[Document], config: Config) -> list[Document]:
    """Sample the config's share of documents, by genre. For one seed, the samples are nested."""
    if config.share == 100:
        return list(documents)
    hashes = {each.id: int(digest_of([config.share_seed, each.id]), 16) for each in documents}
    genres = defaultdict(list)
    for document in sorted(documents, key=lambda each: hashes[each.id]):
        genres[document.genre].append(document.id)
    # Each genre is spread evenly from 0 to 1, with an offset so that small ones are drawn too.
    places = {
        name: (rank + hashes[names[0]] % 1000 / 1000) / len(names)
        for names in genres.values()
        for rank, name in enumerate(names)
    }
    count = max(round(len(documents) * config.share / 100), 1)
    chosen = set(sorted(places, key=places.__getitem__)[:count])
    return [document for document in documents if document.id in chosen]


def whole_splits(corpus: Corpus) -> Splits:
    """Train and dev. A corpus with no dev split gives up a part of train."""
    training, dev = corpus.split("train"), corpus.split("dev")
    return (training, dev) if dev else hold_out_dev(training)


def as_trained_on(corpus: Corpus, config: Config) -> Corpus:
    """The corpus less the training documents that the config's share leaves out."""
    if config.share == 100:
        return corpus
    training = whole_splits(corpus)[0]
    unused = {each.id for each in training} - {each.id for each in drawn(training, config)}
    return replace(corpus, documents=tuple(x for x in corpus.documents if x.id not in unused))


def joined_splits(config: Config, own: Splits, others: Sequence[Corpus]) -> Splits:
    """Join the corpora's train and dev splits. Train is sampled in each corpus; dev is whole."""
    training, dev = drawn(own[0], config), list(own[1])
    for corpus in sorted(others, key=lambda each: each.digest):
        more, tuning = whole_splits(corpus)
        training += from_source(corpus.digest, drawn(more, config))
        dev += from_source(corpus.digest, tuning)
    return training, dev


def from_source(source: str, documents: Sequence[Document]) -> list[Document]:
    """Mark documents with their corpus, since two corpora may use the same ids."""
    return [replace(x, id=f"{source}/{x.id}", columns={SOURCE: source}) for x in documents]


def training_obstacle(config: Config) -> str | None:
    """Why the run cannot be trained. Each corpus must support it with its own annotation."""
    names: dict[str, str] = {}
    for corpus in map(load_corpus, config.corpora):
        if corpus.digest in names:
            return f"{corpus.name} is the same corpus as {names[corpus.digest]}. Train on it once."
        names[corpus.digest] = corpus.name
        if reason := config.obstacle(corpus):
            return reason
        if config.share < 100 and (reason := config.obstacle(as_trained_on(corpus, config))):
            return f"{config.share}% of the training documents are too few. {reason}"
    return None
