import pytest

from discdash.errors import DiscdashError
from discdash.sweeps.grid_file import read_sweep

GRIDS = """\
corpus = "sample"

[[implicit]]
composition = ["concat", "product"]
normalization = ["l2", "segment"]
extra = ["", ["modality", "numbers"]]

[[implicit]]
syntax = ["ptb", "ud"]  # no effect with all words, and so the first grid has this cell

[connectives]
features = ["lin", "li"]
syntax = ["ptb", "ud"]
cv = true
"""


def written(tmp_path, text, encoding="utf-8"):
    (path := tmp_path / "grid.toml").write_bytes(text.encode(encoding))
    return path


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
def test_grids_multiply_and_invalid_combinations_are_set_aside(tmp_path, encoding, newline):
    plan = read_sweep(written(tmp_path, GRIDS.replace("\n", newline), encoding))
    assert [(cell.config.task, cell.cv) for cell in plan.cells] == (
        [("implicit", False)] * 6 + [("connectives", True)] * 3
    )
    assert {cell.config.corpus for cell in plan.cells} == {"sample"}
    assert {cell.config.extra for cell in plan.cells[:6]} == {(), ("modality", "numbers")}
    assert [task for task, _, _ in plan.invalid] == ["implicit", "implicit", "connectives"]
    assert "concat only" in plan.invalid[0][2]


def test_a_given_corpus_replaces_the_files(tmp_path):
    plan = read_sweep(written(tmp_path, GRIDS), "other")
    assert {cell.config.corpus for cell in plan.cells} == {"other"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "there is no grid"),
        ("[[implicit]]\nwords = all", "not valid TOML.*line 2"),
        ('words = "all"', "line 1: 'words' cannot stand here"),
        ("\n[[implicits]]", "line 2: 'implicits' cannot stand here"),
        ('[[implicit]]\n\nword = "all"', "line 3: Unknown setting 'word'. Did you mean 'words'"),
        (
            '[[implicit]]\nwords = "all"\n[[implicit]]\nwords = ["all", "head"]',
            "line 4: Unknown words 'head'",
        ),
        ("[[implicit]]\nwords = []", "line 2: words has no values"),
        ('[[implicit]]\ncv = "yes"', "line 2: cv is true or false"),
        ("[[implicit]]\nrepresentation = 5", "line 2: 5 is the wrong kind"),
        ("[[implicit]]\nwords = [['all']]", "line 2: .*wrong"),
        ("[[implicit]]\npreset = [['best']]", "line 2: .*wrong"),
        (f"[[implicit]]\ncutoff = {list(range(5001))}\nlevel = [1, 2]", "10,002 cells"),
    ],
    ids=lambda value: value[:30],
)
def test_mistakes_name_the_file_and_the_line(tmp_path, text, message):
    with pytest.raises(DiscdashError, match=f"grid.toml.*{message}"):
        read_sweep(written(tmp_path, text))
