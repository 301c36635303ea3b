"""Every type and rule at once, in a user's project: the deepest SQL that judging adds to a run."""

import pytest

COLUMNS = {
    "id": "integer",
    "Price": {"type": "decimal(12,6)", "decimal_mark": ",", "thousands": ".", "missing": ["k.A."]},
    "at": {"type": "timestamp", "formats": ["%d %B %y %I:%M %p", "%Y-%m-%d %H:%M%z"], "optional": True},
    "paid": "boolean",
    "risk": "float",
}
RULES = [
    {"name": "cheap", "column": "price", "type": "range", "below": "2000.000001", "when": "paid"},
    {"name": "known", "column": "price", "type": "references", "to": "source('raw', 'prices')", "field": "p"},
    {"name": "safe", "column": "risk", "type": "score", "max": "0.5"},
    {"name": "mail", "column": "who", "type": "format", "format": "email"},
    {"name": "once", "column": "who", "type": "unique"},
    {"name": "short", "column": "who", "type": "length", "max": "20"},
    {"name": "robot", "column": "who", "type": "regex", "pattern": "(?i)no-?reply", "forbid": True},
    {
        "name": "tester",
        "column": "who",
        "type": "enum",
        "values": ["T@example.org"],
        "forbid": True,
        "ignore_case": True,
    },
    {"name": "worth", "type": "sql", "expression": "price * risk < 1000"},
]


@pytest.mark.parametrize("keyed", [True, False], ids=["keyed", "ledger"])
def test_every_kind_of_check_in_one_gate(consumer, keyed):
    consumer.source("prices", ["p"])
    consumer.deliver("prices", ("1.250,5",), ("3000",), (None,))
    consumer.source("sales", [*COLUMNS, "who"])
    consumer.deliver(
        "sales",
        ("1", "1.250,50", "5 March 26 1:30 PM", "yes", "0.25", "a@example.org"),
        ("2", "3.000", "2026-03-05 10:00+01:00", "no", "0.25", "b@example.org"),
        ("3", "3.000", "", "yes", "0.75", "NoReply@example.org"),
        ("4", "7", "30 February 26 1:30 PM", "no", "0", "t@EXAMPLE.org"),
    )
    key = {"key": ["id"], "order_by": "at"} if keyed else {}
    consumer.gate("fct", "sales", columns=COLUMNS, rules=RULES[:4] + RULES[5:], **key)
    consumer.write("models/held.sql", "{{ qgate.quarantine(ref('fct')) }}")
    consumer.run()
    consumer.gate("fct", columns=COLUMNS, rules=RULES, **key)
    consumer.deliver("sales", ("5", "3000", None, "no", "0", "a@example.org"))
    consumer.run()

    facts = consumer.rows("fct", 'id, "Price", "at"')
    assert [(id, float(price), str(at)) for id, price, at in facts] == [
        (1, 1250.5, "2026-03-05 13:30:00"),
        (2, 3000, "2026-03-05 09:00:00"),
    ]
    held = [
        sorted(reason.strip() for reason in row[0].split(",")) for row in consumer.rows("held", "reasons")
    ]
    assert sorted(held) == [["at_type", "known", "tester"], ["cheap", "robot", "safe", "worth"], ["once"]]


@pytest.mark.engines("sqlite")
def test_the_deepest_conversions_fit_sqlites_parser(consumer):
    """Untyped source columns need the longest expressions, and keys are converted in the most places."""
    consumer.source("prices", {"p": ""})
    consumer.deliver("prices", (1250.5,))
    consumer.source("sales", dict.fromkeys([*COLUMNS, "who", "_batch"], ""))
    columns = {**COLUMNS, "Price": {**COLUMNS["Price"], "optional": True}}
    rules = [{**rule, "when": "risk > 0 and paid"} for rule in RULES if rule["type"] not in ("unique", "sql")]
    consumer.gate("fct", "sales", key=["id", "price"], order_by="at", columns=columns, rules=rules)
    for batch in (1, 2):
        good = (batch, "1.250,50", "5 March 26 1:30 PM", 1, 0.25, "a@example.org", batch)
        consumer.deliver("sales", good, (9, *good[1:5], "nobody", batch))
        consumer.run()
    consumer.run("--full-refresh")
    assert consumer.rows("fct", "id") == [(1,), (2,)]
