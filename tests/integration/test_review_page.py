"""The review page's routes, through Flask's test client."""

import contextlib
import io
import re
import socket
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from dbt_qgate import api
from dbt_qgate.review import queue, review_server, waiting
from support.orders import ID_FORMAT, QTY_RANGE, deliver, entries, facts, orders
from support.page import TOKEN, Visitor

GATE = "/gates/fct"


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
    assert "fct has not run on this target" in visitor.open(GATE)
    assert "no gate other" in visitor.open("/gates/other", 400)
    assert "no such page" in visitor.open("/nowhere", 404)

    secret = "a row's text"
    monkeypatch.setattr(queue, "overview", lambda _: int(secret))
    assert "failed unexpectedly" in visitor.open("/", 500)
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
    deliver(consumer, "mon", "A 61", "B 62", "C secret", "D 64", "G 67")
    deliver(consumer, None, "E 65", "F 66", "<b> 1")
    consumer.run()
    me, other, entry = Visitor(consumer), Visitor(consumer, "auditor"), ids(consumer)

    first = me.open(GATE)
    assert "8 open entries" in first and "secret" not in first.source
    assert sorted(first.listed + first.follow("Next").listed) == ["<b>", *"ABCDEFG"]
    assert "There is no page" in me.open(f"{GATE}?page={10**30}")
    assert first.press("Apply", reason="qty_type").listed == ["C"]
    assert first.press("Apply", find=" b ").listed == ["<b>", "B"]
    assert "has no reason" in me.open(f"{GATE}?reason=nonsense", 400)
    assert len(me.open(f"{GATE}?by=batch").follow("empty").listed) == 3
    assert me.open(f"{GATE}?by=id").follow("<b>").listed == ["<b>"]
    assert "Nothing is chosen" in first.press("Drop", status=400)

    # Only a button shows a row, and each look is logged.
    claimed = me.open(f"{GATE}?reason=qty_type").press("Claim next")
    assert "qty must be a whole number such as 12" in claimed and "secret" not in claimed.source
    assert "secret" not in me.open(f"{GATE}/entries/{entry['C']}?look=guess").source
    editor = claimed.press("Reveal")
    assert actions(consumer, entry["C"]) == ["quarantined", "claimed", "shown"]
    assert "another person has claimed them: 1" in other.open(f"{GATE}/drop?id={entry['C']}").press("Drop")
    refused = editor.press("Post", cells={"qty": "333"})
    assert "Not posted: qty must be from 1 to 50." in refused and "333</textarea>" in refused.source
    refused = refused.press("Post", waive="qty_range")
    assert "a waiver needs" in refused and "333</textarea>" in refused.source
    assert "Posted" in refused.press("Post", note="a bulk order")
    assert "Posted" in refused.press("Post", note="a bulk order")
    assert actions(consumer, entry["C"]).count("reinserted") == 2

    # The loser of a race sees what the winner posted, and can amend that.
    mine, theirs = (each.open(f"{GATE}/entries/{entry['G']}").press("Reveal") for each in (me, other))
    theirs.press("Post", cells={"qty": "7"})
    lost = mine.press("Post", cells={"qty": "8"})
    assert "restored by auditor" in lost and 'Your edit was not posted: qty "8"' in lost
    assert "As it came Posted day mon mon id G G qty 67 7" in lost and "8</textarea>" not in lost.source
    amended = lost.press("Amend", cells={"qty": "9"})
    assert facts(consumer) == ["C 333", "G 9"]
    assert [link["text"] for link in amended.links if "…" in link["text"]] == ["Undo…", "Hold…"]

    # A decision covers the entries that were listed, even if others come to the same count.
    asked = me.open(f"{GATE}?batch=mon").press("Drop", scope="all")
    assert "Drop 3 entries?" in asked and sorted(asked.listed) == ["A", "B", "D"]
    undo = other.open(f"{GATE}/entries/{entry['G']}").follow("Undo")
    assert "Back in the queue: 1" in undo.press("Undo")
    trial = other.open(f"{GATE}/restore?id={entry['A']}").press("See the dry run", waive="qty_range")
    assert "Posted 1 row." in trial.press("Post 1 row", note="agreed")
    asked = asked.press("Drop")
    assert "changed since you saw them" in asked and sorted(asked.listed) == ["B", "D", "G"]
    holding = me.open(f"{GATE}/hold?id={entry['B']}")
    assert "needs its last day" in holding.press("Hold", until="soon")
    holding.press("Hold", until="2999-01-01")
    dropped = asked.press("Drop")
    assert "Raw rows erased: 2" in dropped and "until their hold ends: 1" in dropped
    erased = me.open(f"{GATE}/entries/{entry['D']}")
    assert "was erased" in erased and "Undo…" not in erased
    assert "Lifted the hold from 1 entry" in me.open(f"{GATE}/lift?id={entry['B']}").press("Lift")
    assert not {"Drop…", "Restore…"} & {each["text"] for each in me.open(f"{GATE}?state=dropped").buttons}
    returned = me.open(f"{GATE}?reason=id_format").press("Return", scope="all").press("Return")
    assert "id must match the pattern ^[A-Z][0-9]*$" in returned.follow("Download").source
    assert entries(consumer, "returned") == ["<b> 1 id_format"]

    def upload(text):
        return me.open(f"{GATE}/corrections").press("See", file=(io.BytesIO(text.encode()), "prüfung.csv"))

    sheet = me.open(f"{GATE}/export?scope=all").press("Export").source
    assert actions(consumer, entry["E"]) == ["quarantined", "exported"]
    assert "prüfung.csv: the file is empty" in upload("")
    trial = upload(sheet.replace(",65,", ",5,-7"))
    assert "it changes version, which did not fail" in trial and "Post 1 row" not in trial
    trial = trial.press("See the dry run", also="version")
    assert trial.listed == ["E"] and "version: → -7" in trial and "still in the queue: 1 line" in trial

    # Once the rule is loosened, the other line would be posted too.
    orders(consumer, create=False, rules=[ID_FORMAT, {**QTY_RANGE, "max": 100}], **settings)
    trial = trial.press("Post 1 row")
    assert "changed since the dry run" in trial and facts(consumer) == ["A 61", "C 333"]
    posted = trial.press("Post 2 rows")
    assert facts(consumer) == ["A 61", "C 333", "E 5", "F 66"]
    posted.follow("Undo").press("Undo the decision on 2 entries")
    assert facts(consumer) == ["A 61", "C 333"]
    consumer.write("expectations.yml", "gates: [")
    assert "expectations.yml" in me.open(GATE, 400)


