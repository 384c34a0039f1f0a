"""Mismatches between corpora: different labels or languages, and text that both hold."""

from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from functools import lru_cache
from itertools import permutations
from typing import NamedTuple

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Corpus, Document, ordered_labels
from discdash.runs.dependencies import names_of_corpus, training_digests
from discdash.runs.store import Run
from discdash.tasks.config import Config
from discdash.tasks.registry import task_named

_MIN_SENTENCE_LENGTH = 8  # tokens; any two texts may share a shorter sentence
_MOST_NAMED = 6


class Mismatch(NamedTuple):
    kind: str  # in two words
    text: str


def _listed(labels: Collection[str]) -> str:
    names = ordered_labels(labels)
    more = len(names) - _MOST_NAMED
    named = ", ".join(names[:_MOST_NAMED])
    return f"{named} and {more} more" if more > 0 else named


def _labels(config: Config, documents: Sequence[Document]) -> set[str]:
    return set(task_named(config.task).example_labels(config, documents) or ())


def scoring_obstacle(config: Config, corpus: Corpus) -> str | None:
    """Why the config's run, trained or not yet, cannot be scored on another corpus."""
    task = task_named(config.task)
    if reason := config.scoring_obstacle(corpus):
        return reason
    if (theirs := task.example_labels(config, corpus.documents)) is None:
        return None
    if not theirs:
        return f"{corpus.name} has no examples of the kind that this model classifies."
    if not task.predicts_labels:
        return None
    ours = _labels(config, [x for name in config.corpora for x in load_corpus(name).split("train")])
    if ours.isdisjoint(theirs):
        return (
            f"The label sets do not match at all: {corpus.name} has {_listed(theirs)}, and the "
            f"model learns {_listed(ours)}."
        )
    return None


def _long_sentences(document: Document) -> list[str]:
    """The sentences long enough to identify a text, without spaces, to ignore tokenization."""
    return ["".join(x.forms).lower() for x in document.sentences if len(x) >= _MIN_SENTENCE_LENGTH]


@lru_cache(maxsize=8)
def _training_sentences(name: str, digest: str) -> set[str]:
    return {x for each in load_corpus(name).split("train") for x in _long_sentences(each)}


def _count_repeated(documents: Sequence[Document], other: Corpus) -> int:
    """Count the documents most of whose sentences are in the other corpus's training split."""
    seen = _training_sentences(other.name, other.digest)
    return sum(
        2 * sum(sentence in seen for sentence in own) > len(own)
        for own in map(_long_sentences, documents)
    )


def mixing_warnings(config: Config, corpora: Sequence[Corpus]) -> list[str]:
    """Warnings for a run that is trained on all these corpora together."""
    if len(corpora) < 2:
        return []
    found = []
    if len({corpus.language for corpus in corpora}) > 1:
        listing = ", ".join(f"{corpus.name} ({corpus.language})" for corpus in corpora)
        found.append(f"One model is trained on several languages: {listing}.")
    labels = {corpus.name: _labels(config, corpus.split("train")) for corpus in corpora}
    for name, own in labels.items():
        if lacking := set().union(*labels.values()) - own:
            found.append(
                f"The label sets of {' and '.join(labels)} differ, and the model learns all "
                f"their labels: {name} has no training example of {_listed(lacking)}."
            )
    for one, other in permutations(corpora, 2):
        if count := _count_repeated(one.documents, other):
            found.append(
                f"The training split of {other.name} repeats {count:,} of the documents of "
                f"{one.name}. Where those are held out, scores on {one.name} are too high."
            )
    return found


def transfer_mismatches(run: Run, corpus: Corpus, split: str) -> list[Mismatch]:
    """Warnings for a run's scores on a split of another corpus."""
    if corpus.digest in (digests := training_digests(run)):
        return []
    trained = [load_corpus(name) for each in digests if (name := next(names_of_corpus(each), ""))]
    model = f"a model trained on {' + '.join([run.corpus_name, *run.config.also])}"
    found = []
    if corpus.language not in (known := {run.language} | {each.language for each in trained}):
        text = (
            f"Another language: {model} ({', '.join(sorted(known))}) is scored on {corpus.name} "
            f"({corpus.language}). Its features may be missing there, or mean something else."
        )
        found.append(Mismatch("other language", text))
    for difference in _label_differences(run, corpus, split):
        found.append(Mismatch("other labels", f"The label sets differ: {model} {difference}"))
    for other in trained:
        if count := _count_repeated(corpus.split(split), other):
            text = (
                f"The training split of {other.name} repeats {count:,} of the {split} documents "
                f"of {corpus.name}, so that score is too high."
            )
            found.append(Mismatch("seen text", text))
    return found


def _label_differences(run: Run, corpus: Corpus, split: str) -> Iterator[str]:
    task = task_named(run.task)
    gold = task.example_labels(run.config, corpus.split(split))
    if gold is None:
        gold = list(run.predictions(split, corpus.digest)["gold"]) if task.predicts_labels else []
    if unknown := Counter(label for label in gold if label not in run.labels):
        yield (
            f"never answers {_listed(unknown)}, as {unknown.total():,} of the {len(gold):,} "
            f"examples in the {split} split of {corpus.name} need. They count as errors."
        )
    everywhere = _labels(run.config, corpus.documents)
    if everywhere and (unused := set(run.labels) - everywhere):
        yield f"can answer {_listed(unused)}, which {corpus.name} never uses."
