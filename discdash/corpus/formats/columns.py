"""Which column of a table plays which role."""

import re
from collections.abc import Mapping, Sequence

from discdash.corpus.report import Place, TableLayout
from discdash.errors import DiscdashError, require_choice

REQUIRED = ("arg1", "arg2", "sense")
_ARGUMENT = (
    "arg# arg#text arg#txt arg#rawtext arg#raw argument# argument#text unit#txt unit# unit#text "
    "text# sentence# sent# span# segment# edu# s#"
)
# Header names without case, spaces or punctuation; an earlier one wins over a later one.
HEADERS = {
    "arg1": _ARGUMENT.replace("#", "1") + " firstargument texta sentencea left",
    "arg2": _ARGUMENT.replace("#", "2") + " secondargument textb sentenceb right",
    "sense": "sense senses sense1 fullsense origlabel connheadsemclass1 semclass label labels "
    "gold goldlabel relation discourserelation rel class category",
    "split": "split splits partition subset set fold",
    "document": "document doc docid documentid docname file filename fileid",
    "type": "type reltype relationtype relation",
    "connective": "connective conn connective1 conn1 implicitconnective marker",
    "genre": "genre",
}


class UnmappedColumns(DiscdashError):
    """The table is readable, but the user must say which columns to use."""

    def __init__(
        self, place: Place, layout: TableLayout, missing: Sequence[str], cause: str = ""
    ) -> None:
        self.layout, self.header, self.missing = layout, layout.header, missing
        shown = ", ".join(repr(name[:30]) for name in self.header[:12])
        if len(self.header) < len(REQUIRED):
            cause = "this is neither a known corpus format nor a table of three or more columns"
        self.cause = cause or f"no column for {', '.join(missing)} among {shown}"
        which = "HEADER" if layout.header_row != 0 and not cause else "NUMBER"
        flags = " ".join(f"--column {role}={which}" for role in missing)
        sheets = f" ({', '.join(layout.sheets)})" if len(layout.sheets) > 1 else ""
        other = f"--sheet{sheets}" if layout.sheet else "--separator"
        super().__init__(
            f"{place}: {self.cause}. Name the columns {', '.join(REQUIRED)}, or map them: "
            f"discdash corpus add NAME PATH {flags} (Read as {layout} To change that, give "
            f"{other} or --header-row N, with 0 for none.)"
        )


def match_columns(header: Sequence[str], chosen: Mapping[str, str]) -> dict[str, list[int]]:
    """The columns that fit each role. A chosen header or number overrides; "" drops the role."""
    for role in chosen:
        require_choice("column role", role, HEADERS)
    keys = [_key(name) for name in header]
    found: dict[str, list[int]] = {}
    for role in (*chosen, *(role for role in HEADERS if role not in chosen)):
        taken = {at for columns in found.values() for at in columns}
        for name in [_key(chosen[role])] if role in chosen else HEADERS[role].split():
            if name and (
                fits := [at for at, key in enumerate(keys) if key == name and at not in taken]
            ):
                found[role] = fits
                break
        else:
            number = chosen.get(role, "").strip()
            if number.isdecimal() and 1 <= int(number[:9]) <= len(header):
                found[role] = [int(number) - 1]
    return found


def missing_roles(found: Mapping[str, object], chosen: Mapping[str, str]) -> list[str]:
    wanted = [role for role in HEADERS if role in REQUIRED or chosen.get(role)]
    return [role for role in wanted if role not in found]


def _key(name: str) -> str:
    return re.sub(r"[\W_]+", "", name.casefold()) or name.strip()
