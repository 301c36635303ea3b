"""The project behind tests/stored_states/format_1/, and the history that made each engine's dump there.

Only the code of version 0.1.0 can play that history. tests/stored_states/README.md has the command.
"""

import contextlib
import os
import re
import sys
import tempfile
from datetime import date, datetime, timedelta
from decimal import Decimal
from pathlib import Path

import time_machine
from dbt_qgate import gates

from support.consumer import Consumer, quote
from support.engines import ENGINES
from support.orders import QTY_RANGE
from support.sheets import WHO
from support.stored_state import FOLDER, KNOWN_ID, MADE

KEYED = {"key": ["id"], "columns": {"qty": "integer"}, "rules": [QTY_RANGE]}
LEDGER = {"keep": ["item"], "columns": {"amount": "decimal(10,2)"}}
RETENTION = {"redact_after_days": 14, "delete_after_days": 30}
STOP = {"max_ratio": 0.9, "min_failed": 2}
GATES = {
    "fct": {
        **KEYED,
        "batch": "day",
        "order_by": "version",
        "columns": {"qty": "integer", "version": {"type": "integer", "optional": True}},
        "rules": [QTY_RANGE, KNOWN_ID],
    },
    "stock": {**KEYED, "retention": RETENTION},
    "costs": {**LEDGER, "batch": "sent"},
    "fees": {**LEDGER, "retention": RETENTION},
}
ALIASES = {"fct": "orders_fact"}
SOURCES = {"fct": "orders", "stock": "levels", "costs": "spending", "fees": "charges"}


def write_project(consumer, names=tuple(GATES), **changes):
    """Some of the gates, without their tables. `changes` has more settings for a gate."""
    for table in ("catalog", *SOURCES.values()):
        consumer.source(table)
    for name in names:
        consumer.gate(name, SOURCES[name], **{"stop": STOP, **GATES[name], **changes.get(name, {})})
        if name in ALIASES:
            model = consumer.folder / "models" / f"{name}.sql"
            model.write_text(f"{{{{ config(alias='{ALIASES[name]}') }}}}\n{model.read_text()}")


def sent(engine, number):
    """A batch value that format 1 did not spell exactly, as SQL."""
    if engine.name == "sqlite":
        # The release could read a batch of over 15 digits only while it was the only one.
        return "1772400001.654321" if number == 1 else f"177240000{number}.5"
    return f"timestamp {'with time zone ' * (engine.name != 'trino')}'2026-03-0{number} 23:30:00+00:00'"


def spend(consumer, number, *lines):
    """Lines are written `item amount`, and later `item amount shop`."""
    rows = (", ".join([sent(consumer.engine, number), *map(repr, line.split())]) for line in lines)
    consumer.sql(f"insert into spending values ({'), ('.join(rows)})")


def order(consumer, day, *rows):
    """Rows are written `id qty version`, and `-` is no version."""
    consumer.deliver("orders", *((day, *(None if x == "-" else x for x in row.split())) for row in rows))


def add(consumer, table, *rows):
    consumer.deliver(table, *(row.split() for row in rows))


def entry(consumer, gate, where, place=0):
    return consumer.json("list", gate, "--where", where)[place]["entry_id"]


def fix(consumer, gate, where, column, value, *options, entry_id=None):
    sheet = f"entry_id,{column}\n{entry_id or entry(consumer, gate, where)},{value}\n"
    consumer.qgate("reinsert", gate, consumer.write("fix.csv", sheet), *WHO, *options)


def run(consumer, gate, ok=True):
    return consumer.dbt("run", "--select", gate, ok=ok)


