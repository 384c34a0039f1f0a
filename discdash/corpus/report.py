"""What an import read, kept and skipped."""

from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from discdash.errors import DiscdashError


class Place(NamedTuple):
    file: str
    line: int = 0  # from 1; 0 for the file as a whole

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file

    def error(self, cause: str, remedy: str) -> DiscdashError:
        return DiscdashError(f"{self}: {cause}. {remedy}")


class Skip(NamedTuple):
    unit: str  # document or relation
    reason: str
    file: str
    line: int


@dataclass
class ImportReport:
    """For documents and for relations, the number read equals those kept plus those skipped."""

    format: str = ""
    read: Counter[str] = field(default_factory=Counter)
    kept: Counter[str] = field(default_factory=Counter)
    skips: list[Skip] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)  # about the files; see also Corpus.notes
    header: list[str] = field(default_factory=list)  # a table's, to choose other columns from

    def skip(self, reason: str, place: Place, unit: str = "relation") -> None:
        self.skips.append(Skip(unit, reason, *place))

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    def skipped(self, unit: str) -> int:
        return sum(skip.unit == unit for skip in self.skips)

    def by_reason(self) -> dict[str, int]:
        return dict(Counter(skip.reason for skip in self.skips).most_common())

    def to_json(self) -> dict[str, Any]:
        return {**vars(self)}

    @classmethod
    def from_json(cls, fields: dict[str, Any]) -> "ImportReport":
        skips = [Skip(*skip) for skip in fields["skips"]]
        read, kept = Counter(fields["read"]), Counter(fields["kept"])
        return cls(
            fields["format"], read, kept, skips, fields["warnings"], fields.get("header", [])
        )
