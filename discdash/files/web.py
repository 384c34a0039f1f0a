"""The one policy by which downloads retry: back off, and wait as long as the server asks."""

import math

import requests
from requests.adapters import HTTPAdapter
from urllib3 import BaseHTTPResponse, Retry
from urllib3.exceptions import InvalidHeader

BACKOFF_SECONDS = 1.0  # the pauses are 0, 2, 4, 8 and 16 times this
LONGEST_WAIT_SECONDS = 300
BUSY_STATUSES = (429, 500, 502, 503, 504)


class LongWaitError(requests.RequestException):
    """The server's Retry-After is too long to wait for."""


class _Retry(Retry):
    def get_retry_after(self, response: BaseHTTPResponse) -> float | None:
        try:
            seconds = super().get_retry_after(response)
        except InvalidHeader:
            return None
        if seconds and seconds > LONGEST_WAIT_SECONDS:
            minutes = math.ceil(seconds / 60)
            raise LongWaitError(f"the server limits requests, and asks to wait {minutes} minutes")
        return seconds


def retrying_session() -> requests.Session:
    retry = _Retry(
        total=5,
        connect=1,
        read=2,
        status_forcelist=BUSY_STATUSES,
        backoff_factor=BACKOFF_SECONDS,
        backoff_jitter=BACKOFF_SECONDS / 2,
        raise_on_status=False,
    )
    session = requests.Session()
    for scheme in ("http://", "https://"):
        session.mount(scheme, HTTPAdapter(max_retries=retry))
    return session


def status_of(error: requests.RequestException) -> int | None:
    return getattr(error.response, "status_code", None)


def cause_of(error: requests.RequestException) -> str:
    if isinstance(error, LongWaitError):
        return str(error)
    if (status := status_of(error)) == requests.codes.too_many_requests:
        return f"the server limits requests, and kept answering {status}"
    return f"the server answered {status}" if status else "there is no connection, or it broke"