def _keyed_with_batches(consumer):
    add(consumer, "catalog", *"ABCDEFGHJKLMNPQRSTUVWXYZ")
    order(consumer, "d1", "A 1 1", "B 92 1", "C 93 1", "D 94 1", "E 95 1", "F 96 1", "G 97 1", "H 98 1")
    order(consumer, "d1", "I 9 1", "J 1 1", "J 2 1", "K 91 1", "L 3 5", "M 4 1", "N 5 1", "O 6 1")
    run(consumer, "fct")
    order(consumer, "d2", "H 8 2", "L 4 -", "M 99 2", "A 1 1", "B 92 1")
    add(consumer, "catalog", "I")
    run(consumer, "fct")
    consumer.qgate("claim", "fct", "--where", "id=C", *WHO)
    amended = entry(consumer, "fct", "id=D")
    fix(consumer, "fct", "id=D", "qty", 3)
    fix(consumer, "fct", None, "qty", 4, "--amend", entry_id=amended)
    fix(consumer, "fct", "id=K", "qty", 7)
    fix(consumer, "fct", "id=M", "qty", 9)
    consumer.qgate("restore", "fct", "--where", "id=E", "--waive", "qty_range", "--note", "in bulk", *WHO)
    ((chosen,),) = consumer.engine.plain_sql(
        "select qgate_entry_id from orders_fact__qgate_raw where id = 'J' and qty = '2'"
    )
    consumer.qgate("restore", "fct", chosen, *WHO)
    consumer.qgate("drop", "fct", "--where", "id=F", *WHO)
    consumer.qgate("return", "fct", "--where", "id=G", "-o", consumer.folder / "back.csv", *WHO)

    # The first correction of K does not cover its next version.
    order(consumer, "d3", "K 91 2", "N 5 1")
    run(consumer, "fct")
    order(consumer, "d3", "P 81 1", "Q 82 1", "R 83 1", "S 84 1", "T 2 1")
    consumer.gate("fct", **GATES["fct"], stop={**STOP, "max_ratio": 0.5})
    run(consumer, "fct", ok=False)
    consumer.qgate("reject", "fct", "d3", *WHO)
    consumer.gate("fct", **GATES["fct"], stop=STOP)
    order(consumer, "d4", "U 71 1", "V 72 1")
    order(consumer, "d5", "W 73 1", "X 74 1")
    order(consumer, "d6", "Y 75 1", "Z 76 1")
    run(consumer, "fct", ok=False)
    consumer.qgate("reject", "fct", "d4", *WHO)
    # As if `accept` had been killed before its run.
    gates._decide(consumer.project, "fct", "d5", "accepted", "reviewer", None)


def _keyed_with_retention(consumer):
    with time_machine.travel(MADE - timedelta(days=60)):
        add(consumer, "levels", "A 1", "B 92", "C 93", "D 94")
        run(consumer, "stock")
        fix(consumer, "stock", "id=B", "qty", 2)
        consumer.qgate("hold", "stock", "--where", "id=D", "--until", "2026-12-31", *WHO)
        consumer.qgate("drop", "stock", "--where", "id=C", *WHO)
    with time_machine.travel(MADE - timedelta(days=20)):
        add(consumer, "levels", "E 95", "F 96", "G 7")
        run(consumer, "stock")
        fix(consumer, "stock", "id=E", "qty", 5)
    consumer.qgate("retain", "stock")
    add(consumer, "levels", "H 81", "I 82")
    run(consumer, "stock", ok=False)
    consumer.qgate("reject", "stock", *WHO)
    add(consumer, "levels", "J 83", "K 84")
    run(consumer, "stock", ok=False)


def _ledger_that_gained_a_column(consumer):
    spend(consumer, 1, "tea 1.50", "tea 1.5", "café two", "café two", "ink ?", "pen x")
    run(consumer, "costs")
    for _ in range(2):
        fix(consumer, "costs", "item=café", "amount", 2)
    consumer.qgate("drop", "costs", "--where", "item=ink", *WHO)
    spend(consumer, 2, "oil ?", "gas ?")
    run(consumer, "costs", ok=False)
    consumer.qgate("reject", "costs", *WHO)
    consumer.sql(f"alter table spending add column shop {consumer.engine.text}")
    consumer.sql("update spending set shop = 'north'")
    spend(consumer, 3, "tea 1.5 north", "jam 3 south", "nib ? south")
    run(consumer, "costs")
    fix(consumer, "costs", "item=nib", "amount", 4)


def _ledger_without_batches(consumer):
    add(consumer, "charges", "post 1", "post 1", "bank one", "toll ?", "fine ?")
    run(consumer, "fees")
    fix(consumer, "fees", "item=bank", "amount", 1)
    consumer.qgate("drop", "fees", "--where", "item=fine", *WHO)
    add(consumer, "charges", "toll ?", *["rent ?"] * 9, "post 1")
    run(consumer, "fees", ok=False)


