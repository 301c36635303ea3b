"""The whole loop, with each common type as the batch, a key part, an optional key part and the order."""

import csv

from support.orders import QTY_RANGE
from support.sheets import WHO, save

DAYS, MOMENTS = ("2026-03-01", "2026-03-02"), ("2026-03-01 10:00:00", "2026-03-01 10:00:00.25")
UUIDS = ("00000000-0000-4000-8000-00000000000a", "00000000-0000-4000-8000-00000000000b")

# Each gate's source type, its declared type, and two values in order.
TYPES = {
    "short_text": ("varchar(5)", None, ("a", "b")),
    "padded": ("char(3)", None, ("a", "b")),
    "small": ("integer", None, ("9", "10")),
    "exact": ("decimal(10,2)", None, ("9.50", "10.00")),
    "inexact": ("double precision", None, ("1767629102.654321", "1767629102.654322")),
    "flag": ("boolean", None, ("false", "true")),
    "days": ("date", None, DAYS),
    "moments": ("timestamp", None, MOMENTS),
    "zoned": ("timestamp with time zone", None, [moment + "+02:00" for moment in MOMENTS]),
    "uuids": ("uuid", None, UUIDS),
    "as_integer": ("integer", "integer", ("9", "10")),
    "as_decimal": ("varchar(20)", "decimal(10,2)", ("9.5", "10")),
    "as_date": ("varchar(20)", "date", DAYS),
    "as_timestamp": ("varchar(30)", "timestamp", MOMENTS),
}
# A gate costs Trino minutes.
ON_TRINO = ("days", "zoned")


def add_gate(consumer, name):
    source_type, declared, _ = TYPES[name]
    typed = ("batch", "part", "spare", "ord")
    columns = {"id": consumer.engine.text, "qty": "integer", **dict.fromkeys(typed, source_type)}
    consumer.source(f"raw_{name}", columns)
    settings = {column: {"type": declared} for column in typed if declared}
    settings.setdefault("spare", {})["optional"] = True
    order = {} if "char" in source_type and not declared else {"order_by": "ord"}
    gate = {"key": ["id", "part", "spare"], "batch": "batch", "columns": settings, "rules": [QTY_RANGE]}
    consumer.gate(name, f"raw_{name}", **gate, **order, stop={"max_ratio": 1})


def deliver(consumer, name, *rows):
    """A row is its id and qty, then which value it has as batch, spare and order."""
    source_type, _, texts = TYPES[name]
    template = "'{}'" if consumer.engine.name == "sqlite" else f"cast('{{}}' as {source_type})"
    value = {"0": template.format(texts[0]), "1": template.format(texts[1]), "-": "null"}
    lines = [
        f"('{id}', {qty}, {value[batch]}, {value['0']}, {value[spare]}, {value[order]})"
        for id, qty, batch, spare, order in map(str.split, rows)
    ]
    consumer.sql(f"insert into raw_{name} values {', '.join(lines)}")


def test_each_type_goes_through_a_late_row_a_correction_a_waiver_and_a_refresh(consumer):
    names = ON_TRINO if consumer.engine.name == "trino" else list(TYPES)

    def assert_facts(*expected):
        found = {name: [f"{id} {qty}" for id, qty in consumer.rows(name, "id, qty")] for name in names}
        assert found == {name: list(expected) for name in names}

    for name in names:
        add_gate(consumer, name)
        deliver(consumer, name, "A 1 0 - 0", "B 1 0 0 0", "C 98 0 1 0", "A 2 1 - 1", "B 99 1 0 1")
    consumer.run()
    assert_facts("A 2", "B 1")

    for name in names:
        deliver(consumer, name, "D 3 0 1 0")
    consumer.run()
    assert_facts("A 2", "B 1", "D 3")

    for name in names:
        path = consumer.folder / f"{name}.csv"
        consumer.qgate("export", name, "--where", "id=B", "-o", path, *WHO)
        (row,) = csv.DictReader(path.read_text(encoding="utf-8-sig").splitlines())
        consumer.qgate("reinsert", name, save(consumer, [{**row, "qty": "5"}]), *WHO)
        consumer.qgate("restore", name, "--all", "--waive", "qty_range", "--note", "a bulk order", *WHO)
    assert_facts("A 2", "B 5", "C 98", "D 3")

    before = {name: consumer.rows(name) for name in names}
    consumer.run("--full-refresh")
    assert {name: consumer.rows(name) for name in names} == before
