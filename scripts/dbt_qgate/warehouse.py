"""The way into a dbt project and its warehouse: the only module that touches dbt's internals."""

from __future__ import annotations

import contextlib
import copy
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt_qgate.errors import InputError, QgateError, WarehouseError

Row = dict[str, Any]

# dbt keeps its adapters and flags in globals, so a process uses one project at a time.
_DBT_IN_USE = threading.RLock()
_PARSED_SUFFIXES = {".sql", ".yml", ".yaml", ".py"}


@dataclass(frozen=True)
class _Parsed:
    signature: object
    config: Any
    manifest: Any
    flags: Any


class Project:
    """A dbt project and one of its targets. Keep the object: it parses again only when a file changes."""

    def __init__(
        self,
        project_dir: str | Path | None = None,
        profiles_dir: str | Path | None = None,
        target: str | None = None,
    ) -> None:
        self._project_dir = project_dir or os.environ.get("DBT_PROJECT_DIR")
        self._profiles_dir = profiles_dir or os.environ.get("DBT_PROFILES_DIR")
        self._start = Path.cwd()
        self.target = target
        self._parsed: _Parsed | None = None

    @property
    def directory(self) -> Path:
        """The folder that holds dbt_project.yml."""
        start = (self._start / (self._project_dir or ".")).resolve()
        for folder in [start] if self._project_dir else [start, *start.parents]:
            if (folder / "dbt_project.yml").is_file():
                return folder
        raise InputError(
            f"no dbt_project.yml in {start}. Pass --project-dir, or start a project with: qgate init FILE"
        )

    @property
    def profiles_directory(self) -> Path:
        if self._profiles_dir:
            return (self._start / self._profiles_dir).resolve()
        beside = (folder for folder in (self._start, self.directory) if (folder / "profiles.yml").is_file())
        return next(beside, Path.home() / ".dbt")

    def dbt(self, *args: str, on_event: Callable[[Any], None] | None = None) -> Any:
        """Run a dbt command in this process, silently, and return dbt's result object."""
        from dbt.cli.main import dbtRunner

        where = ["--project-dir", str(self.directory), "--profiles-dir", str(self.profiles_directory)]
        if self.target:
            where += ["--target", self.target]
        quiet = ["--log-level", "none", "--no-use-colors", "--no-send-anonymous-usage-stats"]
        with _DBT_IN_USE, contextlib.chdir(self.directory):
            outcome = dbtRunner(callbacks=[on_event] if on_event else []).invoke([*args, *where, *quiet])
            _release_database_file()
        if outcome.exception:
            raise _translate(outcome.exception) from outcome.exception
        return outcome.result

    @contextlib.contextmanager
    def session(self) -> Iterator[Session]:
        """One connection. What it wrote is committed at the end, and rolled back on an error."""
        with _DBT_IN_USE:
            session = Session(self.directory, self._parse())
            try:
                with _errors(), contextlib.chdir(self.directory):
                    session.adapter.connections.set_connection_name("qgate").handle  # noqa: B018
                yield session
                session.commit()
            finally:
                session.adapter.cleanup_connections()
                _release_database_file()

    def _parse(self) -> _Parsed:
        from dbt.adapters.factory import FACTORY
        from dbt.flags import get_flags

        from dbt_qgate.compiler import compile_project

        compile_project(self.directory)
        if self._parsed is None or self._parsed.signature != self._signature(self._parsed.config):
            manifest = self.dbt("parse", "--no-write-json")
            config = FACTORY.lookup_adapter(manifest.metadata.adapter_type).config
            manifest.build_flat_graph()
            self._parsed = _Parsed(self._signature(config), config, manifest, get_flags())
        return self._parsed

    def _signature(self, config: Any) -> object:
        folders = [self.directory / name for name in (*config.model_paths, *config.macro_paths)]
        files = [path for folder in folders for path in folder.rglob("*")]
        files += [*self.directory.glob("*"), self.profiles_directory / "profiles.yml"]
        stats = {path: path.stat() for path in files if path.suffix in _PARSED_SUFFIXES and path.exists()}
        return {path: (stat.st_mtime_ns, stat.st_size) for path, stat in stats.items()}


