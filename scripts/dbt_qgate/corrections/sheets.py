"""Writes entries as CSV, xlsx or JSON Lines, so that a spreadsheet runs no cell and gives each one back."""

import json
import re
from collections.abc import Callable, Sequence
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from dbt_qgate.corrections.respelling import WORKBOOK_CELL_CHARACTERS
from dbt_qgate.errors import InputError
from dbt_qgate.output.saving import output_file

ENTRY_ID = "entry_id"
REASONS = "reasons"
PROBLEMS = "problems"

Rows = Sequence[Sequence[str | None]]

_WORKBOOK_ROWS = 1_048_575
_FORMULA_START = r"'*[=+\-@\t\r]"
_FORMULA = re.compile(rf"(?!-[0-9]+([.,][0-9]+)*\Z){_FORMULA_START}")
_NEEDS_QUOTES = re.compile(r'[",;\t|\r\n]|\A\Z|\A ')
# A spreadsheet reads _x0020_ as a space, unless its first character is itself written that way.
_NOT_IN_XML = re.compile(r"[\x01-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)")


def headers(names: Sequence[str]) -> list[str]:
    """The model's column names in a file, where they must stand apart from qgate's own."""
    taken = {ENTRY_ID, REASONS, PROBLEMS, *map(str.lower, names)}
    result = []
    for name in names:
        if name.lower() in (ENTRY_ID, REASONS, PROBLEMS):
            while name.lower() in taken:
                name = f"raw_{name}"
        result.append(name)
    return result


def writer_for(path: Path) -> Callable[[Path, Rows], None]:
    if (write := _WRITERS.get(path.suffix.lower())) is None:
        raise InputError(f"{path}: its ending names no format. End it with .csv, .xlsx or .jsonl.")
    return write


def write_sheet(path: Path, header: Sequence[str], rows: Rows) -> None:
    with output_file(path) as file:
        writer_for(path)(file, [header, *([cell and without_nul(cell) for cell in row] for row in rows)])


def without_nul(text: str) -> str:
    """No file that qgate reads may hold a NUL character."""
    return text.replace("\0", "\ufffd")


def without_guards(cells: pa.Array) -> pa.Array:
    """Takes off the apostrophe that a CSV export puts before a formula."""
    if not pc.any(pc.starts_with(cells, "'")).as_py():
        return cells
    return pc.replace_substring_regex(cells, f"^'({_FORMULA_START})", r"\1", max_replacements=1)


def _write_csv(path: Path, rows: Rows) -> None:
    # Before Python 3.12, the csv module cannot write NULL and empty text differently.
    def field(cell: str | None) -> str:
        if cell is None:
            return ""
        if _FORMULA.match(cell):
            cell = f"'{cell}"
        return '"' + cell.replace('"', '""') + '"' if _NEEDS_QUOTES.search(cell) else cell

    text = "".join(",".join(map(field, row)) + "\r\n" for row in rows)
    # Excel reads UTF-8 only after a byte-order mark.
    path.write_text(text, encoding="utf-8" if text.isascii() else "utf-8-sig", newline="")


def _write_json_lines(path: Path, rows: Rows) -> None:
    with path.open("w", encoding="utf-8") as file:
        for row in rows[1:]:
            file.write(json.dumps(dict(zip(rows[0], row, strict=True)), ensure_ascii=False) + "\n")


def _write_workbook(path: Path, rows: Rows) -> None:
    import openpyxl  # Slow to import.
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.utils import get_column_letter

    if len(rows) - 1 > _WORKBOOK_ROWS:
        raise InputError(f"a workbook holds {_WORKBOOK_ROWS:,} rows at most. Use a filter, or CSV.")
    workbook = openpyxl.Workbook(write_only=True)
    sheet = workbook.create_sheet("entries")
    sheet.freeze_panes = "B2"
    for number, cells in enumerate(zip(*rows[:100], strict=True), 1):
        column = sheet.column_dimensions[get_column_letter(number)]
        column.width = min(max(len(cell or "") for cell in cells) + 2, 50)

    def text_cell(text: str | None) -> WriteOnlyCell:
        cell = WriteOnlyCell(sheet)
        # In a cell formatted as text, a spreadsheet leaves alone what a person types, too.
        cell.number_format = "@"
        if text:
            text = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            # Excel counts in UTF-16, where an emoji is two characters.
            text = text.encode("utf-16-le")[: 2 * WORKBOOK_CELL_CHARACTERS].decode("utf-16-le", "ignore")
            cell.value = re.sub("[\ufffe\uffff]", "\ufffd", text)
            cell.data_type = "s"
        return cell

    for row in rows:
        sheet.append([text_cell(text) for text in row])
    workbook.save(path)


_WRITERS = {
    ".csv": _write_csv,
    ".jsonl": _write_json_lines,
    ".ndjson": _write_json_lines,
    ".xlsx": _write_workbook,
}
