"""Tells when a file is the export of another gate."""

from pathlib import Path

from dbt_qgate.corrections.sheets import ENTRY_ID
from dbt_qgate.errors import InputError
from dbt_qgate.files import open_table
from dbt_qgate.warehouse import Project
from dbt_qgate.warehouse.state import readable_gate

_TRIED_IDS = 50


def refuse_another_gates_export(project: Project, gate: str, path: Path, encoding: str | None) -> None:
    """For a file that posted nothing. Any other advice about it would lead astray."""
    if not (ids := _first_ids(path, encoding)):
        return
    with project.reader() as session:
        for name in sorted((node["name"] for node in session.call("gate_nodes")), key=gate.__ne__):
            found = readable_gate(session, name)
            if session.call("count_entries", found, session.call("is_selected", found, {"ids": ids}), 1):
                if name == gate:
                    return
                raise InputError(
                    f"{path}: it is an export of {name}, not of {gate}. "
                    f"Nothing was posted. Post it to {name}."
                ) from None


def _first_ids(path: Path, encoding: str | None) -> list[str]:
    try:
        table = open_table(path, [ENTRY_ID], encoding)
        block = next(iter(table.checked_blocks()), None) if ENTRY_ID in table.columns else None
    except InputError:
        return []
    cells = block.cells[table.columns.index(ENTRY_ID)][:_TRIED_IDS].to_pylist() if block else []
    return [each.strip().lower() for each in cells if each and each.strip().isalnum()]
