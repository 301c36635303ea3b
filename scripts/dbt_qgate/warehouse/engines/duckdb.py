"""DuckDB's Python."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator
from itertools import chain
from typing import TYPE_CHECKING, Any

from dbt_qgate.warehouse.engines.base import Engine

if TYPE_CHECKING:
    from pyarrow import RecordBatch

    from dbt_qgate.warehouse.session import Session

DUCKDB_WAIT_SECONDS = 600
_SILENT_SECONDS = 3
# As Unix and Windows word it.
_LOCKED = ("Could not set lock on file", "File is already open in")


class DuckDB(Engine):
    title = "DuckDB"

    def equip_connections(self) -> None:
        _wait_for_the_file()

    def insert_rows(self, cursor: Any, target: str, batches: Iterator[RecordBatch]) -> None:
        from pyarrow import RecordBatchReader

        # One statement writes straight to the file; DuckDB would hold many small ones in memory.
        if (first := next(batches, None)) is not None:
            reader = RecordBatchReader.from_batches(first.schema, chain([first], batches))
            cursor.register("qgate_arrow_rows", reader.__arrow_c_stream__())
            cursor.execute(f"insert into {target} select * from qgate_arrow_rows")
            cursor.unregister("qgate_arrow_rows")

    def describe(self, session: Session, relation: Any) -> dict[str, str]:
        # dbt-duckdb rolls the transaction back when it is asked about a table that does not exist.
        exists = session.query(
            "select 1 from information_schema.tables where lower(table_catalog) = lower(?) "
            "and lower(table_schema) = lower(?) and lower(table_name) = lower(?)",
            [relation.database, relation.schema, relation.identifier],
        )
        return super().describe(session, relation) if exists else {}


def _wait_for_the_file() -> None:
    """A DuckDB file admits one process, so let a run and a person wait for each other."""
    module = sys.modules.get("dbt.adapters.duckdb.connections")
    if module is None or module.DuckDBConnectionManager.open.__module__ == __name__:
        return
    open_plain = module.DuckDBConnectionManager.open

    def open_when_free(_manager: type, connection: Any) -> Any:
        start, told = time.monotonic(), False
        while True:
            try:
                return open_plain(connection)
            except Exception as error:
                waited = time.monotonic() - start
                if not any(words in str(error) for words in _LOCKED) or waited > DUCKDB_WAIT_SECONDS:
                    raise
                if waited > _SILENT_SECONDS and not told:
                    # It names the other process, which may be a shell that somebody left open.
                    print(f"qgate: waiting for the DuckDB file. {error}", file=sys.stderr)
                    told = True
            time.sleep(0.05)

    module.DuckDBConnectionManager.open = classmethod(open_when_free)
