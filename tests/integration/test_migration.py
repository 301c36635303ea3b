"""State that version 0.1.0 wrote is migrated whole or not at all, and means what it meant.

support/format_1.py has the history behind each gate.
"""

import itertools
import json
import multiprocessing
import os
import re
import signal
from datetime import timedelta

import pytest
import time_machine
from dbt_qgate.errors import QgateError
from dbt_qgate.gates import leases
from support.contents import STATE
from support.format_1 import ALIASES, GATES, add, load, order, run, spend, write_project
from support.sabotage import statements
from support.sheets import WHO
from support.stored_state import MADE

ENTRIES = "entry_id, state, reasons, since, operator, created_at, closed_at, held_until, erased_at"
LASTING = {
    "entries": f"{ENTRIES}, fingerprint, occurrence, labels",
    "events": "*",
    "runs": "run, clock, state, started_at, finished_at",
    "reasons": "*",
    "batches": "take, run, seq, state, row_count, loaded, since, operator",
    "corrections": "qgate_entry_id, qgate_revision, qgate_fingerprint, qgate_waived",
    "raw": "qgate_entry_id",
    "postings": "fingerprint, occurrence, seq",
    "meta": "clock",
}
FACTS = ["A 1", "D 4", "E 95", "H 8", "I 9", "J 2", "K 7", "L 4", "M 9", "N 5"]
AROUND_THE_COMMIT = [("insert into .*_parked", True), ("insert into .*_meta", True)]
RUN_FIRST = "Run it first: qgate run "


@pytest.fixture(autouse=True)
def _a_day_later():
    with time_machine.travel(MADE + timedelta(days=1)):
        yield


def lasting(consumer, gate, before=False):
    """What a migration must not change. A deleted entry shows nowhere, and may change its state."""
    sql, prefix = (consumer.engine.plain_sql, ALIASES.get(gate, gate)) if before else (consumer.sql, gate)
    queries = {name: f"select {columns} from {prefix}__qgate_{name}" for name, columns in LASTING.items()}
    queries["deleted"] = f"select fingerprint from {prefix}__qgate_entries where entry_id is null"
    queries["entries"] += " where entry_id is not null"
    return {name: sorted(sql(query), key=repr) for name, query in queries.items()}


def tables_beside_the_facts(consumer):
    engine = consumer.engine
    query = f"select table_name from information_schema.tables where table_schema = '{engine.schema}'"
    query = "select name from sqlite_master where type = 'table'" if engine.name == "sqlite" else query
    return {name for (name,) in engine.plain_sql(query) if "__qgate_" in name}


def todays_tables(*gates):
    return {f"{gate}__qgate_{name}" for gate in gates for name in STATE.split()}


def pairs(consumer, table, columns="id, qty"):
    return sorted(
        f"{name} {float(number):g}" for name, number in consumer.sql(f"select {columns} from {table}")
    )


def states(consumer, gate):
    """The entries that still have their rows."""
    own = "id" if "key" in GATES[gate] else "item"
    joined = f"{gate}__qgate_entries e join {gate}__qgate_raw r on r.qgate_entry_id = e.entry_id"
    return sorted(" ".join(row) for row in consumer.sql(f"select {own}, state from {joined}"))


