"""Opening the dashboard in tests: under AppTest, or on a real server in Chromium."""

import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

from streamlit.testing.v1 import AppTest

ROOT = Path(__file__).resolve().parent.parent
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
CHROMIUM_FLAGS = [
    *("--disable-background-networking", "--disable-component-update", "--disable-quic"),
    "--disable-gpu",  # emulating one costs as much as the pages do
]
PATIENCE = 180


def open_page(name, **query):
    """Run a page inside the real shell. A list as a value repeats its key in the URL."""
    app = AppTest.from_string(f"import app\napp.main({name!r})", default_timeout=PATIENCE)
    app.query_params.update(query)
    app.run()
    assert not app.exception, "\n".join([app.exception[0].value, *app.exception[0].stack_trace])
    return app


def page_text(app):
    """All the prose on a page, with Markdown escapes undone."""
    kinds = ("title", "subheader", "markdown", "caption", "text", "info", "warning", "error")
    prose = [element.value.replace("\\", "") for kind in kinds for element in app.get(kind)]
    return "\n".join([*prose, *(element.proto.body for element in app.get("html"))])


def table_with(app, column):
    return next(each.value for each in app.dataframe if column in each.value)


def confirm(app, target):
    """Open the question about destroying `target`, and answer yes."""
    app.session_state[f"ask.{target}"] = True
    answer = app.run().button(key=f"confirm.{target}")
    return answer.click().run()


def wait_for_jobs():
    from discdash.jobs.queue import list_jobs

    deadline = time.monotonic() + PATIENCE
    while any(job.active for job in list_jobs()):
        assert time.monotonic() < deadline, "background jobs did not finish"
        time.sleep(0.1)


@contextmanager
def running_server(code=ROOT, environment=os.environ):
    """`discdash` on a free loopback port, by default from this checkout. Yields its address."""
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
    server = subprocess.Popen(
        [sys.executable, "-m", "discdash", "--port", str(port)],
        cwd=code,
        env=environment | {"STREAMLIT_SERVER_HEADLESS": "true"},
        stdout=subprocess.DEVNULL,
    )
    address = f"http://localhost:{port}"
    try:
        deadline = time.monotonic() + PATIENCE
        while not _answers(f"{address}/_stcore/health"):
            assert server.poll() is None and time.monotonic() < deadline, "no server came up"
            time.sleep(0.1)
        yield address
    finally:
        server.kill()
        server.wait()


def _answers(address):
    try:
        build_opener(ProxyHandler({})).open(address, timeout=5).close()
    except OSError:
        return False
    return True


@contextmanager
def browser_page(dark=False, width=1440, height=1000):
    """A Playwright page. Streamlit scrolls inside the window: for a long screenshot, be tall."""
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=CHROMIUM_FLAGS)
        try:
            page = browser.new_page(
                viewport={"width": width, "height": height},
                color_scheme="dark" if dark else "light",
                reduced_motion="reduce",
            )
            page.set_default_timeout(PATIENCE * 1000)
            yield page
        finally:
            browser.close()


def settle(page):
    """Wait until the script has run and every element is drawn."""
    page.wait_for_selector("h1")
    page.wait_for_timeout(400)
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')
    page.wait_for_function("!document.querySelector('[data-testid=stSkeleton]')")
    page.wait_for_timeout(400)
