"""`qgate init`, from an empty folder and from an existing model."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from dbt_qgate.cli import main
from dbt_qgate.spec import load_expectations
from dbt_qgate.warehouse import Project

SALES = "Order ID;qty;price;day\n" + "".join(f"ORD-{n:06};{n};{n},50;{n}.03.2026\n" for n in range(1, 29))
SALES += "ORD-000029;many;1,50;1.04.2026\nORD-000030;-1;1,50;1.04.2026\nORD-000031;1\n"


def qgate(*args, status=0):
    result = CliRunner().invoke(main, args, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout if "--json" in args else result.output


def test_the_first_five_minutes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "order.csv").write_text(SALES)

    started = json.loads(qgate("init", "order.csv", "--json"))

    assert started["reasons"] == {"qty_type": 1, "qty_range": 1, "malformed_row": 1}
    written = (tmp_path / "expectations.yml").read_text()
    assert "key: [Order ID]  # would hold 0 of 31 rows" in written
    gate = load_expectations(tmp_path)["order"]
    assert (gate.when_gone, gate.recheck) == ("keep", 0)
    assert "qty: integer  # would hold 1 of 31 rows" in written
    assert "type: range, min: 0}  # would hold 1 of 31 rows" in written

    assert json.loads(qgate("run", "order", "order.csv", "--json"))[0]["reasons"] == started["reasons"]
    project = Project(tmp_path)
    for commands in ([], ["deps", "clean"]):
        for command in commands:
            project.dbt(command)
        assert {str(result.status) for result in project.dbt("build").results} <= {"success", "pass", "warn"}
    with closing(sqlite3.connect("warehouse.db")) as warehouse:
        totals = warehouse.execute('select count(*), sum(price), max(day) from "order"').fetchall()
    assert totals == [(28, 420.0, "2026-03-28")]

    assert "init replaces nothing" in qgate("init", "order.csv", status=2)
    assert (tmp_path / "expectations.yml").read_text() == written
    qgate("init", "order.csv", "--name", "returns")
    assert (tmp_path / "expectations.yml").read_text().startswith(written)
    assert "28 loaded" in qgate("run", "returns", "order.csv")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [("profiles.yml", "mine", "profiles.yml: already there"), ("sales.csv", "a,b\n1,2\n3", "cut off")],
)
def test_a_refused_start_writes_nothing(tmp_path, monkeypatch, name, content, message):
    monkeypatch.chdir(tmp_path)
    files = {"sales.csv": SALES, name: content}
    for each, text in files.items():
        (tmp_path / each).write_text(text)
    assert message in qgate("init", "sales.csv", status=2)
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == files


def test_a_models_tests_become_rules_that_hold_the_same_rows(consumer):
    consumer.source("shops", ["id"])
    texts = dict.fromkeys(["status", "shop", "tag", "qty"], consumer.engine.text)
    consumer.source("orders", {"id": "integer", **texts})
    consumer.deliver("shops", ("s",), (None,))
    consumer.deliver(
        "orders",
        (1, "NEW", "s", "a", "1"),
        (2, None, None, None, None),
        (3, "LOST", "s", None, "1"),
        (4, "NEW", "x", None, "1"),
        (None, "NEW", "s", "b", "1"),
        (6, "PAID", "s", "c", None),
    )
    model = "select * from {{ source('raw', 'orders') }}\n"
    consumer.write("models/fct_orders.sql", model)
    tests = {
        "id": ["unique", "not_null"],
        "status": [{"accepted_values": {"arguments": {"values": ["NEW", "PAID"]}}}],
        "shop": [{"relationships": {"arguments": {"to": "source('raw', 'shops')", "field": "id"}}}],
        "tag": ["unique"],
        "qty": [{"not_null": {"config": {"where": "status = 'PAID'", "severity": "warn"}}}],
    }
    columns = [{"name": name, "data_tests": each} for name, each in tests.items()]
    consumer.write("models/fct_orders.yml", {"models": [{"name": "fct_orders", "columns": columns}]})

    started = consumer.json("init", "fct_orders")

    assert started["reasons"] == {"id_not_null": 1, "status_enum": 1, "shop_references": 1}
    assert "severity: warn}  # would warn of 1 of 6 rows" in started["expectations"]
    assert started["next_steps"][0].endswith("models/fct_orders.sql: {{ gate_fct_orders() }}")
    assert load_expectations(consumer.folder)["fct_orders"].key == ["id"]
    assert (consumer.folder / "models/fct_orders.sql").read_text() == model

    consumer.write("models/fct_orders.sql", "{{ gate_fct_orders() }}\n" + model)
    consumer.run()
    assert consumer.rows("fct_orders", "id, qty") == [(1, "1"), (2, None), (6, None)]


@pytest.mark.engines("sqlite")
def test_when_gone_follows_the_models_materialization(consumer):
    consumer.write("macros/custom.sql", "{% materialization custom, default %}{% endmaterialization %}")
    for kind, when_gone in {
        "view": "delete",
        "table": "delete",
        "incremental": "keep",
        "custom": None,
    }.items():
        name = f"was_{kind}"
        consumer.write(f"models/{name}.yml", {"models": [{"name": name, "config": {"materialized": kind}}]})
        consumer.write(f"models/{name}.sql", "select 1 as id")
        consumer.qgate("init", name)
        gate = load_expectations(consumer.folder)[name]
        assert (gate.when_gone, gate.recheck) == (when_gone, None)
        (consumer.folder / "expectations.yml").unlink()


def test_each_command_reads_a_code_page_only_when_it_is_named(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "towns.csv": "id,town,people\n" + "".join(f"{n},Томск {n},{n}\n" for n in range(5)) + "5,Омск,тьма\n",
        "more.csv": "id,town,people\n6,Тверь,6\n",
        "fixed.csv": "id,town,people\n5,Пермь,5\n",
        "history.csv": "gate,rows,failed,note\n" + "towns,100,2,вторник\n" * 5,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="cp1251")
    for command, expected in [
        ("init towns.csv", "qgate run towns towns.csv --encoding windows-1251"),
        ("check towns towns.csv", "1 of 6 rows fail"),
        ("load files.raw_towns towns.csv", "landed 6 rows"),
        ("run towns more.csv", "6 loaded"),
        ("reinsert towns fixed.csv --operator reviewer", "1 posted"),
        ("thresholds --history history.csv", "usually 2% of rows fail"),
    ]:
        assert "line 2: not UTF-8 text" in qgate(*command.split(), status=2)
        assert expected in qgate(*command.split(), "--encoding", "windows-1251")
    with closing(sqlite3.connect("warehouse.db")) as warehouse:
        towns = warehouse.execute("select town from towns where id > 3 order by id").fetchall()
    assert towns == [("Томск 4",), ("Пермь",), ("Тверь",)]
