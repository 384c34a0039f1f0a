import csv
import io
import shutil
import string
import subprocess

import pandas as pd
import pypdfium2
import pytest

from discdash.files.spreadsheet import latex_table, safe_csv
from discdash.ui.widgets.tables import latex_text


def cells(frame):
    return list(csv.reader(io.StringIO(safe_csv(frame), newline="")))


@pytest.mark.parametrize("dtype", ["str", "object", "category"])
@pytest.mark.parametrize("text", ["=1+1", "+A1", "-A1", "@SUM(A1)", "\tx", "\rx", "  =1", "＝1"])
def test_text_that_a_spreadsheet_would_run_is_defused(text, dtype):
    frame = pd.DataFrame({text: pd.Series([text], dtype=dtype)})
    assert cells(frame) == [[f"'{text}"], [f"'{text}"]]
    assert frame.iloc[0, 0] == text


def test_numbers_and_ordinary_text_are_left_alone():
    frame = pd.DataFrame({"gap": [-1.5, 2], "text": ['a "b", c\nd', None], "mixed": [-3, "NA"]})
    assert cells(frame)[1:] == [["-1.5", 'a "b", c\nd', "-3"], ["2.0", "", "NA"]]


def test_latex_escapes_text_and_rounds_by_scale():
    frame = pd.DataFrame(
        {"a_b": ["$5 & <b> 10%", "[x]"], "F1": [54.04, None], "p": [0.0312, 1.0], "n": [3, 40]}
    )
    assert latex_table(frame).splitlines() == [
        r"\begin{tabular}{lrrr}",
        r"\toprule",
        r"a\_b & F1 & p & n \\",
        r"\midrule",
        r"\$5 \& \textless{}b\textgreater{} 10\% & 54.0 & 0.031 & 3 \\",
        r"{[}x] & -- & 1.000 & 40 \\",
        r"\bottomrule",
        r"\end{tabular}",
    ]


@pytest.mark.skipif(not shutil.which("pdflatex"), reason="needs pdflatex, with booktabs")
def test_a_latex_download_compiles_and_shows_its_text(tmp_path):
    names = ["[x] 5% & #1", "*starred", string.punctuation, "a ± b × c ⊗ ⊕ · −1 ≤ ≥ “é” …"]
    frame = pd.DataFrame({"model_name": names, "F1": [54.04, None, 1.5, -2.0]})
    download = latex_text(frame, {"corpus": "two\nlines \\undefined"})
    (tmp_path / "scores.tex").write_text(download, encoding="utf-8")
    (tmp_path / "paper.tex").write_text(
        r"\documentclass{article}\usepackage{booktabs}"
        r"\begin{document}\input{scores}\end{document}"
    )
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "paper.tex"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, errors="replace")
    assert done.returncode == 0, done.stdout
    text = pypdfium2.PdfDocument(tmp_path / "paper.pdf")[0].get_textpage().get_text_range()
    assert "[x] 5% & #1 54.0" in text
    assert "*starred" in text
    assert "undefined" not in text
