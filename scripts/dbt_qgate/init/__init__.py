"""Starts a project or a gate, with suggestions drawn from a file or a model."""

import re
import shlex
import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dbt_qgate.errors import InputError
from dbt_qgate.expectations.compiler import compile_project
from dbt_qgate.expectations.document import EXPECTATIONS, read_document
from dbt_qgate.expectations.editing import with_gate
from dbt_qgate.expectations.layout import find_models, gate_line, read_layout
from dbt_qgate.files import open_table
from dbt_qgate.gates import Check
from dbt_qgate.init import scaffold
from dbt_qgate.init.draft import Draft
from dbt_qgate.init.from_file import ChooseKey, draft_from_file
from dbt_qgate.init.from_model import draft_from_model
from dbt_qgate.landing.totals import with_total_held
from dbt_qgate.output import cell, progress
from dbt_qgate.warehouse import Project

__all__ = ["Started", "init_file", "init_model"]

_NAME = re.compile(r"[A-Za-z_][A-Za-z0-9_]{0,39}")


@dataclass(frozen=True)
class Started:
    gate: str
    written: list[str]
    """The files that were made or added to, from the project's folder."""
    rows: int
    failed: int
    reasons: dict[str, int]
    expectations: str
    """The gate's lines in expectations.yml."""
    next_steps: list[str]
    reading: list[str]
    """How the file was read: its header, separator and encoding."""


def init_file(
    folder: Path | str,
    file: Path | str,
    name: str | None = None,
    *,
    key: Sequence[str] | ChooseKey = (),
    encoding: str | None = None,
    columns: Sequence[str] = (),
) -> Started:
    """Adds a gate for files like this one to the dbt project in `folder`, making one on SQLite if need be.

    The gate has a key only if `key` names one. It may be a function, which gets what is unique in the file.
    """
    folder, path = Path(folder).resolve(), Path(file).absolute()
    name = name or _name_after(path)
    if not _NAME.fullmatch(name):
        raise InputError("--name: use up to 40 letters, digits and underscores, and start with a letter.")
    meta = {"encoding": encoding, "file_columns": list(columns)}
    layout = read_layout(folder) if (folder / "dbt_project.yml").exists() else None
    if layout:
        files = scaffold.model_files(layout.model_paths[0], name, meta)
        models = find_models(layout)
        namesakes = [
            layout.shown(model) for stem in (name, f"quarantine_{name}") for model in models.get(stem, [])
        ]
        scaffold.refuse_existing(folder, sorted({*files, *namesakes}))
    else:
        files = scaffold.project_files(name) | scaffold.model_files("models", name, meta)
        scaffold.refuse_existing(folder, [*files, "packages.yml", "dependencies.yml", "warehouse.db"])
        if not (folder / ".gitignore").exists():
            files[".gitignore"] = scaffold.GITIGNORE
    _refuse_second_gate(folder, name)

    table = with_total_held(open_table(path, encoding=encoding, columns=columns))
    draft, found = draft_from_file(name, table, key, meta)
    expectations = with_gate(folder, name, draft.text(found))
    written = scaffold.install_package(layout) if layout else []
    written += scaffold.write_new(folder, files) + scaffold.write_expectations(folder, expectations)
    written += scaffold.install_package(read_layout(folder))
    written += compile_project(folder).written
    steps = [shlex.join(["qgate", "run", name, str(file)]), "dbt build"]
    return _started(draft, found, written, steps, cell(f"Read {path.name}: {table.reading}."), *table.notes)


def init_model(project: Project, model: str) -> Started:
    """Drafts the gate of an existing model. The model is left as it is: `next_steps` has its new line."""
    folder = project.directory
    layout = read_layout(folder)
    if not (paths := find_models(layout).get(model)):
        raise InputError(f"{model} is neither a file nor a model under {', '.join(layout.model_paths)}.")
    _refuse_second_gate(folder, model)
    written = scaffold.install_package(layout)
    with progress(f"Drafting a gate from {model}"), project.session() as session:
        draft, found, other_tests = draft_from_model(session, model)
    written += scaffold.write_expectations(folder, with_gate(folder, model, draft.text(found)))

    steps = [f"Add this line at the top of {layout.shown(paths[0])}: {gate_line(model)}"]
    if re.search(rb"materialized\s*=", paths[0].read_bytes()):
        steps.append("Remove `materialized` from its config(): the gate sets it.")
    if other_tests:
        steps.append(f"These tests have no rule yet: {', '.join(other_tests)}")
    return _started(draft, found, written, [*steps, f"qgate run {model}"])


def _started(draft: Draft, found: Check, written: list[str], steps: list[str], *reading: str) -> Started:
    return Started(
        draft.name, written, found.rows, found.failed, found.reasons, draft.text(found), steps, [*reading]
    )


def _name_after(path: Path) -> str:
    plain = unicodedata.normalize("NFKD", path.stem).encode("ascii", "ignore").decode()
    name = re.sub(r"[^a-z0-9]+", "_", plain.lower()).strip("_")
    return (name if name[:1].isalpha() else f"file_{name}")[:40].rstrip("_")


def _refuse_second_gate(folder: Path, name: str) -> None:
    if (folder / EXPECTATIONS).exists() and name in read_document(folder).gates:
        raise InputError(f"{EXPECTATIONS} has a gate {name} already. Edit it there.")
