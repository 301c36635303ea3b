"""Inserts rows through each driver's fastest path. Values are bound, so dbt never logs them."""

import io
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import pyarrow as pa
import pyarrow.csv

from dbt_qgate.errors import WarehouseError
from dbt_qgate.warehouse import Session

_VALUES_PER_STATEMENT = 2000
_GROUP_BYTES = 16 * 1024 * 1024


def insert(session: Session, table: str, columns: Sequence[str], batches: Iterable[pa.RecordBatch]) -> int:
    """Appends the batches to `table` in the session's transaction, and returns the number of rows.

    `table` is SQL, as dbt renders a relation. `columns` are plain names, one for each array of a batch.
    """
    write = _WRITERS.get(session.engine, _bind_values)
    target = f"{table} ({', '.join(map(quote, columns))})"
    count = 0
    for rows in _grouped(batches, _GROUP_BYTES if write is _scan_arrow else 0):
        cursor = session.handle.cursor()
        try:
            write(cursor, target, rows.rename_columns([f"c{at}" for at in range(len(columns))]))
        except Exception as error:
            raise WarehouseError(
                f"the warehouse failed to write to {table}: {_without_values(error)}"
            ) from None
        count += len(rows)
    return count


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _bind_values(cursor: Any, target: str, rows: pa.Table) -> None:
    # Many rows to a statement cost far less than one each.
    width = rows.num_columns
    values: list[Any] = [None] * (width * len(rows))
    for at, column in enumerate(rows.columns):
        values[at::width] = column.to_pylist()
    row = f"({','.join('?' * width)})"
    step = max(_VALUES_PER_STATEMENT // width, 1) * width
    for start in range(0, len(values), step):
        some = values[start : start + step]
        cursor.execute(f"insert into {target} values {','.join([row] * (len(some) // width))}", some)


def _scan_arrow(cursor: Any, target: str, rows: pa.Table) -> None:
    # A bare stream spares DuckDB from importing pyarrow.dataset.
    cursor.register("qgate_arrow_rows", rows.__arrow_c_stream__())
    cursor.execute(f"insert into {target} select * from qgate_arrow_rows")
    cursor.unregister("qgate_arrow_rows")


def _copy(cursor: Any, target: str, rows: pa.Table) -> None:
    # Arrow quotes all text and leaves NULL bare, which is how COPY tells them apart.
    text = io.BytesIO()
    pyarrow.csv.write_csv(rows, text, pyarrow.csv.WriteOptions(include_header=False))
    text.seek(0)
    cursor.copy_expert(f"copy {target} from stdin (format csv, encoding 'UTF8')", text, size=256 * 1024)


_WRITERS: dict[str, Callable[[Any, str, pa.Table], None]] = {"duckdb": _scan_arrow, "postgres": _copy}


def _grouped(batches: Iterable[pa.RecordBatch], least_bytes: int) -> Iterator[pa.Table]:
    group: list[pa.RecordBatch] = []
    size = 0
    for batch in filter(len, batches):
        group.append(batch)
        size += batch.nbytes
        if size >= least_bytes:
            yield pa.Table.from_batches(group)
            group, size = [], 0
    if group:
        yield pa.Table.from_batches(group)


def _without_values(error: Exception) -> str:
    """Drivers quote the row in errors about data, and after the first line of others."""
    if {"DataError", "IntegrityError"} & {kind.__name__ for kind in type(error).__mro__}:
        return f"a value breaks a column's type or a constraint ({type(error).__name__})"
    return str(error).partition("\n")[0]
