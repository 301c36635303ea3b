"""The state that any earlier release wrote still opens, whole. One from a later release is refused."""

import contextlib
import sqlite3
from datetime import timedelta

import pytest
import time_machine
from support.contents import contents
from support.orders import deliver, facts, fates, orders
from support.sheets import WHO
from support.stored_state import FOLDER, MADE, write_project

pytestmark = pytest.mark.engines("sqlite")

FACTS = ["A 1", "D 4", "E 95", "H 8", "I 9"]
COSTS = [("café", 2), ("café", 2), ("tea", 1.5), ("tea", 1.5)]
STATES = {
    "B": "held",
    "C": "in_review",
    "D": "restored",
    "E": "restored",
    "F": "dropped",
    "G": "returned",
    "H": "superseded",
    "I": "released",
    "J": "held",
}


@pytest.mark.parametrize("dump", sorted(FOLDER.glob("*.sql")), ids=lambda path: path.stem)
@time_machine.travel(MADE + timedelta(days=1))
def test_a_stored_state_opens_and_still_knows_every_row(consumer, dump):
    with contextlib.closing(consumer.engine.connect()) as connection:
        connection.executescript(dump.read_text("utf-8"))
    write_project(consumer)

    gates = [(gate["gate"], gate["run_state"], gate["open"]) for gate in consumer.json("status")]
    assert gates == [("costs", "succeeded", 1), ("fct", "stopped", 3)]
    entries = {entry["key"]["id"]: entry for entry in consumer.json("list", "fct", "--state", "all")}
    assert {id: entry["state"] for id, entry in entries.items()} == STATES
    assert consumer.json("show", "fct", entries["B"]["entry_id"], *WHO)["row"]["qty"] == "92"
    waiver = consumer.json("log", "fct", entries["E"]["entry_id"])[-1]
    assert (waiver["operator"], waiver["note"]) == ("reviewer", "a bulk order")

    consumer.qgate("accept", "fct", "d3", *WHO)
    unreplaced = "orders where day = 'd1' and id not in ('A', 'H')"
    consumer.sql(f"insert into orders select 'd4', id, qty, version from {unreplaced}")
    consumer.sql("insert into spending select 'd2', item, amount, paid from spending")
    for options in ([], ["--full-refresh"]):
        consumer.run(*options)
        assert (facts(consumer), consumer.rows("costs", "item, amount")) == (FACTS, COSTS)
    assert fates(consumer)[-2:] == [
        ("d3", "succeeded", {"quarantined": 1}),
        ("d4", "succeeded", {"decided": 4, "seen_again": 3, "unchanged": 1}),
    ]
    resent = consumer.json("runs", "costs")[-1]
    assert [resent[count] for count in ("rows", "decided", "seen_again", "unchanged")] == [6, 3, 1, 2]
    assert consumer.json("reinsert", "fct", consumer.write("fix.csv", "id,qty\nB,2\n"), *WHO)["posted"] == 1
    consumer.dbt("test", "--select", "package:shop")


def test_a_change_to_the_tables_needs_a_new_format(consumer):
    def columns(sql):
        tables = "sqlite_master m, pragma_table_info(m.name) c where m.name glob 'fct__qgate_*'"
        return sorted(sql(f"select m.name, c.name, c.type from {tables}"))

    orders(consumer)
    consumer.run()
    ((number,),) = consumer.rows("fct__qgate_meta", "format")
    with contextlib.closing(sqlite3.connect(":memory:")) as stored:
        stored.executescript((FOLDER / f"format_{number}.sql").read_text("utf-8"))
        assert columns(consumer.sql) == columns(stored.execute)


def test_a_later_format_is_refused_by_every_command(consumer):
    orders(consumer, retention={"redact_after_days": 0, "delete_after_days": 0})
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()
    deliver(consumer, "d2", "C 1")
    # A later format may have other columns, too.
    consumer.sql("update fct__qgate_meta set format = format + 1")
    consumer.sql("alter table fct__qgate_meta drop column settings")
    before = contents(consumer), consumer.rows("fct__qgate_runs")

    fix = consumer.write("fix.csv", "id,qty\nB,2\n")
    commands = [
        *([name, "fct"] for name in ("run", "status", "runs", "list", "retain")),
        *([name, "fct", *WHO] for name in ("accept", "claim")),
        ["reinsert", "fct", fix, *WHO],
    ]
    messages = [consumer.qgate(*command, status=2) for command in commands]
    messages += [consumer.run(option, ok=False) for option in ("--full-refresh", "--empty")]
    assert all("from a later qgate" in message and "Upgrade" in message for message in messages)
    assert (contents(consumer), consumer.rows("fct__qgate_runs")) == before
