"""Files from the Hugging Face hub, through its own client and into its cache."""

import errno
import math
import ssl
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from huggingface_hub import constants, get_hf_file_metadata, hf_hub_download, hf_hub_url
from huggingface_hub.errors import FileMetadataError, HFValidationError
from huggingface_hub.file_download import repo_folder_name
from huggingface_hub.utils import parse_ratelimit_headers, tqdm

from discdash.errors import DiscdashError
from discdash.files.web import BUSY_STATUSES, LONGEST_WAIT_SECONDS
from discdash.progress import Progress, silent

# Or each request would say which libraries and tools are in use.
constants.HF_HUB_DISABLE_TELEMETRY = True

_ABANDONED_SECONDS = 600
_REFUSALS = {
    401: "there is no such repository, or it needs a valid token in HF_TOKEN",
    403: "access was refused",
    404: "there is no such repository or file",
    429: "the server limits requests; a token in HF_TOKEN raises the limit",
}


class HubError(DiscdashError):
    """A download failed. The message names the cause."""


class NoSuchFileError(HubError):
    """The server has no such file."""


def download(
    repository: str,
    file: str,
    revision: str | None = None,
    progress: Progress = silent,
    again: bool = False,
) -> Path:
    """The file's path in the cache. `again` replaces a copy that is there."""
    failure = f"Cannot fetch {repository} from {urlsplit(constants.ENDPOINT).hostname}"
    if constants.is_offline_mode():
        raise HubError(f"{failure}: HF_HUB_OFFLINE is set.")
    try:
        _require_answer(hf_hub_url(repository, file, revision=revision), progress)
        _remove_abandoned(repository)
        bar = _reporting_bar(repository.rpartition("/")[2], progress)
        path = hf_hub_download(
            repository, file, revision=revision, force_download=again, tqdm_class=bar
        )
    except Exception as error:  # the client lets through those of its HTTP and Xet libraries
        kind = NoSuchFileError if _status(error) == 404 else HubError
        raise kind(f"{failure}: {_cause(error)}.") from error
    return Path(path)


def _require_answer(address: str, progress: Progress) -> None:
    """Fail at once where the client would retry in silence: with no network, or for an hour."""
    try:
        get_hf_file_metadata(address, timeout=constants.HF_HUB_ETAG_TIMEOUT)
    except Exception as error:
        seconds = _seconds_to_wait(error)
        if _status(error) not in BUSY_STATUSES or seconds > LONGEST_WAIT_SECONDS:
            raise
        progress(0, f"The server is busy: trying again in {seconds} seconds")
        time.sleep(seconds)


def _remove_abandoned(repository: str) -> None:
    """A cancelled job leaves a partial file, which the client neither resumes nor deletes."""
    folder = Path(constants.HF_HUB_CACHE, repo_folder_name(repo_id=repository, repo_type="model"))
    for partial in folder.glob("blobs/*.incomplete"):
        with suppress(OSError):
            if time.time() - partial.stat().st_mtime > _ABANDONED_SECONDS:
                partial.unlink()


def _reporting_bar(title: str, progress: Progress) -> type[tqdm]:
    """The client reports only to a progress bar. This one passes it on and draws nothing."""
    furthest = 0

    class Bar(tqdm):
        def __init__(self, **options: Any) -> None:
            super().__init__(**options | {"disable": True})

        def update(self, size: float | None = 1) -> None:
            nonlocal furthest
            self.n += size or 0
            furthest = max(furthest, self.n)  # a download by Xet has two bars
            if self.total:
                message = f"Downloading {title}: {furthest / 1e6:.0f} of {self.total / 1e6:.0f} MB"
                progress(min(furthest / self.total, 1), message)

    return Bar


def _chain(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__


def _response(error: Exception) -> Any:
    responses = (getattr(each, "response", None) for each in _chain(error))
    return next((response for response in responses if response is not None), None)


def _status(error: Exception) -> int | None:
    return getattr(_response(error), "status_code", None)


def _seconds_to_wait(error: Exception) -> int:
    headers = getattr(_response(error), "headers", {})
    if (limit := parse_ratelimit_headers(headers)) and not limit.remaining:
        return limit.reset_in_seconds
    seconds = headers.get("Retry-After", "")
    return int(seconds) if seconds.isdecimal() else 0


def _cause(error: Exception) -> str:
    if (seconds := _seconds_to_wait(error)) > LONGEST_WAIT_SECONDS:
        return f"the server limits requests, and asks to wait {math.ceil(seconds / 60)} minutes"
    if status := _status(error):
        return _REFUSALS.get(status, "the server failed") + f" (status {status})"
    for each in _chain(error):
        match each:
            case HFValidationError():
                return "that is neither a folder nor the name of a repository"
            case FileMetadataError():
                return "something other than the hub answered, such as a proxy's login page"
            case ssl.SSLCertVerificationError():
                return "its certificate is not trusted; SSL_CERT_FILE can name your network's"
            case ssl.SSLError():
                return f"a secure connection could not be made ({each.reason})"
            case TimeoutError():
                return "the server stopped answering"
            case OSError(errno=errno.ENOSPC | errno.EDQUOT):
                return f"no space is left in {constants.HF_HUB_CACHE}; HF_HOME can name a new place"
            case OSError(filename=str(path)):
                return f"{path} cannot be written ({each.strerror})"
            case OSError(errno=int()):
                return f"there is no connection ({each.strerror})"
    first_line = str(error).strip().partition("\n")[0]
    return f"the transfer failed ({first_line or type(error).__name__})"
