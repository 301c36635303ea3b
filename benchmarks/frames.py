"""The dataframely contender: read the table through Arrow, filter it, write both tables back."""

import contextlib
import time
from typing import Any

import dataframely as dy
import polars as pl

from benchmarks.workload import COLUMNS, ENUMS, PATTERNS, RANGES

_COLUMNS = {
    **{name: dy.String(nullable=True) for name in COLUMNS},
    **{c: dy.String(regex=f"^{prefix}[0-9]{{{digits}}}$") for c, (prefix, digits) in PATTERNS.items()},
    **{c: dy.String(check=lambda value, values=values: value.is_in(values)) for c, values in ENUMS.items()},
    "line_id": dy.String(primary_key=True),
    "qty": dy.Int64(min=RANGES["qty"][0], max=RANGES["qty"][1]),
    "unit_price": dy.Decimal(10, 2, min=RANGES["unit_price"][0], max=RANGES["unit_price"][1]),
    "order_date": dy.Date(nullable=False),
}
Lines = type(dy.Schema)("Lines", (dy.Schema,), _COLUMNS)


def route(engine: Any) -> float:
    """Fills frames_facts and frames_quarantine, and returns the seconds that it took."""
    start = time.perf_counter()
    query = f"select {', '.join(COLUMNS)} from lines"
    with contextlib.closing(_connect(engine)) as connection:
        cursor = connection.cursor()
        if engine.name == "duckdb":
            lines = pl.DataFrame(connection.sql(query).to_arrow_table())
        else:
            cursor.execute(query)
            lines = pl.DataFrame(cursor.fetch_arrow_table())
        dated = lines.with_columns(pl.col("order_date").str.to_date("%Y-%m-%d", strict=False))
        good, failure = Lines.filter(dated, cast=True)
        if engine.name == "sqlite":
            good = good.with_columns(pl.col("unit_price").cast(pl.Float64))
        for table, frame in (("frames_facts", good), ("frames_quarantine", failure.invalid())):
            if engine.name == "duckdb":
                connection.register("frame", frame.to_arrow())
                connection.execute(f"create table {table} as select * from frame")
            else:
                cursor.adbc_ingest(table, frame.to_arrow(compat_level=pl.CompatLevel.oldest()))
        connection.commit()
    return time.perf_counter() - start


def _connect(engine: Any) -> Any:
    if engine.name == "sqlite":
        from adbc_driver_sqlite.dbapi import connect

        return connect(str(engine.folder / "warehouse.db"))
    if engine.name == "postgres":
        from adbc_driver_postgresql.dbapi import connect

        return connect(
            f"postgresql://postgres@127.0.0.1:{engine.port}/postgres?options=-csearch_path%3D{engine.schema}"
        )
    return engine.connect()
