"""A Hugging Face hub on loopback, which can refuse, hang and break off."""

import hashlib
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from huggingface_hub import constants

from discdash.encoders import weights


@dataclass
class Hub:
    files: dict = field(default_factory=dict)  # content by file name, in every repository
    troubles: list = field(default_factory=list)  # one for each of the next requests
    requests: list = field(default_factory=list)  # method, file name and headers

    def fetched(self):
        return [name for method, name, _ in self.requests if method == "GET"]


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        hub, name = self.server.hub, self.path.rpartition("/")[2]
        hub.requests.append((self.command, name, self.headers))
        trouble = hub.troubles.pop(0) if hub.troubles else None
        if trouble == "hang":
            self.rfile.read()  # until the client hangs up
        elif isinstance(trouble, tuple):
            self.answer(*trouble)
        elif name not in hub.files:
            self.answer(404, {})
        else:
            start = int(self.headers.get("Range", "bytes=0-")[6:-1])
            content = hub.files[name][start:]
            about = {
                "X-Repo-Commit": weights._COMMIT,
                "ETag": hashlib.sha1(name.encode()).hexdigest(),
            }
            self.answer(206 if start else 200, about, len(content))
            if self.command == "GET":
                self.wfile.write(content[: len(content) // 2] if trouble == "break" else content)

    do_HEAD = do_GET

    def answer(self, status, headers, length=0):
        self.send_response(status)
        for header in {**headers, "Content-Length": length}.items():
            self.send_header(*header)
        self.end_headers()

    def log_message(self, *_):
        pass


def point_client_at(address, monkeypatch):
    template = address + "/{repo_id}/resolve/{revision}/{filename}"
    monkeypatch.setattr(constants, "ENDPOINT", address)
    monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)


@contextmanager
def loopback_hub(cache, monkeypatch, tls=None):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setenv("HF_TOKEN", "hf_test")
    monkeypatch.setattr(constants, "HF_HUB_CACHE", str(cache))
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
    monkeypatch.setattr(constants, "DOWNLOAD_CHUNK_SIZE", 1 << 16)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.hub = Hub()
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        scheme = "https" if tls else "http"
        point_client_at(f"{scheme}://127.0.0.1:{server.server_port}", monkeypatch)
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        try:
            yield server.hub
        finally:
            server.shutdown()
