import hashlib
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from corpus_files import write_files

from discdash.corpus.catalogue import download as downloading
from discdash.corpus.catalogue.download import download
from discdash.corpus.catalogue.gum import checksums
from discdash.errors import DiscdashError
from discdash.progress import silent

FILES = {f"dep/{number}.txt": f"file {number}" for number in range(4)}
SUMS = {name: hashlib.sha256(text.encode()).hexdigest() for name, text in FILES.items()}


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")


@pytest.fixture
def origin(tmp_path):
    return write_files(tmp_path / "origin", FILES)


@pytest.fixture
def server(origin):
    """A loopback server's address, and the files that it has been asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def log_request(self, *_):
            asked.extend([self.path] * (self.command == "GET"))

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=origin)) as running:
        threading.Thread(target=running.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{running.server_port}", asked
        running.shutdown()


def contents(folder):
    return {name: (folder / name).read_text() for name in FILES if (folder / name).exists()}


def test_a_url_and_a_folder_give_the_same_files_with_progress(server, origin, tmp_path):
    for number, source in enumerate([server[0], str(origin), origin.as_uri()]):
        reported = {}
        download(source, SUMS, tmp_path / str(number), reported.__setitem__)
        assert contents(tmp_path / str(number)) == FILES
        assert list(reported) == [0.25, 0.5, 0.75, 1]


def test_an_interrupted_download_resumes_and_mends_damage(server, origin, tmp_path):
    address, asked = server
    (origin / "dep/3.txt").unlink()
    with pytest.raises(DiscdashError, match="dep/3.txt: the server answered 404"):
        download(address, SUMS, tmp_path / "out", silent)
    write_files(origin, FILES)
    write_files(tmp_path / "out", {"dep/0.txt": "fi"})
    asked.clear()
    download(address, SUMS, tmp_path / "out", silent)
    assert sorted(asked) == ["/dep/0.txt", "/dep/3.txt"]
    assert contents(tmp_path / "out") == FILES


def test_a_wrong_file_is_refused_and_not_kept(origin, tmp_path):
    write_files(origin, {"dep/1.txt": "another release"})
    with pytest.raises(DiscdashError, match="1.txt does not match its checksum"):
        download(str(origin), SUMS, tmp_path / "out", silent)
    assert "dep/1.txt" not in contents(tmp_path / "out")


@pytest.mark.parametrize("listens", [False, True], ids=["refused", "silent"])
def test_no_network_names_the_mirror(cli, home, monkeypatch, listens):
    monkeypatch.setattr(downloading, "FIRST_ANSWER_SECONDS", 0.2)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        monkeypatch.setenv("DISCDASH_MIRROR", f"http://127.0.0.1:{port.getsockname()[1]}")
        status, _, errors = cli("corpus", "fetch", "gum")
    assert status == 1 and "Cannot reach" in errors and "DISCDASH_MIRROR" in errors
    assert not (home / "corpora").exists()


def test_only_what_is_needed_is_listed():
    assert {name.split("/")[0] for name in checksums()} == {
        "dep",
        "const",
        "splits.md",
        "LICENSE.txt",
    }