@pytest.mark.engines("sqlite")
def test_rivals_a_ledger_and_another_gates_export(consumer):
    orders(consumer)
    deliver(consumer, "mon", "A 11", "A 12")
    consumer.source("costs")
    consumer.gate("ledger", "costs", columns={"amount": "integer"})
    file = consumer.write("costs.csv", "vendor,amount\nink,1\npens,two\npaper,3,extra\nglue,4\ntape,5\n")
    api.load(consumer.project, "raw.costs", [file])
    consumer.run()
    me, other = Visitor(consumer), Visitor(consumer, "auditor")

    theirs = other.open(GATE).press("Claim next")
    mine = me.open(f"{GATE}?state=held").follow("A").press("Reveal")
    assert "Other row in review by auditor" in mine and re.search("qty (11 12|12 11)", mine.text)
    assert "another person has claimed a row with its key" in mine.press("Post")
    assert len(entries(consumer, "in_review")) == 1 and facts(consumer) == []
    theirs.follow("Give back").press("Give back")
    assert "Posted" in mine.press("Post")
    assert len(facts(consumer)) == len(entries(consumer, "superseded")) == 1

    lines = me.open("/gates/ledger")
    assert lines.listed == ["Row 2 of batch 1", "Row 3 of batch 1"] and "pens" not in lines.source
    assert "pens two" in lines.press("Reveal these rows")
    editor = lines.follow("Row 3").press("Reveal")
    assert "key is broken" not in editor
    editor.press("Post", cells={"vendor": "paper", "amount": "3"})
    assert ("paper", 3) in consumer.rows("ledger", "vendor, amount")

    sheet = me.open("/gates/ledger/export?scope=all").press("Export").source
    for text in (sheet, "\n".join(line.split(",")[0] for line in sheet.splitlines())):
        refused = me.open(f"{GATE}/corrections").press("See", file=(io.BytesIO(text.encode()), "mine.csv"))
        assert "mine.csv: it is an export of ledger, not of fct" in refused


