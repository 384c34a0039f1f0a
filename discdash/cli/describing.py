"""What the `discdash corpus` commands print of a corpus: its counts and its import report."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from discdash.cli.console import note_all, print_json, print_table

if TYPE_CHECKING:
    from discdash.corpus.model import Corpus, Document
    from discdash.corpus.report import ImportReport


def describe(
    corpus: "Corpus",
    report: "ImportReport | None",
    as_json: bool,
    documents: "Iterable[Document] | None" = None,
    **more_json: object,
) -> None:
    from discdash.corpus.statistics import corpus_statistics, duplicate_warning

    counts = corpus_statistics(corpus, documents)
    warnings = list(report.warnings) if report else []
    if duplicates := duplicate_warning(corpus):
        warnings.append(duplicates)
    if as_json:
        fields = report.to_json() if report else {}
        summary = {key: value for key, value in fields.items() if key != "skips"}
        print_json({**counts, **summary, "warnings": warnings, **more_json})
    else:
        print_counts(counts)
        if report:
            _print_report(report, corpus.language)
    note_all(corpus.notes)
    note_all(warnings, "Warning")


def print_counts(counts: dict[str, Any]) -> None:
    from discdash.corpus.statistics import fit_in_a_row, label_rows

    splits, rows = counts["splits"], label_rows(counts)
    labels = [label for _, label, *_ in rows] if fit_in_a_row(rows) else []
    print_table(
        ["split", "documents", "tokens", "relations", *labels, "connectives"],
        [
            [name, each["documents"], each["tokens"], sum(each["relations"].values())]
            + [*(each["implicit"][label] for label in labels), each["connectives"]]
            for name, each in splits.items()
        ],
    )
    if labels:
        print("The columns of senses count implicit relations.")
    elif rows:
        print()
        print_table(["relations", "label", *splits], rows)


def _print_report(report: "ImportReport", language: str) -> None:
    from discdash.corpus.report import PLACES_SHOWN, Place

    print(f"\nRead as {report.format}, in the language {language!r}.")
    for fact in (*report.tables, *report.remarks):
        print(fact)
    for unit in ("document", "relation"):
        counts = f"{report.kept[unit]} kept + {report.skipped(unit)} skipped"
        print(f"{unit.capitalize()}s: {report.read[unit]} read = {counts}")
    places = defaultdict(list)
    for skip in report.skips:
        places[skip.reason.rstrip(".")].append(str(Place(skip.file, skip.line)))
    for reason, found in places.items():
        more = "; ..." if len(found) > PLACES_SHOWN else ""
        print(f"  {len(found)} skipped, {reason}: {'; '.join(found[:PLACES_SHOWN])}{more}")
