"""`qgate review` in its own process, driven by a real browser."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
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
    expect(verdict).to_contain_text("it fails qty_range")
    expect(qty).to_be_focused()
    expect(qty).to_have_attribute("aria-invalid", "true")
    expect(page.get_by_text("An order has <b>1 to 50</b> items.")).to_be_visible()
    expect(page.get_by_label("remark")).to_have_value(f"secret {MARKUP}")
    assert page.locator("main img, main script, main b").count() == 0

    page.keyboard.type("seven")
    expect(verdict).to_contain_text("it fails qty_type")
    expect(page.get_by_text("qty is not a valid integer")).to_be_visible()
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
