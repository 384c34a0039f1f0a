"""A preset from start to end: train the grid, cross-validate what the claims need, and judge."""

from collections.abc import Sequence
from importlib import import_module

from discdash.corpus.library import load_corpus
from discdash.corpus.model import Corpus
from discdash.corpus.splits import SCHEMES
from discdash.errors import DiscdashError, require_choice
from discdash.findings.claims import MARGIN, judge, runs_to_cross_validate
from discdash.findings.store import FORMAT, PAPERS, Findings, computed_path, write_findings
from discdash.findings.study import Study
from discdash.progress import Progress, silent, stage
from discdash.sweeps.cells import Outcome, Runner
from discdash.sweeps.local import run_locally


def run_preset(
    paper: str,
    corpus: str = "",
    representations: Sequence[str] = (),
    runner: Runner = run_locally,
    progress: Progress = silent,
) -> tuple[Findings, list[Outcome]]:
    """The findings, which are also stored for the dashboard, and what became of each cell."""
    require_choice("preset", paper, PAPERS)
    given = load_corpus(corpus, stage(progress, 0, 0.01))
    study = Study(_split_as_in(paper, given), runner, stage(progress, 0.01, 0.98))
    if missing := [name for name in ("train", "dev", "test") if not study.corpus.split(name)]:
        raise DiscdashError(
            f"{given.name} has no {' or '.join(missing)} split, and a preset needs all three. "
            f"To split it by document, give the corpus as {given.name}@seeded."
        )
    module = import_module(f"discdash.findings.{PAPERS[paper].module}.preset")
    tables, claims = module.measure(study, representations)
    if not tables:
        reasons = " ".join(dict.fromkeys(outcome.reason for outcome in study.outcomes))
        raise DiscdashError(f"No cell of {paper} can be computed. {reasons}")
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
        **tables,
        "left_out": [
            {"cell": outcome.cell.label(), "reason": outcome.reason}
            for outcome in study.outcomes
            if not outcome.run
        ],
    }
    write_findings(findings, computed_path(paper, given.digest))
    return findings, study.outcomes


def _split_as_in(paper: str, corpus: Corpus) -> Corpus:
    """The Wall Street Journal takes the paper's own sections, unless the user names a split."""
    _, marked, scheme = corpus.name.rpartition("@")
    is_wsj = all(document.id.lower().startswith("wsj_") for document in corpus.documents)
    if not is_wsj or (marked and scheme in SCHEMES):
        return corpus
    return load_corpus(f"{corpus.name}@{PAPERS[paper].wsj_split}")
