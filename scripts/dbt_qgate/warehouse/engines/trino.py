"""Trino's Python."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from typing import TYPE_CHECKING, Any

from dbt_qgate.warehouse.engines.base import Engine

if TYPE_CHECKING:
    from pyarrow import RecordBatch


# Trino takes statements of a million characters, bound values included.
_JSON_PER_STATEMENT = 900_000


class Trino(Engine):
    title = "Trino"
    has_transactions = False

    def equip_connections(self) -> None:
        _equip_connections()

    def insert_rows(self, cursor: Any, target: str, batches: Iterator[RecordBatch]) -> None:
        from pyarrow.types import is_integer

        # Trino plans every value of a VALUES list, and makes a snapshot for each statement.
        for batch in batches:
            fields = (f"{f.name} {'bigint' if is_integer(f.type) else 'varchar'}" for f in batch.schema)
            rows = f"unnest(cast(json_parse(?) as array(row({', '.join(fields)}))))"
            parts = [list(zip(*(column.to_pylist() for column in batch.columns), strict=True))]
            while parts:
                part = parts.pop()
                text = json.dumps(part, ensure_ascii=False, separators=(",", ":"))
                if len(part) > 1 and len(text.encode()) + text.count("'") > _JSON_PER_STATEMENT:
                    parts += [part[len(part) // 2 :], part[: len(part) // 2]]
                else:
                    cursor.execute(f"insert into {target} select * from {rows}", [text])


def _equip_connections() -> None:
    """Let a macro tidy up when its connection closes, as no rollback will, and a column have any name."""
    module = sys.modules.get("dbt.adapters.trino")
    if module is None or hasattr(module.TrinoAdapter, "qgate_on_close"):
        return
    from dbt.adapters.events.logging import AdapterLogger

    close_plain = module.TrinoConnectionManager.close
    add_plain = module.TrinoConnectionManager.add_query
    pending: dict[int, list[tuple[Any, Any]]] = {}

    def on_close(adapter: Any, macro: Any, gate: Any) -> None:
        pending.setdefault(id(adapter.connections.get_thread_connection()), []).append((macro, gate))

    def close_tidily(_manager: type, connection: Any) -> Any:
        for macro, gate in pending.pop(id(connection), []):
            try:
                macro(gate)
            except Exception as error:
                advice = f"{gate['name']} may still be locked. Run: qgate unlock {gate['name']}"
                AdapterLogger("qgate").warning(f"{advice}\n{getattr(error, 'msg', error)}")
        return close_plain(connection)

    def add_query(manager: Any, sql: str, *args: Any, **kwargs: Any) -> Any:
        # The adapter takes a statement for empty if each of its lines holds two hyphens, even in a name.
        is_ours = manager.get_thread_connection().name == "qgate" or "__qgate_" in sql
        return add_plain(manager, f"/* qgate */\n{sql}" if is_ours and "--" in sql else sql, *args, **kwargs)

    module.TrinoConnectionManager.add_query = add_query
    module.TrinoAdapter.qgate_on_close = on_close
    module.TrinoAdapter._available_ |= {"qgate_on_close"}
    module.TrinoConnectionManager.close = classmethod(close_tidily)