def test_a_command_migrates_every_gate_and_the_next_run_changes_nothing(consumer):
    load(consumer, costs={"repeats": "skip"})
    before = {gate: lasting(consumer, gate, before=True) for gate in GATES}
    facts = {table: consumer.rows(table) for table in ("orders_fact", "stock", "fees")}
    costs = consumer.rows("costs", "sent, item, amount")

    # Once the project is parsed, `status` starts without the manifest that a migration needs.
    assert RUN_FIRST + "fct" in consumer.qgate("check", "fct", status=2)
    found = [(g["gate"], g["open"], len(g["stopped_batches"])) for g in consumer.json("status", status=1)]
    assert found == [("costs", 1, 0), ("fct", 4, 2), ("fees", 1, 1), ("stock", 1, 1)]
    assert {gate: lasting(consumer, gate) for gate in GATES} == before
    assert tables_beside_the_facts(consumer) == (
        todays_tables(*GATES) if consumer.engine.name == "sqlite" else set()
    )

    entries = {gate: consumer.rows(f"{gate}__qgate_entries", ENTRIES) for gate in GATES}
    messages = consumer.run(ok=False)
    assert (
        "costs: 4 unchanged, 1 seen_again, 4 decided" in messages and messages.count("stopped; nothing") == 3
    )
    assert {table: consumer.rows(table) for table in facts} == facts
    assert consumer.rows("costs", "sent, item, amount") == costs
    assert consumer.rows("costs", "shop") == [("north",)] * 4 + [("south",)] * 2
    for gate in GATES:
        now, was = lasting(consumer, gate), before[gate]
        # The batch that was accepted, and not yet run, brings two entries.
        added = 2 if gate == "fct" else 0
        assert set(entries[gate]) <= set(consumer.rows(f"{gate}__qgate_entries", ENTRIES))
        assert [len(now[name]) - len(was[name]) for name in ("entries", "events")] == [added] * 2
        listed = [
            row for row in now["batches"] if row not in was["batches"] and row[3] in ("succeeded", "stopped")
        ]
        assert len(listed) == added // 2, gate
    # The release spelled these batch values in its session's zone, or with too few digits.
    batches = [batch for (batch,) in consumer.rows("costs__qgate_batches where seq = 1", "distinct batch")]
    assert len(batches) == 1 and re.match("1772400001.654321|2026-03-01 23:30:00", batches[0])
    assert consumer.rows("costs__qgate_entries where seq = 1", "distinct batch") == [(batches[0],)]


@pytest.mark.engines("sqlite", "trino")
def test_decisions_about_a_keyed_gate_go_on_working(consumer):
    load(consumer, ["fct"])
    run(consumer, "fct", ok=False)
    consumer.sql("delete from orders where day = 'd6'")
    add(consumer, "catalog", "O")
    order(consumer, "d4", "P 1 1")
    order(consumer, "d7", "D 94 2", "E 95 2", "L 2 4", "F 96 1")
    consumer.qgate("accept", "fct", "d6", *WHO)
    facts = sorted([*FACTS, "O 6", "P 1"])
    assert pairs(consumer, "orders_fact") == facts
    assert consumer.rows("orders_fact where version = 2", "id") == [("D",), ("E",), ("H",), ("M",)]
    assert [each[0] for each in states(consumer, "fct") if each.endswith("held")] == list("BKWXYZ")

    consumer.qgate("undo", "fct", "--where", "id=M", *WHO)
    facts[facts.index("M 9")] = "M 4"
    assert pairs(consumer, "orders_fact") == facts and "M held" in states(consumer, "fct")
    consumer.run("--full-refresh")
    assert pairs(consumer, "orders_fact") == facts


@pytest.mark.engines("sqlite", "trino")
def test_decisions_about_ledgers_and_erased_rows_go_on_working(consumer):
    load(consumer, ["stock", "costs", "fees"], costs={"repeats": "skip"})
    assert RUN_FIRST + "costs" in consumer.qgate("undo", "costs", "--where", "item=nib", *WHO, status=2)
    consumer.qgate("accept", "fees", *WHO)
    assert pairs(consumer, "fees", "item, amount") == ["bank 1", "post 1", "post 1", "post 1"]
    assert states(consumer, "fees") == ["bank restored", *["rent held"] * 9, *["toll held"] * 2]

    # The rows of the erased entries pass now, and must stay out all the same.
    consumer.qgate("reject", "stock", *WHO)
    write_project(consumer, ["stock"], stock={"rules": []})
    spend(consumer, 4, "café two north", "ink ? north", "tea 1.5 north", "cup 5 east")
    consumer.run()
    costs = ["café 2", "café 2", "cup 5", "jam 3", "nib 4", "tea 1.5", "tea 1.5"]
    assert pairs(consumer, "costs", "item, amount") == costs
    assert pairs(consumer, "stock") == ["A 1", "B 2", "E 5", "G 7"]

    consumer.qgate("undo", "costs", "--where", "item=café", *WHO)
    consumer.run("--full-refresh")
    assert pairs(consumer, "costs", "item, amount") == costs[2:]
    assert states(consumer, "costs") == [*["café held"] * 2, "ink dropped", "nib restored", "pen held"]
    assert pairs(consumer, "stock") == ["A 1", "B 2", "E 5", "G 7"]
    consumer.dbt("test", "--select", "costs", "fees", "stock", "--exclude", "*not_stale")


