"""The review page's routes, through Flask's test client."""

import contextlib
import html
import io
import re
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from dbt_qgate.review import create_app, queue, review_server, waiting
from support.orders import ID_FORMAT, QTY_RANGE, deliver, entries, facts, orders

TOKEN = "the-token"
GATE = "/gates/fct"


class Visitor:
    def __init__(self, consumer, operator="reviewer"):
        self.client = create_app(consumer.project, operator=operator, token=TOKEN).test_client()

    def get(self, address, status=200):
        return self._open("GET", address, status)

    def post(self, address, status=200, **form):
        return self._open("POST", address, status, data=form)

    def _open(self, method, address, status, **options):
        if "token=" not in address:
            address += f"{'&' if '?' in address else '?'}token={TOKEN}"
        response = self.client.open(address, method=method, follow_redirects=True, **options)
        assert response.status_code == status, response.text
        return response.text


def address(page, text):
    """The first link or form whose address holds `text`."""
    return next(
        found
        for each in re.findall(r'(?:href|action)="(.*?)"', page)
        if text in (found := html.unescape(each))
    )


def listed(page):
    return re.findall(r'data-name="id">\s*<bdi>(.*?)</bdi>', page)


def ids(consumer):
    return dict(consumer.sql("select id, qgate_entry_id from fct__qgate_raw"))


def actions(consumer, entry_id):
    rows = consumer.sql(f"select action from fct__qgate_events where entry_id = '{entry_id}' order by rowid")
    return [action for (action,) in rows]


@pytest.fixture(autouse=True)
def patience(monkeypatch):
    monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 600)


@pytest.mark.engines("sqlite")
def test_only_the_printed_address_is_served(consumer, monkeypatch, caplog):
    orders(consumer)
    visitor = Visitor(consumer)
    app = visitor.client.application
    for rule in app.url_map.iter_rules():
        path = re.sub(r"<.*?>", "drop", rule.rule)
        method = "POST" if "POST" in rule.methods else "GET"
        for query, headers in [
            ("", {}),
            ("?token=é", {}),
            (f"?token={TOKEN}", {"Host": "localhost.example"}),
            (f"?token={TOKEN}", {"Origin": "http://localhost:1"}),
            (f"?token={TOKEN}", {"Origin": "null"}),
        ]:
            refused = visitor.client.open(path + query, method=method, headers=headers)
            assert (refused.status_code, TOKEN in refused.text) == (403, False), (rule, query, headers)

    home = visitor.client.get(f"/?token={TOKEN}", headers={"Origin": "http://localhost"})
    assert "It has not run on this target" in home.text
    assert "default-src 'none'" in home.headers["Content-Security-Policy"]
    assert "unsafe" not in home.headers["Content-Security-Policy"]
    assert home.headers["Cache-Control"] == "no-store"
    assert "fct has not run on this target" in visitor.get(GATE)
    assert "no gate other" in visitor.get("/gates/other", 400)
    assert "no such page" in visitor.get("/nowhere", 404)

    secret = "a row's text"
    monkeypatch.setattr(queue, "overview", lambda _: int(secret))
    assert "failed unexpectedly" in visitor.get("/", 500)
    assert "ValueError in queue.home" in caplog.text
    assert secret not in caplog.text and TOKEN not in caplog.text

    with review_server(consumer.project, operator="reviewer") as server:
        assert server.socket.getsockname() == ("127.0.0.1", server.port)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "another --port" in consumer.qgate(
            "review", "--operator", "reviewer", "--port", port, status=2
        )
    assert "does not name a person" in consumer.qgate("review", "--operator", "SYS_AUTO", status=2)
    monkeypatch.setitem(sys.modules, "flask", None)
    monkeypatch.delitem(sys.modules, "dbt_qgate.review")
    assert "dbt-qgate[review]" in consumer.qgate("review", "--operator", "reviewer", status=2)


