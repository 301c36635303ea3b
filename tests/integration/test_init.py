"""`qgate init`, from an empty folder and from an existing model."""

import json
import sqlite3
from contextlib import closing

import pytest
from click.testing import CliRunner
from dbt_qgate.cli import main
from dbt_qgate.expectations.spec import load_expectations
from dbt_qgate.warehouse import Project

SALES = "Order ID;qty;price;day\n" + "".join(f"ORD-{n:06};{n};{n},50;{n}.03.2026\n" for n in range(1, 29))
SALES += "ORD-000029;many;1,50;1.04.2026\nORD-000030;-1;1,50;1.04.2026\nORD-000031;1\n"


def qgate(*args, status=0, input=None):
    result = CliRunner().invoke(main, args, input, catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.stdout if "--json" in args else result.output


def test_the_first_five_minutes(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "order.csv").write_text(SALES)

    started = json.loads(qgate("init", "order.csv", "--key", "order id", "--json"))

    assert started["reasons"] == {"qty_type": 1, "malformed_row": 1}
    assert started["reading"] == ["Read order.csv: the header on line 1, semicolons, ascii."]
    written = (tmp_path / "expectations.yml").read_text()
    assert "key: [Order ID]  # would hold 0 of 31 rows" in written
    gate = load_expectations(tmp_path)["order"]
    assert (gate.when_gone, gate.recheck) == ("keep", 0)
    assert "qty: {type: integer, decimal_mark: ',', thousands: .}  # would hold 1 of 31 rows" in written
    assert "type: range, min: 0, severity: warn}  # would warn of 1 of 31 rows" in written

    assert json.loads(qgate("run", "order", "order.csv", "--json"))[0]["reasons"] == started["reasons"]
    project = Project(tmp_path)
    for commands in ([], ["deps", "clean"]):
        for command in commands:
            project.dbt(command)
        assert {str(result.status) for result in project.dbt("build").results} <= {"success", "pass", "warn"}
    with closing(sqlite3.connect("warehouse.db")) as warehouse:
        totals = warehouse.execute('select count(*), sum(price), max(day) from "order"').fetchall()
    assert totals == [(29, 421.5, "2026-04-01")]

    assert "init replaces nothing" in qgate("init", "order.csv", status=2)
    assert (tmp_path / "expectations.yml").read_text() == written
    monkeypatch.setattr("dbt_qgate.commands.init._at_a_terminal", lambda: True)
    assert "  1: Order ID" in qgate("init", "order.csv", "--name", "returns", input="1\n")
    assert load_expectations(tmp_path)["returns"].key == ["Order ID"]
    assert (tmp_path / "expectations.yml").read_text().startswith(written)
    assert "29 loaded" in qgate("run", "returns", "order.csv")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("profiles.yml", "mine", "profiles.yml: already there"),
        ("sales.csv", "a,b\n1,2\n3", "cut off"),
        ("sales.csv", "a,b\n1,2,3\n4,5,6\n", "Read as: the header on line 1, commas"),
    ],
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


def test_a_second_file_is_read_as_the_first_and_changes_no_value(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    files = {
        "1.csv": "7;80331;Томск;-1.250;310,40\n8;50667;Омск;50;360,40\n",
        "2.csv": "7;01067;Тверь;3.000;-3.310,40\n8;;Пермь;12,5;1,00\nTotal;;;3.012,5;\n",
        "history.csv": "gate,rows,failed,note\n" + "g,100,2,вторник\n" * 5,
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text, encoding="koi8-r")
    reading = ["--columns", "shop_id,area,{{ town }},amount,balance", "--encoding", "koi8-r"]
    assert "has no column nope" in qgate("init", "1.csv", "--name", "g", "--key", "nope", *reading, status=2)
    started = qgate("init", "1.csv", "--name", "g", *reading)
    assert "no header, semicolons, koi8-r" in started and "# Unique here: [shop_id]" in started
    assert 'read as koi8-r: "Тверь", "Пермь"' in qgate("check", "g", "2.csv")
    ran = qgate("run", "g", "1.csv", "2.csv")
    assert all(
        said in ran for said in ('read as koi8-r: "Томск"', "1 row of totals", "4 loaded", "total_row")
    )
    with closing(sqlite3.connect("warehouse.db")) as warehouse:
        facts = warehouse.execute('select area, "{{ town }}", amount from g order by _batch, _row').fetchall()
    assert facts == [
        ("80331", "Томск", -1250),
        ("50667", "Омск", 50),
        ("01067", "Тверь", 3000),
        (None, "Пермь", 12.5),
    ]
    assert "usually 2%" in qgate("thresholds", "--history", "history.csv", "--encoding", "koi8-r")
