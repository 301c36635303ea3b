"""What `init` suggests for a sample, and how it adds to expectations.yml."""

import pytest
import yaml
from dbt_qgate.errors import InputError
from dbt_qgate.expectations.editing import with_gate
from dbt_qgate.expectations.spec import load_expectations
from dbt_qgate.init.suggest import suggest_gate

NUMBERS = [str(number) for number in range(1, 21)]


@pytest.mark.parametrize(
    ("name", "values", "settings"),
    [
        ("qty", [*NUMBERS, "many"], {"type": "integer"}),
        ("qty", ["1", "N/A", ""], {"type": "integer", "optional": True, "missing": ["N/A"]}),
        ("account", ["007", "12"], {"type": "text"}),
        ("zip", ["10115"], {"type": "text"}),
        ("account_no", NUMBERS, {"type": "text"}),
        ("Kostenstelle", NUMBERS, {"type": "text"}),
        ("cost centre", ["4711", "4712"], {"type": "text"}),
        ("irányítószám", ["1011", "9700"], {"type": "text"}),
        ("contact", ["+49891234567", "600123456", "4915112345678901"], {"type": "text"}),
        ("year", ["2025", "2026"], {"type": "integer"}),
        ("account_balance", ["1200", "3400"], {"type": "decimal(15,2)"}),
        ("size", [*NUMBERS, "<5", "<6"], {"type": "text"}),
        ("price", ["1.250", "-50"], {"type": "text"}),
        ("price", ["1.250", "0.125"], {"type": "decimal(15,3)"}),
        ("InvoiceNo", [*NUMBERS, "C5"], {"type": "text"}),
        ("serial", ["1" * 20], {"type": "text"}),
        ("price", ["1.5", "20"], {"type": "decimal(15,2)"}),
        ("price", ["1.250,50"], {"type": "decimal(15,2)", "decimal_mark": ",", "thousands": "."}),
        ("price", ["1,250"], {"type": "text"}),
        ("capital", ["2.8", "52.61"], {"type": "float"}),
        ("Soll", ["2.80", "52.61"], {"type": "decimal(15,2)"}),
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


GERMAN = {"type": "decimal(15,2)", "decimal_mark": ",", "thousands": "."}


@pytest.mark.parametrize(
    ("values", "other", "settings"),
    [
        (["1.250", "3.000"], ["310,40"], GERMAN),
        (["50", "900"], ["310,40"], GERMAN),
        (["50", "900"], ["14.01.2026"], {"type": "decimal(15,2)", "decimal_mark": ","}),
        (["1.250", "3.000"], ["310.40"], {"type": "decimal(15,3)"}),
        (["1,250"], ["310.40"], {"type": "decimal(15,2)", "thousands": ","}),
        (["01/04/2026"], ["31/03/2026"], {"type": "date", "formats": ["%d/%m/%Y"]}),
    ],
)
def test_other_columns_are_evidence(values, other, settings):
    assert suggest_gate("g", {"amount": values, "other": other * len(values)}).columns["amount"] == settings


def test_a_number_with_two_readings_is_left_to_the_user():
    sample = {"amount": ["1.250"], "lat": ["50.85"]}
    text = suggest_gate("g", sample, has_semicolons=True).text()
    assert "# amount: {type: 'decimal(15,3)'}" in text
    assert "# amount: {type: 'decimal(15,2)', decimal_mark: ',', thousands: .}" in text
    assert suggest_gate("g", sample, native=["amount"]).columns["amount"] == {"type": "decimal(15,3)"}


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
def test_keys_are_only_offered(sample, key):
    draft = suggest_gate("g", sample)
    assert (draft.key, draft.possible_keys[:1]) == ([], [key] if key else [])


@pytest.mark.parametrize(
    ("values", "rule"),
    [
        ([*NUMBERS, "-1"], {"type": "range", "min": 0}),
        ([f"ORD-{n:06}" for n in range(20)] + ["ORD-1"], {"type": "regex", "pattern": "^ORD-[0-9]{6}$"}),
        (["a@example.com"], {"type": "format", "format": "email"}),
        (["NEW", "PAID"] * 10 + ["paid"], {"type": "enum", "values": ["NEW", "PAID"]}),
        (["NEW"] * 10 + ["PAID"] * 10, {"type": "not_null"}),
        (["NEW", "PAID"] * 10 + ["SENT", "NEW", "SENT"], {"type": "not_null"}),
        (NUMBERS * 50 + ["-1"] * 4, {"type": "not_null"}),
    ],
)
def test_rules(values, rule):
    (suggested,) = suggest_gate("g", {"value": values}).rules
    assert suggested == {"name": suggested["name"], "column": "value", **rule, "severity": "warn"}


def test_awkward_text_survives_the_yaml(tmp_path):
    words = ["NO", "01234", "1.10", "a: b", "it's #1", "{{ x }}", "~", "é"]
    draft = suggest_gate("on", {"a: #b": words * 3, "a b": words * 3, "null": words * 3})
    (tmp_path / "expectations.yml").write_text(with_gate(tmp_path, "on", draft.text()), "utf-8")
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
    new = with_gate(tmp_path, "b", "  b:\n    key: [x]\n")
    assert new.startswith(old)
    assert yaml.safe_load(new) == {"gates": {"a": {"key": ["id"]}, "b": {"key": ["x"]}}}


def test_a_gate_that_cannot_be_appended_is_shown_instead(tmp_path):
    (tmp_path / "expectations.yml").write_text("gates: {a: {key: [id]}}\n")
    with pytest.raises(InputError, match=r"(?s)Add it under `gates:`.*key: \[x\]"):
        with_gate(tmp_path, "b", "  b:\n    key: [x]\n")


def test_mask_is_suggested_in_a_comment_for_cards_ibans_and_email_addresses():
    sample = {
        "login": ["a@example.com", "b@example.com", "c@example.com"],
        "contact": ["a@example.com", "unknown", "c@example.org"],
        "pan": ["4111 1111 1111 1111", "5555555555554444", None],
        "bank": ["DE89 3704 0044 0532 0130 00", "GB82WEST12345698765432", ""],
        "parcel": ["4111111111111112", "5555555555554445", "4111111111111111"],
        "article": ["DE88370400440532013000", "GB81WEST12345698765432", "x"],
    }
    text = suggest_gate("fct", sample, key=["login"]).text()
    assert "    # mask: [contact, pan, bank]\n" in text
    assert "mask" not in yaml.safe_load(text)["fct"]
