"""Reads a history kept outside the warehouse: a file of `gate,rows,failed`, oldest first."""

import unicodedata
from collections.abc import Iterable
from pathlib import Path

from dbt_qgate.errors import InputError
from dbt_qgate.expectations.spec.problems import suggest
from dbt_qgate.files import Row, Table, open_table, spelling
from dbt_qgate.gates.drift import PastBatch

COLUMNS = ("gate", "rows", "failed")
_LARGEST_COUNT = 10**15


def read_history(
    path: Path, gate: str | None, known: Iterable[str], encoding: str | None
) -> dict[str, list[PastBatch]]:
    """The batches of each gate in the file, or of one. A name takes the case that it has in `known`."""
    table = open_table(path, COLUMNS, encoding)
    if lacking := [name for name in COLUMNS if name not in table.columns]:
        raise InputError(
            f"{path}: no column {', '.join(lacking)}. A history's header is: {','.join(COLUMNS)}"
        )
    lines = list(table.rows())
    if not lines:
        raise InputError(f"{path}: the file has no batches. Add one line for each, oldest first.")
    spellings = {_folded(name): name for name in known}
    names = [spellings.setdefault(_folded(name), name) for name in (_name(table, row) for row in lines)]
    history: dict[str, list[PastBatch]] = {name: [] for name in names}
    counts = zip(_counts(table, lines, "rows"), _counts(table, lines, "failed"), strict=True)
    for name, row, (rows, failed) in zip(names, lines, counts, strict=True):
        if failed > rows:
            raise InputError(f"{table.place(row.line)}: failed ({failed:,}) is more than rows ({rows:,}).")
        if rows:
            history[name].append(PastBatch(f"line {row.line}", rows, failed))
    if not gate:
        return history
    if (name := spellings.get(_folded(gate), gate)) not in history:
        raise InputError(f'{path}: no line is of the gate "{gate}". {suggest(gate, history, "gates")}')
    return {name: history[name]}


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _name(table: Table, row: Row) -> str:
    if not (name := (row.values["gate"] or "").strip()):
        cause = "the cells do not fit the header" if row.malformed else "the gate's name is missing"
        raise InputError(f"{table.place(row.line)}: {cause}.")
    return name


def _counts(table: Table, lines: list[Row], column: str) -> list[int]:
    """The one way to read the whole column as counts. `1.250` can only be 1250, but `1.000` may be 1."""
    readings: dict[spelling.Marks, list[int]] = {marks: [] for marks in spelling.MARKS}
    for row in lines:
        found = {marks: _count(row.values[column] or "", marks) for marks in readings}
        for marks, count in found.items():
            if count is None:
                del readings[marks]
            else:
                readings[marks].append(count)
        if not readings:
            raise InputError(f"{table.place(row.line)}: {column} must be a whole number, such as 1250.")
    for row, *counts in zip(lines, *readings.values(), strict=True):
        if len(set(counts)) > 1:
            raise InputError(
                f"{table.place(row.line)}: {column} may be {min(counts)} or {max(counts)}. "
                "Write it in plain digits."
            )
    return next(iter(readings.values()))


def _count(cell: str, marks: spelling.Marks) -> int | None:
    number = spelling.read_number(cell.strip(), marks)
    return (
        int(number) if number is not None and number.is_integer() and 0 <= number < _LARGEST_COUNT else None
    )
