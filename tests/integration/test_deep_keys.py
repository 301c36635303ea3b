"""SQLite before 3.46 parses only about 15 levels of nesting, and a key is converted deep in the flow."""

import pytest
from support.orders import QTY_RANGE, fates

PARTS = {
    "day": ({"type": "date", "formats": ["%d.%m.%Y", "%Y/%m/%d"], "missing": ["n/a"]}, "04.03.2026"),
    "price": ({"type": "decimal(9,2)", "decimal_mark": ",", "thousands": "."}, "1.250,50"),
    "rate": ({"type": "decimal(9,6)", "optional": True}, "0.5"),
    "at": ({"type": "timestamp", "formats": ["%d.%m.%Y %H:%M"]}, "04.03.2026 10:00"),
}
PERSON = ["--operator", "reviewer", "--note", "looked at it"]


@pytest.mark.engines("sqlite")
@pytest.mark.parametrize(
    ("parts", "unique"),
    [([], True), (["rate"], False), (["price"], True), (list(PARTS), False), (list(PARTS), True)],
)
def test_a_key_of_converted_parts_goes_through_every_path(consumer, parts, unique):
    consumer.source("orders", ["_batch", "id", "qty", "version", "note", *PARTS])
    columns = {name: reading for name, (reading, _) in PARTS.items()} | {"qty": "integer"}
    one_note = {"name": "one_note", "columns": ["id", "price"], "type": "unique", "severity": "warn"}
    settings = {"key": [*parts, "id"], "order_by": "version", "stop": {"max_ratio": 0.5}}

    def run(batch, *rows, ok=True, **more):
        declared = {**columns, "version": PARTS["price"][0]}
        rules = [QTY_RANGE, *[one_note] * unique]
        consumer.gate("fct", "orders", columns=declared, rules=rules, **settings, **more)
        texts = [text for _, text in PARTS.values()]
        consumer.deliver("orders", *((batch, *row.split(), "note", *texts) for row in rows))
        consumer.run(ok=ok)

    run("1", "A 1 1", "A 2 2", "B 99 1", "C 1 1")
    run("2", "A 3 3", "A 4 4", "B 1 2", "C 1 1", "D 99 1", ignore=["note"])
    run("3", "A 5 5", *(f"N{number} 1 1" for number in range(99)), ignore=["note"])
    run("2", "E 1 1", "E 2 2", "F 1 1", *(f"X{n} 99 1" for n in range(12)), ok=False, ignore=["note"])
    consumer.qgate("reject", "fct", "2", *PERSON)
    consumer.qgate("restore", "fct", "--reason", "qty_range", "--waive", "qty_range", *PERSON)
    run("4", "A 6 6", "D 99 1", ignore=["note"])
    expected = [("A", 6), ("B", 1), ("C", 1), ("D", 99)]
    assert consumer.rows("fct where id not like 'N%'", "id, qty") == expected
    consumer.run("--full-refresh")
    assert consumer.rows("fct where id not like 'N%'", "id, qty") == expected
    assert fates(consumer)[-1][2] == {"loaded": 1, "decided": 1}
    assert consumer.json("check", "fct")["reasons"]["qty_range"] == 15
