"""The review page in a real browser."""

import os
import re
import shutil
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from dbt_qgate import api
from dbt_qgate.review import queue, review_server
from playwright.sync_api import expect, sync_playwright
from support.orders import QTY_RANGE

MARKUP = "</textarea><img src=x onerror=\"document.title='run'\"><script>document.title='run'</script>"
UNTOUCHED = "\nfirst\r\nsecond\rthird "


@pytest.fixture
def page():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
    if not chromium:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Chromium is not on PATH")
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )
        expect.set_options(timeout=60_000)
        opened = browser.new_page()
        opened.set_default_timeout(60_000)
        yield opened
        browser.close()


@pytest.fixture
def server(consumer):
    consumer.source("orders", ["id", "shop", "qty", "remark", "address"])
    consumer.deliver("orders", ("A", MARKUP, "77", f"secret {MARKUP}", UNTOUCHED))
    rule = {**QTY_RANGE, "description": "An order has <b>1 to 50</b> items."}
    consumer.gate("fct", "orders", key=["id"], keep=["shop"], columns={"qty": "integer"}, rules=[rule])
    consumer.run()
    command = [Path(sys.executable).with_name("qgate"), "review", "--operator", "reviewer"]
    with subprocess.Popen(
        command, cwd=consumer.folder, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    ) as process:
        yield process
        process.terminate()


@pytest.mark.engines("sqlite")
def test_claim_fix_and_post_from_the_keyboard(consumer, page, server):
    complaints = []
    page.on("console", lambda message: complaints.append(message.text))
    page.on("pageerror", lambda error: complaints.append(str(error)))
    assert server.stdout.readline().startswith("Target: dev")
    page.goto(re.search(r"http://127\.0\.0\.1:[0-9]+/\?token=\S+", server.stdout.readline())[0])

    page.get_by_role("link", name="Review 1 open entry").press("Enter")
    expect(page.get_by_role("cell", name=MARKUP)).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("n")
    expect(page.get_by_role("button", name="Reveal the raw row")).to_be_focused()
    assert "secret" not in page.content()
    page.keyboard.press("Enter")

    qty, verdict = page.get_by_label("qty", exact=True), page.locator("#verdict")
    expect(verdict).to_contain_text("qty must be from 1 to 50")
    expect(qty).to_be_focused()
    expect(qty).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_text("An order has <b>1 to 50</b> items.")).to_be_visible()
    expect(page.get_by_label("remark")).to_have_value(f"secret {MARKUP}")
    assert page.locator("main img, main script, main b").count() == 0

    page.keyboard.type("seven")
    expect(verdict).to_contain_text("qty must be a whole number")
    expect(page.locator("[data-reason=qty_type]")).to_be_visible()
    qty.fill("7")
    qty.press("Enter")
    expect(qty).to_have_value("7")
    expect(verdict).to_have_text("This row would pass.")
    expect(qty).to_have_attribute("aria-invalid", "false")
    assert consumer.rows("fct") == []

    page.get_by_label("Note for the trail").fill(MARKUP)
    page.keyboard.press("Control+Enter")
    expect(page.get_by_text("Posted: the row is in the fact table.")).to_be_visible()
    expect(page.locator(".trail q")).to_have_text(MARKUP)
    assert consumer.rows("fct") == [("A", MARKUP, 7, f"secret {MARKUP}", UNTOUCHED)]
    trail = consumer.sql("select action, operator from fct__qgate_events order by rowid")
    assert trail[1:] == [("claimed", "reviewer"), ("shown", "reviewer"), ("reinserted", "reviewer")]

    page.get_by_role("button", name="Claim next").press("Enter")
    expect(page.get_by_text("Nothing is left to claim.")).to_be_visible()
    assert complaints == []
    server.terminate()
    assert server.stdout.read() == "Whoever has this address acts under your name. Ctrl+C stops it.\n"


