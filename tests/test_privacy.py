"""Nothing reports usage. Each library has its own switch, which it reads as it is imported."""

import os
import subprocess
import sys
import tomllib

from discdash.files.paths import app_script

SWITCHES = ("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY")


def test_any_process_of_discdash_sets_the_switches_before_those_libraries_load():
    """Workers, Dask's too, start by importing a module of the package, as this process does."""
    script = (
        "import os, sys, discdash\n"
        "assert not {'onnxruntime', 'huggingface_hub', 'transformers'} & set(sys.modules)\n"
        f"assert all(os.environ[name] == '1' for name in {SWITCHES})"
    )
    environment = {name: value for name, value in os.environ.items() if name not in SWITCHES}
    subprocess.run([sys.executable, "-c", script], env=environment, check=True)


def test_the_hubs_client_obeys_its_switch():
    from huggingface_hub.utils import build_hf_headers

    agent = build_hf_headers(token=False)["user-agent"]
    assert "torch" not in agent and "agent/" not in agent


def test_streamlit_neither_gathers_statistics_nor_looks_up_the_machines_address():
    file = app_script().parent / ".streamlit" / "config.toml"
    options = tomllib.loads(file.read_text("utf-8"))
    assert not options["browser"]["gatherUsageStats"] and options["logger"]["hideWelcomeMessage"]
