"""Findings as JSON: the shipped ones, and those computed here for any corpus."""

import json
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from discdash.errors import DiscdashError
from discdash.files.paths import data_dir, home
from discdash.files.storage import atomic, read_json

FORMAT = 1
HOLDS, FAILS, UNDECIDED, NOT_TESTABLE = "holds", "fails", "undecided", "not testable"
SHIPPED_CORPORA = {"gum": "GUM", "discogem": "DiscoGeM", "ita.pdtb.luna": "LUNA"}

Findings = dict[str, Any]


@dataclass(frozen=True)
class Paper:
    citation: str
    subject: str
    task: str
    wsj_split: str


PAPERS = {
    "braud-denis": Paper("Braud and Denis (2015)", "implicit relations", "implicit", "pitler"),
    "han": Paper("Han, Leavitt and Balard (2020)", "connectives", "connectives", "lin"),
}


def corpus_title(name: str) -> str:
    return SHIPPED_CORPORA.get(name, name)


def shipped_path(paper: str, corpus: str = "gum") -> Path:
    stem = paper if corpus == "gum" else f"{paper}-{corpus}"
    return data_dir() / "findings" / f"{stem}.json"


def computed_path(paper: str, corpus_digest: str) -> Path:
    return home() / "findings" / f"{paper}-{corpus_digest}.json"


def computed_paths() -> list[Path]:
    """Oldest first."""
    paths = (path for paper in PAPERS for path in home().glob(f"findings/{paper}-*.json"))
    return sorted(paths, key=lambda path: path.stat().st_mtime)


def read_findings(path: Path) -> Findings:
    try:
        findings = read_json(path)
        if findings["format"] > FORMAT:
            raise DiscdashError(f"{path} comes from a newer discdash. Upgrade to read it.")
        if not (findings["paper"] in PAPERS and findings["corpus"] and findings["corpus_digest"]):
            raise ValueError("it names no paper or corpus")
        for claim in findings["claims"]:
            if claim["untested"]:  # release 0.1 stored these as undecided
                claim["verdict"] = NOT_TESTABLE
    except (ValueError, KeyError, TypeError) as error:
        raise DiscdashError(f"{path} is damaged ({error}). Delete it and sweep again.") from None
    return findings


def write_findings(findings: Findings, path: Path) -> None:
    """One record a line, so that a change shows as the records that it touches."""

    def written(value: Any) -> str:
        if not (isinstance(value, list) and value):
            return json.dumps(value, ensure_ascii=False, allow_nan=False)
        records = (json.dumps(each, ensure_ascii=False, allow_nan=False) for each in value)
        return "[\n " + ",\n ".join(records) + "\n]"

    members = ",\n".join(f'"{name}": {written(value)}' for name, value in findings.items())
    with atomic(path) as temporary:
        temporary.write_text(f"{{\n{members}\n}}\n", encoding="utf-8", newline="\n")