@pytest.mark.engines("sqlite")
def test_finding_correcting_and_deciding(consumer, monkeypatch):
    monkeypatch.setattr(queue, "PAGE_SIZE", 4)
    settings = {"stop": {"max_ratio": 1}, "retention": {"redact_after_days": 14, "delete_after_days": 90}}
    orders(consumer, **settings)
    deliver(consumer, "mon", "A 61", "B 62", "C secret", "D 64")
    deliver(consumer, None, "E 65", "F 66", "<b> 1")
    consumer.run()
    me, other, entry = Visitor(consumer), Visitor(consumer, "auditor"), ids(consumer)

    first = me.get(GATE)
    assert "7 open entries" in first and "secret" not in first
    assert sorted(listed(first) + listed(me.get(address(first, "page=2")))) == ["&lt;b&gt;", *"ABCDEF"]
    assert "There is no page" in me.get(f"{GATE}?page={10**30}")
    assert listed(me.get(f"{GATE}?reason=qty_type&state=&batch=")) == ["C"]
    assert listed(me.get(f"{GATE}?column=id&value=B")) == ["B"]
    assert "No entry matches" in me.get(f"{GATE}?state=dropped")
    assert "has no reason" in me.get(f"{GATE}?reason=nonsense", 400)
    assert len(listed(me.get(address(me.get(f"{GATE}?by=batch"), "no_batch")))) == 3
    assert listed(me.get(address(me.get(f"{GATE}?by=id"), "where.id"))) == ["&lt;b&gt;"]

    # Only a POST shows a row, and each one is logged.
    c = f"{GATE}/entries/{entry['C']}"
    claimed = me.post(f"{GATE}/claim?reason=qty_type")
    assert "qty is not a valid integer" in claimed and "secret" not in claimed
    me.get(f"{c}/row", 405)
    assert "secret" in me.post(f"{c}/row")
    assert actions(consumer, entry["C"]) == ["quarantined", "claimed", "shown"]
    cell = {"column": "qty", "was": "secret"}
    assert "another person has claimed" in other.post(f"{c}/post", 409, **cell, text="3")
    assert "another person has claimed them: 1" in other.post(f"{GATE}/drop?id={entry['C']}", count=1)
    refused = me.post(f"{c}/post", 409, **cell, text="333")
    assert "it fails qty_range" in refused and "333</textarea>" in refused
    assert "333</textarea>" in me.post(f"{c}/post", 400, **cell, text="333", waive="qty_range")
    assert "Gave back 1 entry" in me.post(f"{GATE}/unclaim?id={entry['C']}", count=1)
    assert "Posted" in me.post(f"{c}/post", **cell, text="333", waive="qty_range", note="a bulk order")
    assert "Nothing to post" in me.post(f"{c}/post", **cell, text="333", waive="qty_range", note="again")

    a = f"{GATE}/restore?id={entry['A']}"
    assert "Waive qty_range" in me.get(a)
    assert "Not every row was restored" in me.post(a, count=1)
    assert "Would post" in me.post(a, count=1, waive="qty_range", dry_run="")
    assert facts(consumer) == ["C 333"]
    assert "Waived: qty_range" in me.post(a, count=1, waive="qty_range", note="agreed")

    # A whole filter is decided only at the count that the person saw.
    asked = me.get(f"{GATE}/drop?batch=mon")
    assert "Drop 2 entries?" in asked
    assert "has changed" in me.post(address(asked, "/drop"), 409, count=3)
    assert "needs its last day" in me.post(f"{GATE}/hold", 400, count=5, until="soon")
    assert "Lift the hold" in me.post(f"{GATE}/hold?id={entry['B']}", count=1, until="2999-01-01")
    dropped = me.post(address(asked, "/drop"), count=2)
    assert "Raw rows erased: 1" in dropped and "until their hold ends: 1" in dropped
    assert "has expired" in me.post(f"{GATE}/entries/{entry['D']}/row")
    assert "Lifted the hold from 1 entry" in me.post(f"{GATE}/lift?id={entry['B']}", count=1)
    assert "<b>" in me.get(address(me.post(f"{GATE}/return?reason=id_format", count=1), "/files/"))
    assert entries(consumer, "returned") == ["<b> 1 id_format"]

    def upload(text, status=200):
        return me.post(f"{GATE}/corrections", status, file=(io.BytesIO(text.encode()), "prüfung.csv"))

    sheet = me.post(f"{GATE}/export", format="csv")
    assert actions(consumer, entry["E"]) == ["quarantined", "exported"]
    assert "prüfung.csv: the file is empty" in upload("", 400)
    trial = upload(sheet.replace(",65,", ",5,7"))
    assert "it changes version, which did not fail" in trial and "Post 1 row" not in trial
    assert '<input type="checkbox" name="also" value="version">' in trial
    trial = me.post(address(trial, "/dry-run"), also="version")
    assert '<input type="hidden" name="also" value="version">' in trial
    assert "Post 1 row" in trial and "it fails qty_range" in trial
    assert facts(consumer) == ["A 61", "C 333"]
    me.post(address(trial, "/corrections/"), also="version")
    assert facts(consumer) == ["A 61", "C 333", "E 5"]
    assert "Upload it again" in me.post(address(trial, "/corrections/"), 400)

    check = f"{GATE}/entries/{entry['F']}/check"
    assert '"passes":false' in me.post(check)
    orders(consumer, create=False, rules=[ID_FORMAT, {**QTY_RANGE, "max": 100}], **settings)
    assert '"passes":true' in me.post(check)
    consumer.write("expectations.yml", "gates: [")
    assert "expectations.yml" in me.get(GATE, 400)


