"""Equips the Trino connections that dbt opens."""

import sys
from typing import Any


def prepare_trino() -> None:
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
