"""A preset from start to end: train the grid, cross-validate what the claims need, and judge."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Corpus
from discdash.corpus.splits import SCHEMES
from discdash.errors import DiscdashError, require_choice
from discdash.findings.braud_denis import cells as braud_denis_cells
from discdash.findings.braud_denis import preset as braud_denis
from discdash.findings.claims import MARGIN, judge, runs_to_cross_validate
from discdash.findings.han import cells as han_cells
from discdash.findings.han import preset as han
from discdash.findings.store import FORMAT, PAPERS, Findings, computed_path, write_findings
from discdash.findings.study import Study
from discdash.progress import Progress, silent, stage
from discdash.sweeps.cells import Outcome, Runner
from discdash.sweeps.forecast import Forecast, forecast
from discdash.sweeps.local import run_locally

_MEASURES = {"braud-denis": braud_denis.measure, "han": han.measure}
_PLANS = {"braud-denis": braud_denis_cells.plan, "han": han_cells.plan}


def run_preset(
    paper: str,
    corpus: str = "",
    representations: Sequence[str] = (),
    runner: Runner = run_locally,
    progress: Progress = silent,
) -> tuple[Findings, list[Outcome]]:
    """The findings, which are also stored for the dashboard, and what became of each cell."""
    given, split = _corpora(paper, corpus, stage(progress, 0, 0.01))
    study = Study(split, runner, stage(progress, 0.01, 0.98))
    tables, claims = _MEASURES[paper](study, representations)
    if not tables and (failed := [x.reason for x in study.outcomes if x.state == "failed"]):
        raise DiscdashError(
            f"No cell of {paper} can be computed. {' '.join(dict.fromkeys(failed))}"
        )
    study.compute((run.config for run in runs_to_cross_validate(claims)), (0.4, 1), cv=True)
    progress(0.98, "Judging the claims")
    findings = {
        "format": FORMAT,
        "paper": paper,
        "corpus": study.corpus.name,
        "corpus_digest": given.digest,
        "notes": list(study.corpus.notes),
        "representations": list(representations),
        "margin": MARGIN,
        "claims": judge(claims, [document.id for document in study.corpus.split("dev")]),
        **(tables or {"cells": []}),
        "left_out": [
            {"cell": outcome.cell.label(), "reason": outcome.reason}
            for outcome in study.outcomes
            if not outcome.run
        ],
    }
    write_findings(findings, computed_path(paper, given.digest))
    return findings, study.outcomes


class Outlook(NamedTuple):
    cells: Forecast
    obstacles: Sequence[Sequence[str]]  # for each claim, why it cannot be tested

    def sentence(self, processes: int = 0, on_cluster: bool = False) -> str:
        testable = sum(not reasons for reasons in self.obstacles)
        claims = f"{testable} of {len(self.obstacles)} claims can be tested."
        return f"{self.cells.sentence(processes, on_cluster)} {claims}"

    @property
    def reasons(self) -> list[str]:
        return list(dict.fromkeys(reason for reasons in self.obstacles for reason in reasons))


def outlook(
    paper: str, corpus: str = "", representations: Sequence[str] = (), progress: Progress = silent
) -> Outlook:
    """What `run_preset` would do. Trains nothing."""
    _, split = _corpora(paper, corpus, stage(progress, 0, 0.5))
    plan = _PLANS[paper](split, representations)
    found = forecast(plan.cells, stage(progress, 0.5, 1))
    refused = found.obstacles + Counter(plan.left_out.values())
    return Outlook(replace(found, obstacles=refused), plan.obstacles)


def _corpora(paper: str, name: str, progress: Progress) -> tuple[Corpus, Corpus]:
    """The corpus as given, and as the preset splits it."""
    require_choice("preset", paper, PAPERS)
    given = load_corpus(name, progress)
    corpus = _split_as_in(paper, given)
    if missing := [split for split in ("train", "dev", "test") if not corpus.split(split)]:
        raise DiscdashError(
            f"{given.name} has no {' or '.join(missing)} split, and a preset needs all three. "
            f"To split it by document, give the corpus as {given.name}@seeded."
        )
    return given, corpus


def _split_as_in(paper: str, corpus: Corpus) -> Corpus:
    """The Wall Street Journal takes the paper's own sections, unless the user names a split."""
    _, marked, scheme = corpus.name.rpartition("@")
    is_wsj = all(document.id.lower().startswith("wsj_") for document in corpus.documents)
    if not is_wsj or (marked and scheme in SCHEMES):
        return corpus
    return load_corpus(f"{corpus.name}@{PAPERS[paper].wsj_split}")