@pytest.fixture
def shop(consumer, monkeypatch):
    """The address of a page whose gate has five entries, on two pages, and a stopped file."""
    monkeypatch.setattr(queue, "PAGE_SIZE", 3)
    status = {
        "name": "status_enum",
        "column": "status",
        "type": "enum",
        "values": ["NEW", "PAID", "CANCELLED"],
    }
    consumer.source("orders")
    consumer.gate(
        "fct",
        "orders",
        key=["id"],
        columns={"qty": "integer"},
        rules=[status, QTY_RANGE],
        stop={"max_ratio": 0.5},
    )
    monday = [
        "A,1,payed",
        "B,1,payed",
        'C,1,"PAID "',
        "D,99,NEW",
        "E,98,NEW",
        *(f"F{n},1,NEW" for n in range(5)),
    ]
    tuesday = [*(f"G{n},0,NEW" for n in range(3)), "H,77,NEW", "I,1,NEW"]
    files = [
        consumer.write(f"{name}.csv", "\n".join(["id,qty,status", *rows]))
        for name, rows in (("monday", monday), ("tuesday", tuesday))
    ]
    api.run(consumer.project, "fct", files)
    with review_server(consumer.project, operator="reviewer") as server:
        threading.Thread(target=server.serve_forever).start()
        yield server.url
        server.shutdown()


@pytest.mark.engines("sqlite")
def test_ticks_undo_a_fix_by_value_and_a_stopped_batch(consumer, page, shop):
    def click(name):
        page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first.click()

    errors = []
    page.on("pageerror", lambda error: errors.append(str(error)))
    notice, listed = page.locator("#notice"), page.locator("[data-row]")
    page.set_viewport_size({"width": 380, "height": 700})
    page.goto(shop)
    click("Review 5 open entries")

    page.get_by_label("Tick A").check()
    page.get_by_role("link", name="Next").click()
    expect(page.locator("#ticks")).to_have_text("1 ticked entry (1 not on this page)")
    page.get_by_label("Tick E").check()
    click("Drop…")
    expect(page.get_by_role("heading", name="Drop 2 entries?")).to_be_focused()
    click("Cancel")
    expect(page.get_by_label("Tick E")).to_be_checked()
    click("Drop…")
    expect(listed).to_have_text(["A", "E"])
    click("Drop 2 entries")
    expect(notice).to_contain_text("Dropped 2 entries.")
    click("Undo…")
    click("Undo the decision on 2 entries")
    expect(notice).to_contain_text("Back in the queue: 2.")
    expect(page.locator("#ticks")).to_have_text("The ticked entries")

    page.get_by_label("Group by").select_option("reason")
    click("Apply")
    click("Fix by the value of status")
    expect(page.locator("tbody th")).to_have_text(["payed", '"PAID "'])
    expect(page.get_by_label('Change "payed" to')).to_have_value("PAID")
    click("Fix 2 rows")
    expect(listed).to_have_text(["A", "B"])
    page.go_back()
    click("Fix 2 rows")
    click("Post 2 rows")
    expect(page.locator("tbody th")).to_have_text(['"PAID "'])
    assert consumer.sql("select id from fct where status = 'PAID' order by id") == [("A",), ("B",)]

    # A refused post shows its cause on a narrow screen, and leaving its edits is questioned.
    click("Queue")
    page.get_by_role("link", name="C", exact=True).click()
    click("Reveal the raw row")
    click("Use PAID")
    expect(page.locator("#verdict")).to_have_text("This row would pass.")
    page.get_by_label("qty", exact=True).fill("51")
    page.get_by_label("Waive qty_range").check()
    expect(page.locator("#verdict")).to_have_text("This row would pass. A waiver needs a note.")
    page.get_by_label("Waive qty_range").uncheck()
    click("Post")
    expect(notice).to_have_text("Not posted: qty must be from 1 to 50.")
    expect(notice).to_be_in_viewport()
    expect(page.get_by_label("qty", exact=True)).to_have_value("51")
    questions = []
    page.once("dialog", lambda dialog: (questions.append(dialog.type), dialog.accept()))
    click("Stopped batches")

    expect(page.locator(".about")).to_contain_text("tuesday.csv")
    assert questions == ["beforeunload"] and "G0" not in page.content()
    click("Reveal a sample")
    expect(page.locator(".clusters li")).to_contain_text(["3 of 4 have qty 0"])
    expect(page.locator(".rows tbody tr")).to_contain_text(["G0", "G1", "G2", "H", "I"])
    assert page.evaluate("document.documentElement.scrollWidth") <= 380
    page.get_by_label("Accept its 5 rows").check()
    click("Confirm")
    expect(notice).to_have_text("Batch 2 is accepted: 1 loaded, 4 quarantined.")
    assert errors == []
