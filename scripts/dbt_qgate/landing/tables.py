"""A source table that qgate fills, and the list of its landed files beside it."""

import hashlib
import re
import uuid
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from dbt_qgate.errors import InputError
from dbt_qgate.warehouse import Row, Session, bulk
from dbt_qgate.warehouse.bulk import quote

BATCH = "_batch"
ROW = "_row"

# PostgreSQL cuts longer names without an error.
_NAME_BYTES = 63
_TEXT_TYPE = re.compile(r"text|char|string|clob|^$", re.IGNORECASE)


class SourceTable:
    def __init__(self, session: Session, source: Any) -> None:
        self.session = session
        self.relation = session.adapter.Relation.create_from(session.adapter.config, source)
        self.name = str(self.relation)
        self.files = self.relation.incorporate(path={"identifier": self._beside("qgate_files")})
        """One row for each landed file: sha256, name, batch, row_count and landed_at (ISO 8601, UTC)."""
        self._text = session.adapter.convert_text_type(None, 0)

    def lock(self) -> None:
        """Starts a transaction that other loads of this table wait for, and makes the list of files."""
        session = self.session
        if getattr(self.relation, "external", None):
            raise InputError(
                f"{self.relation.identifier}: this source is an external_location, not a table. "
                "Put the file there and run the gate, or load it into another source."
            )
        session.call("require_transactions")
        session.commit()
        self._take_lock()
        session.query(
            f"create table if not exists {self.files} (sha256 {self._text}, name {self._text}, "
            f"batch bigint, row_count bigint, landed_at {self._text})"
        )
        self._allow_replication(self.files)

    def _allow_replication(self, table: object) -> None:
        """Erasing deletes from these tables, which a publication allows only with a replica identity."""
        if self.session.engine == "postgres":
            for statement in self.session.call("replica_identity", str(table)):
                self.session.query(statement)

    def _take_lock(self) -> None:
        _LOCKS.get(self.session.engine, _make_schema)(self.session, self.relation)

    def open_batch(self, existing: list[str], new: list[str]) -> str:
        """The name of the table that takes a file's rows, until `commit`."""
        self.add_columns(existing, new)
        return self.name

    def commit(self) -> None:
        self.session.commit()

    def scratch_table(self, columns: list[str]) -> str:
        """An empty table that lasts as long as the session."""
        name = f"qgate_staged_{uuid.uuid4().hex[:12]}"
        self.session.query(f"create temporary table {name} ({self.definitions(columns)})")
        return name

    def columns(self) -> list[str]:
        """The table's columns; none if it does not exist."""
        types = self._describe(self.relation)
        for name, kind in types.items():
            if not ("int" in kind.lower() if name in (BATCH, ROW) else _TEXT_TYPE.search(kind)):
                raise InputError(
                    f"{self.name}: its column {name} is {kind or 'untyped'}, but files land as text, with an "
                    f"integer {BATCH} and {ROW}. Point the source at a new table, which qgate will make."
                )
        return list(types)

    def add_columns(self, existing: list[str], new: list[str]) -> None:
        """Adds `new`, and `_batch` and `_row` if they are lacking. Makes the table if it has no columns."""
        new = [*new, *(name for name in (BATCH, ROW) if name not in existing)]
        if existing:
            for name in new:
                self.session.query(f"alter table {self.name} add column {self.definitions([name])}")
        else:
            self.session.query(f"create table {self.name} ({self.definitions(new)})")
        self._allow_replication(self.name)

    def definitions(self, columns: list[str]) -> str:
        return ", ".join(
            f"{quote(name)} {'bigint' if name in (BATCH, ROW) else self._text}" for name in columns
        )

    def index_batches(self) -> None:
        index, table = quote(self._beside("qgate_batch")), self.relation
        if self.session.engine == "sqlite":
            index, table = f"{quote(table.schema)}.{index}", quote(table.identifier)
        if self.session.engine in ("sqlite", "postgres"):
            self.session.query(f"create index if not exists {index} on {table} ({quote(BATCH)})")

    def update_statistics(self) -> None:
        """A run follows at once, before autovacuum has told the planner about the new batch."""
        if self.session.engine == "postgres":
            self.session.query(f"analyze {self.name}")

    def next_batch(self, existing: list[str]) -> int:
        tops = [f"select max(batch) as top from {self.files}"] if self._describe(self.files) else []
        if BATCH in existing:
            tops.append(f"select max({quote(BATCH)}) as top from {self.name}")
        return 1 + max((int(self.session.query(sql)[0]["top"] or 0) for sql in tops), default=0)

    def find_file(self, sha256: str) -> Row | None:
        found = self.session.query(f"select batch, row_count from {self.files} where sha256 = '{sha256}'")
        return found[0] if found else None

    def record_file(self, sha256: str, name: str, batch: int, rows: int) -> None:
        now = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        name = name.encode(errors="replace").decode()
        record = {"sha256": sha256, "name": name, "batch": batch, "row_count": rows, "landed_at": now}
        self._insert_record(record)

    def _insert_record(self, record: Row) -> None:
        bulk.insert(self.session, str(self.files), list(record), [pa.RecordBatch.from_pylist([record])])

    def forget_files(self) -> None:
        """Lets files land again once their table was dropped. Their batch numbers stay taken."""
        self.session.query(f"update {self.files} set sha256 = null")

    def check_names(self, place: object, names: list[str]) -> None:
        too_long = [name for name in names if len(name.encode()) > _NAME_BYTES]
        if too_long and self.session.engine == "postgres":
            raise InputError(
                f'{place}: the column name "{too_long[0]}" is over the limit of {_NAME_BYTES} bytes '
                "that PostgreSQL has. Shorten it."
            )

    def _describe(self, relation: Any) -> dict[str, str]:
        return _DESCRIBERS.get(self.session.engine, _describe)(self.session, relation)

    def _beside(self, suffix: str) -> str:
        table = str(self.relation.identifier).encode()
        room = _NAME_BYTES - len(suffix) - 2
        if len(table) > room:
            table = table[: room - 9] + b"_" + hashlib.sha256(table).hexdigest()[:8].encode()
        return f"{table.decode(errors='ignore')}__{suffix}"


