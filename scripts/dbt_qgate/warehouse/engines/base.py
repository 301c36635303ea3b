"""What Python asks of an engine. The defaults are standard SQL, and each engine overrides what differs."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from pyarrow import RecordBatch

    from dbt_qgate.warehouse.session import Session

_VALUES_PER_STATEMENT = 2000


def quote(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


class Engine:
    title = "this engine"
    has_transactions = True
    longest_name: int | None = None
    """In bytes, where the engine would cut a longer one without an error."""

    def equip_connections(self) -> None:
        """Changes how dbt opens this engine's connections, if its adapter is loaded. It can be repeated."""

    def fetch_all(self, cursor: Any) -> Any:
        return cursor.fetchall()

    def insert_rows(self, cursor: Any, target: str, batches: Iterator[RecordBatch]) -> None:
        """`target` is a table with its list of columns."""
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

    def describe(self, session: Session, relation: Any) -> dict[str, str]:
        """A table's columns with their types; none if it does not exist."""
        return {column.name: column.dtype for column in session.adapter.get_columns_in_relation(relation)}

    def begin_load(self, session: Session, relation: Any) -> None:
        """Starts a transaction that other loads of the table wait for, and makes the table's schema."""
        session.query(f"create schema if not exists {relation.without_identifier()}")

    def add_index(self, session: Session, relation: Any, name: str, column: str) -> None:
        """Only where a query would otherwise read the whole table to find a value."""

    def update_statistics(self, session: Session, relation: Any) -> None:
        """Only where the planner would not know of new rows yet."""
