"""Landing on an engine without transactions: a file fills a work table, and goes in with one stored plan."""

from typing import Any

from dbt_qgate.landing.tables import BATCH, ROW, SourceTable
from dbt_qgate.warehouse import Row, Session
from dbt_qgate.warehouse.engines import quote


class LeasedTable(SourceTable):
    def __init__(self, session: Session, source: Any) -> None:
        super().__init__(session, source)
        name = f"{source.source_name}.{source.name}"
        self.writer = session.call("leased_table", name, self.relation, self.files)
        self._writes: list[Any] = []

    def _take_lock(self) -> None:
        self.session.call("ensure_schema", self.relation)
        self.session.call("take_lease", self.writer)

    def scratch_table(self, columns: list[str]) -> str:
        nulls = (
            f"cast(null as {'bigint' if name in (BATCH, ROW) else self._text}) as {quote(name)}"
            for name in columns
        )
        return str(self.session.call("work", self.writer, "staged", f"select {', '.join(nulls)} limit 0"))

    def open_batch(self, existing: list[str], new: list[str]) -> str:
        self._staged = self.scratch_table(list(dict.fromkeys([*existing, *new, BATCH, ROW])))
        return self._staged

    def _insert_record(self, record: Row) -> None:
        values = {
            name: value if isinstance(value, int) else self.session.call("literal", value)
            for name, value in record.items()
        }
        self._writes = self.session.call("insert_values", self.files, [values])

    def commit(self) -> None:
        call, existing = self.session.call, self.columns()
        staged = [column["name"] for column in call("describe", f"select * from {self._staged}")]
        self.add_columns(existing, [name for name in staged if name not in (*existing, BATCH, ROW)])
        rows = call("insert_from", self.name, {quote(name): quote(name) for name in staged}, self._staged)
        call("apply", self.writer, [rows, *self._writes])
        call("commit", self.writer)


def source_table(session: Session, source: Any) -> SourceTable:
    return (SourceTable if session.engine.has_transactions else LeasedTable)(session, source)