def _describe(session: Session, relation: Any) -> dict[str, str]:
    return {column.name: column.dtype for column in session.adapter.get_columns_in_relation(relation)}


def _describe_duckdb(session: Session, relation: Any) -> dict[str, str]:
    # dbt-duckdb rolls the transaction back when it is asked about a table that does not exist.
    exists = session.query(
        "select 1 from information_schema.tables where lower(table_catalog) = lower(?) "
        "and lower(table_schema) = lower(?) and lower(table_name) = lower(?)",
        [relation.database, relation.schema, relation.identifier],
    )
    return _describe(session, relation) if exists else {}


def _describe_sqlite(session: Session, relation: Any) -> dict[str, str]:
    # dbt-sqlite quotes neither name, and fails on a schema that is not attached yet.
    if not _is_attached(session, relation.schema):
        return {}
    listed = session.query(f"pragma {quote(relation.schema)}.table_info({quote(relation.identifier)})")
    return {column["name"]: column["type"] for column in listed}


def _make_schema(session: Session, relation: Any) -> None:
    schema = relation.without_identifier().include(database=session.engine != "postgres")
    session.query(f"create schema if not exists {schema}")


def _lock_postgres(session: Session, relation: Any) -> None:
    lock = "select pg_advisory_xact_lock(hashtext('qgate load'), hashtext(%s))"
    session.query(lock, [str(relation)])
    # Asking for a schema that exists still takes the right to create one.
    if not session.query("select 1 from pg_namespace where nspname = %s", [relation.schema]):
        session.query(lock, [relation.schema])
        _make_schema(session, relation)


def _lock_sqlite(session: Session, relation: Any) -> None:
    connection = session.handle
    connection.commit()
    if not _is_attached(session, relation.schema):
        folder = session.directory / session.adapter.config.credentials.schema_directory
        session.query(f"attach ? as {quote(relation.schema)}", [str(folder / f"{relation.schema}.db")])
    session.query("pragma busy_timeout = 600000")
    # A transaction that reads first cannot wait for the right to write.
    session.query("begin immediate")


def _is_attached(session: Session, schema: str) -> bool:
    return any(row["name"].lower() == schema.lower() for row in session.query("pragma database_list"))


_DESCRIBERS = {"duckdb": _describe_duckdb, "sqlite": _describe_sqlite}
# DuckDB lets one process at a time open a file, and tells the other.
_LOCKS = {"postgres": _lock_postgres, "sqlite": _lock_sqlite}
