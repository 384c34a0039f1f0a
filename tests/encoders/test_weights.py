import hashlib
import os
import shutil
import socket
import ssl
import subprocess

import pytest
from encoder_support import write_tiny_roberta
from hub_support import loopback_hub, point_client_at
from huggingface_hub import constants

from discdash import encoders
from discdash.encoders import weights
from discdash.encoders.frozen import load_encoder
from discdash.errors import DiscdashError

CONTENT = bytes(range(256)) * 1024
FILES = {"model.safetensors": CONTENT, "config.json": b"{}"}


@pytest.fixture
def pauses(monkeypatch):
    monkeypatch.setattr("time.sleep", (seconds := []).append)
    return seconds


@pytest.fixture
def hub(home, monkeypatch, pauses):
    pins = {name: (len(each), hashlib.sha256(each).hexdigest()) for name, each in FILES.items()}
    monkeypatch.setattr(weights, "FILES", pins)
    with loopback_hub(home / "hub", monkeypatch) as server:
        server.files = dict(FILES)
        yield server


def test_a_broken_transfer_goes_on_with_progress_and_is_fetched_once(hub):
    hub.troubles, reported = [None, None, "break"], []
    folder = weights.fetch_weights(lambda fraction, _: reported.append(fraction))
    assert (folder / "model.safetensors").read_bytes() == CONTENT
    assert reported[:4] == [0.25, 0.5, 0.75, 1]
    assert hub.requests[3][2]["Range"] == f"bytes={len(CONTENT) // 2}-"
    assert {headers["Authorization"] for *_, headers in hub.requests} == {"Bearer hf_test"}
    hub.requests.clear()
    assert weights.fetch_weights() == weights.encoder_folder("FacebookAI/roberta-base") == folder
    assert not hub.requests


def test_a_rate_limit_is_waited_out(hub, pauses):
    hub.troubles, messages = [(429, {"RateLimit": '"resolvers";r=0;t=55'})], []
    weights.fetch_weights(lambda _, message: messages.append(message))
    assert pauses == [55] and "55 seconds" in messages[0]


@pytest.mark.parametrize(
    ("troubles", "cause"),
    [
        ([(429, {"RateLimit": '"resolvers";r=0;t=3600'})], "asks to wait 60 minutes"),
        ([(429, {})] * 9, "limits requests"),
        ([(503, {})] * 9, r"server failed \(status 503\)"),
        ([(401, {})], "HF_TOKEN"),
        ([(403, {})], "access was refused"),
        ([(200, {})] * 2, "other than the hub"),
        (["hang"], "stopped answering"),
    ],
)
def test_a_failure_names_its_cause(hub, monkeypatch, troubles, cause):
    if troubles == ["hang"]:
        monkeypatch.setattr(constants, "HF_HUB_ETAG_TIMEOUT", 0.05)
    hub.troubles = list(troubles)
    with pytest.raises(DiscdashError, match=cause):
        weights.fetch_weights()
    assert weights.local_weights() is None


def test_offline_it_fails_at_once(hub, monkeypatch, pauses):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        with monkeypatch.context() as patch, pytest.raises(DiscdashError, match="no connection"):
            point_client_at(f"http://127.0.0.1:{deaf.getsockname()[1]}", patch)
            weights.fetch_weights()
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    with pytest.raises(DiscdashError, match="HF_HUB_OFFLINE is set"):
        weights.fetch_weights()
    assert not pauses and not hub.requests


@pytest.mark.skipif(not shutil.which("openssl"), reason="needs openssl")
def test_a_bad_certificate_is_called_so(home, tmp_path, monkeypatch):
    make = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=hub -keyout key -out certificate"
    subprocess.run(make.split(), cwd=tmp_path, check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(tmp_path / "certificate", tmp_path / "key")
    with loopback_hub(home, monkeypatch, tls), pytest.raises(DiscdashError, match="certificate"):
        weights.fetch_weights()


def test_a_cancelled_download_leaves_nothing_behind(hub, home):
    def cancel(fraction, message):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        weights.fetch_weights(cancel)
    assert weights.local_weights() is None
    [blobs] = home.glob("hub/*/blobs")
    (blobs / "of-a-killed-job.incomplete").touch()
    os.utime(blobs / "of-a-killed-job.incomplete", (0, 0))
    weights.fetch_weights()
    assert not list(blobs.glob("*.incomplete"))


def test_other_bytes_are_refused_and_a_damaged_copy_is_replaced(hub):
    hub.files["model.safetensors"] = CONTENT[::-1]
    with pytest.raises(DiscdashError, match="does not match its checksum"):
        weights.fetch_weights()
    hub.files = FILES
    (weights.fetch_weights() / "model.safetensors").write_bytes(CONTENT[::-1])
    assert (weights.fetch_weights() / "model.safetensors").read_bytes() == CONTENT


def test_an_earlier_releases_copy_or_a_named_folder_serves(hub, home, tmp_path, monkeypatch):
    (earlier := home / "downloads" / "roberta-base").mkdir(parents=True)
    for name, content in FILES.items():
        (earlier / name).write_bytes(content)
    assert weights.encoder_folder("roberta-base") == earlier
    monkeypatch.setenv(weights.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(DiscdashError, match="lacks roberta-base's model.safetensors"):
        weights.fetch_weights()
    shutil.copytree(earlier, tmp_path, dirs_exist_ok=True)
    assert weights.encoder_folder("roberta-base") == tmp_path and not hub.requests
    (tmp_path / "model.safetensors").write_bytes(CONTENT[::-1])
    with pytest.raises(DiscdashError, match="is damaged"):
        weights.fetch_weights()


def test_another_encoder_is_fetched_by_name_only_if_it_can_run(hub, tmp_path, monkeypatch):
    monkeypatch.setattr(encoders, "find_spec", lambda name: None)
    with pytest.raises(DiscdashError, match="optional extra"):
        list(load_encoder("maker/other").word_vectors([["Go"]]))
    assert hub.fetched() == ["config.json"]
    with pytest.raises(DiscdashError, match="neither a folder nor"):
        weights.encoder_folder(str(tmp_path / "absent"))

    folder = write_tiny_roberta(tmp_path / "tiny")
    hub.files = {file.name: file.read_bytes() for file in folder.iterdir()}
    assert not encoders.is_at_hand("maker/tiny")
    [rows] = load_encoder("maker/tiny").word_vectors([["We", "left"]])
    assert rows.shape == (2, 32) and encoders.is_at_hand("maker/tiny")
