"""What a DuckDB profile can change about transactions."""

import pytest
from support.orders import deliver, facts, fates, orders

pytestmark = pytest.mark.engines("duckdb")


def profile(consumer, **settings):
    output = {**consumer.engine.profile(), **settings}
    consumer.write("profiles.yml", {"shop": {"target": "dev", "outputs": {"dev": output}}})


def attach(consumer, **models):
    """Put the project's own models in an attached database."""
    profile(consumer, attach=[{"path": str(consumer.folder / "marts.duckdb")}])
    settings = {"shop": {"+database": "marts"}, **models}
    consumer.write("dbt_project.yml", {"name": "shop", "profile": "shop", "models": settings})


def test_a_profile_without_transactions_is_refused(consumer):
    refusal = "Remove disable_transactions"
    orders(consumer)
    deliver(consumer, "1", "A 1", "B 99")
    profile(consumer, disable_transactions=True)
    assert refusal in consumer.run(ok=False)
    assert consumer.sql("select table_name from information_schema.tables") == [("orders",)]

    profile(consumer)
    consumer.run()
    profile(consumer, disable_transactions=True)
    deliver(consumer, "2", "C 1")
    assert refusal in consumer.run("--full-refresh", ok=False)
    assert refusal in consumer.qgate("drop", "fct", "--all", "--operator", "ann", "--note", "no", status=2)
    consumer.source("landed")
    assert refusal in consumer.qgate("load", "raw.landed", consumer.write("a.csv", "id\nA\n"), status=2)
    assert facts(consumer) == ["A 1"]
    assert consumer.json("status", "fct")[0]["open"] == 1


def test_a_gate_in_an_attached_database_keeps_report_tables_up(consumer):
    attach(consumer, qgate={"+materialized": "table"})
    orders(consumer)
    deliver(consumer, "1", "A 1", "B 99")
    consumer.dbt("run")
    deliver(consumer, "2", "C 1", "D 99")
    consumer.run()
    assert consumer.rows("qgate_runs", "batch, loaded, quarantined") == [("1", 1, 1), ("2", 1, 1)]


def test_a_gate_in_an_attached_database_erases_landed_rows(consumer):
    attach(consumer)
    consumer.source("orders")
    orders(consumer, create=False, batch=None, retention={"redact_after_days": 0, "delete_after_days": 9})
    header = "id,qty,version\n"
    consumer.qgate("run", "fct", consumer.write("1.csv", header + "A,1,1\nB,99,1\n"))
    assert consumer.json("retain")["redacted"] == 1
    assert consumer.rows("orders", "id") == [("A",)]

    consumer.qgate("run", "fct", consumer.write("2.csv", header + "B,99,1\nC,1,1\n"))
    assert consumer.rows("orders", "id") == [("A",), ("C",)]
    before = fates(consumer)
    consumer.run()
    assert fates(consumer) == before
