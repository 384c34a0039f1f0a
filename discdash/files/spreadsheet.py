"""Tables as CSV or xlsx in which no cell is a formula, and as LaTeX."""

import re
from collections.abc import Iterable, Sequence
from itertools import chain
from typing import IO, TYPE_CHECKING

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@＝＋－＠]|[\t\r]")
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LATEX = str.maketrans(
    {character: "\\" + character for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        # At the start of a row, these would be read as arguments of the line break before.
        "[": "{[}",
        "*": "{*}",
        "±": r"$\pm$",
        "×": r"$\times$",
        "⊗": r"$\otimes$",
        "⊕": r"$\oplus$",
        "≤": r"$\leq$",
        "≥": r"$\geq$",
        "·": r"$\cdot$",
        "−": "$-$",
        "–": "--",
        "\n": " ",
    }
)


def _defused(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def without_guard(cell: str) -> str:
    """Remove the apostrophe that `safe_csv` put before a formula."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell, 1) else cell


def write_xlsx(header: Sequence[str], rows: Iterable[Sequence[object]], stream: IO[bytes]) -> None:
    """One sheet, in which text stays text, even if it starts like a formula."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    book = Workbook(write_only=True)
    sheet = book.create_sheet("discdash")
    sheet.freeze_panes = "A2"

    def cell(value: object) -> object:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, _NOT_IN_XML.sub(" ", value))
        text.data_type = "s"
        return text

    for row in chain([header], rows):
        sheet.append([*map(cell, row)])
    book.save(stream)


def safe_csv(frame: "pd.DataFrame") -> str:
    """CSV without the index. Text that a spreadsheet would run gets a leading apostrophe."""
    safe = frame.copy()
    for position, dtype in enumerate(frame.dtypes):
        if dtype.kind == "O":
            safe.isetitem(position, frame.iloc[:, position].astype(object).map(_defused))
    header = [str(_defused(str(name))) for name in frame.columns]
    return safe.to_csv(index=False, header=header, lineterminator="\r\n")


def number_format(values: "pd.Series") -> str:
    """Scores out of 100 get one decimal; probabilities and similarities get three."""
    return "%.3f" if values.abs().max() <= 1 else "%.1f"


def latex_table(frame: "pd.DataFrame") -> str:
    """A `tabular` for the booktabs package, without the index."""
    columns, alignment = [], ""
    for name, values in frame.items():
        pattern = number_format(values) if values.dtype.kind == "f" else "%s"
        cells = (
            "–" if missing else pattern % (value,)
            for value, missing in zip(values, values.isna(), strict=True)
        )
        columns.append([cell.translate(_LATEX) for cell in (str(name), *cells)])
        alignment += "r" if values.dtype.kind in "fiu" else "l"
    header, *rows = (" & ".join(row) + r" \\" for row in zip(*columns, strict=True))
    lines = [rf"\begin{{tabular}}{{{alignment}}}", r"\toprule", header, r"\midrule", *rows]
    return "\n".join([*lines, r"\bottomrule", r"\end{tabular}", ""])
