"""A dbt project and its target: running dbt in it, and opening sessions on its warehouse."""

import contextlib
import os
import threading
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from dbt_qgate.errors import InputError
from dbt_qgate.warehouse import digest
from dbt_qgate.warehouse.failures import translate, translated_errors
from dbt_qgate.warehouse.session import Macros, Session
from dbt_qgate.warehouse.settings import Settings, folder, from_environment, read_vars
from dbt_qgate.warehouse.start_up import skip_stack_walks

# dbt keeps its adapters and flags in globals, so a process uses one project at a time.
_DBT_IN_USE = threading.RLock()


@dataclass(frozen=True)
class _Parsed:
    inputs: digest.Inputs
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
        *,
        profile: str | None = None,
        vars: Mapping[str, Any] | str | None = None,
        on_target: Callable[[str], None] | None = None,
    ) -> None:
        """The arguments are dbt's options. `on_target` is told the target's name, before it is first used."""
        self._project_dir, self._profiles_dir = project_dir, profiles_dir
        self._profile, self._vars, self._on_target = profile, vars, on_target
        self._start = Path.cwd()
        self.target = target
        self._parsed: _Parsed | None = None

    @cached_property
    def directory(self) -> Path:
        """The folder that holds dbt_project.yml."""
        with _DBT_IN_USE:
            found = folder("project_dir", self._project_dir, self._start)
        if not (found / "dbt_project.yml").is_file():
            raise InputError(
                f"no dbt_project.yml in {found}. Pass --project-dir, or start a project with: qgate init FILE"
            )
        return found

    @cached_property
    def settings(self) -> Settings:
        with _DBT_IN_USE:
            profiles = folder("profiles_dir", self._profiles_dir, self._start)
        # Only where dbt would find no profiles at all, so this cannot lead to another warehouse.
        named = self._profiles_dir or from_environment("profiles_dir")
        if not (named or (profiles / "profiles.yml").exists()) and (self.directory / "profiles.yml").exists():
            profiles = self.directory
        profile = self._profile or from_environment("profile")
        target = self.target or from_environment("target")
        return Settings(self.directory, profiles, profile, target, read_vars(self._vars))

    def dbt(self, *args: str, on_event: Callable[[Any], None] | None = None) -> Any:
        """Run a dbt command in this process, silently, and return dbt's result object."""
        from dbt.adapters.factory import FACTORY
        from dbt.cli.main import dbtRunner

        where = self.settings.arguments()
        quiet = ["--log-level", "none", "--no-use-colors", "--no-send-anonymous-usage-stats"]
        skip_stack_walks()
        with _DBT_IN_USE, contextlib.chdir(self.directory):
            outcome = dbtRunner(callbacks=[on_event] if on_event else []).invoke([*args, *where, *quiet])
            for adapter in FACTORY.adapters.values():
                _disconnect(adapter)
        if outcome.exception:
            raise translate(outcome.exception) from outcome.exception
        return outcome.result

    @contextlib.contextmanager
    def session(self) -> Iterator[Session]:
        """One connection. What it wrote is committed at the end, and rolled back on an error."""
        with _DBT_IN_USE, _connected(self._announced(self._full_session())) as session:
            yield session

    @contextlib.contextmanager
    def reader(self) -> Iterator[Session]:
        """A session for reading state, which starts without parsing while the project is as it last was."""
        with _DBT_IN_USE:
            quick = None if self._parsed else digest.session(self.settings)
            if quick:
                quick.writer = partial(self._in_place_of, quick)
            with _connected(self._announced(quick or self._full_session())) as session:
                yield session

    @contextlib.contextmanager
    def _in_place_of(self, reader: Session) -> Iterator[Session]:
        """The reader lets go meanwhile, or its locks would keep the writer waiting."""
        _disconnect(reader.adapter)
        with self.session() as session:
            yield session
        _connect(reader)

    def _announced(self, session: Session) -> Session:
        tell, self._on_target = self._on_target, None
        if tell:
            config = session.adapter.config
            tell(f"{config.target_name} (profile {config.profile_name}, {session.adapter.type()})")
        return session

    def _full_session(self) -> Session:
        from dbt.adapters.factory import get_adapter, register_adapter, reset_adapters
        from dbt.context.providers import generate_runtime_macro_context
        from dbt.flags import set_flags
        from dbt.mp_context import get_mp_context
        from dbt_common.context import set_invocation_context

        parsed = self._parse()
        set_invocation_context(os.environ)
        set_flags(parsed.flags)
        reset_adapters()
        register_adapter(parsed.config, get_mp_context())
        adapter = get_adapter(parsed.config)
        adapter.set_macro_resolver(parsed.manifest)
        adapter.set_macro_context_generator(generate_runtime_macro_context)

        def macros() -> Macros:
            anchor = parsed.manifest.macros.get("macro.qgate.route")
            if anchor is None:
                raise InputError("this project lacks the qgate dbt package. Add it to packages.yml: dbt deps")
            context = generate_runtime_macro_context(anchor, parsed.config, parsed.manifest, "qgate")
            return dict(context["qgate"])

        return Session(self.directory, adapter, macros, parsed.manifest)

    def _parse(self) -> _Parsed:
        from dbt.adapters.factory import FACTORY
        from dbt.flags import get_flags

        if self._parsed is None or not self._parsed.inputs.unchanged():
            manifest = self.dbt("parse", "--no-write-json")
            config = FACTORY.lookup_adapter(manifest.metadata.adapter_type).config
            manifest.build_flat_graph()
            inputs = digest.Inputs.of(self.directory, self.settings.profiles, config, manifest)
            digest.save(self.settings, inputs, manifest)
            self._parsed = _Parsed(inputs, config, manifest, get_flags())
        return self._parsed


@contextlib.contextmanager
def _connected(session: Session) -> Iterator[Session]:
    try:
        _connect(session)
        yield session
        session.commit()
    finally:
        _disconnect(session.adapter)


def _connect(session: Session) -> None:
    with translated_errors(), contextlib.chdir(session.directory):
        _ = session.adapter.connections.set_connection_name("qgate").handle


def _disconnect(adapter: Any) -> None:
    adapter.cleanup_connections()
    # dbt-duckdb keeps its file open for the life of the process, which would lock out a scheduled run.
    getattr(adapter.connections, "close_all_connections", lambda: None)()
