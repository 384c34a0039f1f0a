"""In Chromium: nothing is lost or misreported, and the view stays the user's.

One server and one browser serve all tests. No worker runs, so a job ends when a test says so.
"""

import io
import shutil
from contextlib import ExitStack
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from toy_store import store_toy
from ui_support import CHROMIUM, PATIENCE, browser_page, running_server, settle

from discdash.corpus.library import corpus_names, stored_path
from discdash.jobs import queue
from discdash.runs.store import find_run, list_runs
from discdash.runs.training import evaluate, train
from discdash.runs.trash import delete_run
from discdash.tasks.implicit.config import ImplicitConfig

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs chromium on PATH")
expect = pytest.importorskip("playwright.sync_api").expect

ONE_MODEL = "implicit?corpus=toy&representation=onehot&composition=concat"

# Counts requests, and holds back the server's answers while `held` is a list.
SLOW_NETWORK = """
window.requests = 0;
window.WebSocket = class extends WebSocket {
  constructor(...parts) {
    super(...parts);
    this.addEventListener("message", (event) => {
      if (!window.held) return;
      event.stopImmediatePropagation();
      held.push(event.data);
    });
    window.release = () => {
      const late = held;
      held = null;
      for (const data of late) this.dispatchEvent(new MessageEvent("message", { data }));
    };
  }
  send(data) {
    requests += 1;
    super.send(data);
  }
};
"""


@pytest.fixture(scope="module")
def dashboard(tmp_path_factory):
    folder = tmp_path_factory.mktemp("served")
    expect.set_options(timeout=PATIENCE * 1000)
    with pytest.MonkeyPatch.context() as patch, ExitStack() as stack:
        patch.setenv("DISCDASH_HOME", str(folder))
        while slot := queue.take_slot():
            stack.callback(slot.release)
        address = stack.enter_context(running_server())
        page = stack.enter_context(browser_page(height=1400))
        page.add_init_script(SLOW_NETWORK)
        yield folder, address, page


@pytest.fixture
def visit(dashboard, trained_home):
    """Opens a link in a new session, on the toy corpus's runs, beside damage that stays local."""
    folder, address, page = dashboard
    page.goto("about:blank")
    for job in queue.list_jobs():
        queue.remove_job(job.id)
    for name in ("corpora", "runs", "trash"):
        shutil.rmtree(folder / name, ignore_errors=True)
    for name in ("corpora", "runs"):
        shutil.copytree(trained_home / name, folder / name)
    stored_path("empty").touch()
    (damaged := folder / "runs" / ("0" * 16)).mkdir()
    (damaged / "run.json").write_text("null")

    def open_link(link):
        page.goto(f"{address}/{link}")
        return drawn(page)

    return open_link


def drawn(page):
    """Wait for the foot of the page, and for its script to end."""
    expect(
        page.get_by_text("What the terms mean").or_(button(page, "Remove")).first
    ).to_be_visible()
    page.wait_for_selector('[data-testid="stApp"][data-test-script-state="notRunning"]')
    return page


def button(page, name):
    return page.get_by_role("button", name=name)


def pill(page, name):
    return page.get_by_role("button", name=name, exact=True)


def query(page):
    return parse_qs(urlsplit(page.evaluate("location.href")).query)


def wait_for_key(page, key, *values):
    script = "([key, all]) => new URLSearchParams(location.search).getAll(key).join() == all"
    page.wait_for_function(script, arg=[key, ",".join(values)])


def go_to(page, title):
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
    expect(page.locator("h1")).to_have_text(title)
    wait_for_key(page, "corpus", "toy")
    drawn(page)


def wait_for_polls(page, count):
    page.wait_for_function(f"requests >= {page.evaluate('requests') + count}")


def download(page, target):
    with page.expect_download() as started:
        target.click()
    return started.value


def upload(page, form, name, content, action):
    page.get_by_text(form).click()
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    with page.expect_response("**/upload_file/**"):
        page.locator(f".st-key-{action}-files input, .st-key-{action}-file input").set_input_files(
            file
        )
    page.locator(f".st-key-{action} button").click()


