import ast
import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("data/**/README.md")]
LAYERS = [
    "syntax",
    "corpus",
    "evaluation",
    "learning",
    "representations",
    "implicit",
    "connectives",
    "runs",
    "findings",
    "analysis",
    "ui",
    "cli",
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        file = page.parent / target if target else page
        assert file.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", file.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_the_python_example_runs(capsys):
    [example] = re.findall(
        r"```python\n(.*?)```", (ROOT / "docs/api.md").read_text("utf-8"), re.DOTALL
    )
    exec(example, {})
    printed = capsys.readouterr().out
    assert "'text': 'so'" in printed
    assert "Contingency" in printed


@pytest.mark.parametrize("package", LAYERS)
def test_a_package_imports_only_those_above_it(package):
    banned = [f"discdash.{name}" for name in LAYERS[LAYERS.index(package) + 1 :]]
    banned += ["streamlit"] * (package not in ("ui", "cli"))
    for file in (ROOT / "discdash" / package).rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            names = [node.module] if isinstance(node, ast.ImportFrom) else []
            names += [each.name for each in node.names] if isinstance(node, ast.Import) else []
            assert not [name for name in names if name.startswith(tuple(banned))], file
