"""Fetch a list of files from a URL or a folder, checked against their checksums."""

import hashlib
import threading
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, as_completed
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import requests

from discdash.corpus.limits import MAX_DOWNLOAD_BYTES
from discdash.errors import DiscdashError
from discdash.files.storage import atomic
from discdash.progress import Progress

FIRST_ANSWER_SECONDS = 6
_STALL_SECONDS = 20
_CONNECTIONS = 6
_ATTEMPTS = 3
_REMEDY = (
    "Check the network, or set DISCDASH_MIRROR to a folder or URL that holds a copy. "
    "Fetching again resumes where this stopped."
)


def download(source: str, checksums: Mapping[str, str], folder: Path, progress: Progress) -> None:
    """Complete `folder`. Files appear only once verified, so an interrupted download resumes."""
    missing = [name for name, digest in checksums.items() if not _holds(folder / name, digest)]
    if not missing:
        return
    origin = _Origin(source)
    origin.require_answer(missing[0])

    def fetch(name: str) -> None:
        data = origin.read(name)
        if hashlib.sha256(data).hexdigest() != checksums[name]:
            raise DiscdashError(
                f"{origin.address(name)} does not match its checksum: it is damaged or from "
                f"another release. {_REMEDY}"
            )
        with atomic(folder / name) as temporary:
            temporary.write_bytes(data)

    pool = ThreadPoolExecutor(_CONNECTIONS)
    try:
        tasks = [pool.submit(fetch, name) for name in missing]
        for done, task in enumerate(as_completed(tasks), len(checksums) - len(missing) + 1):
            task.result()
            progress(done / len(checksums), f"Downloading file {done} of {len(checksums)}")
    finally:
        pool.shutdown(cancel_futures=True)


def _holds(path: Path, digest: str) -> bool:
    return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == digest


class _Origin:
    """A folder or a web server."""

    def __init__(self, source: str) -> None:
        parts = urlparse(source)
        self.is_remote = parts.scheme in ("http", "https")
        self.base = url2pathname(parts.path) if parts.scheme == "file" else source
        self._local = threading.local()

    def address(self, name: str) -> str:
        return f"{self.base}/{name}" if self.is_remote else str(Path(self.base, name).expanduser())

    def require_answer(self, name: str) -> None:
        """Fail within seconds offline. A name look-up obeys no timeout, hence the thread."""
        answered = threading.Event()

        def ask() -> None:
            try:
                requests.head(self.address(name), timeout=FIRST_ANSWER_SECONDS)
            except requests.RequestException:
                return
            answered.set()

        if self.is_remote:
            probe = threading.Thread(target=ask, daemon=True)
            probe.start()
            probe.join(FIRST_ANSWER_SECONDS)
            if not answered.is_set():
                raise DiscdashError(f"Cannot reach {self.base}. {_REMEDY}")

    def read(self, name: str) -> bytes:
        address = self.address(name)
        for _ in range(_ATTEMPTS):
            try:
                return self._get(address) if self.is_remote else Path(address).read_bytes()
            except requests.RequestException as error:
                status = getattr(error.response, "status_code", None)
                cause = f"the server answered {status}" if status else "the connection broke"
            except OSError as error:
                cause = str(error.strerror).lower()
        raise DiscdashError(f"Cannot fetch {address}: {cause}. {_REMEDY}")

    def _get(self, address: str) -> bytes:
        if not hasattr(self._local, "session"):
            self._local.session = requests.Session()
        data = bytearray()
        with self._local.session.get(address, timeout=_STALL_SECONDS, stream=True) as response:
            response.raise_for_status()
            for chunk in response.iter_content(1 << 16):
                data += chunk
                if len(data) > MAX_DOWNLOAD_BYTES:
                    break  # and fail the checksum
        return bytes(data)