@pytest.mark.engines("sqlite")
def test_ranks_survive_without_the_batches_that_gave_them(consumer):
    load(consumer, ["fct"], fct={"when_gone": "keep"})
    consumer.sql("delete from orders where day <> 'd1'")
    consumer.sql("update orders set qty = '2' where id in ('A', 'B', 'N')")
    assert "batch d6 stopped" in run(consumer, "fct", ok=False)
    assert pairs(consumer, "orders_fact") == sorted([*FACTS, "B 2"])
    assert "B held" in states(consumer, "fct")


@pytest.mark.engines("sqlite")
def test_a_model_may_change_along_with_the_upgrade(consumer):
    load(consumer, ["stock", "costs"], stock={"keep": ["qty"]}, costs={"repeats": "post"})
    model = consumer.folder / "models" / "stock.sql"
    consumer.write("models/stock.sql", "{{ config(alias='stock_now') }}" + model.read_text())
    consumer.sql("alter table levels add column place text default 'shelf'")
    consumer.qgate("reject", "stock", *WHO)
    messages = consumer.run(ok=False)
    assert messages.count("Error in model") == 1 and "run it once, and then change them" in messages
    assert pairs(consumer, "stock_now") == ["A 1", "B 2", "E 5", "G 7"]
    assert states(consumer, "stock") == ["D held"]


@pytest.mark.engines("sqlite")
def test_what_may_not_write_says_to_run_first(consumer):
    load(consumer, ["stock", "fees"])
    consumer.write("models/held.sql", "{{ qgate.quarantine(ref('stock')) }}")
    before = consumer.rows("sqlite_master"), lasting(consumer, "stock", before=True)
    messages = [
        consumer.dbt("run", "--select", "stock", "--empty", ok=False),
        consumer.dbt("test", "--select", "stock", ok=False),
        consumer.qgate("retain", "stock", "--dry-run", status=2),
    ]
    with pytest.raises(QgateError) as compiling:
        consumer.dbt("compile", "--select", "held")
    assert all(RUN_FIRST + "stock" in message for message in [*messages, str(compiling.value)])
    assert RUN_FIRST + "fees" in consumer.dbt("run", "--select", "qgate_status", ok=False)
    assert (consumer.rows("sqlite_master"), lasting(consumer, "stock", before=True)) == before


@pytest.mark.engines("postgres")
def test_views_on_the_old_tables_are_built_again_on_several_threads(consumer, monkeypatch):
    load(consumer, ["costs"], costs={"repeats": "skip"})
    consumer.write("models/held.sql", "{{ qgate.quarantine(ref('costs')) }}")
    for view in ("held", "qgate_status", "qgate_runs"):
        consumer.sql(f"create view {view} as select e.* from costs__qgate_entries e")
    with monkeypatch.context() as patch:
        patch.setenv("PGOPTIONS", "-c default_transaction_read_only=on")
        assert RUN_FIRST + "costs" in consumer.qgate("status", status=2)

    consumer.dbt("run", "--threads", "3", "--select", "costs", "held", "qgate_status", "qgate_runs")
    assert consumer.rows("held", "reasons, batch") == [("amount_type", "2026-03-01 23:30:00+00")]
    assert consumer.rows("qgate_status", "gate, open_entries") == [("costs", 1)]
    home = f"'{consumer.engine.schema}_qgate'"
    identities = f"pg_class where relnamespace = {home}::regnamespace and relkind = 'r'"
    assert consumer.rows(identities, "relreplident") == [("f",)] * len(STATE.split())
    assert consumer.rows(f"pg_indexes where schemaname = {home} and indexdef like '%spgist (row_key)'")


def _migrate(consumer):
    with consumer.project.session() as session:
        session.call("migrated", session.call("find_gate", "stock"))


