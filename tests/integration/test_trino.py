"""What only an engine without transactions needs: the lease, the stored plan, and few statements."""

import re
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pyarrow.parquet
import pytest
from support.orders import deliver, entries, facts, orders
from support.sabotage import statements
from support.sheets import WHO, ids

pytestmark = pytest.mark.engines("trino")


def leftovers(consumer):
    schemas = f"'{consumer.engine.schema}', '{consumer.engine.schema}_qgate'"
    tables = consumer.sql(
        f"select table_name from information_schema.tables where table_schema in ({schemas})"
    )
    return [name for (name,) in tables if re.search("qgate_(work|check|plan|lease)", name)]


def killed_after(pattern):
    def die(sql):
        if dead or re.search(pattern, sql):
            dead.append(sql)

    dead = []
    return statements(fail_if=lambda: dead, then=die)


def test_an_ordinary_run_takes_no_more_statements_for_more_rows(consumer):
    orders(consumer, stop={"max_ratio": 0.9})
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()
    counts = []
    for days, rows in ((["d2", "d3"], 2), (["d4", "d5", "d6", "d7"], 200)):
        for day in days:
            new = [f"{chr(ord('C') + int(day[1]))}{n} {99 if n % 2 else 5}" for n in range(rows)]
            deliver(consumer, day, f"A {day[1]}", *new)
        with statements() as sent:
            consumer.dbt("run", "--select", "fct")
        counts.append(len(sent))
    assert counts[1] <= counts[0] <= 65
    assert not [sql for sql in sent if re.search(r"over \(\s*(order by[^)]*)?\)", sql)], (
        "one worker gets all rows"
    )
    assert not [sql for sql in sent if "_input_" in sql], "the source is read at one snapshot, not copied"
    assert (len(facts(consumer)), leftovers(consumer)) == (403, [])


def test_a_dead_writer_keeps_others_out_until_unlock_finishes_its_write(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1", "B 99")
    with killed_after(r'^insert into \S*"fct__qgate_raw"'):
        consumer.run(ok=False)
    assert (facts(consumer), entries(consumer)) == ([], ["B 99 qty_range"])
    assert "qgate unlock fct" in consumer.run(ok=False)
    assert "is in use by" in consumer.qgate("claim", "fct", *WHO, status=4)

    # Maintenance makes a snapshot, which must not be taken for a finished write.
    consumer.sql("alter table fct__qgate_meta execute optimize")
    assert ("replace",) in consumer.sql('select operation from "fct__qgate_meta$snapshots"')
    assert consumer.json("unlock", "fct")["holder"]
    assert (facts(consumer), entries(consumer), leftovers(consumer)) == (["A 1"], ["B 99 qty_range"], [])
    assert "not locked" in consumer.qgate("unlock", "fct")


def test_unlock_waits_for_a_statement_that_outlived_its_client(consumer):
    orders(consumer)
    consumer.sql(f"create schema {consumer.engine.schema}_qgate")
    consumer.sql("create table fct__qgate_lease (held boolean) comment 'a dead writer'")
    numbers = ", ".join(f"unnest(sequence(1, 9999)) {name}(n)" for name in "abc")
    table = f'"iceberg"."{consumer.engine.schema}"."fct"'
    endless = f"create table {table} as select sum(a.n * b.n % c.n) as n from {numbers}"
    with ThreadPoolExecutor() as pool:
        writing = pool.submit(consumer.sql, endless)
        while not (
            found := consumer.sql("select query_id from system.runtime.queries where query = ?", [endless])
        ):
            assert not writing.done()
        try:
            assert f"still being written, by query {found[0][0]}" in consumer.qgate("unlock", "fct", status=4)
        finally:
            consumer.sql(f"call system.runtime.kill_query('{found[0][0]}', 'done')")
    assert consumer.json("unlock", "fct")["holder"] == "a dead writer"


def test_a_writer_whose_lease_was_taken_writes_no_more(consumer):
    def take_over(sql):
        if re.match(r"create table \S*_fates_", sql):
            consumer.sql("comment on table fct__qgate_lease is 'another writer'")

    orders(consumer)
    deliver(consumer, "d1", "A 1")
    with statements(then=take_over):
        assert "was unlocked while" in consumer.run(ok=False)
    assert facts(consumer) == []
    assert consumer.json("unlock", "fct")["holder"] == "another writer"
    assert leftovers(consumer) == []


def test_a_write_that_can_never_succeed_is_undone_and_frees_the_gate(consumer):
    orders(consumer)
    consumer.sql("create table fct (day varchar, id varchar, qty bigint, version bigint not null)")
    deliver(consumer, "d1", "A 1 1", "B 2", "B 2", "C 99")
    assert "CONSTRAINT_VIOLATION" in consumer.run(ok=False)
    assert (facts(consumer), entries(consumer), leftovers(consumer)) == ([], [], [])


def test_partitioning_narrow_and_nested_types_and_awkward_text(consumer):
    orders(consumer)
    more = "cast(1 as smallint) as small, array[id] as ids, to_utf8(id) as bytes, from_unixtime(9) as seen"
    consumer.write(
        "models/fct.sql",
        "{{ gate_fct() }} {{ config(properties={'partitioning': \"array['day']\"}) }}\n"
        f"select *, {more} from {{{{ source('raw', 'orders') }}}}",
    )
    deliver(consumer, "d1\\'; --", "A 1", "B 2", "B 2", "C 99")
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert consumer.rows("fct", "small, ids, bytes") == [(1, ["A"], b"A"), (1, ["B"], b"B")]
        assert "partitioning = ARRAY['day']" in consumer.sql("show create table fct")[0][0]
    assert consumer.rows("fct__qgate_entries", "batch") == [("d1\\'; --",)]


def test_an_erased_row_is_in_no_file_of_any_snapshot(consumer):
    consumer.source("orders")
    orders(consumer, create=False, batch=None, retention={"redact_after_days": 14, "delete_after_days": 90})
    consumer.qgate("run", "fct", consumer.write("drop.csv", "id,qty,version\nA,1,\nB,secret,\nC,kept,\n"))
    (path,) = consumer.sql('select "$path" from fct')[0]
    folder = Path(path.removeprefix("file:")).parents[2]

    def stored():
        found = folder.parent.glob(f"{folder.name}*/**/*.parquet")  # The state's schema too.
        files = [pyarrow.parquet.read_table(file).to_pylist() for file in found]
        return [str(files).count(text) for text in ("secret", "kept")]

    assert stored() == [2, 2]
    consumer.qgate("drop", "fct", ids(consumer)["B secret"], *WHO)
    assert (stored(), leftovers(consumer)) == ([0, 2], [])


def test_a_killed_load_lands_its_file_once(consumer):
    consumer.source("orders")
    orders(consumer, create=False, batch=None)
    file = consumer.write("drop.csv", "id,qty,version\nA,1,\n")
    with killed_after(r'^insert into \S*"orders" '):
        consumer.qgate("load", "raw.orders", file, status=4)
    assert "qgate unlock raw.orders" in consumer.qgate("load", "raw.orders", file, status=4)
    consumer.qgate("unlock", "raw.orders")
    assert "already landed" in consumer.qgate("load", "raw.orders", file)
    assert (consumer.rows("orders", "id"), leftovers(consumer)) == ([("A",)], [])
