"""A key's good versions take a short cut, which must give what the full judging gives."""

import random

import pytest
from support.consumer import FATES
from support.orders import QTY_RANGE, deliver, entries, facts, fates, orders
from support.sabotage import statements

# A row with a warning is always judged in full, and loads as any other.
ALWAYS_WARNS = {"name": "judged", "type": "sql", "expression": "qty < 0", "severity": "warn"}
SHAPES = {
    "by batch": {"batch": "day"},
    "by order": {"batch": "day", "order_by": "version"},
    "by an ignored order": {"batch": "day", "order_by": "version", "ignore": ["version"]},
    "without batch": {"order_by": "version", "ignore": ["day"]},
}


def some_rows(chance, day):
    """Few values, so that versions repeat, tie, come late and go back. One in thirty is bad."""
    quantities, notes = ["1"] * 16 + [" 1"] * 3 + ["2"] * 10 + ["99"], [None] * 12 + ["a", "A"]
    rows = [
        (day, f"K{key}", chance.choice(quantities), chance.choice("1223"), chance.choice(notes))
        for key in range(120)
        for _ in range(chance.choice([0, 0, 1, 1, 1, 2]))
    ]
    rows += chance.sample(rows, 10)
    return [(*row, chance.randrange(10**9)) for row in rows]


@pytest.mark.engines("sqlite", "duckdb", "postgres")
@pytest.mark.parametrize("shape", SHAPES)
def test_versions_get_the_fates_of_the_full_judging(consumer, shape):
    text = dict.fromkeys(["day", "id", "qty", "version", "note"], consumer.engine.text)
    consumer.source("orders", {**text, "_row": "bigint"})
    settings = {"key": ["id"], "columns": {"qty": "integer", "version": "integer"}, **SHAPES[shape]}
    settings["stop"] = {"max_ratio": 1}
    consumer.gate("quick", "orders", rules=[QTY_RANGE], **settings)
    consumer.gate("slow", "orders", rules=[QTY_RANGE, ALWAYS_WARNS], **settings)

    def outcome(gate):
        return (
            consumer.rows(gate),
            consumer.rows(f"{gate}__qgate_batches", f"take, judged, {', '.join(FATES)}"),
            consumer.rows(f"{gate}__qgate_entries", "fingerprint, state, reasons"),
        )

    chance = random.Random(shape)
    for days, args in (("123", []), ("45", []), ("3", []), ("", ["--full-refresh"])):
        for day in days:
            consumer.deliver("orders", *some_rows(chance, day))
        with statements() as sent:
            consumer.run(*args)
        assert outcome("quick") == outcome("slow")
        assert days != "123" or any("qgate_latest" in sql for sql in sent)


def test_a_late_batch_stays_behind_a_version_that_only_came_again(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1", "A 1")
    deliver(consumer, "d2", "B 1")
    consumer.run()
    deliver(consumer, "d3", "A 1", "B 2")
    consumer.run()
    assert consumer.rows("fct", "id, day") == [("A", "d1"), ("B", "d3")]
    assert fates(consumer)[-1][2] == {"loaded": 1, "unchanged": 1}
    deliver(consumer, "d2", "A 7")
    consumer.run()
    assert facts(consumer) == ["A 1", "B 2"]


def test_rejecting_leaves_out_every_new_version_and_copy(consumer):
    orders(consumer, batch=None, ignore=["day"], order_by="version", stop={"max_ratio": 0.1})
    deliver(consumer, "d1", "A 1 1")
    consumer.run()
    deliver(consumer, "d2", "A 2 2", "A 3 3", "A 3 3", "B 1 1", "B 2 2", "C 99 1")
    consumer.run(ok=False)
    consumer.qgate("reject", "fct", "--operator", "reviewer", "--note", "sent by mistake")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 1"], [])


def test_a_table_that_was_taken_over_with_a_key_twice_is_left_until_a_full_refresh(consumer):
    orders(consumer)
    deliver(consumer, "d0", "A 1", "A 2", "B 1")
    consumer.sql("create table fct as select * from orders")
    consumer.sql("delete from orders")
    deliver(consumer, "d1", "A 3", "B 2", "C 1")
    assert "several rows for 1 of its keys" in consumer.run(ok=False)
    assert facts(consumer) == ["A 1", "A 2", "B 1"]
    consumer.run("--full-refresh")
    assert facts(consumer) == ["A 3", "B 2", "C 1"]
    assert fates(consumer)[-1:] == [("d1", "succeeded", {"loaded": 3})]


@pytest.mark.parametrize("warned", [False, True])
def test_rejecting_leaves_out_both_copies_of_a_version_that_comes_back(consumer, warned):
    orders(consumer, rules=[QTY_RANGE, *[ALWAYS_WARNS] * warned], stop={"max_ratio": 0.2})
    deliver(consumer, "d1", "A 1")
    deliver(consumer, "d2", "A 2")
    deliver(consumer, "d3", "B 1")
    consumer.run()
    deliver(consumer, "d1", "C 1")
    deliver(consumer, "d2", "C 2")
    deliver(consumer, "d3", "A 1", "A 1", "D 99", "E 99")
    consumer.run(ok=False)
    consumer.qgate("reject", "fct", "d3", "--operator", "reviewer", "--note", "sent by mistake")
    consumer.run("--full-refresh")
    assert facts(consumer) == ["A 2", "B 1", "C 2"]


@pytest.mark.engines("postgres", "duckdb")
def test_zero_and_minus_zero_are_different_rows(consumer):
    consumer.source("readings", {"id": consumer.engine.text, "level": "double precision"})
    consumer.gate("fct", "readings", key=["id"])
    consumer.sql("insert into readings values ('A', 0), ('A', cast('-0.0' as double precision))")
    consumer.run()
    assert consumer.rows("fct__qgate_entries", "reasons") == [("duplicate_key",)] * 2


@pytest.mark.engines("postgres")
@pytest.mark.parametrize(("kind", "form"), [("uuid", "{:032}"), ("bytea", "{}"), ("integer[]", "{{{}}}")])
def test_an_order_of_an_unusual_type(consumer, kind, form):
    consumer.source("orders", {"day": "text", "id": "text", "qty": "text", "version": kind})
    orders(consumer, create=False, order_by="version", columns={"qty": "integer"})
    for day, rows in enumerate((["A 1 2", "B 99 2"], ["A 2 3", "B 1 1", "C 99 1", "C 1 2"], ["A 3 1"])):
        deliver(consumer, str(day), *(row[:-1] + form.format(int(row[-1])) for row in rows))
        consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 2", "B 1", "C 1"], ["B 99 qty_range"])


def two_days_of_versions(consumer):
    for day, qty in (("d1", 1), ("d2", 3)):
        deliver(consumer, day, f"A {qty} {qty}", f"A {qty + 1} {qty + 1}", f"B 99 {qty}", "C 1 1")
        consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 4", "C 1"], ["B 99 qty_range"])


@pytest.mark.engines("sqlite")
def test_six_hundred_columns(consumer):
    orders(consumer, order_by="version")
    more = ", ".join(f"id as copy_{number}" for number in range(600))
    consumer.gate("fct", "orders", f"*, {more}", **consumer.gates["fct"])
    two_days_of_versions(consumer)


@pytest.mark.engines("duckdb")
def test_structs_named_x_and_y(consumer):
    orders(consumer, order_by="version")
    more = "struct_pack(part := id) as x, struct_pack(part := id) as y"
    consumer.gate("fct", "orders", f"*, {more}", **consumer.gates["fct"])
    two_days_of_versions(consumer)
