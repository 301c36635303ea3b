"""Runs inside dbt before it parses: compiles the gates, and equips its connections."""

from pathlib import Path
from typing import Any

import click
from dbt.plugins.manager import dbtPlugin

from dbt_qgate.errors import InputError
from dbt_qgate.expectations.document import EXPECTATIONS, read_document
from dbt_qgate.expectations.generated import are_current, generated_files
from dbt_qgate.expectations.layout import Layout, check_models, check_package_version
from dbt_qgate.warehouse.engines import equip_connections
from dbt_qgate.warehouse.failures import keep_rows_out_of_errors
from dbt_qgate.warehouse.start_up import cache_compiled_macros, spare_modules_from_collection

# These must work while the gates are broken or the package is not installed yet.
_COMMANDS_THAT_DO_NOT_PARSE = {"clean", "debug", "deps", "init", "serve"}
_IN_EVERY_GATE = "qgate.check_model(spec)"


class QgatePlugin(dbtPlugin):  # type: ignore[misc]
    def initialize(self) -> None:
        context = click.get_current_context(silent=True)
        state = context.obj if context and isinstance(context.obj, dict) else {}
        if "project" not in state or state["flags"].WHICH in _COMMANDS_THAT_DO_NOT_PARSE:
            return
        project = state["project"]
        layout = Layout(
            root=Path(project.project_root),
            name=project.project_name,
            macro_paths=project.macro_paths,
            model_paths=project.model_paths,
            packages_path=project.packages_install_path,
        )
        if layout.package_dir is None:
            if generated_files(layout):
                raise InputError(
                    "This project has gates, but the dbt package qgate is not installed. "
                    "List it in packages.yml and run `dbt deps`."
                )
            return
        equip_connections()
        keep_rows_out_of_errors()
        cache_compiled_macros()
        spare_modules_from_collection()
        _parse_anew_for_a_new_gate()
        _compile_if_needed(layout)
        if state.get("manifest") is not None and not _has_current_gates(state["manifest"], layout):
            state["manifest"] = None  # dbtRunner(manifest=...) would skip parsing, and run the old rules.


def _compile_if_needed(layout: Layout) -> None:
    files = generated_files(layout)
    if (layout.root / EXPECTATIONS).exists():
        document = read_document(layout.root)
        if are_current(files, document):
            check_package_version(layout)
            check_models(layout, document)
            return
    elif not files:
        return
    from dbt_qgate.expectations.compiler import compile_layout  # Slow to import, and seldom needed.

    compile_layout(layout)


def _parse_anew_for_a_new_gate() -> None:
    """A model that called its gate before the macro existed has no edge to it, so dbt would not reread it."""
    from dbt.parser.manifest import ManifestLoader

    skip_plain = ManifestLoader.skip_partial_parsing_because_of_macros
    if skip_plain.__module__ == __name__:
        return

    def skip_partial_parsing(loader: Any) -> bool:
        added = loader.partial_parser.file_diff["added"] if loader.partial_parser else []
        texts = (loader.manifest.files[file].contents or "" for file in added)
        return bool(skip_plain(loader)) or any(_IN_EVERY_GATE in text for text in texts)

    ManifestLoader.skip_partial_parsing_because_of_macros = skip_partial_parsing


def _has_current_gates(manifest: Any, layout: Layout) -> bool:
    parsed = {
        macro.name.removeprefix("gate_"): macro.macro_sql
        for macro in manifest.macros.values()
        if macro.package_name == layout.name and _IN_EVERY_GATE in macro.macro_sql
    }
    files = generated_files(layout)
    return parsed.keys() == files.keys() and all(parsed[gate] in text for gate, text in files.items())
