"""Work grows with the rows, not with their square. Steps and plans are read here, never a clock."""

import contextlib

import pytest
from support.orders import QTY_RANGE, UNIQUE_QTY, deliver, orders
from support.sabotage import statements
from support.sheets import exported, reinsert

PERSON = ["--operator", "reviewer", "--note", "looked at it"]
RETENTION = {"redact_after_days": 14, "delete_after_days": 90}


def steps_of(action, *args, **kwargs):
    """How many thousand steps SQLite takes for an action."""
    taken = []
    with statements(before=lambda handle, _: handle.set_progress_handler(lambda: taken.append(1), 1000)):
        action(*args, **kwargs)
    return len(taken)


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize("key", ["A", "none"])
def test_many_rows_with_one_key_cost_in_proportion(consumer, key):
    orders(consumer, order_by="version", stop={"max_ratio": 1}, retention=RETENTION)
    file, costs = consumer.folder / "open.csv", []
    for size in (250, 1000):
        cost = {}
        for day in ("first", "second"):
            rows = [f"{key}{size} {size * len(day) + number} 1" for number in range(size)]
            deliver(consumer, f"{size} {day}", *rows, f"B{size} {len(day)} 1")
            cost[day] = steps_of(consumer.run)
        batch = ["--batch", f"{size} second"]
        cost["export"] = steps_of(consumer.qgate, "export", "fct", *batch, "-o", file, *PERSON[:2])
        cost["reinsert"] = steps_of(consumer.qgate, "reinsert", "fct", file, *PERSON, status=1)
        cost["restore"] = steps_of(consumer.qgate, "restore", "fct", *batch, *PERSON, status=1)
        file.unlink()
        costs.append(cost)
    assert {name: cost / costs[0][name] for name, cost in costs[1].items() if cost > 6 * costs[0][name]} == {}


GATES = {
    "kept": {"order_by": "version", "when_gone": "keep"},
    "deleted": {"when_gone": "delete"},
    "ledger": {"key": None, "when_gone": "delete"},
}


def life_of_many_keys(consumer, settings, size):
    """Yields each step's name and what takes it, on a gate that starts anew."""

    def gate(limit):
        unique = {"name": "once", "columns": ["id", "version"], "type": "unique"}
        rules = [{**QTY_RANGE, "max": limit}, unique]
        orders(consumer, create=False, rules=rules, stop={"max_ratio": 1, "max_deleted": 1}, **settings)

    def rows(qty, version):
        return [f"A{number} {qty} {version}" for number in range(size)]

    gate(50)
    deliver(consumer, "d1", *rows(45, 1))
    deliver(consumer, "d2", *rows(99, 2))
    yield "first run", consumer.run
    lines = [line | {"qty": "44"} for line in exported(consumer)]
    yield "reinsert", lambda: reinsert(consumer, lines)
    yield "amend", lambda: reinsert(consumer, [line | {"qty": "43"} for line in lines], "--amend")
    deliver(consumer, "d3", *rows(99, 3))
    yield "reuse", consumer.run
    yield "refresh", lambda: consumer.run("--full-refresh")
    gate(40)
    yield "evict", lambda: consumer.qgate("evict", "fct", *PERSON)
    yield "undo", lambda: consumer.qgate("undo", "fct", "--all", *PERSON)
    consumer.sql("delete from orders where day <> 'd1'")
    yield "gone", consumer.run
    for (table,) in consumer.sql("select name from sqlite_master where type = 'table' and name like 'fct%'"):
        consumer.sql(f"drop table {table}")
    consumer.sql("delete from orders")


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize("kind", GATES)
def test_many_keys_cost_in_proportion(consumer, kind):
    orders(consumer)
    few, many = (
        {name: steps_of(step) for name, step in life_of_many_keys(consumer, GATES[kind], size)}
        for size in (100, 500)
    )
    assert {name: cost / few[name] for name, cost in many.items() if cost > 6 * few[name]} == {}


@pytest.mark.engines("sqlite")
def test_a_unique_rule_only_glances_at_facts_that_share_no_value(consumer):
    orders(consumer, rules=[UNIQUE_QTY])
    deliver(consumer, "d1", *(f"A{number} {number}" for number in range(5000)))
    load = steps_of(consumer.run)
    deliver(consumer, "d2", "B 7")
    assert steps_of(consumer.run) < load / 3


@contextlib.contextmanager
def explained(settings=""):
    """Yields PostgreSQL's plan for each work table."""
    plans = []

    def explain(connection, statement):
        if "create unlogged table" in statement:
            with connection.cursor() as cursor:
                cursor.execute(f"{settings} explain (verbose, format json) {statement}")
                plans.append(cursor.fetchone()[0][0]["Plan"])

    with statements(before=explain):
        yield plans
    assert plans


def scans_for_each_row(node, repeated=False):
    """The tables that a PostgreSQL plan reads whole in a subquery that it cannot hash."""
    if repeated and node["Node Type"] == "Seq Scan":
        yield node["Relation Name"]
    own_text = str({name: value for name, value in node.items() if name != "Plans"})
    for child in node.get("Plans", []):
        is_subquery = child["Parent Relationship"] == "SubPlan" and "hashed SubPlan" not in own_text
        yield from scans_for_each_row(child, repeated or is_subquery)


def scans_in_loops(node, repeated=False):
    """The tables that a PostgreSQL plan reads whole for each row of another."""
    if repeated and node["Node Type"] == "Seq Scan":
        yield node["Relation Name"]
    for child in node.get("Plans", []):
        is_inner = node["Node Type"] == "Nested Loop" and child["Parent Relationship"] == "Inner"
        yield from scans_in_loops(child, is_inner)


@pytest.mark.engines("postgres")
def test_postgres_without_statistics_does_not_read_a_batch_for_each_entry(consumer):
    orders(consumer, order_by="version", stop={"max_ratio": 1})
    deliver(consumer, "d1", *(f"A{number} 99 1" for number in range(300)))
    consumer.run()
    deliver(consumer, "d2", *(f"B{number} 99 1" for number in range(3000)))
    with explained() as plans:
        consumer.run()
    assert [table for plan in plans for table in scans_in_loops(plan) if table.startswith("qgate_")] == []


@pytest.mark.engines("postgres")
def test_postgres_has_an_index_for_each_lookup(consumer):
    orders(consumer, order_by="version")
    deliver(consumer, "d1", "A 1 5", "B 1 5")
    consumer.sql("create table fct as select * from orders")
    deliver(consumer, "d2", "A 99 1", "B 2 5", "B 3 6")
    with explained("set local enable_seqscan = off;") as plans:
        consumer.run()
        consumer.run("--full-refresh")
    assert [table for plan in plans for table in scans_for_each_row(plan)] == []
