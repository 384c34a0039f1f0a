import gc
import os
import string
import sys
from pathlib import Path

import pytest
from filelock import FileLock
from hypothesis import HealthCheck, settings

import discdash  # noqa: F401  (it turns telemetry off before any library reads the setting)

settings.register_profile(
    "seeded",
    derandomize=True,
    max_examples=30,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

# With several corpora and libraries in one process, the default makes Python search them too often.
gc.set_threshold(50_000)

BASE_WEIGHTS = os.environ.get("DISCDASH_ENCODER", "")


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """Keeps tests away from the user's data, and lets them share caches and runs."""
    folder = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISCDASH_HOME", str(folder))
        # Or the tier that answers would depend on what this machine has downloaded.
        patch.delenv("DISCDASH_ENCODER", raising=False)
        patch.setenv("HF_HUB_CACHE", str(folder / "hub"))
        patch.setattr("huggingface_hub.constants.HF_HUB_CACHE", str(folder / "hub"))
        # No test downloads. Those of downloads turn this off, for a server of their own.
        patch.setenv("HF_HUB_OFFLINE", "1")
        patch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
        yield folder


@pytest.fixture(scope="session", autouse=True)
def no_search_for_components():
    """Each AppTest would read the metadata of every installed package, and discdash needs none."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("streamlit.components.v2.manifest_scanner.scan_component_manifests", list)
        yield


@pytest.fixture(autouse=True)
def main_module_restored(monkeypatch):
    """AppTest leaves its script as `__main__`, which a later test's spawned process would run."""
    monkeypatch.setitem(sys.modules, "__main__", sys.modules["__main__"])


@pytest.fixture
def home(tmp_path, monkeypatch):
    """An empty data folder for one test."""
    monkeypatch.setenv("DISCDASH_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


def folder_from(variable):
    value = os.environ.get(variable, "")
    if not value or not Path(value).is_dir():
        pytest.skip(f"needs real data: set {variable} to a folder")
    return Path(value)


@pytest.fixture(scope="session")
def mirror():
    return folder_from("DISCDASH_MIRROR")


@pytest.fixture(scope="session")
def nltk_data():
    return folder_from("NLTK_DATA")


@pytest.fixture(scope="session")
def samples():
    return folder_from("DISCDASH_SAMPLES")


@pytest.fixture(scope="session")
def gum_home(mirror, tmp_path_factory):
    """Parallel workers share it, so that GUM is read and parsed once."""
    from discdash.corpus.library import fetch_corpus

    base = tmp_path_factory.getbasetemp()
    if "PYTEST_XDIST_WORKER" in os.environ:
        base = base.parent
    folder = base / "gum-home"
    with FileLock(base / "gum-home.lock"), pytest.MonkeyPatch.context() as patch:
        patch.setenv("DISCDASH_HOME", str(folder))
        fetch_corpus("gum")
    return folder


@pytest.fixture
def gum(gum_home, monkeypatch):
    """GUM, in a data folder that all tests on GUM share."""
    from discdash.corpus.library import load_corpus

    monkeypatch.setenv("DISCDASH_HOME", str(gum_home))
    return load_corpus("gum")


@pytest.fixture(scope="session")
def small_encoder(tmp_path_factory):
    """The folder of a two-layer masked language model with random weights."""
    reason = "needs the encoders extra"
    torch = pytest.importorskip("torch", reason=reason)
    transformers = pytest.importorskip("transformers", reason=reason)
    folder = tmp_path_factory.mktemp("encoder")
    letters = [*string.ascii_lowercase, *string.digits]
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *string.punctuation]
    pieces += [f"##{letter}" for letter in letters]
    vocabulary = {piece: at for at, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary).save_pretrained(folder)
    torch.manual_seed(0)
    shape = {"hidden_size": 16, "intermediate_size": 16, "num_attention_heads": 1}
    config = transformers.BertConfig(vocab_size=len(pieces), num_hidden_layers=2, **shape)
    transformers.BertModel(config).save_pretrained(folder)
    return folder


@pytest.fixture
def base_weights(monkeypatch):
    """The folder of roberta-base, which no test downloads."""
    monkeypatch.setenv("DISCDASH_ENCODER", BASE_WEIGHTS)
    return folder_from("DISCDASH_ENCODER")


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process; gives its exit status, output and errors."""
    from discdash.cli import main

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return (stop.value.code or 0, *capsys.readouterr())

    return run
