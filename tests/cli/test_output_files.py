"""No command writes over its input, or over a file of a kind that it does not write."""

from pathlib import Path

import pytest

import discdash

TABLE = "document,arg1,arg2,sense\n" + "".join(
    f"d{at},It rained {at}.,We left.,{('Temporal', 'Expansion')[at % 2]}\n" for at in range(30)
)
FILES = {"table.csv": TABLE, "text.txt": "We left because it rained.", "thesis.docx": "Mine."}
COMMANDS = [
    "analyze text.txt --no-encoder -o text.txt",
    "corpus search table.csv zzz -o table.csv",
    "corpus rates table.csv -o table.csv",
    "corpus export table.csv -o table.csv",
    "export {run} --output table.csv",
    "runs pack {run} table.csv",
    "transfer implicit table.csv sample --output table.csv",
    "curves implicit table.csv --output table.csv",
    "sweep --preset han --corpus table.csv --output table.csv",
]


@pytest.mark.parametrize("command", COMMANDS)
def test_an_input_and_a_document_are_left_alone(cli, home, command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, content in FILES.items():
        Path(name).write_text(content)
    if "{run}" in command:
        run = discdash.train(discdash.ImplicitConfig(corpus="table.csv", penalty="l2"))
        command = command.format(run=run.id)
    *words, source = command.split()
    for output, cause in [(source, "is an input"), ("thesis.docx", "name a file that ends in")]:
        status, _, errors = cli(*words, output)
        assert status == 1 and cause in errors
    assert {name: Path(name).read_text() for name in FILES} == FILES
