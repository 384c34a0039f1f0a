"""The same settings on the same inputs find the run that the release stored for them.

To spare the training, a copy of some stored run is put under the id that the release gave.
"""

import hashlib
import shutil
from pathlib import Path

import pytest
from release.support import CONNECTIVES, IMPLICIT, json_of, recorded, unpack_full_folder

import discdash
from discdash import ConnectiveConfig, ImplicitConfig
from discdash.runs.identity import run_id

IDS = recorded("run_ids")
SHIPPED_PARSER_SHA256 = "1a512b357c7cf318a554009cf1b7007119ed14b32f099802d52718e900a1df10"


@pytest.fixture(scope="module")
def planted_home(tmp_path_factory):
    home = unpack_full_folder(tmp_path_factory.mktemp("planted"))
    for command, identifier in IDS["commands"].items():
        if not (folder := home / "runs" / identifier).exists():
            stand_in = IMPLICIT if command.startswith("implicit") else CONNECTIVES
            shutil.copytree(home / "runs" / stand_in, folder)
    return home


@pytest.fixture
def planted(planted_home, monkeypatch):
    monkeypatch.setenv("DISCDASH_HOME", str(planted_home))
    monkeypatch.setenv("HF_HUB_OFFLINE", "1")  # with another id, an encoder would be fetched


@pytest.mark.parametrize("command", IDS["commands"])
def test_a_command_finds_its_run(planted, cli, command):
    answer = json_of(cli, *command.split())
    assert (answer["run"], answer["cached"]) == (IDS["commands"][command], True)


@pytest.mark.parametrize(
    ("config", "command"),
    [
        (ImplicitConfig(), "implicit"),
        (ImplicitConfig(corpus="sample", syntax="ud", parse="predicted"), "implicit"),
        (ImplicitConfig(extra=["ud", "clauses"]), "implicit --extra clauses,ud"),
        (ImplicitConfig(fuse=("cnw-50:heads:product",)), "implicit --fuse cnw-50:heads:product"),
        (ConnectiveConfig(), "connectives"),
        (ConnectiveConfig("sample", "lin"), "connectives --features lin --cv"),
        (
            ConnectiveConfig("excerpt", "rich", "ptb", "predicted", "paper", "roberta-base"),
            "connectives --corpus excerpt --features rich --syntax ptb --parse predicted "
            "--protocol paper --encoder roberta-base",
        ),
    ],
    ids=lambda value: value if isinstance(value, str) else "config",
)
def test_a_config_finds_its_run(planted, config, command):
    assert discdash.train(config).id == IDS["commands"][command]


def test_predictions_imported_afresh_keep_their_id(released_home, cli):
    for name, (source, identifier) in IDS["imported"].items():
        assert cli("export", source, "--output", name)[0] == 0
        shutil.rmtree(released_home / "runs" / identifier, ignore_errors=True)
        assert json_of(cli, "import", name, "--corpus", "sample")["run"] == identifier


def test_predicted_syntax_keeps_its_id_exactly_as_long_as_the_shipped_parser_stays(
    released_home, cli
):
    """Another parser gives other scores, which the old run must not pass for."""
    (released_home / "parsers" / "en.udpipe").unlink()
    shipped = Path(json_of(cli, "parser", "list")["parsers"]["en"])
    is_same = hashlib.sha256(shipped.read_bytes()).hexdigest() == SHIPPED_PARSER_SHA256
    config = ConnectiveConfig("sample", "pitler", parse="predicted")
    assert (run_id(config) == IDS["shipped parser"]) == is_same


def test_runs_on_gum_keep_their_ids(gum):
    configs = [ImplicitConfig(), ConnectiveConfig("gum", "combined")]
    assert list(map(run_id, configs)) == IDS["gum"]
