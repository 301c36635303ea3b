"""Reads the table in an xlsx workbook."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from pathlib import Path

from dbt_qgate.errors import InputError
from dbt_qgate.files.headers import SAMPLE_ROWS, Header, find_header
from dbt_qgate.files.table import Row, Table, as_line, blocks_of
from dbt_qgate.files.xlsx import Workbook


def read_workbook(path: Path, expected: Sequence[str], given: Sequence[str]) -> Table:
    workbook = Workbook(path)
    title, header = _choose_sheet(workbook, expected, given)
    unit = f"sheet {title}, row"
    columns = header.names(f"{path}, {unit} {header.index + 1}", expected)
    named = dict(zip(header.used, columns, strict=True))

    def rows() -> Iterator[Row]:
        for number, cells in workbook.rows(title):
            filled = [at for at, (text, _) in cells.items() if text.strip() and number > header.index + 1]
            if not all(at in named for at in filled):
                yield Row(number, {}, as_line(cells.get(at, [""])[0] for at in range(max(filled) + 1)))
            elif filled:
                here = [(name, *cells[at]) for at, name in named.items() if at in cells]
                kinds = {name: kind for name, _, kind in here if kind}
                yield Row(number, {name: text for name, text, _ in here}, kinds=kinds)

    reading = f"sheet {title}, " + (
        f"the header in row {header.index + 1}" if header.index >= 0 else "no header"
    )
    return Table(path, columns, lambda: blocks_of(columns, rows()), unit, reading)


def _choose_sheet(workbook: Workbook, expected: Sequence[str], given: Sequence[str]) -> tuple[str, Header]:
    """The one visible sheet that holds the table. Covers and notes may stand beside it."""
    found: dict[tuple[int, bool, bool], dict[str, Header]] = {}
    for title in workbook.sheets:
        top = dict(takewhile(lambda row: row[0] <= SAMPLE_ROWS, workbook.rows(title)))
        width = max((at + 1 for cells in top.values() for at in cells), default=0)
        rows = [[top.get(n + 1, {}).get(at, [""])[0] for at in range(width)] for n in range(SAMPLE_ROWS)]
        if header := find_header(rows, expected, given):
            has_rows = any(map(any, rows[header.index + 1 :]))
            found.setdefault((header.matches, has_rows, len(header.used) > 1), {})[title] = header
    if not found:
        raise InputError(f"{workbook.path}: the workbook is empty. Ask for it again.")
    if len(best := found[max(found)]) > 1:
        raise InputError(
            f"{workbook.path}: several sheets hold a table ({', '.join(best)}). Save one a file."
        )
    return best.popitem()
