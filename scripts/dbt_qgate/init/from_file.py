"""Drafts a gate from a file, and counts what it would hold in a scratch project."""

import tempfile
from collections.abc import Callable, Mapping, Sequence
from itertools import islice
from pathlib import Path

from dbt_qgate import gates
from dbt_qgate.errors import InputError
from dbt_qgate.expectations.layout import read_layout
from dbt_qgate.files import Table, match_names
from dbt_qgate.init import scaffold
from dbt_qgate.init.draft import Draft
from dbt_qgate.init.suggest import possible_keys, sample_size, suggest_gate
from dbt_qgate.output import cell
from dbt_qgate.warehouse import Project

ChooseKey = Callable[[list[list[str]]], Sequence[str]]


def draft_from_file(
    name: str, table: Table, key: Sequence[str] | ChooseKey, meta: Mapping[str, object]
) -> tuple[Draft, gates.Check]:
    rows = list(islice((row for row in table.rows() if row.malformed is None), sample_size(table.columns)))
    sample = {column: [row.values[column] for row in rows] for column in table.columns}
    native = {column for row in rows for column, kind in row.kinds.items() if kind == "number"}
    if callable(key):
        key = key(candidates) if (candidates := possible_keys(sample)) else []
    draft = suggest_gate(name, sample, _key_columns(table, key), native, table.separator == ";")

    # Every engine gives the same verdicts, so SQLite's counts hold for any project.
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        folder = Path(scratch)
        scaffold.write_new(folder, scaffold.project_files(name) | scaffold.model_files("models", name, meta))
        scaffold.install_package(read_layout(folder))
        scaffold.write_expectations(folder, f"gates:\n{draft.text()}")
        return draft, gates.check(Project(folder, folder, "dev", profile=f"{name}_project"), name, table.path)


def _key_columns(table: Table, key: Sequence[str]) -> list[str]:
    given = [key] if isinstance(key, str) else key
    parts = [part for text in given for part in ([text] if text in table.columns else text.split(","))]
    names = match_names(list(dict.fromkeys(map(str.strip, parts))), table.columns)
    if unknown := [name for name in names if name not in table.columns]:
        raise InputError(
            cell(f"--key: {table.path.name} has no column {unknown[0]}. It has: {', '.join(table.columns)}")
        )
    return names
