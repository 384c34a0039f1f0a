"""What the releases' user docs show, which programs and links may rely on.

The files in `recorded/` come from running a release. An entry goes only with an upgrade step in
CHANGELOG.md, and the ids and digests never do.
"""

import json
import zipfile
from pathlib import Path

_HERE = Path(__file__).parent
STORED = _HERE.parent / "stored"

# Runs in the stored folder, all on the sample corpus.
IMPLICIT, CONNECTIVES = "a7dfe35af8176745", "7689893e923dc26b"  # both cross-validated
IMPORTED_IMPLICIT, IMPORTED_CONNECTIVES = "c1adc36ce5d39f31", "9d9bbf6759894ed9"
ADJACENT = "79ad2e814f233c87"

TEXT = (
    "We left because it rained. Salt and pepper stood on the table. The kitchen was warm. "
    "Nobody had eaten."
)
"""It has a connective, a candidate that is none, and sentences that no connective joins."""


def recorded(name):
    return json.loads((_HERE / "recorded" / f"{name}.json").read_text("utf-8"))


def unpack_full_folder(home):
    """The data folder that `stored/test_full_folder.py` describes."""
    with zipfile.ZipFile(STORED / "format-1-full.zip") as archive:
        archive.extractall(home)
    return home


def json_of(cli, *arguments):
    status, output, errors = cli(*arguments, "--json")
    assert status == 0, errors
    return json.loads(output)


def key_paths(value, path=""):
    """Every key of a JSON value with the type under it, such as `runs[].label: str`."""
    if isinstance(value, dict):
        inner = [(each, f"{path}.{key}".lstrip(".")) for key, each in value.items()]
    else:
        inner = [(each, f"{path}[]") for each in value] if isinstance(value, list) else []
    kind = "number" if type(value) in (int, float) else type(value).__name__
    own = {path} if value is None else {path, f"{path}: {kind}"}
    return own.union(*(key_paths(*each) for each in inner))
