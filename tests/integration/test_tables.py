"""The fact table's shape, the quarantine model, and the commands that write nothing."""

import contextlib
import hashlib

import pytest
from support.orders import ID_FORMAT, deliver, entries, facts, fates, orders, status


@pytest.mark.parametrize("key", [["id"], None])
def test_an_existing_table_is_taken_over_and_converted(consumer, key):
    orders(consumer, key=key, when_gone="keep")
    deliver(consumer, "d0", "A 1", "Old 7")
    consumer.sql("create table fct as select * from orders")
    consumer.sql("delete from orders")
    deliver(consumer, "d1", "A 1", "B 2")
    consumer.run()
    assert consumer.rows("fct", "id, qty") == [("A", 1), ("B", 2), ("Old", 7)]
    assert fates(consumer) == [("d1", "succeeded", {"unchanged": 1, "loaded": 1})]


def test_a_takeover_that_would_lose_a_value_changes_nothing(consumer):
    orders(consumer)
    deliver(consumer, "d0", "A many")
    consumer.sql("create table fct as select * from orders")
    assert "1 stored values may not convert" in consumer.run(ok=False)
    assert facts(consumer) == ["A many"]


def test_a_missing_column_fails_the_run_and_a_failed_refresh_keeps_the_table(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1")
    consumer.run()
    consumer.gate("fct", "orders", "day, id, version", **consumer.gates["fct"])
    assert "names qty, which the model does not select" in consumer.qgate("run", "fct", status=2)
    consumer.run("--full-refresh", ok=False)
    assert (facts(consumer), status(consumer)["run_state"]) == (["A 1"], "failed")


def test_a_dropped_fact_table_is_rebuilt(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()
    consumer.sql("drop table fct")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 1"], ["B 99 qty_range"])


def test_typed_columns_and_a_model_that_computes(consumer):
    consumer.source("events", {"n": "integer", "id": "integer", "price": "decimal(10,2)", "day": "date"})
    rule = {"name": "paid", "column": "price", "type": "range", "above": 0}
    consumer.gate("fct", "events", "*, (id + 1) as next_id", key=["id"], batch="n", rules=[rule])
    consumer.sql(
        "insert into events values (9, 1, 1.5, date '2026-01-01'), (9, 2, 0, null)".replace(
            "date '", "'" if consumer.engine.name == "sqlite" else "date '"
        )
    )
    consumer.run()
    consumer.sql("insert into events select 10, id, price + 1, day from events")
    consumer.run()
    rows = consumer.rows("fct", "id, price, day, next_id")
    assert [(i, float(p), d and str(d), n) for i, p, d, n in rows] == [
        (1, 2.5, "2026-01-01", 2),
        (2, 1, None, 3),
    ]


def test_the_quarantine_model_is_a_view_of_the_open_entries(consumer):
    orders(consumer)
    consumer.write("models/held.sql", "{{ qgate.quarantine(ref('fct'), raw=true) }}")
    consumer.write("models/held_bare.sql", "{{ qgate.quarantine(ref('fct')) }}")
    deliver(consumer, "d1", "A 007x", "B 99")
    consumer.run()
    deliver(consumer, "d2", "B 9")
    consumer.qgate("run", "fct")
    assert consumer.rows("held", "id, qty, reasons, age_runs") == [("A", "007x", "qty_type", 1)]
    assert "007x" not in str(consumer.rows("held_bare"))


def test_check_empty_and_compile_write_no_state(consumer):
    orders(consumer)
    consumer.write("models/held.sql", "{{ qgate.quarantine(ref('fct'), raw=true) }}")
    deliver(consumer, "d1", "A 1", "bad 99", "C 1", "C 2")
    found = consumer.json("check", "fct")
    reasons = {"duplicate_key": 2, "id_format": 1, "qty_range": 1}
    assert (found["rows"], found["failed"], found["reasons"]) == (4, 3, reasons)
    consumer.run("--empty")
    consumer.dbt("compile")
    assert (facts(consumer), status(consumer)["run_state"]) == ([], "never_run")
    consumer.run()
    consumer.run("--empty", "--full-refresh")
    assert (facts(consumer), len(fates(consumer))) == (["A 1"], 1)


def test_run_and_check_take_files(consumer):
    consumer.source("orders")
    orders(consumer, create=False, batch=None)
    file = consumer.write("drop.csv", "id,qty,version\nA,1,\nB,99,\nC,1,2,3\nD,4,\n")
    assert consumer.json("check", "fct", file)["reasons"] == {"malformed_row": 1, "qty_range": 1}
    for _ in range(2):
        (after,) = consumer.json("run", "fct", file)
        assert (after["open"], facts(consumer)) == (2, ["A 1", "D 4"])


@pytest.mark.engines("sqlite")
def test_a_database_in_utf_16_is_refused(consumer):
    (consumer.folder / "warehouse.db").unlink(missing_ok=True)
    with contextlib.closing(consumer.engine.connect()) as connection:
        connection.executescript("pragma encoding = 'UTF-16'; create table first (id)")
    orders(consumer)
    deliver(consumer, "d1", "A 1")
    assert "needs a SQLite database in UTF-8" in consumer.run(ok=False)


@pytest.mark.engines("sqlite")
def test_a_change_of_case_loads_into_a_table_that_ignores_case(consumer):
    consumer.source("orders", ["_batch", "id", "town"])
    consumer.gate("fct", "orders", key=["id"], rules=[{**ID_FORMAT, "forbid": True, "severity": "warn"}])
    consumer.sql("create table fct (_batch text, id text, town text collate nocase)")
    consumer.sql("insert into fct values ('1', 'A', 'oslo')")
    consumer.deliver("orders", ("2", "A", "Oslo"))
    consumer.run()
    assert consumer.rows("fct", "town") == [("Oslo",)]


@pytest.mark.engines("postgres")
def test_a_first_load_leaves_the_declared_table_and_no_other(consumer):
    consumer.sql('create collation other (locale = "C")')
    consumer.source(
        "orders", {"day": "date", "id": "varchar(9) collate other", "qty": "text", "version": "text"}
    )
    orders(consumer, create=False, stamp="loaded_at")
    model = consumer.folder / "models/fct.sql"
    model.write_text(model.read_text() + "{{ config(post_hook='commit; select 1 / 0') }}")
    deliver(consumer, "2026-03-04", "A 1", "B 99")
    consumer.run(ok=False)
    where = f"from information_schema.columns where table_schema = '{consumer.engine.schema}' and table_name"
    assert consumer.sql(f"select table_name {where} like 'qgate%%'") == []
    described = "column_name, data_type, character_maximum_length, collation_name"
    assert consumer.sql(f"select {described} {where} = 'fct' order by ordinal_position") == [
        ("day", "date", None, None),
        ("id", "character varying", 9, None),
        ("qty", "bigint", None, None),
        ("version", "bigint", None, None),
        ("loaded_at", "timestamp with time zone", None, None),
    ]
    assert facts(consumer) == ["A 1"]


@pytest.mark.engines("sqlite")
def test_a_key_that_ignores_case_matches_its_fact_when_judged_in_full(consumer):
    consumer.source("orders", ["_batch", "id", "town"])
    consumer.gate("fct", "orders", key=["id"])
    consumer.sql("create table fct (_batch text, id text collate nocase, town text)")
    consumer.sql("insert into fct values ('1', 'a', 'Oslo')")
    consumer.deliver("orders", ("2", "A", "Oslo"), *(("2", f"N{number}", "Oslo") for number in range(200)))
    consumer.run()
    assert fates(consumer) == [("2", "succeeded", {"unchanged": 1, "loaded": 200})]


@pytest.mark.engines("postgres")
def test_an_array_loses_its_collation_and_a_record_of_nulls_is_one_field(consumer):
    consumer.sql('create collation other (locale = "C")')
    consumer.sql("create type pair as (a integer, b integer)")
    schema = consumer.engine.schema
    consumer.source("orders", {"tags": "text[] collate other", "spot": "pair", "id": "text"})
    consumer.gate("fct", "orders", "tags, id", key=["id"])
    consumer.gate("held", "orders", "id, spot", rules=[ID_FORMAT])
    consumer.sql("insert into orders values ('{a}', row(null, null), 'x')")
    consumer.run()
    where = f"table_schema = '{schema}' and table_name = 'fct'"
    assert consumer.rows(f"information_schema.columns where {where}", "distinct collation_name") == [(None,)]
    fingerprint = hashlib.sha256(b"2:id=1:x4:spot=3:(,)").hexdigest()
    assert consumer.rows("held__qgate_entries", "fingerprint") == [(fingerprint,)]
