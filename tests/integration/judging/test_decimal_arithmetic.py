"""`sql` and `when` over declared decimals give one verdict on every engine, that of exact arithmetic."""

import random
from decimal import Decimal

import pytest
from dbt_qgate.expectations.compiler import gate_spec
from dbt_qgate.expectations.spec import Gate

MONEY = {"type": "decimal(10,2)", "optional": True}
WIDE = {"type": "decimal(15,6)", "optional": True}
COLUMNS = {"a": MONEY, "b": MONEY, "c": MONEY, "n": "integer", "x": WIDE, "y": WIDE, "f": "float"}
ROW = {"a": "0.10", "b": "0.20", "c": "0.30", "n": "3", "x": "500.000001", "y": "499.999999", "f": "0.1"}

VERDICTS = {
    "a + b = c": True,
    "a + b <> c": False,
    "a + b > c": False,
    "c - b >= a": True,
    "a * n = c": True,
    "3 * a <= .3": True,
    "a * b = 0.02": True,
    "-(a + b) * 2 = -0.6": True,
    "a + b - c = 0": True,
    "a + b = c + 0.01": False,
    "0.1 + 0.2 = c": True,
    '"a" + B /* tax */ = c -- gross': True,
    "a + b between 0 and c": True,
    "a + b not between 0 and c": False,
    "a + b in (1, 0.3)": True,
    "a + b not in (1, c)": False,
    "a + b is not distinct from c": True,
    "abs(a + b - 0.29) <= 0.01": True,
    "round(c * 3.35, 2) = 1.01": True,
    "coalesce(a, 0) + coalesce(nullif(b, 0), 0) = c": True,
    "a + case when a + b = c then b else 0 end = c": True,
    "(a + b) / 3 < 0.11 and (a + 0.9) / 2 = 0.5": True,
    "a * length('a+b') = c": True,
    "a + n % 2 * b = c": True,
    "a + nullif(b, b) = c": False,
    "a + nullif(b, b) is null": True,
    "x * y < 250000": True,
    "x * y - 250000 = -0.000000000001": True,
    "x * y between 250000 and 300000": False,
    "f + b = c": False,
    "a * u = c": True,
    "n * 0.1 = 0.3": True,
    "x = 500.000001 and not(a+b)>c": True,
}


def verdicts_of(bench, expressions):
    rules = [{"name": f"r{at}", "type": "sql", "expression": text} for at, text in enumerate(expressions)]
    types = {**dict.fromkeys(ROW, bench.engine.text), "u": "integer"}  # `u` is not declared.
    (verdict,) = bench.judge(types, [(*ROW.values(), 3)], columns=COLUMNS, rules=rules)
    return {rule["expression"]: rule["name"] not in verdict.reasons for rule in rules}


def test_each_form_of_arithmetic(bench):
    found = {}
    for start in range(0, len(VERDICTS), 8):  # Trino cannot compile them all at once.
        found |= verdicts_of(bench, list(VERDICTS)[start : start + 8])
    assert found == VERDICTS


@pytest.mark.engines("sqlite")
def test_a_long_sum_is_not_too_deep_for_the_parser(bench):
    total = " + ".join(["a"] * 60) + " = 6"
    assert verdicts_of(bench, [total]) == {total: True}


def test_when_is_exact(bench):
    rule = {"name": "applies", "column": "note", "when": "a + b = c", "type": "not_null"}
    rows = [("0.10", "0.20", c, None) for c in ("0.30", "0.30", "0.31")]
    verdicts = bench.judge(["a", "b", "c", "note"], rows, columns=dict.fromkeys("abc", MONEY), rules=[rule])
    assert [verdict.reasons for verdict in verdicts] == [["applies"], ["applies"], []]


def test_exact_invoices_load_and_those_a_cent_out_do_not(consumer):
    names = ["id", "price", "qty", "net", "tax", "gross"]
    consumer.source("invoices", names)
    rules = [
        {"name": "product", "type": "sql", "column": "net", "expression": "price * qty = net"},
        {"name": "total", "type": "sql", "expression": "net + tax = gross"},
    ]
    columns = {"qty": "integer", **dict.fromkeys(["price", "net", "tax", "gross"], "decimal(10,2)")}
    consumer.gate("fct", "invoices", key=["id"], columns=columns, rules=rules)
    draw, rows = random.Random(1).randrange, []
    for id in range(200):
        price, qty, tax = Decimal(draw(99999)) / 100, draw(1, 50), Decimal(draw(9999)) / 100
        out = Decimal("0.01") * (id < 5)
        rows.append(tuple(map(str, (id, price, qty, price * qty, tax, price * qty + tax + out))))
    consumer.deliver("invoices", *rows)
    consumer.run()
    assert consumer.json("status", "fct")[0]["reasons"] == {"total": 5}
    assert len(consumer.rows("fct")) == 195
    consumer.dbt("test", "--select", "fct")


def test_a_rule_keeps_its_version_and_its_text():
    rule = {"name": "total", "type": "sql", "expression": "a + b = c"}
    (compiled,) = gate_spec("fct", Gate.model_validate({"columns": COLUMNS, "rules": [rule]}))["rules"]
    assert (compiled["version"], compiled["expression"]) == ("3d2dd083", "a + b = c")
