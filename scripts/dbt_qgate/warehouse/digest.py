"""What reading state needs from a parse, kept in target/ so that `status` and `list` start without one."""

import contextlib
import hashlib
import json
import os
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from types import SimpleNamespace
from typing import Any

from dbt_qgate import __version__
from dbt_qgate.warehouse.engines import equip_connections
from dbt_qgate.warehouse.failures import translated_errors
from dbt_qgate.warehouse.session import Macros, Session
from dbt_qgate.warehouse.settings import Settings, from_environment
from dbt_qgate.warehouse.start_up import cache_compiled_macros, skip_stack_walks

_PARSED_SUFFIXES = {".sql", ".yml", ".yaml", ".py", ".json"}


@dataclass(frozen=True)
class Inputs:
    """The files and environment variables that a parse read, and a hash of how they were."""

    folders: list[str]
    files: list[str]
    variables: list[str]
    state: str = ""

    @classmethod
    def of(cls, directory: Path, profiles: Path, config: Any, manifest: Any) -> "Inputs":
        from dbt_qgate.expectations.document import EXPECTATIONS, rule_files

        package = Path(config.packages_install_path, "qgate", "macros")
        folders = [str(directory / name) for name in (*config.model_paths, *config.macro_paths, package)]
        named = ["dbt_project.yml", EXPECTATIONS, *rule_files(directory), str(profiles / "profiles.yml")]
        variables = sorted({*manifest.env_vars, *config.project_env_vars, *config.profile_env_vars})
        unhashed = cls(folders, [str(directory / name) for name in named], variables)
        return cls(unhashed.folders, unhashed.files, variables, unhashed._hash())

    def unchanged(self) -> bool:
        return self.state == self._hash()

    def _hash(self) -> str:
        found = [path for folder in self.folders for path in sorted(Path(folder).rglob("*"))]
        paths = [*map(Path, self.files), *(path for path in found if path.suffix in _PARSED_SUFFIXES)]
        stats = [(str(path), (s := path.stat()).st_mtime_ns, s.st_size) for path in paths if path.is_file()]
        state = [__version__, stats, [os.environ.get(name) for name in self.variables]]
        return hashlib.sha256(json.dumps(state).encode()).hexdigest()


def _path(settings: Settings) -> Path:
    # Vars may differ at every run, so they get no file of their own.
    name = hashlib.sha256(repr(replace(settings, vars={})).encode()).hexdigest()[:16]
    return settings.directory / (from_environment("target_path") or "target") / f"qgate_{name}.json"


def _vars_hash(settings: Settings) -> str:
    return hashlib.sha256(repr(settings.vars).encode()).hexdigest()


def save(settings: Settings, inputs: Inputs, manifest: Any) -> None:
    from dbt_qgate.output.saving import write_atomically

    kept = ("name", "database", "schema", "alias")
    nodes = {
        node.unique_id: {
            **{name: getattr(node, name) for name in kept},
            "config": {"materialized": "qgate", "meta": {"qgate": node.config.meta.get("qgate")}},
        }
        for node in manifest.nodes.values()
        if node.config.materialized == "qgate"
    }
    macros = {m.name: m.macro_sql for m in manifest.macros.values() if m.package_name == "qgate"}
    content = json.dumps(
        {"inputs": asdict(inputs), "vars": _vars_hash(settings), "nodes": nodes, "macros": macros}
    )
    if macros:
        with contextlib.suppress(OSError):  # A read-only project parses each time.
            write_atomically(_path(settings), content.encode())


def session(settings: Settings) -> Session | None:
    """A session without a manifest, or None if the project has changed since it was last parsed."""
    path = _path(settings)
    saved = json.loads(path.read_bytes()) if path.is_file() else None
    if not saved or saved.get("vars") != _vars_hash(settings) or not Inputs(**saved["inputs"]).unchanged():
        return None
    with translated_errors():
        adapter = _adapter(settings)
    return Session(settings.directory, adapter, lambda: _macros(adapter, saved))


def _adapter(settings: Settings) -> Any:
    from dbt.adapters.factory import get_adapter_class_by_name
    from dbt.config.runtime import load_profile
    from dbt.flags import set_flags
    from dbt.mp_context import get_mp_context
    from dbt_common.context import set_invocation_context

    set_invocation_context(os.environ)
    set_flags(SimpleNamespace(PROFILES_DIR=str(settings.profiles), LOG_CACHE_EVENTS=False))
    with contextlib.chdir(settings.directory):
        profile = load_profile(str(settings.directory), settings.vars, settings.profile, settings.target)
    profile.flags = {}
    skip_stack_walks()
    equip_connections()
    return get_adapter_class_by_name(profile.credentials.type)(profile, get_mp_context())


def _macros(adapter: Any, saved: dict[str, Any]) -> Macros:
    """The package's macros, in the part of dbt's context that reading uses."""
    from dbt.context.base import generate_base_context
    from dbt.context.exceptions_jinja import wrapped_exports
    from dbt_common.clients.jinja import CallableMacroGenerator

    cache_compiled_macros()
    context = generate_base_context({})
    macros = {
        name: CallableMacroGenerator(SimpleNamespace(name=name, macro_sql=sql, package_name="qgate"), context)
        for name, sql in saved["macros"].items()
    }

    def dispatch(name: str, _namespace: str) -> Any:
        return macros.get(f"{adapter.type()}__{name}") or macros[f"default__{name}"]

    context.update(
        qgate=macros,
        execute=True,
        graph={"nodes": saved["nodes"]},
        exceptions=wrapped_exports(None),
        api={"Relation": adapter.Relation},
        adapter=SimpleNamespace(
            dispatch=dispatch, execute=adapter.execute, commit=adapter.commit_if_has_connection
        ),
    )
    return macros
