"""The corrector's keys, in Chromium."""

import pytest
from text_support import reject
from ui_support import CHROMIUM, PATIENCE, browser_page, running_server

from discdash.texts.corrected import with_corrections
from discdash.texts.corrections import Corrections

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect = pytest.importorskip("playwright.sync_api").expect


def test_quick_keys_are_all_saved_beside_another_tabs(essays):
    expect.set_options(timeout=PATIENCE * 1000)
    with running_server() as address, browser_page(width=1366, height=768) as page:
        kinds = "kinds=explicit&kinds=implicit&kinds=candidate"
        page.goto(f"{address}/correct?corpus=essays&check=document&doc=Old/text 0&{kinds}")
        expect(page.locator("[data-part=title]")).to_have_text("“because”")
        reject(essays, "new/text 0", "but")  # as another tab would
        edit, on = ["e", "ArrowRight", "Enter"], ["ArrowRight"]
        for key in ["x", "u", *edit, *on, "x", "a", "s", "Escape", "2", "u"]:
            page.keyboard.press(key)
        expect(page.locator("[data-part=saving]")).to_have_text("Saved")
        expect(page.locator(".fix-checked")).to_have_count(3)

    corrected = with_corrections(essays, Corrections("essays"))
    document = corrected.by_id["Old/text 0"]
    found = {
        (x.type, x.connective_tokens and x.connective, x.origin): x for x in document.relations
    }
    assert set(found) == {
        *(("explicit", "because", "corrected"), ("explicit", "and", "corrected")),
        *(("norel", (), "corrected"), ("implicit", (), "predicted")),
    }
    assert document.words(found["explicit", "because", "corrected"].roles[0]) == "left"
    assert not corrected.by_id["new/text 0"].connectives
