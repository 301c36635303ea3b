"""Reads a history kept outside the warehouse: a file of `gate,rows,failed`, oldest first."""

import re
from pathlib import Path

from dbt_qgate.errors import InputError
from dbt_qgate.files import Row, Table, open_table
from dbt_qgate.spec.problems import suggest
from dbt_qgate.thresholds.advice import PastBatch

COLUMNS = ("gate", "rows", "failed")


def read_history(
    path: Path, gate: str | None = None, encoding: str | None = None
) -> dict[str, list[PastBatch]]:
    """The batches of each gate in the file, or of one."""
    table = open_table(path, COLUMNS, encoding)
    if lacking := [name for name in COLUMNS if name not in table.columns]:
        raise InputError(
            f"{path}: no column {', '.join(lacking)}. A history's header is: {','.join(COLUMNS)}"
        )
    history: dict[str, list[PastBatch]] = {}
    for row in table.rows():
        if not (name := (row.values["gate"] or "").strip()):
            cause = "the cells do not fit the header" if row.malformed else "the gate's name is missing"
            raise InputError(f"{table.place(row.line)}: {cause}.")
        rows, failed = _count(table, row, "rows"), _count(table, row, "failed")
        if failed > rows:
            raise InputError(f"{table.place(row.line)}: failed ({failed:,}) is more than rows ({rows:,}).")
        batches = history.setdefault(name, [])
        if rows:
            batches.append(PastBatch(f"line {row.line}", rows, failed))
    if not history:
        raise InputError(f"{path}: the file has no batches. Add one line for each, oldest first.")
    if gate and gate not in history:
        raise InputError(f'{path}: no line is of the gate "{gate}". {suggest(gate, history, "gates")}')
    return {gate: history[gate]} if gate else history


def _count(table: Table, row: Row, column: str) -> int:
    # A data frame saves 12 as 12.0. More zeros may be a group of thousands, so they are not guessed at.
    if not (match := re.fullmatch(r"\s*([0-9]{1,15})([.,]00?)?\s*", row.values[column] or "")):
        raise InputError(
            f"{table.place(row.line)}: {column} must be a whole number in plain digits, such as 1250."
        )
    return int(match[1])
