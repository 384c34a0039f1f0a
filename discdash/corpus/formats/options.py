"""What the user may say about a corpus's files. Whatever is left empty is inferred."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from discdash.corpus.report import SEPARATORS
from discdash.errors import DiscdashError, require_choice

LABEL_SETS = {"own": "The files' own, as written", "shared": "DISRPT 2025's shared labels"}


@dataclass(frozen=True)
class ImportOptions:
    language: str = ""
    columns: Mapping[str, str] = field(default_factory=dict)  # a header or number for each role
    encoding: str = ""
    labels: str = ""
    sheet: str = ""
    header_row: int | None = None  # from 1; 0 says that there is none
    separator: str = ""  # a character, or its name

    def __post_init__(self) -> None:
        if self.labels:
            require_choice("label set", self.labels, LABEL_SETS)
        if len(self.delimiter) > 1 or self.delimiter in ('"', "\n", "\r"):
            raise DiscdashError(
                f"{self.separator!r} cannot separate cells. Give one character, or one of: "
                f"{', '.join(SEPARATORS)}."
            )

    @property
    def delimiter(self) -> str:
        return (SEPARATORS | {"\\t": "\t"}).get(self.separator.lower(), self.separator)
