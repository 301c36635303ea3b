"""Equips the DuckDB connections that dbt opens."""

import sys
import time
from typing import Any

DUCKDB_WAIT_SECONDS = 600
_SILENT_SECONDS = 3
# As Unix and Windows word it.
_LOCKED = ("Could not set lock on file", "File is already open in")


def prepare_duckdb() -> None:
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