def test_each_failure_leaves_what_the_next_opener_can_finish(consumer):
    check_failures(
        consumer, [("insert into .*_entries", False), *AROUND_THE_COMMIT, ("drop .*_events", True)]
    )


@pytest.mark.engines("trino")
def test_the_new_tables_may_get_the_names_of_the_old(consumer):
    copying = [("create table .*old_events", True), ("drop .*qgate_events", False)]
    failures = [*copying, *AROUND_THE_COMMIT, ("drop .*old_events", True)]
    check_failures(consumer, failures, state_schema=consumer.engine.schema)


@pytest.mark.engines("trino")
def test_a_rebuild_of_the_release_that_was_killed_before_its_swap_is_finished_first(consumer):
    load(consumer, ["stock"])
    sql, stock = consumer.engine.plain_sql, f"iceberg.{consumer.engine.schema}.stock"
    ((snapshot,),) = sql('select snapshot_id from "stock__qgate_meta$refs"')
    sql("update stock__qgate_meta set clock = 9")
    rebuilt = f"{stock}__qgate_work_{'0' * 16}_rebuilt_1"
    sql(f"create table {rebuilt} as select * from stock where id <> 'G'")
    swap = [{"sql": f"create or replace table {stock} as select * from {rebuilt}"}]
    plan = {"writes": swap, "before": {f"{stock}__qgate_meta": str(snapshot)}, "swap": {stock: None}}
    sql(f"create table stock__qgate_plan as select '{json.dumps(plan)}' as plan")
    sql("create table stock__qgate_lease (held boolean) comment 'writer 0 of the release'")

    assert "qgate unlock stock" in consumer.qgate("status", status=4)
    consumer.qgate("unlock", "stock")
    _migrate(consumer)
    assert (pairs(consumer, "stock"), consumer.rows("stock__qgate_meta", "clock")) == (
        ["A 1", "B 2", "E 5"],
        [(9,)],
    )
    assert not tables_beside_the_facts(consumer)


def check_failures(consumer, failures, **settings):
    """Each attempt starts from what the last one left. It fails after a statement, or is killed there."""
    load(consumer, ["stock"], stock=settings)
    before, old_tables = lasting(consumer, "stock", before=True), tables_beside_the_facts(consumer)
    for statement, killed in failures:
        with (
            failing_after_one_like(statement, killed),
            pytest.raises(QgateError, match="connection was lost"),
        ):
            _migrate(consumer)
        if consumer.engine.name != "trino":
            assert tables_beside_the_facts(consumer) == old_tables, statement
        elif killed:
            assert leases.unlock(consumer.project, "stock").holder, statement
    assert [gate["open"] for gate in consumer.json("status")] == [1]
    assert lasting(consumer, "stock", before=bool(settings)) == before
    beside = settings or consumer.engine.name == "sqlite"
    assert tables_beside_the_facts(consumer) == (todays_tables("stock") if beside else set())


def failing_after_one_like(pattern, killed):
    reached, later = [], itertools.count()

    def watch(sql):
        if re.match(pattern, sql):
            reached.append(sql)

    return statements(lambda: reached and (killed or next(later) == 0), watch)


@pytest.mark.engines("sqlite")
@pytest.mark.filterwarnings("ignore:.*use of fork:DeprecationWarning")
def test_a_kill_leaves_the_old_state(consumer):
    def kill(sql):
        if sql.startswith("drop table") and "old_raw" in sql:
            os.kill(os.getpid(), signal.SIGKILL)

    load(consumer, ["stock"])
    before = lasting(consumer, "stock", before=True)
    with consumer.project.session():
        pass  # Parsed once, for both processes.
    with statements(then=kill):
        process = multiprocessing.get_context("fork").Process(target=_migrate, args=[consumer])
        process.start()
    process.join(120)
    assert process.exitcode == -signal.SIGKILL
    assert consumer.rows("stock__qgate_meta", "format") == [(1,)]
    _migrate(consumer)
    assert lasting(consumer, "stock") == before
    assert tables_beside_the_facts(consumer) == todays_tables("stock")
