"""PostgreSQL's Python."""

from __future__ import annotations

import io
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from dbt_qgate.warehouse.engines.base import Engine, quote

if TYPE_CHECKING:
    from pyarrow import RecordBatch

    from dbt_qgate.warehouse.session import Session


class Postgres(Engine):
    title = "PostgreSQL"
    longest_name = 63

    def insert_rows(self, cursor: Any, target: str, batches: Iterator[RecordBatch]) -> None:
        import pyarrow.csv

        copy = f"copy {target} from stdin (format csv, encoding 'UTF8')"
        for batch in batches:
            # Arrow quotes all text and leaves NULL bare, which is how COPY tells them apart.
            text = io.BytesIO()
            pyarrow.csv.write_csv(batch, text, pyarrow.csv.WriteOptions(include_header=False))
            text.seek(0)
            cursor.copy_expert(copy, text, size=256 * 1024)

    def begin_load(self, session: Session, relation: Any) -> None:
        lock = "select pg_advisory_xact_lock(hashtext('qgate load'), hashtext(%s))"
        session.query(lock, [str(relation)])
        # Asking for a schema that exists still takes the right to create one.
        if not session.query("select 1 from pg_namespace where nspname = %s", [relation.schema]):
            session.query(lock, [relation.schema])
            super().begin_load(session, relation.include(database=False))

    def add_index(self, session: Session, relation: Any, name: str, column: str) -> None:
        session.query(f"create index if not exists {quote(name)} on {relation} ({quote(column)})")

    def update_statistics(self, session: Session, relation: Any) -> None:
        # A run follows at once, before autovacuum has told the planner about the new batch.
        session.query(f"analyze {relation}")