@pytest.mark.engines("sqlite")
def test_stopped_batches(consumer):
    orders(consumer, stop={"max_ratio": 0.2})
    deliver(consumer, "mon", "A 1", "B 99")
    deliver(consumer, "tue", "C 1", "D 99")
    consumer.run(ok=False)
    me = Visitor(consumer)
    page = me.get(address(me.get("/"), "/batches"))
    assert page.count("Accept its 2 rows") == page.count("qty_range <b>1</b>") == 2
    me.post(address(page, "stopped=tue"), 400)
    me.post(address(page, "stopped=tue"), decision="reject")
    assert "No batch of fct is stopped" in me.post(address(page, "stopped=mon"), decision="accept")
    assert (facts(consumer), entries(consumer)) == (["A 1"], ["B 99 qty_range"])
    assert "no stopped batch" in me.post(address(page, "stopped=mon"), 409, decision="accept")


HOLD_THE_FILE = {
    "sqlite": "import sqlite3; held = sqlite3.connect('warehouse.db'); held.execute('begin exclusive')",
    "duckdb": "import duckdb; held = duckdb.connect('warehouse.duckdb')",
}


@contextlib.contextmanager
def started(consumer, *command):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    with subprocess.Popen(command, cwd=consumer.folder, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.engines("sqlite", "duckdb")
def test_a_request_during_a_run_shows_the_busy_page_and_goes_on(consumer, monkeypatch):
    orders(consumer)
    deliver(consumer, "mon", "A 1", "B 99")
    consumer.run()
    me = Visitor(consumer)
    assert listed(me.get(GATE)) == ["B"]

    # Neither of these waits long for a lock, so the idle page holds none.
    script = f"{HOLD_THE_FILE[consumer.engine.name]}; print('held', flush=True); input()"
    with started(consumer, sys.executable, "-c", script) as run:
        assert run.stdout.readline() == "held\n"
        monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0.5)
        threads = set(threading.enumerate())
        busy = me.client.get(f"{GATE}?token={TOKEN}")
        assert busy.status_code == 503 and "The warehouse is busy" in busy.text
    assert listed(me.get(busy.headers["Refresh"].partition("url=")[2])) == ["B"]
    for abandoned in set(threading.enumerate()) - threads:
        abandoned.join()


@pytest.mark.engines("duckdb")
def test_a_run_that_starts_during_a_request_goes_through(consumer):
    orders(consumer)
    deliver(consumer, "mon", "A 1", "B 99")
    with contextlib.ExitStack() as stack:
        with consumer.project.session():
            dbt = Path(sys.executable).with_name("dbt")
            run = stack.enter_context(started(consumer, dbt, "run", "--select", "fct"))
            assert any("waiting for the DuckDB file" in line for line in run.stdout)
        printed = run.stdout.read()
        assert run.wait() == 0, printed
    assert facts(consumer) == ["A 1"]
    assert listed(Visitor(consumer).get(GATE)) == ["B"]
