"""Inserts rows through each driver's fastest path. Values are bound, so dbt never logs them."""

from collections.abc import Iterable, Iterator, Sequence

import pyarrow as pa

from dbt_qgate.errors import WarehouseError
from dbt_qgate.warehouse.engines import quote
from dbt_qgate.warehouse.session import Session


def insert(session: Session, table: str, columns: Sequence[str], batches: Iterable[pa.RecordBatch]) -> int:
    """Appends the batches to `table` in the session's transaction, and returns the number of rows.

    `table` is SQL, as dbt renders a relation. `columns` are plain names, one for each array of a batch.
    The batches are read while the statement runs, so making them must not use the session.
    """
    count = 0
    failure: Exception | None = None

    def counted() -> Iterator[pa.RecordBatch]:
        # A reader's error is kept from the driver, which would turn it into one of its own.
        nonlocal count, failure
        try:
            for batch in filter(len, batches):
                count += len(batch)
                yield batch.rename_columns([f"c{at}" for at in range(len(columns))])
        except Exception as error:
            failure = error

    cursor = session.handle.cursor()
    try:
        session.engine.insert_rows(cursor, f"{table} ({', '.join(map(quote, columns))})", counted())
    except Exception as error:
        raise WarehouseError(f"the warehouse failed to write to {table}: {_without_values(error)}") from None
    if failure:
        raise failure
    return count


def _without_values(error: Exception) -> str:
    """Drivers quote the row in errors about data, and after the first line of others."""
    if {"DataError", "IntegrityError"} & {kind.__name__ for kind in type(error).__mro__}:
        return f"a value breaks a column's type or a constraint ({type(error).__name__})"
    return str(error).partition("\n")[0]
