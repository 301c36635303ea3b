"""Queries and qgate's macros, on one connection."""

import contextlib
import copy
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

from dbt_qgate.errors import InputError
from dbt_qgate.warehouse.engines import ENGINES, Engine
from dbt_qgate.warehouse.failures import translated_errors

Row = dict[str, Any]
Macros = Mapping[str, Callable[..., Any]]


class Session:
    def __init__(
        self, directory: Path, adapter: Any, macros: Callable[[], Macros], manifest: Any = None
    ) -> None:
        self.directory = directory
        self.adapter = adapter
        self.manifest = manifest
        """dbt's manifest. A session from `Project.reader` may have none."""
        self.writer: Callable[[], contextlib.AbstractContextManager[Session]]
        self.writer = lambda: contextlib.nullcontext(self)
        """Opens a session whose macros may write: this one, if it has the manifest."""
        self._load_macros = macros
        self._macros: Macros = {}

    @property
    def engine(self) -> Engine:
        return ENGINES.get(self.adapter.type(), Engine())

    @property
    def handle(self) -> Any:
        """The driver's own connection, inside the session's transaction."""
        connection = self.adapter.connections.get_thread_connection()
        if not connection.transaction_open:
            self.adapter.connections.begin()
        return connection.handle

    def call(self, macro: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call one of the qgate package's macros."""
        self._macros = self._macros or self._load_macros()
        function = self._macros[macro]
        with translated_errors(), contextlib.chdir(self.directory):
            return function(*args, **kwargs)

    def query(self, sql: str, bindings: Sequence[Any] | None = None) -> list[Row]:
        """Run one statement. Values come as the driver gives them."""
        with translated_errors():
            _, cursor = self.adapter.connections.add_query(sql, bindings=bindings)
            names = [column[0] for column in cursor.description or ()]
            return (
                [dict(zip(names, row, strict=True)) for row in self.engine.fetch_all(cursor)] if names else []
            )

    def commit(self) -> None:
        if self.adapter.connections.get_thread_connection().transaction_open:
            with translated_errors():
                self.adapter.connections.commit()

    def gate_nodes(self) -> dict[str, Any]:
        """dbt's node of each gated model, by the gate's name."""
        nodes = (node for node in self.manifest.nodes.values() if node.config.materialized == "qgate")
        return {node.name: node for node in sorted(nodes, key=lambda node: node.name)}

    def source(self, name: str) -> Any:
        """dbt's node of the source table `SOURCE.TABLE`."""
        sources = {f"{node.source_name}.{node.name}": node for node in self.manifest.sources.values()}
        if name not in sources:
            raise InputError(f"no source {name} in this project. It has: {', '.join(sources) or 'none'}")
        return sources[name]

    def sources_of(self, node: Any) -> list[Any]:
        """The source tables that a model reads, itself or through other models."""
        found = {}
        for parent in getattr(node.depends_on, "nodes", ()):
            if parent in self.manifest.sources:
                found[parent] = self.manifest.sources[parent]
            else:
                found.update({s.unique_id: s for s in self.sources_of(self.manifest.nodes[parent])})
        return list(found.values())

    def compiled_sql(self, node: Any) -> str:
        """A model's SELECT, as dbt would run it."""
        from dbt.compilation import Compiler

        with translated_errors(), contextlib.chdir(self.directory):
            compiler = Compiler(self.adapter.config)
            return str(compiler.compile_node(copy.deepcopy(node), self.manifest, write=False).compiled_code)
