"""SQLite's Python. The functions that its SQL calls are in `sqlite_functions`."""

from __future__ import annotations

import functools
import sys
import time
from typing import TYPE_CHECKING, Any

from dbt_qgate.warehouse.engines.base import Engine, quote

if TYPE_CHECKING:
    from dbt_qgate.warehouse.session import Session

SQLITE_WAIT_SECONDS = 600
_COMMANDS_THAT_WRITE = {"build", "clone", "retry", "run", "run-operation", "seed", "snapshot", "test"}
# qgate's commands take the lock when they need it. dbt waits for the others while it has a transaction open.
_CONNECTIONS_THAT_READ = ("qgate", "list_", "create_")


class SQLite(Engine):
    title = "SQLite"

    def equip_connections(self) -> None:
        _equip_connections()

    def fetch_all(self, cursor: Any) -> Any:
        """Text may hold any bytes, as when a BLOB is cast. Those that are not UTF-8 come as \\xff."""
        # The macros keep the strict reading, as they write back what they read.
        cursor.connection.text_factory = functools.partial(str, encoding="utf-8", errors="backslashreplace")
        try:
            return cursor.fetchall()
        finally:
            cursor.connection.text_factory = str

    def describe(self, session: Session, relation: Any) -> dict[str, str]:
        # dbt-sqlite quotes neither name, and fails on a schema that is not attached yet.
        if not _is_attached(session, relation.schema):
            return {}
        listed = session.query(f"pragma {quote(relation.schema)}.table_info({quote(relation.identifier)})")
        return {column["name"]: column["type"] for column in listed}

    def begin_load(self, session: Session, relation: Any) -> None:
        session.handle.commit()
        if not _is_attached(session, relation.schema):
            folder = session.directory / session.adapter.config.credentials.schema_directory
            session.query(f"attach ? as {quote(relation.schema)}", [str(folder / f"{relation.schema}.db")])
        session.query(f"pragma busy_timeout = {SQLITE_WAIT_SECONDS * 1000}")
        # A transaction that reads first cannot wait for the right to write.
        session.query("begin immediate")

    def add_index(self, session: Session, relation: Any, name: str, column: str) -> None:
        index = f"{quote(relation.schema)}.{quote(name)}"
        session.query(f"create index if not exists {index} on {quote(relation.identifier)} ({quote(column)})")


def _is_attached(session: Session, schema: str) -> bool:
    return any(row["name"].lower() == schema.lower() for row in session.query("pragma database_list"))


def _equip_connections() -> None:
    """Give each SQLite connection that dbt opens qgate's functions, patience with locks, and real erasure."""
    if "dbt.adapters.sqlite" not in sys.modules:
        return
    from dbt.adapters.exceptions import FailedToConnectError
    from dbt.adapters.sqlite.connections import SQLiteConnectionManager
    from dbt.flags import get_flags

    open_plain = SQLiteConnectionManager.open
    if open_plain.__module__ == __name__:
        return

    def open_when_free(connection: Any) -> None:
        # Opening attaches other files, and gives up on a locked one before any pragma can be set.
        deadline = time.monotonic() + SQLITE_WAIT_SECONDS
        while connection.state != "open":
            try:
                open_plain(connection)
            except FailedToConnectError as error:
                if "database is locked" not in str(error) or time.monotonic() > deadline:
                    raise
                time.sleep(0.1)

    def open_prepared(_manager: type, connection: Any) -> Any:
        from dbt_qgate.warehouse.engines.sqlite_functions import register

        if connection.state != "open":
            open_when_free(connection)
            connection.handle.execute(f"pragma busy_timeout = {SQLITE_WAIT_SECONDS * 1000}").close()
            connection.handle.execute("pragma secure_delete = on").close()
            register(connection.handle)
        return connection

    def begin(manager: Any) -> Any:
        # A transaction that has read cannot wait for the write lock, so one that may write takes it first.
        reads = manager.get_thread_connection().name.startswith(_CONNECTIONS_THAT_READ)
        writes = not reads and getattr(get_flags(), "WHICH", None) in _COMMANDS_THAT_WRITE
        return manager.add_query("begin immediate" if writes else "BEGIN", auto_begin=False)

    SQLiteConnectionManager.open = classmethod(open_prepared)
    SQLiteConnectionManager.add_begin_query = begin
