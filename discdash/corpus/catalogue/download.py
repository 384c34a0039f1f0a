"""Fetch a list of files from a URL or a folder, checked against their checksums."""

import hashlib
import re
import threading
from collections.abc import Mapping
from contextlib import suppress
from multiprocessing import TimeoutError as StillWaiting
from multiprocessing.pool import ThreadPool
from pathlib import Path
from urllib.parse import urlparse
from urllib.request import url2pathname

import requests

from discdash.corpus.limits import MAX_DOWNLOAD_BYTES
from discdash.corpus.report import listed
from discdash.errors import DiscdashError
from discdash.files import web
from discdash.files.storage import atomic
from discdash.progress import Progress

FIRST_ANSWER_SECONDS = 6
CONNECTIONS = 6
_STALL_SECONDS = 20
_QUIET_SECONDS = 3
_GIT_ID_LENGTH = 40
_NOT_TRIED = "not tried, since the server had stopped serving"
_MIRROR = "set DISCDASH_MIRROR to a folder or URL that holds a copy"
_RESUMES = "Fetching again resumes where this stopped"


def download(source: str, checksums: Mapping[str, str], folder: Path, progress: Progress) -> None:
    """Fetch the files that `folder` lacks. Failures are reported after all have been tried.

    Files appear only once verified, so an interrupted download resumes.
    """
    missing = [name for name, digest in checksums.items() if not _holds(folder / name, digest)]
    if not missing:
        return
    origin = _Origin(source)
    origin.require_answer(missing[0])

    def fetch(name: str) -> tuple[str, str]:
        (folder / name).unlink(missing_ok=True)
        try:
            data = origin.read(name)
        except DiscdashError as error:
            return name, str(error)
        if not _matches(data, checksums[name]):
            return name, "it does not match its checksum, being damaged or from another release"
        with atomic(folder / name) as draft:
            draft.write_bytes(data)
        return name, ""

    causes: dict[str, str] = {}
    # Unlike an executor's, these threads do not hold up Ctrl-C while they wait for the server.
    with ThreadPool(CONNECTIONS) as pool:
        results = pool.imap_unordered(fetch, missing)
        while len(causes) < len(missing):
            waiting = ""
            try:
                causes.update([results.next(_QUIET_SECONDS)])
            except StillWaiting:
                waiting = "; waiting for the server"
            done = len(checksums) - len(missing) + len(causes)
            progress(done / len(checksums), f"Downloading, {done} of {len(checksums)}{waiting}")
    if failures := {name: causes[name] for name in missing if causes[name]}:
        raise DiscdashError(
            f"{len(failures)} of {len(checksums)} files could not be fetched from {origin}. "
            f"{_by_cause(failures)} {_RESUMES}; or {_MIRROR}."
        )


def _by_cause(failures: Mapping[str, str]) -> str:
    sentences = []
    for cause in dict.fromkeys(failures.values()):
        names = [name for name in failures if failures[name] == cause]
        sentences.append(f"{listed(names, 3)}: {cause}.")
    return " ".join(sentences)


def _holds(path: Path, digest: str) -> bool:
    return path.is_file() and _matches(path.read_bytes(), digest)


def _matches(data: bytes, digest: str) -> bool:
    if len(digest) == _GIT_ID_LENGTH:
        return hashlib.sha1(b"blob %d\0" % len(data) + data).hexdigest() == digest
    return hashlib.sha256(data).hexdigest() == digest


class _Origin:
    """A folder or a web server."""

    def __init__(self, source: str) -> None:
        parts = urlparse(source)
        self.is_remote = parts.scheme in ("http", "https")
        self.base = url2pathname(parts.path) if parts.scheme == "file" else source
        self._local = threading.local()
        self._refusals_in_a_row = 0
        self._has_stopped = False

    def __str__(self) -> str:
        """The address for messages, without a user's name and password."""
        return re.sub("://.*@", "://", self.base, flags=re.DOTALL)

    def require_answer(self, name: str) -> None:
        """Fail within seconds offline. A name look-up obeys no timeout, hence the thread."""
        answered = threading.Event()

        def ask() -> None:
            with suppress(requests.RequestException):
                requests.head(f"{self.base}/{name}", timeout=FIRST_ANSWER_SECONDS)
                answered.set()

        if self.is_remote:
            probe = threading.Thread(target=ask, daemon=True)
            probe.start()
            probe.join(FIRST_ANSWER_SECONDS)
            if not answered.is_set():
                raise DiscdashError(
                    f"Cannot reach {self}. Check the network, or {_MIRROR}. {_RESUMES}."
                )

    def read(self, name: str) -> bytes:
        """A file's content. An error's message is only the cause, for `download` to word."""
        if self._has_stopped:
            raise DiscdashError(_NOT_TRIED)
        try:
            data = self._get(name) if self.is_remote else self._copy(name)
        except requests.RequestException as error:
            # Hundreds of files would each wait out their retries on a server that serves none.
            if web.status_of(error) in (None, *web.BUSY_STATUSES):
                self._refusals_in_a_row += 1
            if isinstance(error, web.LongWaitError) or self._refusals_in_a_row >= CONNECTIONS:
                self._has_stopped = True
            raise DiscdashError(web.cause_of(error)) from error
        except OSError as error:
            raise DiscdashError(str(error.strerror).lower()) from error
        self._refusals_in_a_row = 0
        return data

    def _copy(self, name: str) -> bytes:
        return Path(self.base, name).expanduser().read_bytes()

    def _get(self, name: str) -> bytes:
        # The session's retries end where the body begins.
        with suppress(requests.exceptions.ChunkedEncodingError):
            return self._body(name)
        return self._body(name)

    def _body(self, name: str) -> bytes:
        if not hasattr(self._local, "session"):
            self._local.session = web.retrying_session()
        data, address = bytearray(), f"{self.base}/{name}"
        with self._local.session.get(address, timeout=_STALL_SECONDS, stream=True) as response:
            response.raise_for_status()
            for chunk in response.iter_content(1 << 16):
                data += chunk
                if len(data) > MAX_DOWNLOAD_BYTES:
                    break  # and fail the checksum
        return bytes(data)
