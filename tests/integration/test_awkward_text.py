"""Text that looks like SQL, Jinja or a format string stays text, and no row's value reaches a log."""

import csv
import json

import pytest
from support.consumer import quote
from support.orders import QTY_RANGE, deliver, orders

pytestmark = pytest.mark.logs

AWKWARD = r"""'"\' %s %(x)s ? :a $1 {0} {{ 1/0 }} {% x %} {# */ /* ; -- \ """.strip()
# PostgreSQL's names hold 63 bytes.
NAME = r"""'"\ %s ? {0} {{ x }} {% /* ; --"""
ID, DAY, QTY, TEXT, SEEN = (f"{word}{NAME}" for word in ("id", "day", "qty", "text", "seen"))
PERSON = ("--operator", f"reviewer {AWKWARD}", "--note", AWKWARD)


@pytest.fixture(autouse=True)
def full_log(monkeypatch):
    monkeypatch.setenv("DBT_LOG_LEVEL_FILE", "debug")


def write_csv(consumer, name, *rows):
    with (consumer.folder / name).open("w", newline="") as file:
        csv.writer(file).writerows(rows)
    return consumer.folder / name


def logged(consumer):
    files = [path for name in ("logs", "target") for path in (consumer.folder / name).rglob("*")]
    text = "".join(path.read_text(errors="replace") for path in files if path.is_file())
    assert "fct__qgate_entries" in (consumer.folder / "logs/dbt.log").read_text()
    return text


def test_a_keyed_gate(consumer):
    from_a_file_through_a_stop_and_the_quarantine_and_back(consumer, key=[ID])


@pytest.mark.engines("sqlite")
def test_a_ledger(consumer):
    from_a_file_through_a_stop_and_the_quarantine_and_back(consumer)


def from_a_file_through_a_stop_and_the_quarantine_and_back(consumer, **key):
    secret = f"confidential {AWKWARD}"
    days = [f"1{AWKWARD}", f"2{AWKWARD}"]
    rules = [
        {**QTY_RANGE, "column": QTY, "description": AWKWARD, "examples": {"fail": [AWKWARD]}},
        {"name": "listed", "type": "enum", "column": TEXT, "values": [AWKWARD], "forbid": True},
        {"name": "shaped", "type": "regex", "column": TEXT, "pattern": "'.*%s.*[{][{].*--"},
        {"name": "differs", "type": "sql", "expression": f"{quote(TEXT)} <> '{{0}} %s' -- a comment"},
        {"name": "single", "type": "unique", "column": QTY, "severity": "warn"},
    ]
    settings = {
        "batch": DAY,
        "keep": [ID],
        "stamp": SEEN,
        "columns": {QTY: {"type": "integer", "missing": [AWKWARD]}},
        "stop": {"max_ratio": 0.7},
        "retention": {"redact_after_days": 14, "delete_after_days": 90},
    }
    consumer.source("orders")
    consumer.gate("fct", "orders", rules=rules, **settings, **key)
    consumer.write("models/held.sql", "{{ qgate.quarantine(ref('fct'), raw=true) }}")
    name = AWKWARD.replace("/", "")
    lines = [(0, "A", 1), (0, "B", 99), (1, "C", 98), (1, "D", secret)]
    rows = [(days[day], f"{id}{AWKWARD}", qty, secret) for day, id, qty in lines]
    file = write_csv(consumer, f"{name}.csv", (DAY, ID, QTY, TEXT), *rows)

    assert consumer.json("check", "fct", file)["reasons"]["qty_range"] == 2
    printed = consumer.qgate("run", "fct", file, status=3)
    printed += consumer.qgate("accept", "fct", days[1], *PERSON)
    assert [record["batch"] for record in consumer.json("runs", "fct")] == [days[0], days[1], days[1]]
    assert consumer.rows("fct__qgate_batches where state = 'accepted'", "operator, note") == [PERSON[1::2]]

    (entry,) = consumer.json("list", "fct", "--batch", days[0], "--where", f"{ID}=B{AWKWARD}")
    assert consumer.json("claim", "fct", entry["entry_id"], *PERSON)["entry_id"] == entry["entry_id"]
    assert consumer.json("show", "fct", entry["entry_id"], *PERSON[:2])["row"][TEXT] == secret
    fixes = consumer.folder / f"{name}.jsonl"
    printed += consumer.qgate("export", "fct", "-o", fixes, "--batch", days[0], *PERSON[:2])
    fixes.write_text(json.dumps({**json.loads(fixes.read_text()), QTY: "9"}))
    printed += consumer.qgate("reinsert", "fct", fixes, *PERSON)
    printed += consumer.qgate("restore", "fct", "--reason", "qty_range", "--waive", "qty_range", *PERSON)
    printed += consumer.qgate("drop", "fct", "--all", *PERSON)
    event = consumer.json("log", "fct", entry["entry_id"])[-1]
    assert (event["operator"], event["note"]) == PERSON[1::2]

    printed += consumer.dbt("build", "--select", "fct+", "--full-refresh")
    assert consumer.rows("fct", ", ".join(map(quote, (DAY, ID, QTY, TEXT)))) == [
        (days[day], f"{id}{AWKWARD}", qty, secret)
        for day, id, qty in [(0, "A", 1), (0, "B", 9), (1, "C", 98)]
    ]
    printed += consumer.qgate("status") + consumer.qgate("metrics")
    assert "confidential" not in printed + logged(consumer)


@pytest.mark.engines("duckdb", "postgres")
def test_an_engines_error_about_a_row_does_not_quote_it(consumer):
    orders(consumer, key=None)
    consumer.run()
    consumer.sql("drop table fct")
    consumer.sql("create table fct (day text, id text unique, qty bigint, version bigint)")
    deliver(consumer, "d1", "C4711081542 1", "C4711081542 2")
    message = consumer.qgate("run", "fct", status=4)
    assert "constraint" in message

    for expression in ("cast(id as integer) > 0", "cast(id as json) is not null"):
        orders(
            consumer,
            create=False,
            key=None,
            rules=[{"name": "unsafe", "type": "sql", "expression": expression}],
        )
        message += consumer.run(ok=False) + consumer.qgate("check", "fct", status=4)
    assert "4711081542" not in message + logged(consumer)

    consumer.write(
        "models/plain.sql",
        "{{ config(materialized='table') }} select cast(id as integer) from {{ source('raw', 'orders') }}",
    )
    assert "4711081542" in consumer.dbt("run", "--select", "plain", ok=False)
