"""Inserts rows through each driver's fastest path. Values are bound, so dbt never logs them."""

import io
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

import pyarrow as pa
import pyarrow.csv

from dbt_qgate.errors import WarehouseError
from dbt_qgate.warehouse import Session

_VALUES_PER_STATEMENT = 2000
# Trino takes statements of a million characters, bound values included.
_JSON_PER_STATEMENT = 900_000

_Batches = Iterator[pa.RecordBatch]


def insert(session: Session, table: str, columns: Sequence[str], batches: Iterable[pa.RecordBatch]) -> int:
    """Appends the batches to `table` in the session's transaction, and returns the number of rows.

    `table` is SQL, as dbt renders a relation. `columns` are plain names, one for each array of a batch.
    The batches are read while the statement runs, so making them must not use the session.
    """
    count = 0
    failure: Exception | None = None

    def counted() -> _Batches:
        # A reader's error is kept from the driver, which would turn it into one of its own.
        nonlocal count, failure
        try:
            for batch in filter(len, batches):
                count += len(batch)
                yield batch.rename_columns([f"c{at}" for at in range(len(columns))])
        except Exception as error:
            failure = error

    write = _WRITERS.get(session.engine, _bind_values)
    cursor = session.handle.cursor()
    try:
        write(cursor, f"{table} ({', '.join(map(quote, columns))})", counted())
    except Exception as error:
        raise WarehouseError(f"the warehouse failed to write to {table}: {_without_values(error)}") from None
    if failure:
        raise failure
    return count


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _bind_values(cursor: Any, target: str, batches: _Batches) -> None:
    for batch in batches:
        width = batch.num_columns
        values: list[Any] = [None] * (width * len(batch))
        for at, column in enumerate(batch.columns):
            values[at::width] = column.to_pylist()
        # Many rows to a statement cost far less than one each.
        row = f"({','.join('?' * width)})"
        step = max(_VALUES_PER_STATEMENT // width, 1) * width
        for start in range(0, len(values), step):
            some = values[start : start + step]
            cursor.execute(f"insert into {target} values {','.join([row] * (len(some) // width))}", some)


def _scan_arrow(cursor: Any, target: str, batches: _Batches) -> None:
    # One statement writes straight to the file; DuckDB would hold many small ones in memory.
    if (first := next(batches, None)) is not None:
        reader = pa.RecordBatchReader.from_batches(first.schema, chain([first], batches))
        cursor.register("qgate_arrow_rows", reader.__arrow_c_stream__())
        cursor.execute(f"insert into {target} select * from qgate_arrow_rows")
        cursor.unregister("qgate_arrow_rows")


def _copy(cursor: Any, target: str, batches: _Batches) -> None:
    for batch in batches:
        # Arrow quotes all text and leaves NULL bare, which is how COPY tells them apart.
        text = io.BytesIO()
        pyarrow.csv.write_csv(batch, text, pyarrow.csv.WriteOptions(include_header=False))
        text.seek(0)
        cursor.copy_expert(f"copy {target} from stdin (format csv, encoding 'UTF8')", text, size=256 * 1024)


def _bind_json(cursor: Any, target: str, batches: _Batches) -> None:
    # Trino plans every value of a VALUES list, and makes a snapshot for each statement.
    for batch in batches:
        fields = (f"{f.name} {'bigint' if pa.types.is_integer(f.type) else 'varchar'}" for f in batch.schema)
        rows = f"unnest(cast(json_parse(?) as array(row({', '.join(fields)}))))"
        parts = [list(zip(*(column.to_pylist() for column in batch.columns), strict=True))]
        while parts:
            part = parts.pop()
            text = json.dumps(part, ensure_ascii=False, separators=(",", ":"))
            if len(part) > 1 and len(text.encode()) + text.count("'") > _JSON_PER_STATEMENT:
                parts += [part[len(part) // 2 :], part[: len(part) // 2]]
            else:
                cursor.execute(f"insert into {target} select * from {rows}", [text])


_WRITERS: dict[str, Callable[[Any, str, _Batches], None]] = {
    "duckdb": _scan_arrow,
    "postgres": _copy,
    "trino": _bind_json,
}


def _without_values(error: Exception) -> str:
    """Drivers quote the row in errors about data, and after the first line of others."""
    if {"DataError", "IntegrityError"} & {kind.__name__ for kind in type(error).__mro__}:
        return f"a value breaks a column's type or a constraint ({type(error).__name__})"
    return str(error).partition("\n")[0]
