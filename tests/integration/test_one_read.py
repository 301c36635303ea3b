"""The rows that a run writes are the rows that it judged, whatever the model reads."""

import contextlib
import itertools

import pytest
from support.orders import QTY_RANGE, deliver, facts, fates, orders
from support.sabotage import statements

LENIENT = {"max_ratio": 1}
ORDERS = "{{ source('raw', 'orders') }}"
NEW_KEY = {"sqlite": "hex(randomblob(16))", "postgres": "cast(gen_random_uuid() as text)"}


def through_view(consumer, select):
    consumer.write("models/stg.sql", select)
    consumer.write("models/fct.sql", "{{ gate_fct() }}\nselect * from {{ ref('stg') }}")


def assert_as_recorded(consumer, total):
    ((_, _, counted),) = fates(consumer)
    assert consumer.sql("select count(*) from fct where qty > 50") == [(0,)]
    assert consumer.sql("select count(*) from fct") == [(counted["loaded"],)]
    assert counted["loaded"] + counted["quarantined"] == total


@pytest.mark.parametrize("key", [["id"], None], ids=["keyed", "ledger"])
def test_a_view_that_breaks_ties_by_chance_lets_no_bad_row_in(consumer, key):
    orders(consumer, key=key, stop=LENIENT)
    deliver(consumer, "d1", *(f"A{number} {qty} 1" for number in range(100) for qty in (1, 99)))
    place = "row_number() over (partition by id order by version desc, coin)"
    ranked = f"select o.*, {place} as place from (select *, random() as coin from {ORDERS}) o"
    through_view(consumer, f"select day, id, qty, version from ({ranked}) r where place = 1")
    consumer.run()
    assert_as_recorded(consumer, 100)


def test_a_view_that_makes_up_its_keys_lets_no_bad_row_in(consumer):
    orders(consumer, rules=[QTY_RANGE], stop=LENIENT)
    deliver(consumer, "d1", "A 1", "B 99", "C 2")
    key = NEW_KEY.get(consumer.engine.name, "cast(uuid() as varchar)")
    through_view(consumer, f"select day, {key} as id, qty, version from {ORDERS}")
    consumer.run()
    assert_as_recorded(consumer, 3)


def test_a_model_that_makes_up_its_batches_loses_no_row(consumer):
    orders(consumer, stop=LENIENT)
    deliver(consumer, "d1", "A 1", "B 99", "C 2")
    day = NEW_KEY.get(consumer.engine.name, "cast(uuid() as varchar)")
    consumer.gate("fct", "orders", f"{day} as day, id, qty, version", **consumer.gates["fct"])
    consumer.run()
    assert facts(consumer) == ["A 1", "C 2"]


@pytest.mark.engines("duckdb")
def test_a_table_with_a_column_worked_out_at_each_read_lets_no_bad_row_in(consumer):
    consumer.source("orders")
    qty = "qty as (case when random() < 0.5 then 1 else 99 end)"
    consumer.sql(f"create table orders (day text, id text, version text, {qty})")
    consumer.sql("insert into orders select 'd1', 'A' || range, '1' from range(100)")
    orders(consumer, create=False, stop=LENIENT)
    consumer.run()
    assert_as_recorded(consumer, 100)


def assert_writer_does_no_harm(consumer, source):
    """Adds a bad row after each statement that reads the source."""
    deliver(consumer, "d1", "A 1", "B 99")
    numbers = itertools.count()

    def write_beside(statement):
        if f'"{source}"' in statement:
            deliver(consumer, "d1", f"C{next(numbers)} 99")

    with statements(then=write_beside):
        consumer.dbt("run", "--select", "fct")
    assert facts(consumer) == ["A 1"]
    consumer.dbt("run", "--select", "fct")
    assert facts(consumer) == ["A 1"]
    assert len(consumer.json("list", "fct", "--limit", "1000")) == 1 + next(numbers)


# SQLite's lock keeps other writers out.
@pytest.mark.engines("duckdb", "postgres", "trino")
@pytest.mark.parametrize("source", ["orders", "stg"])
def test_rows_that_arrive_during_a_run_wait_for_the_next(consumer, source):
    orders(consumer, stop=LENIENT)
    if source == "stg":
        through_view(consumer, f"select * from {ORDERS}")
        consumer.dbt("run", "--select", "stg")
    assert_writer_does_no_harm(consumer, source)


@pytest.mark.engines("postgres")
def test_they_wait_even_after_a_hook_has_ended_the_snapshot(consumer):
    orders(consumer, stop=LENIENT)
    consumer.write("models/fct.yml", {"models": [{"name": "fct", "config": {"pre_hook": "commit; begin"}}]})
    assert_writer_does_no_harm(consumer, "orders")


def test_only_a_plain_pick_from_a_base_table_is_read_in_place(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1")
    consumer.write("models/stg.sql", f"select * from {ORDERS}")
    consumer.write("models/fct.sql", "{{ gate_fct() }}\n-- {{ ref('stg') }}\nselect * from " + ORDERS)
    consumer.sql("create table stranger as select * from orders")
    consumer.dbt("run", "--select", "stg")
    expected = {
        "select * from {table}": True,
        '-- The orders.\nSELECT\n  Day,"id" , qty\nFROM {table}\n': True,
        "select * from {view}": False,
        "select * from {stranger}": False,
        "select id, current_timestamp from {table}": False,
        "select id qty from {table}": False,
        "select distinct id from {table}": False,
        "select * from {table} limit 1": False,
        "select * from {view} union all select * from {table}": False,
        "select * from {view} -- from {table}": False,
    }
    with contextlib.ExitStack() as stack:
        session = stack.enter_context(consumer.project.session())
        table = session.source("raw.orders").relation_name
        names = {"view": table.replace("orders", "stg"), "stranger": table.replace("orders", "stranger")}
        gate = session.call("find_gate", "fct")
        session.call("start_run", gate)
        stack.callback(session.call, "commit", gate)
        found = {
            sql: session.call("stable_model", gate, sql.format(table=table, **names)) for sql in expected
        }
    assert {sql: stable is not None for sql, stable in found.items()} == expected
