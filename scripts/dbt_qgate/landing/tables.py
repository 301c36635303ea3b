"""A source table that qgate fills, and the list of its landed files beside it."""

import hashlib
import re
import uuid
from datetime import UTC, datetime
from typing import Any

import pyarrow as pa

from dbt_qgate.errors import InputError
from dbt_qgate.warehouse import Row, Session, bulk
from dbt_qgate.warehouse.engines import quote

BATCH = "_batch"
ROW = "_row"

# The longest name that every engine keeps whole.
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
        for statement in self.session.call("replica_identity", str(table)):
            self.session.query(statement)

    def _take_lock(self) -> None:
        self.session.engine.begin_load(self.session, self.relation)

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
        self.session.engine.add_index(self.session, self.relation, self._beside("qgate_batch"), BATCH)

    def update_statistics(self) -> None:
        self.session.engine.update_statistics(self.session, self.relation)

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
        limit = self.session.engine.longest_name
        if too_long := [name for name in names if limit and len(name.encode()) > limit]:
            raise InputError(
                f'{place}: the column name "{too_long[0]}" is over the limit of {limit} bytes '
                f"that {self.session.engine.title} has. Shorten it."
            )

    def _describe(self, relation: Any) -> dict[str, str]:
        return self.session.engine.describe(self.session, relation)

    def _beside(self, suffix: str) -> str:
        table = str(self.relation.identifier).encode()
        room = _NAME_BYTES - len(suffix) - 2
        if len(table) > room:
            table = table[: room - 9] + b"_" + hashlib.sha256(table).hexdigest()[:8].encode()
        return f"{table.decode(errors='ignore')}__{suffix}"
