import shlex

import pytest

from discdash.files.shell import shell_line


def test_a_posix_shell_reads_back_the_same_words():
    words = ["discdash", "my corpus", "it's", "$HOME", ""]
    assert shlex.split(shell_line(words, "linux")) == words


@pytest.mark.parametrize(
    ("word", "written"),
    [
        (r"C:\corpora\gum@random", r"C:\corpora\gum@random"),
        (r"C:\My Corpora\it's", r'''"C:\My Corpora\it's"'''),
        ("ud,clauses", '"ud,clauses"'),
        ("@list", '"@list"'),
        ("a&b", '"a&b"'),
        ("$5 isn't", "'$5 isn''t'"),
    ],
)
def test_windows_gets_the_quotes_of_its_shells(word, written):
    assert shell_line(["discdash", word], "win32") == f"discdash {written}"