class Session:
    """Queries and qgate's macros, on one connection."""

    def __init__(self, directory: Path, parsed: _Parsed) -> None:
        from dbt.adapters.factory import get_adapter, register_adapter, reset_adapters
        from dbt.context.providers import generate_runtime_macro_context
        from dbt.flags import set_flags
        from dbt.mp_context import get_mp_context
        from dbt_common.context import set_invocation_context

        set_invocation_context(os.environ)
        set_flags(parsed.flags)
        reset_adapters()
        register_adapter(parsed.config, get_mp_context())
        self.directory = directory
        self.manifest = parsed.manifest
        self.adapter = get_adapter(parsed.config)
        self.adapter.set_macro_resolver(parsed.manifest)
        self.adapter.set_macro_context_generator(generate_runtime_macro_context)
        self._macros: Any = None

    @property
    def engine(self) -> str:
        """dbt's name for the adapter, such as `sqlite`."""
        return str(self.adapter.type())

    @property
    def handle(self) -> Any:
        """The driver's own connection, inside the session's transaction."""
        connection = self.adapter.connections.get_thread_connection()
        if not connection.transaction_open:
            self.adapter.connections.begin()
        return connection.handle

    def call(self, macro: str, /, *args: Any, **kwargs: Any) -> Any:
        """Call one of the qgate package's macros."""
        if self._macros is None:
            from dbt.context.providers import generate_runtime_macro_context

            anchor = self.manifest.macros.get("macro.qgate.route")
            if anchor is None:
                raise InputError("this project lacks the qgate dbt package. Add it to packages.yml: dbt deps")
            context = generate_runtime_macro_context(anchor, self.adapter.config, self.manifest, "qgate")
            self._macros = context["qgate"]
        with _errors(), contextlib.chdir(self.directory):
            return self._macros[macro](*args, **kwargs)

    def query(self, sql: str, bindings: Sequence[Any] | None = None) -> list[Row]:
        """Run one statement. Values come as the driver gives them."""
        with _errors():
            _, cursor = self.adapter.connections.add_query(sql, bindings=bindings)
            names = [column[0] for column in cursor.description or ()]
            return [dict(zip(names, row, strict=True)) for row in cursor.fetchall()] if names else []

    def commit(self) -> None:
        if self.adapter.connections.get_thread_connection().transaction_open:
            with _errors():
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

        with _errors(), contextlib.chdir(self.directory):
            compiler = Compiler(self.adapter.config)
            return str(compiler.compile_node(copy.deepcopy(node), self.manifest, write=False).compiled_code)


def _release_database_file() -> None:
    """dbt-duckdb keeps its file open for the life of the process, which would lock out a scheduled run."""
    from dbt.adapters.factory import FACTORY

    for adapter in FACTORY.adapters.values():
        getattr(adapter.connections, "close_all_connections", lambda: None)()


@contextlib.contextmanager
def _errors() -> Iterator[None]:
    try:
        yield
    except QgateError:
        raise
    except Exception as error:
        raise _translate(error) from error


def _translate(error: BaseException) -> QgateError:
    from dbt_common.exceptions import DbtDatabaseError, DbtRuntimeError

    message = str(getattr(error, "msg", error)).strip()
    from_the_project = isinstance(error, DbtRuntimeError) and not isinstance(error, DbtDatabaseError)
    # dbt-duckdb reports a database's errors as plain runtime errors, raised from the driver's own.
    from_a_driver = type(error) is DbtRuntimeError and error.__cause__ is not None
    if from_the_project and not from_a_driver:
        return InputError(message)
    return WarehouseError(f"the warehouse failed: {message}")
