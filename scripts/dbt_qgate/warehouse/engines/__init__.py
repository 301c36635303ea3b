"""Each engine's Python, by dbt's name for its adapter."""

from dbt_qgate.warehouse.engines.base import Engine, quote
from dbt_qgate.warehouse.engines.duckdb import DuckDB
from dbt_qgate.warehouse.engines.postgres import Postgres
from dbt_qgate.warehouse.engines.sqlite import SQLite
from dbt_qgate.warehouse.engines.trino import Trino

__all__ = ["ENGINES", "Engine", "equip_connections", "quote"]

ENGINES: dict[str, Engine] = {
    "duckdb": DuckDB(),
    "postgres": Postgres(),
    "sqlite": SQLite(),
    "trino": Trino(),
}


def equip_connections() -> None:
    for engine in ENGINES.values():
        engine.equip_connections()