def test_a_second_click_deletes_no_other_run_and_undo_brings_the_first_back(visit):
    before = [run.id for run in list_runs()]
    page = visit(f"runs?corpus=toy&run={before[2]}")
    expect(page.get_by_text("is damaged")).to_have_count(1)
    packed = download(page, button(page, "Export as zip")).path().read_bytes()
    pill(page, "Delete").click()
    (yes := button(page, "Yes, delete it")).hover()
    box = yes.bounding_box()

    # One second click comes before the page has changed, and one after.
    page.evaluate("held = []")
    yes.click()
    yes.click()
    page.evaluate("release()")
    expect(button(page, "Undo")).to_be_visible()
    expect(yes).to_have_count(0)
    page.mouse.click(box["x"] + 5, box["y"] + 5)
    page.keyboard.press("Escape")
    assert [run.id for run in list_runs()] == before[:2] + before[3:]

    button(page, "Undo").click()
    wait_for_key(page, "run", before[2])
    assert [run.id for run in list_runs()] == before

    shutil.rmtree(list_runs()[2].folder)
    upload(visit("runs?corpus=toy"), "Open a packed run", "run.zip", packed, "unpack")
    wait_for_key(page, "run", before[2])


def test_corrected_predictions_count_and_their_kind_of_f1_is_named(visit):
    run = find_run(ImplicitConfig(corpus="toy", representation="hpca-50"))
    page = visit(f"runs?corpus=toy&run={run.id}")
    page.get_by_text("Export predictions").click()
    table = pd.read_csv(download(page, page.locator(".st-key-export-csv button")).path())
    content = table.assign(predicted=table["gold"]).to_csv(index=False).encode()
    upload(page, "Import another system's predictions", "corrected.csv", content, "import")
    expect(page.get_by_text("predicted was edited")).to_be_visible()
    history = download(drawn(page), page.locator(".st-key-runs-csv button"))
    newest = pd.read_csv(io.BytesIO(history.path().read_bytes())).iloc[0]
    assert list(newest[["Metric", "Score", "split"]]) == ["mean multi-class F1", 100, "test"]


def test_a_removal_names_its_runs_removes_nothing_else_and_is_told_afterwards(visit):
    store_toy("zoo", seed=1)
    page = visit("data?corpus=toy&view=corpora")
    pill(page, "Remove").nth(1).click()
    expect(page.get_by_role("listitem").filter(has_text=list_runs()[0].id)).to_be_visible()
    page.evaluate("held = []")
    pill(page, "Remove toy").dblclick(delay=75)
    page.evaluate("release()")
    wait_for_key(page, "corpus", "sample")
    assert corpus_names() == ["empty", "zoo", "sample"]
    drawn(page).go_back()
    expect(page.get_by_text("“toy” was removed")).to_be_visible()


def test_neither_a_link_nor_a_visit_trains_deleted_runs_again(visit):
    runs = list_runs()
    for run in runs:
        delete_run(run.id)
    page = visit(f"errors?corpus=toy&run={runs[0].id}")
    expect(page.get_by_text("was deleted. The Runs page can restore it")).to_be_visible()
    go_to(page, "Implicit relations")
    expect(button(page, "Train 4 models")).to_be_visible()
    assert not queue.list_jobs()


def test_a_poll_with_the_old_address_does_not_undo_a_click(visit):
    page = visit(f"{ONE_MODEL}&normalization=none&normalization=segment&penalty=l1")
    first, _ = queue.list_jobs()
    pill(page, "separate sums at unit length").click()
    expect(button(page, "Train 1 model")).to_be_visible()
    drawn(page)

    page.evaluate("held = []")
    pill(page, "separate sums at unit length").click()
    wait_for_polls(page, 1)
    queue.cancel(first.id)  # so that a poll redraws the page
    wait_for_polls(page, 2)
    page.evaluate("release()")

    expect(page.get_by_text("1 model not trained yet")).to_be_visible()
    expect(page.get_by_role("progressbar")).to_have_count(1)
    assert query(drawn(page))["normalization"] == ["none", "segment"]
    button(page, "Train 1 model").click()
    expect(page.get_by_role("progressbar")).to_have_count(2)
    assert sorted(job.arguments["settings"]["normalization"] for job in queue.list_jobs()) == [
        "none",
        "segment",
    ]