def make_history(consumer):
    engine = consumer.engine
    consumer.source("catalog", ["id"])
    consumer.source("orders", ["day", "id", "qty", "version"])
    consumer.source("levels", ["id", "qty"])
    consumer.source("charges", ["item", "amount"])
    moment = "real" if engine.name == "sqlite" else "timestamp(6) with time zone"
    moment = moment.replace("(6)", "") if engine.name == "duckdb" else moment
    consumer.source("spending", {"sent": moment, "item": engine.text, "amount": engine.text})
    write_project(consumer)
    _keyed_with_batches(consumer)
    _keyed_with_retention(consumer)
    _ledger_that_gained_a_column(consumer)
    _ledger_without_batches(consumer)


def _path(engine):
    return FOLDER / "format_1" / f"{engine.name}.sql"


def load(consumer, names=tuple(GATES), **changes):
    """Fills the warehouse with these gates as the release left them, and writes their project."""
    wanted = {"catalog", *(SOURCES[name] for name in names), *(ALIASES.get(name, name) for name in names)}
    with contextlib.closing(consumer.engine.connect()) as connection:
        cursor = consumer.engine.cursor(connection)
        for statement in _path(consumer.engine).read_text("utf-8").split(";\n")[:-1]:
            if re.search(r"(?i)(?:table|into| on) \"?([a-z_]+?)(?:__qgate\w+)?\b", statement)[1] in wanted:
                cursor.execute(statement)
        connection.commit()
    write_project(consumer, names, **changes)


def _literal(engine, value):
    if value is None:
        return "null"
    if isinstance(value, int | float | Decimal):
        return str(value)
    if isinstance(value, datetime) and engine.name == "trino":
        return f"timestamp '{value.isoformat(' ', 'microseconds')}'"
    assert isinstance(value, str | date), value
    return "'" + str(value).replace("'", "''") + "'"


def _catalog(engine):
    """Each table's columns with their types, and the statements that make the indexes."""
    columns = "select table_name, column_name, data_type from information_schema.columns"
    columns += f" where table_schema = '{engine.schema}' order by table_name, ordinal_position"
    indexes = None
    if engine.name == "sqlite":
        columns = (
            "select m.name, c.name, c.type from sqlite_master m, pragma_table_info(m.name) c order by 1, cid"
        )
        indexes = "select sql from sqlite_master where type = 'index' order by name"
    elif engine.name == "postgres":
        columns = (
            "select relname, attname, format_type(atttypid, atttypmod) from pg_class c join pg_attribute"
            f" on attrelid = c.oid where relnamespace = '{engine.schema}'::regnamespace and relkind = 'r'"
            " and attnum > 0 order by 1, attnum"
        )
        indexes = f"select indexdef from pg_indexes where schemaname = '{engine.schema}' order by indexname"
    tables = {}
    for table, column, kind in engine.plain_sql(columns):
        tables.setdefault(table, []).append(f"{quote(column)} {kind}")
    made = engine.plain_sql(indexes) if indexes else []
    return tables, [sql.replace(f"{engine.schema}.", "") for (sql,) in made]


def dump(engine):
    tables, indexes = _catalog(engine)
    statements = []
    for table, columns in tables.items():
        statements.append(f"create table {table} ({', '.join(columns)})")
        rows = engine.plain_sql(f"select * from {table}")
        if lines := [f"({','.join(_literal(engine, value) for value in row)})" for row in rows]:
            statements.append(f"insert into {table} values\n" + ",\n".join(lines))
    return "".join(f"{statement};\n" for statement in statements + indexes)


if __name__ == "__main__":
    release, name = sys.argv[1:]
    os.environ["PGTZ"] = zone = "Europe/Berlin"
    with tempfile.TemporaryDirectory() as scratch, time_machine.travel(MADE):
        warehouse = ENGINES[name](Path(scratch))
        zoned = {"duckdb": {"settings": {"TimeZone": zone}}, "trino": {"timezone": zone}}.get(name, {})
        profile = warehouse.profile() | zoned
        warehouse.profile = lambda: profile
        try:
            make_history(Consumer(Path(scratch), warehouse, Path(release)))
            _path(warehouse).parent.mkdir(exist_ok=True)
            _path(warehouse).write_text(dump(warehouse), "utf-8")
        finally:
            warehouse.drop()
