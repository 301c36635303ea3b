"""A fresh, empty warehouse on each engine: its dbt profile, and a connection that bypasses qgate.

That connection finds a gate's state tables without their schema.
"""

import contextlib
import importlib.util
import os
import re
import sqlite3
import uuid

_STATE_TABLE = re.compile(r"""(?<![\w.'"])"?(?!saved_)\w+__qgate_(?!files)""")


class Engine:
    placeholder = "?"
    text = "text"

    @classmethod
    def unavailable(cls):
        """Why this engine cannot be tested here, or None."""

    def __init__(self, folder):
        self.folder = folder

    def sql(self, statement, *rows):
        """Run a statement, once for each row of values if any are given, and return its rows as tuples."""
        with contextlib.closing(self.connect()) as connection:
            cursor = self.cursor(connection)
            for values in rows or [None]:
                cursor.execute(statement, *([] if values is None else [values]))
            result = [tuple(row) for row in cursor.fetchall()] if cursor.description else []
            connection.commit()
            return result

    def plain_sql(self, statement):
        """The same, for tables that are beside the facts whatever their names."""
        return Engine.sql(self, statement)

    def cursor(self, connection):
        return connection.cursor()

    def drop(self):
        pass


class SQLite(Engine):
    name = "sqlite"
    schema = "main"

    def profile(self):
        return {
            "type": "sqlite",
            "database": "database",
            "schema": "main",
            "schemas_and_paths": {"main": str(self.folder / "warehouse.db")},
            "schema_directory": str(self.folder),
        }

    def connect(self):
        return sqlite3.connect(self.folder / "warehouse.db", timeout=60)


class DuckDB(Engine):
    name = "duckdb"
    schema = "main"

    @classmethod
    def unavailable(cls):
        return None if importlib.util.find_spec("dbt.adapters.duckdb") else "dbt-duckdb is not installed"

    def profile(self):
        return {"type": "duckdb", "path": str(self.folder / "warehouse.duckdb")}

    def connect(self):
        import duckdb

        connection = duckdb.connect(self.folder / "warehouse.duckdb")
        with contextlib.suppress(duckdb.CatalogException):
            connection.execute("set search_path = 'main,main_qgate'")
        return connection

    def cursor(self, connection):
        return connection  # A cursor is another connection, with a search path of its own.


class Postgres(Engine):
    name = "postgres"
    placeholder = "%s"

    @classmethod
    def unavailable(cls):
        return None if os.environ.get("QGATE_TEST_POSTGRES_PORT") else "no PostgreSQL server was started"

    def __init__(self, folder):
        super().__init__(folder)
        self.port = int(os.environ["QGATE_TEST_POSTGRES_PORT"])
        self.schema = f"test_{uuid.uuid4().hex[:12]}"
        self.sql(f"create schema {self.schema}")

    def profile(self):
        login = {"host": "127.0.0.1", "port": self.port, "user": "postgres", "password": ""}
        return {"type": "postgres", "dbname": "postgres", "schema": self.schema, **login}

    def connect(self):
        import psycopg2

        options = f"-c search_path={self.schema},{self.schema}_qgate"
        return psycopg2.connect(host="127.0.0.1", port=self.port, user="postgres", options=options)

    def drop(self):
        self.sql(f"drop schema if exists {self.schema}, {self.schema}_qgate cascade")


class Trino(Engine):
    name = "trino"
    text = "varchar"

    @classmethod
    def unavailable(cls):
        return None if os.environ.get("QGATE_TEST_TRINO_PORT") else "no Trino server was started"

    def __init__(self, folder):
        super().__init__(folder)
        self.login = {"host": "127.0.0.1", "port": int(os.environ["QGATE_TEST_TRINO_PORT"]), "user": "qgate"}
        self.schema = f"test_{uuid.uuid4().hex[:12]}"
        self.sql(f"create schema {self.schema}")

    def profile(self):
        return {"type": "trino", "method": "none", "database": "iceberg", "schema": self.schema, **self.login}

    def connect(self):
        import trino

        return trino.dbapi.connect(catalog="iceberg", schema=self.schema, **self.login)

    def sql(self, statement, *rows):
        """Trino has no search path, so a gate's state tables get their schema here."""
        return super().sql(_STATE_TABLE.sub(rf"{self.schema}_qgate.\g<0>", statement), *rows)

    def drop(self):
        for schema in (self.schema, f"{self.schema}_qgate"):
            self.sql(f"drop schema if exists {schema} cascade")


ENGINES = {engine.name: engine for engine in (SQLite, DuckDB, Postgres, Trino)}
