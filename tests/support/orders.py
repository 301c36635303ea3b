"""A small keyed gate and a small ledger that many tests start from."""

from support.consumer import FATES

QTY_RANGE = {"name": "qty_range", "column": "qty", "type": "range", "min": 1, "max": 50}
UNIQUE_QTY = {"name": "one_qty", "column": "qty", "type": "unique"}
ID_FORMAT = {"name": "id_format", "column": "id", "type": "regex", "pattern": "^[A-Z][0-9]*$"}


def orders(consumer, create=True, **settings):
    """The gate `fct` over the source `orders (day, id, qty, version)`. A setting of None is left out."""
    if create:
        consumer.source("orders", ["day", "id", "qty", "version"])
    defaults = {
        "key": ["id"],
        "batch": "day",
        "columns": {"qty": "integer", "version": {"type": "integer", "optional": True}},
        "rules": [ID_FORMAT, QTY_RANGE],
    }
    if "key" in settings and settings["key"] is None:
        defaults["repeats"] = "skip"
    chosen = {name: value for name, value in {**defaults, **settings}.items() if value is not None}
    consumer.gate("fct", "orders", **chosen)


def deliver(consumer, day, *rows):
    """Rows are written `id qty` or `id qty version`."""
    consumer.deliver("orders", *((day, *row.split(), None)[:4] for row in rows))


def facts(consumer):
    return sorted(f"{id} {qty}" for id, qty in consumer.sql("select id, qty from fct"))


def entries(consumer, state="held"):
    """Entries in one state, as `id qty reasons`."""
    rows = consumer.sql(
        "select r.id, r.qty, e.reasons from fct__qgate_entries e "
        f"join fct__qgate_raw r on r.qgate_entry_id = e.entry_id where e.state = '{state}'"
    )
    return sorted(" ".join(map(str, row)) for row in rows)


def fates(consumer):
    """Each record of `qgate runs` as (batch, state, its fates that are not 0)."""
    records = consumer.json("runs", "fct")
    assert all(r["state"] != "succeeded" or sum(r[fate] for fate in FATES) == r["rows"] for r in records)
    return [(r["batch"], r["state"], {fate: r[fate] for fate in FATES if r[fate]}) for r in records]


def status(consumer, exit_status=0):
    return consumer.json("status", "fct", status=exit_status)[0]
