import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from discdash.encoders import weights
from discdash.errors import DiscdashError

CONTENT = bytes(range(256)) * 4096


@pytest.fixture
def hub(home, monkeypatch):
    """A loopback hub with one file. It notes each range asked for, and can stop half-way."""
    state = {"ranges": [], "content": CONTENT, "breaks": False}

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            state["ranges"].append(start := int(self.headers["Range"][6:-1]))
            rest = state["content"][start:]
            self.send_response(206)
            self.send_header("Content-Length", str(len(rest)))
            self.end_headers()
            self.wfile.write(rest[: len(rest) // 2] if state["breaks"] else rest)

        def log_message(self, *_):
            pass

    files = {"model.safetensors": (len(CONTENT), hashlib.sha256(CONTENT).hexdigest())}
    monkeypatch.setattr(weights, "FILES", files)
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.delenv(weights.FOLDER_VARIABLE, raising=False)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        monkeypatch.setattr(weights.constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield state
        server.shutdown()


def test_a_broken_download_resumes_with_progress_and_is_fetched_once(hub):
    hub["breaks"] = True
    with pytest.raises(DiscdashError, match="resumes where this stopped"):
        weights.fetch_weights()
    assert weights.local_weights() is None
    hub["breaks"], reported = False, {}
    folder = weights.fetch_weights(reported.__setitem__)
    assert (folder / "model.safetensors").read_bytes() == CONTENT
    assert weights.fetch_weights() == folder
    assert hub["ranges"] == [0, len(CONTENT) // 2]
    assert len(reported) == 2


def test_other_bytes_are_refused_and_not_kept(hub):
    hub["content"] = CONTENT[::-1]
    with pytest.raises(DiscdashError, match="does not match its checksum"):
        weights.fetch_weights()
    hub["content"] = CONTENT
    weights.require_intact(weights.fetch_weights())


def test_a_folder_serves_in_place_of_the_hub_if_it_is_whole(hub, tmp_path, monkeypatch):
    monkeypatch.setenv(weights.FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(DiscdashError, match="lacks roberta-base's model.safetensors"):
        weights.fetch_weights()
    (tmp_path / "model.safetensors").write_bytes(CONTENT[::-1])
    assert weights.fetch_weights() == tmp_path and not hub["ranges"]
    with pytest.raises(DiscdashError, match="is damaged"):
        weights.require_intact(tmp_path)
