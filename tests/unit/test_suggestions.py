"""What `init` suggests for a sample, and how it adds to expectations.yml."""

import pytest
import yaml
from dbt_qgate.errors import InputError
from dbt_qgate.init import scaffold
from dbt_qgate.init.suggest import suggest_gate
from dbt_qgate.spec import load_expectations

NUMBERS = [str(number) for number in range(1, 21)]


@pytest.mark.parametrize(
    ("name", "values", "settings"),
    [
        ("qty", [*NUMBERS, "many"], {"type": "integer"}),
        ("qty", ["1", "N/A", ""], {"type": "integer", "optional": True, "missing": ["N/A"]}),
        ("account", ["007", "12"], {"type": "text"}),
        ("zip", ["10115"], {"type": "text"}),
        ("InvoiceNo", [*NUMBERS, "C5"], {"type": "text"}),
        ("serial", ["1" * 20], {"type": "text"}),
        ("price", ["1.5", "20"], {"type": "decimal(15,2)"}),
        ("price", ["1.250,50"], {"type": "decimal(15,2)", "decimal_mark": ",", "thousands": "."}),
        ("price", ["1,250"], {"type": "text"}),
        ("lat", ["40.7672"], {"type": "float"}),
        ("paid", ["Yes", "no"], {"type": "boolean"}),
        ("day", ["2026-03-04"], {"type": "date"}),
        ("day", ["31/03/2026", "01/04/2026"], {"type": "date", "formats": ["%d/%m/%Y"]}),
        ("day", ["01/04/2026"], {"type": "text"}),
        ("at", ["2026-03-04", "2026-03-04T10:00:00Z"], {"type": "timestamp"}),
        ("at", ["3/22/20 23:45"], {"type": "timestamp", "formats": ["%m/%d/%y %H:%M"]}),
        ("region", ["NA", "EU"], {"type": "text"}),
        ("blank", [None, ""], {"type": "text", "optional": True}),
    ],
)
def test_types(name, values, settings):
    assert suggest_gate("g", {name: values}).columns[name] == settings


def test_day_and_month_are_left_to_the_user():
    text = suggest_gate("g", {"day": ["01/04/2026"]}).text()
    assert "# day: {type: date, formats: ['%d/%m/%Y']}" in text
    assert "# day: {type: date, formats: ['%m/%d/%Y']}" in text


@pytest.mark.parametrize(
    ("sample", "key"),
    [
        ({"name": NUMBERS, "Order ID": NUMBERS}, ["Order ID"]),
        ({"order_id": [*NUMBERS, "1"]}, ["order_id"]),
        ({"order_id": ["1", "1", "2"], "line_no": ["1", "2", "1"]}, ["order_id", "line_no"]),
        ({"order_id": ["1", "1", "1", "2"], "qty": ["1", "2", "3", "4"]}, []),
        ({"amount": NUMBERS}, []),
    ],
)
def test_keys(sample, key):
    assert suggest_gate("g", sample).key == key


@pytest.mark.parametrize(
    ("values", "rule"),
    [
        ([*NUMBERS, "-1"], {"type": "range", "min": 0}),
        ([f"ORD-{n:06}" for n in range(20)] + ["ORD-1"], {"type": "regex", "pattern": "^ORD-[0-9]{6}$"}),
        (["a@example.com"], {"type": "format", "format": "email"}),
        (["NEW", "PAID"] * 10 + ["paid"], {"type": "enum", "values": ["NEW", "PAID"]}),
    ],
)
def test_rules(values, rule):
    (suggested,) = suggest_gate("g", {"value": values}).rules
    assert suggested == {"name": suggested["name"], "column": "value", **rule}


def test_awkward_text_survives_the_yaml(tmp_path):
    words = ["NO", "01234", "1.10", "a: b", "it's #1", "{{ x }}", "~", "é"]
    draft = suggest_gate("on", {"a: #b": words * 3, "a b": words * 3, "null": words * 3})
    (tmp_path / "expectations.yml").write_text(scaffold.with_gate(tmp_path, "on", draft.text()), "utf-8")
    gate = load_expectations(tmp_path)["on"]
    assert list(gate.columns) == ["a: #b", "a b", "null"]
    assert [(rule.name, rule.values) for rule in gate.rules] == [
        (name, sorted(words)) for name in ("a_b_enum", "a_b_enum_2", "null_enum")
    ]


@pytest.mark.parametrize(
    "old",
    ["# Ours\ngates:\n  a:\n    key: [id]  # why", "gates:\r\n    # Ours\r\n    a:\r\n        key: [id]\r\n"],
)
def test_a_gate_is_added_after_what_the_file_holds(tmp_path, old):
    (tmp_path / "expectations.yml").write_bytes(old.encode())
    new = scaffold.with_gate(tmp_path, "b", "  b:\n    key: [x]\n")
    assert new.startswith(old)
    assert yaml.safe_load(new) == {"gates": {"a": {"key": ["id"]}, "b": {"key": ["x"]}}}


def test_a_gate_that_cannot_be_appended_is_shown_instead(tmp_path):
    (tmp_path / "expectations.yml").write_text("gates: {a: {key: [id]}}\n")
    with pytest.raises(InputError, match=r"(?s)Add it under `gates:`.*key: \[x\]"):
        scaffold.with_gate(tmp_path, "b", "  b:\n    key: [x]\n")