def test_one_back_undoes_one_action_and_the_split_follows(visit):
    page = visit(f"{ONE_MODEL}&split=dev")
    wait_for_key(page, "words", "all")
    pill(page, "product").click()
    wait_for_key(page, "composition", "concat", "product")
    expect(page.get_by_text("Is the difference real?")).to_be_visible()
    chosen = query(drawn(page))
    go_to(page, "Runs")
    wait_for_key(page, "split", "dev")
    go_to(page, "Implicit relations")
    assert query(page) == chosen

    page.go_back()
    expect(page.locator("h1")).to_have_text("Runs")
    drawn(page).go_back()
    expect(page.get_by_text("Is the difference real?")).to_be_visible()
    assert query(drawn(page)) == chosen
    page.go_back()
    expect(page.get_by_text("Is the difference real?")).to_have_count(0)
    assert query(drawn(page))["composition"] == ["concat"]
    page.go_forward()
    expect(page.get_by_text("Is the difference real?")).to_be_visible()


def test_back_undoes_what_a_link_set_in_the_sidebar(visit):
    store_toy("other", seed=2)
    evaluate(find_run(ImplicitConfig(corpus="toy")), "other")
    page = visit("across?corpus=toy&task=implicit&model=default&with=other&train=own")
    cell = page.locator(".st-key-chart-transfer .mark-rect path").last
    cell.hover()
    settle(page)  # a chart is painted before it listens
    cell.click()
    expect(page.locator("h1")).to_have_text("Errors")
    wait_for_key(drawn(page), "on", "other")
    page.go_back()
    expect(page.locator("h1")).to_have_text("Across corpora")
    go_to(drawn(page), "Runs")
    assert "on" not in query(page)


def test_a_job_that_ends_leaves_the_examples_and_the_dialog_open(visit):
    page = visit(f"{ONE_MODEL}&normalization=l2&normalization=none")
    run = find_run(ImplicitConfig(corpus="toy"))
    bar = page.locator('.st-key-chart-implicit-scores .mark-rect path[aria-label*="Temporal"]')
    bar.hover()
    wait_for_polls(page, 3)  # a chart is painted before it listens
    bar.click()
    wait_for_key(page, "bar", f"{run.id}:Temporal")
    # The chart is drawn again, with the other bars dimmed, and the buttons under it move meanwhile.
    expect(page.locator('.st-key-chart-implicit-scores path[opacity="0.45"]').first).to_be_visible()
    button(drawn(page), "Why?").first.click()
    expect(page.get_by_role("dialog")).to_contain_text("Features for")

    [job] = queue.list_jobs()
    train(ImplicitConfig(corpus="toy", normalization="none"))
    queue.remove_job(job.id)
    expect(page.get_by_text("Is the difference real?")).to_be_visible()
    expect(drawn(page).get_by_role("dialog")).to_contain_text("Features for")
    expect(page.get_by_role("dialog").locator("img").first).to_have_css("color-scheme", "light")
    page.keyboard.press("Escape")
    page.get_by_role("combobox", name="Metric").click()
    page.get_by_role("option", name="mean binary recall").click()
    wait_for_key(page, "metric", "recall")
    expect(drawn(page).get_by_role("dialog")).to_have_count(0)
    expect(page.get_by_text("its Temporal classifier")).to_be_visible()

    chart = download(page, button(page, "SVG").last)
    assert chart.suggested_filename.startswith(
        "implicit-differences_mean-binary-recall_toy_test_one-hot"
    )
    assert "Baseline: unit length" in chart.path().read_text("utf-8")