@pytest.mark.engines("sqlite")
def test_stopped_batches(consumer):
    orders(
        consumer, when_gone="delete", stop={"max_ratio": 0.4, "rules": {"id_format": {"max_ratio": 0.3333}}}
    )
    deliver(consumer, "1", "A 1", "A1 1", "A2 1", "A3 1", "a 99")
    consumer.run()
    deliver(consumer, "2", "B 1", "B1 1", "B2 99")
    consumer.run()
    deliver(consumer, "3", "C 1", "C1 1", "c 1")
    deliver(consumer, "4", "D 1", "D1 99")
    deliver(consumer, "5", "E 99", "E1 99")
    consumer.run(ok=False)
    me, other = Visitor(consumer), Visitor(consumer, "auditor")
    home = me.open("/")
    assert "Growing: qty_range" in home and "stopped by another limit" in home
    assert "1 of 3 rows fail id_format (33.333%; the limit is 33.330%)" in home
    assert re.findall(r"now: ([a-z_ +]+ [0-9]+)", home.text) == ["id_format + qty_range 1", "qty_range 1"]

    older = home.follow("fct Decide")
    assert "Failing in this batch 50% Failing usually 25%" in older
    assert "is rejected" in other.open(f"{GATE}/batches").press("Confirm", 1, decision="reject")
    assert "Batch 4 was rejected by auditor" in older.press("Confirm", 1, decision="accept")

    consumer.sql("alter table orders rename to away")
    failed = older.press("Confirm", 0, decision="accept")
    assert "Batch 3 is accepted, but the run failed" in failed and "The next run takes it." in failed
    consumer.sql("alter table away rename to orders")
    for _ in range(2):
        assert "Batch 3 is accepted: 2 loaded, 1 quarantined." in failed.press("Confirm", decision="accept")
    assert facts(consumer)[-2:] == ["C 1", "C1 1"]

    # The feed is as bad as its last delivery.
    assert list(dict.fromkeys(re.findall(r"([0-9]), run [0-9]: ", me.open("/").text)))[-1] == "5"
    assert "3, run 5" not in me.open("/")
    assert 'qgate_last_batch_failure_ratio{gate="fct"} 1.0' in api.metrics(consumer.project).text

    # A run that would shrink the table stops whole, and takes no accepted batch.
    deliver(consumer, "6", *(f"F{number} 1" for number in range(20)))
    consumer.project.dbt("run", "--select", "fct")
    consumer.sql("delete from orders where day = '6'")
    pending = older.press("Confirm", 2, decision="accept")
    assert "Batch 5 is accepted, but waits" in pending
    assert "The deletion is accepted" in pending.press("Confirm", decision="accept")
    assert "E 99 qty_range" in entries(consumer) and "F1 1" not in facts(consumer)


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
    assert me.open(GATE).listed == ["B"]

    # Neither of these waits long for a lock, so the idle page holds none.
    script = f"{HOLD_THE_FILE[consumer.engine.name]}; print('held', flush=True); input()"
    with started(consumer, sys.executable, "-c", script) as run:
        assert run.stdout.readline() == "held\n"
        monkeypatch.setattr(waiting, "PATIENCE_SECONDS", 0.5)
        threads = set(threading.enumerate())
        busy = me.client.get(f"{GATE}?token={TOKEN}")
        assert busy.status_code == 503 and "The warehouse is busy" in busy.text
    assert me.open(busy.headers["Refresh"].partition("url=")[2]).listed == ["B"]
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
    assert Visitor(consumer).open(GATE).listed == ["B"]
