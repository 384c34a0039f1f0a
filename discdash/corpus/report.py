"""What an import read, kept and skipped."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from typing import Any, NamedTuple

from discdash.errors import DiscdashError

SEPARATORS = {"tab": "\t", "comma": ",", "semicolon": ";", "pipe": "|"}
PLACES_SHOWN = 3


def listed(names: Sequence[str], most: int = 5) -> str:
    """As in "a, b, c and 7 more"."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more


class Defect(DiscdashError):
    """A malformed row, which is skipped while the rest of the file is read."""

    kind: str
    place: "Place"


class Place(NamedTuple):
    file: str
    line: int = 0  # from 1; 0 for the file as a whole

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    def error(self, cause: str, remedy: str) -> DiscdashError:
        return DiscdashError(f"{self}: {cause}. {remedy}")

    def defect(self, kind: str, cause: str, remedy: str) -> Defect:
        defect = Defect(f"{self}: {cause}. {remedy}")
        defect.kind, defect.place = kind, self
        return defect


class Skip(NamedTuple):
    unit: str  # document or relation
    reason: str
    file: str
    line: int


@dataclass
class TableLayout:
    """How one table was taken, whether that was guessed or chosen."""

    file: str
    header: list[str]  # a name for each column; its number where it has none
    header_row: int | None  # 0 if there is none; `None` for JSON, which has keys
    separator: str = ""  # of a delimited file
    sheet: str = ""
    sheets: list[str] = field(default_factory=list)  # all of the workbook's that are not empty
    rows_above: int = 0
    repeated_headers: int = 0
    columns: dict[str, str] = field(default_factory=dict)  # by role

    def __str__(self) -> str:
        names = {mark: name for name, mark in SEPARATORS.items()}
        row = self.header_row
        facts = [
            self.sheet and f"sheet {self.sheet!r}",
            self.separator and f"separator {names.get(self.separator, repr(self.separator))}",
            {None: "JSON keys", 0: "no header row"}.get(row, f"header in row {row}"),
            self.rows_above and f"rows above it that were not read: {self.rows_above:,}",
            self.repeated_headers and f"repeats of it left out: {self.repeated_headers:,}",
        ]
        columns = ", ".join(f"{role} = {name!r}" for role, name in self.columns.items())
        taken = f" Columns: {columns}." if columns else ""
        return f"{self.file}: {', '.join(map(str, filter(None, facts)))}.{taken}"


@dataclass
class ImportReport:
    """For documents and for relations, the number read equals those kept plus those skipped."""

    format: str = ""
    read: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    skips: list[Skip] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # about the files; see also Corpus.notes
    tables: list[TableLayout] = field(default_factory=list)
    flaws: dict[str, int] = field(default_factory=dict)  # by kind; each kind has one warning
    remarks: list[str] = field(default_factory=list)  # what was inferred, or could be chosen

    def __post_init__(self) -> None:
        self._first_flaws: dict[str, list[str]] = {}

    def skip(self, reason: str, place: Place, unit: str = "relation") -> None:
        self.skips.append(Skip(unit, reason, *place))

    def keep(self, relations: int) -> None:
        """Count a document, and its relations, as read and kept."""
        for counts in (self.read, self.kept):
            counts.update(document=1, relation=relations)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def flaw(self, kind: str, instance: object) -> None:
        """Count a flaw of this kind, and keep the places or messages of the first few."""
        self.flaws[kind] = self.flaws.get(kind, 0) + 1
        if self.flaws[kind] <= PLACES_SHOWN:
            self._first_flaws.setdefault(kind, []).append(str(instance).rstrip("."))

    def warn_of_flaws(self) -> None:
        for kind, first in self._first_flaws.items():
            more = "; ..." if self.flaws[kind] > len(first) else "."
            self.warn(f"{kind} ({self.flaws[kind]:,}): {'; '.join(first)}{more}")

    def skipped(self, unit: str) -> int:
        return sum(skip.unit == unit for skip in self.skips)

    def by_reason(self) -> dict[str, int]:
        return dict(Counter(skip.reason for skip in self.skips).most_common())

    def to_json(self) -> dict[str, Any]:
        public = {name: value for name, value in vars(self).items() if not name.startswith("_")}
        return public | {"tables": [asdict(table) for table in self.tables]}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "ImportReport":
        return cls(
            fields["format"],
            Counter(fields["read"]),
            Counter(fields["kept"]),
            [Skip(*skip) for skip in fields["skips"]],
            fields["warnings"],
            [TableLayout(**table) for table in fields.get("tables", ())],
            fields.get("flaws", {}),
            fields.get("remarks", []),
        )
