import os
from pathlib import Path

import pytest

from discdash.errors import DiscdashError
from discdash.files.outputs import check_output
from discdash.files.storage import write_json


@pytest.fixture(autouse=True)
def table(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("corpus").mkdir()
    Path("corpus/table.csv").write_text("arg1,arg2,sense\nIt rained.,We left.,Contingency\n")
    Path("link.csv").symlink_to("corpus/table.csv")
    Path("twin.csv").hardlink_to("corpus/table.csv")
    return Path("corpus/table.csv")


@pytest.mark.parametrize("source", ["corpus/../corpus/table.csv", "link.csv", "twin.csv", "corpus"])
def test_an_input_is_refused_under_any_name(table, source):
    with pytest.raises(DiscdashError, match="is an input"):
        check_output(table, [".csv"], ["gum", source])


def test_new_files_and_earlier_outputs_pass(table):
    check_output(Path("corpus/new.CSV"), [".csv"], ["corpus"])
    check_output(table, [".csv"], ["gum", "", None, "x" * 5000])
    check_output(Path("plain"), ["", ".csv"])


@pytest.mark.parametrize(
    ("name", "cause"),
    [("thesis.docx", "ends in .csv."), ("corpus", "a folder"), (os.devnull, "not an ordinary")],
)
def test_what_the_command_does_not_write_is_refused(name, cause):
    with pytest.raises(DiscdashError, match=cause):
        check_output(Path(name), ["", ".csv"])


def test_a_replaced_file_keeps_its_mode_and_its_links(table):
    table.chmod(0o600)
    write_json(Path("link.csv"), 1)
    assert Path("link.csv").is_symlink()
    assert (table.read_text(), table.stat().st_mode & 0o777) == ("1\n", 0o600)
