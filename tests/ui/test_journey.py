"""The main job from end to end, on a real server with real workers, in Chromium."""

import re

import psutil
import pytest
from toy_store import AWKWARD, store_toy
from ui_support import CHROMIUM, PATIENCE, browser_page, running_server, settle

from discdash.runs.store import list_runs

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect = pytest.importorskip("playwright.sync_api").expect


def downloaded(page, button):
    with page.expect_download() as download:
        button.click()
    return download.value.path().read_bytes()


def listening_addresses():
    [server] = (each for each in psutil.Process().children() if "discdash" in each.cmdline())
    return {each.laddr.ip for each in server.net_connections() if each.status == "LISTEN"}


def test_train_compare_click_a_bar_read_an_example_and_reload(home):
    store_toy()
    expect.set_options(timeout=PATIENCE * 1000)
    with running_server() as address, browser_page() as page:
        assert listening_addresses() in ({"127.0.0.1"}, {"::1"}, {"127.0.0.1", "::1"})
        script_errors, requests = [], []
        page.on("request", lambda request: requests.append(request.url))
        page.on("pageerror", lambda error: script_errors.append(error))

        # A deep link on a fresh server has the menu, and trains what it names.
        page.goto(f"{address}/implicit?corpus=toy&representation=onehot&composition=concat")
        expect(page.get_by_role("link", name="Errors").first).to_be_visible()
        expect(page.locator("svg.marks").get_by_text("Temporal (n = 12)")).to_be_visible()

        # A reload in the middle of training neither stops it nor starts it twice.
        page.get_by_role("button", name="product", exact=True).click()
        page.get_by_role("button", name="Train 1 model").click()
        expect(page.get_by_role("button", name="Train 1 model")).to_have_count(0)
        page.reload()
        expect(page.locator("svg.marks")).to_have_count(3)
        assert len(list_runs()) == 2
        assert b"one-hot words" in downloaded(page, page.get_by_role("button", name="SVG").first)

        # A score's bar and its cell in the heat map both lead to its classifier's errors.
        for chart, sense in (("implicit-scores", "Temporal"), ("implicit-heat-map", "Expansion")):
            settle(page)
            marks = page.locator(f".st-key-chart-{chart} .mark-rect path")
            marks.and_(page.locator(f'[aria-label*="product"][aria-label*="{sense}"]')).last.click()
            heading = f"Errors of product: its {sense} classifier"
            expect(page.get_by_text(heading)).to_be_visible()

        page.get_by_role("link", name="See the errors").click()
        page.get_by_role("radio", name="Inserted connective").click()
        bar = page.locator('.mark-rect path[aria-label*="Run B: if, wrong"]')
        count = re.search(r"count: (\d+)", bar.get_attribute("aria-label"))[1]
        settle(page)
        bar.click()
        expect(page).to_have_url(re.compile("pick=B%3Aif%3Awrong"))

        for _ in range(2):
            expect(page.get_by_text(re.compile(f"^{count} examples?$"))).to_be_visible()
            expect(page.locator("mark").first).to_have_text(AWKWARD)
            page.reload()

        page.get_by_role("button", name="Why?").first.click()
        expect(page.get_by_role("dialog")).to_contain_text("Features for")
        page.keyboard.press("Escape")
        examples = downloaded(page, page.get_by_role("button", name="CSV").last).decode()
        assert examples.count(AWKWARD) == int(count)

        # Markdown elements show text literally too.
        page.get_by_text("What to know about scores").click()
        expect(page.get_by_role("listitem").filter(has_text="It cost")).to_have_text(AWKWARD)
        assert not script_errors
        assert all(url.startswith(address) for url in requests if url.startswith("http"))
