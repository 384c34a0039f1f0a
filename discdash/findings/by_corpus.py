"""Each claim's verdict on each corpus, in one table."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, NamedTuple

import pandas as pd

from discdash.errors import DiscdashError
from discdash.files.spreadsheet import latex_table
from discdash.findings.store import (
    NOT_TESTABLE,
    PAPERS,
    SHIPPED_CORPORA,
    Findings,
    computed_paths,
    corpus_title,
    read_findings,
    shipped_path,
)

NOT_COMPUTED = "not computed"
TITLE = "Claims by corpus"
CAPTION = (
    "A claim holds or fails where the intervals of its comparisons say so, and is undecided where "
    "they are too wide. It is not testable where the corpus lacks what it is about."
)


class ClaimVerdict(NamedTuple):
    word: str
    notes: list[int]  # why it is not testable, as numbers into the reasons, from 1

    def __str__(self) -> str:
        return f"{self.word} ({', '.join(map(str, self.notes))})" if self.notes else self.word


class ClaimRow(NamedTuple):
    paper: str
    id: str
    claim: str
    verdicts: dict[str, ClaimVerdict]  # by corpus


@dataclass(frozen=True)
class ByCorpus:
    corpora: list[str]
    rows: list[ClaimRow]
    reasons: list[str]
    unread: list[str]  # what is wrong with each file of findings that is not among them

    def reason(self, verdict: ClaimVerdict) -> str:
        return " ".join(self.reasons[number - 1] for number in verdict.notes)

    def footnotes(self) -> list[str]:
        return [f"({number}) {reason}" for number, reason in enumerate(self.reasons, 1)]

    def shown(self) -> pd.DataFrame:
        rows = ([row.paper, row.claim, *map(str, row.verdicts.values())] for row in self.rows)
        return pd.DataFrame(list(rows), columns=["Paper", "Claim", *self.corpora])

    def numbers(self) -> pd.DataFrame:
        """A row for each claim and corpus."""
        return pd.DataFrame(
            {"paper": row.paper, "id": row.id, "claim": row.claim, "corpus": corpus}
            | {"verdict": verdict.word, "reason": self.reason(verdict)}
            for row in self.rows
            for corpus, verdict in row.verdicts.items()
        )

    def latex(self) -> str:
        notes = pd.DataFrame({"Why a claim is not testable": self.footnotes()})
        return f"{latex_table(self.shown())}\n{latex_table(notes)}"


def by_corpus(with_own: bool = True) -> ByCorpus:
    """The shipped results, then those computed here that do not merely repeat them."""
    columns: dict[str, dict[str, Findings]] = {
        title: {paper: read_findings(shipped_path(paper, name)) for paper in PAPERS}
        for name, title in SHIPPED_CORPORA.items()
    }
    shipped = [_outcome(each) for papers in columns.values() for each in papers.values()]
    unread = []
    for path in computed_paths() if with_own else ():
        try:
            findings = read_findings(path)
        except DiscdashError as error:
            unread.append(str(error))
            continue
        if _outcome(findings) not in shipped:
            title = f"{corpus_title(findings['corpus'])}, here"
            columns.setdefault(title, {})[findings["paper"]] = findings
    reasons: list[str] = []
    rows = []
    for paper, first in next(iter(columns.values())).items():
        for claim in first["claims"]:
            verdicts = {
                title: _verdict(papers.get(paper), claim["id"], reasons)
                for title, papers in columns.items()
            }
            rows.append(ClaimRow(paper, claim["id"], claim["claim"], verdicts))
    return ByCorpus(list(columns), rows, reasons, unread)


def _outcome(findings: Findings) -> list[str]:
    return [findings["corpus_digest"], *(claim["verdict"] for claim in findings["claims"])]


def _verdict(
    findings: Mapping[str, Any] | None, identifier: str, reasons: list[str]
) -> ClaimVerdict:
    """Adds its reasons to `reasons`, if they are new."""
    claims = findings["claims"] if findings else []
    if not (claim := next((each for each in claims if each["id"] == identifier), None)):
        return ClaimVerdict(NOT_COMPUTED, [])
    own = claim.get("reasons", [claim["untested"]]) if claim["verdict"] == NOT_TESTABLE else []
    reasons += [reason for reason in own if reason not in reasons]
    return ClaimVerdict(claim["verdict"], sorted(reasons.index(reason) + 1 for reason in own))
