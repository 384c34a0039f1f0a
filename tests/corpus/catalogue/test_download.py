import hashlib
import socket
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
from corpus_files import write_files

from discdash.corpus.catalogue import download as downloading
from discdash.corpus.catalogue.download import download
from discdash.corpus.catalogue.gum import RECORD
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
def troubles():
    """For a path, what its next requests meet: a status with a Retry-After, or a cut body."""
    return {}


@pytest.fixture
def pauses(monkeypatch):
    """What the HTTP library would have slept."""
    slept = []
    monkeypatch.setattr("urllib3.util.retry.time", SimpleNamespace(sleep=slept.append))
    return slept


@pytest.fixture
def server(origin, troubles):
    """A loopback server's address, and the files that it has been asked for."""
    asked = []

    class Handler(SimpleHTTPRequestHandler):
        def do_GET(self):
            if not troubles.get(self.path):
                return super().do_GET()
            status, wait = troubles[self.path].pop(0)
            self.send_response(status)
            self.send_header("Content-Length", "9" if status == 200 else "0")
            if wait:
                self.send_header("Retry-After", wait)
            return self.end_headers()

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
    with pytest.raises(DiscdashError, match=f"from {address}. dep/3.txt: the server answered 404"):
        download(address.replace("://", "://me:secret@"), SUMS, tmp_path / "out", silent)
    write_files(origin, FILES)
    write_files(tmp_path / "out", {"dep/0.txt": "fi"})
    asked.clear()
    download(address, SUMS, tmp_path / "out", silent)
    assert sorted(asked) == ["/dep/0.txt", "/dep/3.txt"]
    assert contents(tmp_path / "out") == FILES


def test_a_busy_server_is_given_the_time_that_it_asks_or_growing_pauses(
    server, troubles, pauses, tmp_path
):
    troubles["/dep/0.txt"] = [(429, "40"), (503, ""), (429, "soon"), (502, "")]
    troubles["/dep/1.txt"] = [(200, "")]
    download(server[0], SUMS, tmp_path / "out", silent)
    assert contents(tmp_path / "out") == FILES
    assert list(map(int, pauses)) == [40, 2, 4, 8]


def test_one_failed_file_does_not_stop_the_others(server, troubles, pauses, tmp_path, monkeypatch):
    monkeypatch.setattr(downloading, "CONNECTIONS", 2)
    troubles["/dep/0.txt"] = [(429, "1")] * 9
    with pytest.raises(DiscdashError, match="1 of 4 files .* dep/0.txt: the server limits") as stop:
        download(server[0], SUMS, tmp_path / "out", silent)
    assert "network" not in str(stop.value)
    assert list(contents(tmp_path / "out")) == list(FILES)[1:]


@pytest.mark.parametrize(("wait", "requests"), [("3600", 1), ("1", 6)])
def test_a_server_that_serves_nothing_is_left_alone(
    server, troubles, pauses, tmp_path, monkeypatch, wait, requests
):
    monkeypatch.setattr(downloading, "CONNECTIONS", 1)
    troubles.update({f"/{name}": [(429, wait)] * 9 for name in FILES})
    with pytest.raises(DiscdashError, match="dep/1.txt, dep/2.txt, dep/3.txt: not tried"):
        download(server[0], SUMS, tmp_path / "out", silent)
    assert len(server[1]) == requests


def test_a_git_blob_id_serves_as_a_checksum(tmp_path):
    origin = write_files(tmp_path / "origin", {"a": "hello\n", "b": "other\n"})
    sums = dict.fromkeys("ab", "ce013625030ba8dba906f756967f9e9ca394464a")  # git hash-object
    with pytest.raises(DiscdashError, match="1 of 2 files .* b: it does not match"):
        download(str(origin), sums, tmp_path / "out", silent)


def test_a_wrong_file_is_refused_and_not_kept(origin, tmp_path):
    write_files(origin, {"dep/1.txt": "another release"})
    with pytest.raises(DiscdashError, match="1.txt: it does not match its checksum"):
        download(str(origin), SUMS, tmp_path / "out", silent)
    assert "dep/1.txt" not in contents(tmp_path / "out")


@pytest.mark.parametrize("listens", [False, True], ids=["refused", "silent"])
def test_no_network_names_the_mirror(cli, home, monkeypatch, listens):
    monkeypatch.setattr(downloading, "FIRST_ANSWER_SECONDS", 0.2)
    with socket.socket() as port:
        port.bind(("127.0.0.1", 0))
        if listens:
            port.listen()
        monkeypatch.setenv("DISCDASH_MIRROR", f"http://me:s@cret@127.0.0.1:{port.getsockname()[1]}")
        status, _, errors = cli("corpus", "fetch", "gum")
    assert status == 1 and "Cannot reach" in errors and "DISCDASH_MIRROR" in errors
    assert "cret" not in errors and not (home / "corpora").exists()


def test_only_what_is_needed_is_listed():
    assert {name.split("/")[0] for name in RECORD.checksums} == {
        "dep",
        "const",
        "splits.md",
        "LICENSE.txt",
    }
