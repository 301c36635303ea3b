"""The project behind tests/stored_states/, and the history that made each dump there.

A release with a new state format adds its dump, from tests/: python -m support.stored_state
The dumps of released formats never change.
"""

import contextlib
import tempfile
from datetime import UTC, datetime
from pathlib import Path

import time_machine

from support.consumer import Consumer, copy_package
from support.engines import SQLite
from support.orders import ID_FORMAT, QTY_RANGE, deliver, orders
from support.sheets import WHO

FOLDER = Path(__file__).parents[1] / "stored_states"
MADE = datetime(2026, 3, 2, 12, tzinfo=UTC)
KNOWN_ID = {
    "name": "known",
    "type": "references",
    "column": "id",
    "to": "source('raw', 'catalog')",
    "field": "id",
}


def write_project(consumer):
    """The keyed gate `fct` and the ledger `costs`, without their tables."""
    for table in ("orders", "catalog", "spending"):
        consumer.source(table)
    orders(consumer, create=False, rules=[ID_FORMAT, QTY_RANGE, KNOWN_ID], stop={"max_ratio": 0.9})
    consumer.gate(
        "costs",
        "spending",
        batch="day",
        repeats="skip",
        keep=["item"],
        columns={"amount": "decimal(10,2)", "paid": "date"},
        retention={"redact_after_days": 14, "delete_after_days": 90},
    )


def make_history(consumer):
    consumer.source("orders", ["day", "id", "qty", "version"])
    consumer.source("catalog", ["id"])
    consumer.source("spending", ["day", "item", "amount", "paid"])
    write_project(consumer)
    consumer.deliver("catalog", *"ABCDEFGHJ")
    deliver(consumer, "d1", "A 1", "B 92", "C 93", "D 94", "E 95", "F 96", "G 97", "H 98", "I 9", "J 99")
    lines = [("tea", "1.50"), ("tea", "1.5"), ("café", "two"), ("café", "two"), ("ink", "?"), ("pen", "")]
    consumer.deliver("spending", *(("d1", item, amount, "2026-03-01") for item, amount in lines))
    consumer.run()

    consumer.qgate("claim", "fct", "--where", "id=C", *WHO)
    consumer.qgate("reinsert", "fct", consumer.write("fix.csv", "id,qty\nD,4\n"), *WHO)
    consumer.qgate(
        "restore", "fct", "--where", "id=E", "--waive", "qty_range", "--note", "a bulk order", *WHO
    )
    consumer.qgate("drop", "fct", "--where", "id=F", *WHO)
    consumer.qgate("return", "fct", "--where", "id=G", "-o", consumer.folder / "back.csv", *WHO)
    cafes = consumer.json("list", "costs", "--where", "item=café")
    fixes = "entry_id,amount\n" + "".join(f"{entry['entry_id']},2\n" for entry in cafes)
    consumer.qgate("reinsert", "costs", consumer.write("fix.csv", fixes), *WHO)
    consumer.qgate("drop", "costs", "--where", "item=ink", *WHO)

    consumer.deliver("catalog", ("I",))
    deliver(consumer, "d2", "H 8")
    deliver(consumer, "d3", "A 91")
    consumer.run(ok=False)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, time_machine.travel(MADE):
        package, project = Path(scratch, "qgate"), Path(scratch, "shop")
        copy_package(package)
        consumer = Consumer(project, SQLite(project), package)
        make_history(consumer)
        ((number,),) = consumer.rows("fct__qgate_meta", "format")
        FOLDER.mkdir(exist_ok=True)
        with contextlib.closing(consumer.engine.connect()) as connection:
            (FOLDER / f"format_{number}.sql").write_text("\n".join(connection.iterdump()) + "\n", "utf-8")
