"""What a PostgreSQL server's limits and settings ask of a gate."""

import random
import string

import pytest
from support.orders import QTY_RANGE, deliver, facts, orders
from support.sheets import WHO, exported, reinsert

pytestmark = pytest.mark.engines("postgres")
LENIENT = {"max_ratio": 1}


def long_key(seed):
    """Too long for a btree, even compressed."""
    return "".join(random.Random(seed).choices(string.ascii_letters, k=9000))


@pytest.mark.parametrize("from_the_start", [True, False], ids=["first", "later"])
@pytest.mark.parametrize("composite", [False, True], ids=["single", "composite"])
def test_a_key_of_any_length_loads_or_is_held(consumer, composite, from_the_start):
    good, bad = long_key(1), long_key(2)
    key = ["day", "id", "version"] if composite else ["id"]
    order = None if composite else "version"
    orders(consumer, key=key, order_by=order, batch=None, rules=[QTY_RANGE], stop=LENIENT)
    deliver(consumer, "d1", "A 1 1")
    if not from_the_start:
        consumer.run()
    deliver(consumer, "d1", f"{good} 2 1", f"{bad} 99 1")
    consumer.run()
    assert facts(consumer) == sorted(["A 1", f"{good} 2"])
    reinsert(consumer, [{**row, "qty": "3"} for row in exported(consumer)])
    for options in ([], ["--full-refresh"]):
        consumer.run(*options)
        assert facts(consumer) == sorted(["A 1", f"{good} 2", f"{bad} 3"])


def test_a_correction_can_bring_the_first_long_key(consumer):
    orders(consumer, rules=[QTY_RANGE], stop=LENIENT)
    deliver(consumer, "d1", "A 1", f"{long_key(1)} 99")
    consumer.run()
    reinsert(consumer, [{**row, "qty": "3"} for row in exported(consumer)])
    assert facts(consumer) == sorted(["A 1", f"{long_key(1)} 3"])


@pytest.fixture
def published(consumer):
    """A publication of all tables, in a database of its own, where it reaches no other test."""
    engine = consumer.engine
    connect, profile, name = engine.connect, engine.profile(), engine.schema
    server = connect()
    server.autocommit = True
    server.cursor().execute(f"create database {name}")
    engine.connect = lambda: type(server)(f"{server.dsn} dbname={name}")
    consumer.sql(f"create schema {name}; create publication everything for all tables")
    consumer.write(
        "profiles.yml", {"shop": {"target": "dev", "outputs": {"dev": profile | {"dbname": name}}}}
    )
    yield
    engine.connect = connect
    server.cursor().execute(f"drop database {name} with (force)")
    server.close()


@pytest.mark.parametrize("made_by", ["gate", "contract", "user"])
def test_a_gate_runs_under_a_publication_of_all_tables(consumer, published, made_by):
    orders(consumer, stop=LENIENT)
    settings = {"name": "shop", "profile": "shop", "models": {"qgate": {"+materialized": "table"}}}
    consumer.write("dbt_project.yml", settings)
    types = {"day": "text", "id": "text", "qty": "bigint", "version": "bigint"}
    if made_by == "user":
        consumer.sql(f"create table fct ({', '.join(map(' '.join, types.items()))})")
    elif made_by == "contract":
        columns = [{"name": name, "data_type": kind} for name, kind in types.items()]
        model = {"name": "fct", "config": {"contract": {"enforced": True}}, "columns": columns}
        consumer.write("models/fct.yml", {"models": [model]})
    deliver(consumer, "d1", "A 1", "B 99", "C 98")
    consumer.dbt("run")
    deliver(consumer, "d2", "A 2", "C 3")
    consumer.run()
    consumer.qgate("restore", "fct", "--all", "--waive", "qty_range", "--note", "a bulk order", *WHO)
    consumer.run("--full-refresh")
    assert facts(consumer) == ["A 2", "B 99", "C 3"]


def test_rows_can_be_deleted_from_a_published_table_that_load_made(consumer, published):
    consumer.source("orders")
    orders(consumer, create=False, batch=None)
    file = consumer.write("orders.csv", "day,id,qty,version\nd1,A,1,1\n")
    consumer.qgate("load", "raw.orders", file)
    assert consumer.sql("delete from orders returning id") == [("A",)]


@pytest.mark.parametrize("key", [["id"], None], ids=["keyed", "ledger"])
def test_check_gives_the_same_in_a_read_only_session(consumer, monkeypatch, key):
    consumer.source("orders", {"day": "date", "id": "varchar(5)", "qty": "numeric(6,1)", "version": "text"})
    orders(consumer, create=False, key=key)
    deliver(consumer, "2026-03-01", "A 1", "B 99", "C 1", "C 2", "d 1.5")
    deliver(consumer, "2026-03-02", "A 2")
    expected = consumer.json("check", "fct")
    assert expected["reasons"]["qty_range"] == 1
    with monkeypatch.context() as patch:
        patch.setenv("PGOPTIONS", "-c default_transaction_read_only=on")
        assert consumer.json("check", "fct") == expected


def test_hooks_see_the_users_settings_and_the_run_lowers_none(consumer, monkeypatch):
    monkeypatch.setenv("PGOPTIONS", "-c work_mem=200MB -c default_statistics_target=50")
    names = ("work_mem", "maintenance_work_mem", "default_statistics_target", "jit", "enable_parallel_hash")
    settings = "concat_ws(' ', " + ", ".join(f"current_setting('{name}')" for name in names) + ")"
    orders(consumer)
    consumer.sql("create table seen (settings text)")
    hook = f"insert into {consumer.engine.schema}.seen select {settings}"
    model = {"name": "fct", "config": {"pre_hook": hook, "post_hook": hook}}
    consumer.write("models/fct.yml", {"models": [model]})
    consumer.gate("fct", "orders", "*, current_setting('work_mem') as memory", **consumer.gates["fct"])
    deliver(consumer, "d1", "A 1")
    consumer.run()
    assert consumer.rows("seen") == [("200MB 64MB 50 on on",)] * 2
    assert consumer.rows("fct", "memory") == [("200MB",)]


def test_the_fact_table_gets_statistics_of_the_usual_detail(consumer):
    orders(consumer)
    consumer.sql("insert into orders select 'd1', 'A' || n, '1' from generate_series(1, 100001) n")
    consumer.run()
    where = f"schemaname = '{consumer.engine.schema}' and tablename = 'fct' and attname = 'id'"
    assert consumer.sql(f"select array_length(histogram_bounds, 1) from pg_stats where {where}") == [(101,)]


def test_an_optional_key_part_of_another_type_is_found_by_its_index(consumer):
    consumer.source("orders", {"day": "text", "id": "varchar(5)", "qty": "text", "version": "text"})
    orders(consumer, create=False, columns={"id": {"optional": True}})
    deliver(consumer, "d1", "A 1")
    consumer.run()
    with consumer.project.session() as session:
        same = session.call("same", "f.id", "cast('A' as text)")
    plan = consumer.sql(f"set enable_seqscan = off; explain select * from fct f where {same}")
    assert "Index Cond" in str(plan)
