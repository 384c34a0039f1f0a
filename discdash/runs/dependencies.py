"""The corpora and vectors that a run depends on. It finds them by digest, not by name."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

from discdash.corpus.library import corpus_digest, corpus_names, stored_digests
from discdash.errors import DiscdashError
from discdash.representations.library import describe_all, representation_names
from discdash.runs.identity import run_id
from discdash.runs.models import vectors_of, with_vectors_found
from discdash.runs.store import Run, list_runs, read_run
from discdash.tasks.config import Config


class Dependents(NamedTuple):
    """The runs that depend on something, and what its removal means for them, as a sentence."""

    runs: list[Run]
    meaning: str

    def names(self, most: int | None = None) -> list[str]:
        lines = [f"{run.label}, on {run.corpus_name} ({run.id})" for run in self.runs[:most]]
        if more := len(self.runs) - len(lines):
            lines.append(f"and {more:,} more")
        return lines


def names_of_corpus(digest: str, *first: str) -> Iterator[str]:
    """Yield the names of the corpora with this digest. The names in `first` are tried first."""
    for name in dict.fromkeys([*first, *corpus_names()]):
        with suppress(DiscdashError):  # skip a damaged corpus
            if corpus_digest(name) == digest:
                yield name


def own_corpus_name(run: Run, *first: str) -> str:
    if name := next(names_of_corpus(run.corpus_digest, *first, run.config.corpus), None):
        return name
    raise DiscdashError(
        f"The corpus of run {run.id}, {run.corpus_name}, was removed or has changed. "
        "Add it again as it was, under any name."
    )


def _further_digests(run: Run) -> dict[str, str]:
    """Map each `also` corpus, by its name at training time, to the digest in its scores."""
    if not run.config.also:
        return {}
    recorded = {each.corpus: each.corpus_digest for each in run.evaluations()}
    return {name: recorded.get(name, "") for name in read_run(run.folder).config.also}


def training_digests(run: Run) -> list[str]:
    """The digests of the corpora that the run was trained on, its main corpus first."""
    return [run.corpus_digest, *_further_digests(run).values()]


def current_config(run: Run, *first: str) -> Config:
    """The run's settings, under the names that its corpus and vectors have now."""
    config = with_vectors_found(run.config, run.folder)
    also = (next(names_of_corpus(digest, x), x) for x, digest in _further_digests(run).items())
    return replace(config, corpus=own_corpus_name(run, *first), also=tuple(also))


def reproducing_config(run: Run, *first: str) -> Config:
    """Like `current_config`, but raises unless training it would give the same run id."""
    if run_id(config := current_config(run, *first)) != run.id:
        raise DiscdashError(
            f"The method or the inputs of run {run.id} have changed since. Train it again."
        )
    return config


def was_removed(name: str) -> bool:
    """Whether a stored run used a corpus or vectors of this name that no longer exist."""
    return name not in (*corpus_names(), *representation_names()) and any(
        name in (run.corpus_name, *vectors_of(run.config)) for run in list_runs()
    )


def loss_of_corpus(name: str) -> Dependents:
    if not (digest := stored_digests().get(name)):
        runs = [run for run in list_runs() if run.corpus_name == name]
    else:
        if twin := next((each for each in names_of_corpus(digest) if each != name), None):
            return _kept_as(twin)
        runs = [run for run in list_runs() if _was_scored_on(run, digest)]
    return _dependents(
        runs,
        "keep their scores and models. Their examples in this corpus can no longer be read or "
        "exported, and those trained on it cannot be cross-validated or reproduced",
    )


def _was_scored_on(run: Run, digest: str) -> bool:
    with suppress(DiscdashError):
        return any(each.corpus_digest == digest for each in run.evaluations())
    return run.corpus_digest == digest


def loss_of_vectors(name: str) -> Dependents:
    digests = {each: about["digest"] for each, about in describe_all()[0].items()}
    for twin, digest in digests.items():
        if twin != name and digest == digests.get(name):
            return _kept_as(twin)
    runs = []
    for run in list_runs():
        with suppress(DiscdashError):  # its vectors are gone already
            if name in vectors_of(with_vectors_found(run.config, run.folder)):
                runs.append(run)
    return _dependents(
        runs,
        "keep their scores and errors. Their models can no longer analyse a text, explain an "
        "answer, be cross-validated or score another corpus",
    )


def _kept_as(twin: str) -> Dependents:
    return Dependents([], f"No run loses anything: the same content is also stored as {twin}.")


def _dependents(runs: list[Run], consequence: str) -> Dependents:
    if not runs:
        return Dependents([], "No stored run depends on it.")
    return Dependents(
        runs, f"These runs {consequence}, until the same content is added again, under any name."
    )
