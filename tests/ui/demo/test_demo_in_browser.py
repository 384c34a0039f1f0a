"""What the demo's own scripts do, in Chromium."""

import json

import pytest
from ui_support import CHROMIUM, PATIENCE, browser_page, running_server

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect = pytest.importorskip("playwright.sync_api").expect

FIRST = "Because it rained, we left. He was tired, but he kept <b>going</b> all night."
SECOND = "The shop closed after the owner retired."


def test_select_edit_download_and_reload():
    expect.set_options(timeout=PATIENCE * 1000)
    with running_server() as address, browser_page(width=1366, height=768) as page:
        page.goto(f"{address}/demo?encoder=0")
        box, passage = page.locator("textarea"), page.locator(".demo-text")
        expect(passage).to_contain_text("commuters")
        box.fill(FIRST)
        page.get_by_role("button", name="Analyse").click()
        expect(passage.locator(".dd-arg2[data-word]")).to_have_text(["it", "rained"])

        # The keyboard selects too, and the reasons need no scrolling.
        passage.get_by_role("button").filter(has_text="but").last.press(" ")
        expect(passage.locator(".dd-arg1[data-word]")).to_have_text(["He", "was", "tired"])
        expect(page.get_by_role("heading", name="“but”")).to_be_in_viewport()
        expect(page.locator(".dd-weights:visible").last).to_be_in_viewport(ratio=1)

        # After an edit, a click on a download analyses the new text, and gives no old file.
        files, download = [], page.get_by_role("button", name="JSON").first
        page.on("download", lambda file: files.append(file))
        box.fill(SECOND)
        download.click(force=True)
        expect(passage).to_contain_text("retired")
        with page.expect_download() as file:
            download.click()
        [relation] = json.loads(file.value.path().read_text())["relations"]
        assert (relation["arg2_text"], len(files)) == ("the owner retired", 1)

        page.reload()
        expect(box).to_have_value(SECOND)
        assert "retired" not in page.url

        page.get_by_text("Two arguments", exact=True).click()
        argument = page.get_by_role("textbox", name="Second argument")
        argument.fill("We all went home.")
        argument.press("Enter")
        page.wait_for_function("sessionStorage['discdash-typed'].includes('went home')")
        page.reload()
        expect(argument).to_have_value("We all went home.")
