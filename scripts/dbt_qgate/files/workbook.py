"""Reads xlsx workbooks."""

import csv
import datetime
import io
import re
import warnings
import zipfile
import zlib
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from decimal import Decimal
from itertools import islice
from pathlib import Path
from typing import Any

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits
from dbt_qgate.files.headers import SAMPLE_ROWS, Header, find_header
from dbt_qgate.files.table import Row, Table, blocks_of

_Cell = tuple[str | None, str | None]
"""A cell's text, and what it was if it was not text."""

_ESCAPED_CONTROL = re.compile(r"_x(00[0-9A-Fa-f]{2})_")
_BAD_ARCHIVE = (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError)
_BAD_CONTENT = (SyntaxError, LookupError, ValueError, TypeError)


def read_workbook(path: Path, expected: Sequence[str]) -> Table:
    with _open(path) as workbook:
        title, header = _choose_sheet(path, workbook, expected)
    unit = f"sheet {title}, row"
    columns = header.names(f"{path}, {unit} {header.index + 1}", expected)
    named = dict(zip(header.used, columns, strict=True))

    def rows() -> Iterator[Row]:
        with _open(path) as workbook, closing(_formulas(path, title)) as formulas:
            sheet = enumerate(_cells(workbook[title], formulas), 1)
            for number, cells in islice(sheet, header.index + 1, None):
                filled = [at for at, (text, _) in enumerate(cells) if text and not text.isspace()]
                if not all(at in named for at in filled):
                    yield Row(number, {}, malformed=_as_line([text for text, _ in cells[: filled[-1] + 1]]))
                elif filled:
                    here = [(name, *cells[at]) for at, name in named.items() if at < len(cells)]
                    kinds = {name: kind for name, _, kind in here if kind}
                    yield Row(number, {name: text for name, text, _ in here}, kinds=kinds)

    return Table(path, columns, lambda: blocks_of(columns, rows()), unit)


@contextmanager
def _open(path: Path, results: bool = True) -> Iterator[Any]:
    import openpyxl  # Slow to import, and most files are not workbooks.

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_WORKBOOK_BYTES:
                raise InputError(
                    f"{path}: unpacked, the workbook is over the limit of "
                    f"{limits.UNPACKED_WORKBOOK_BYTES // limits.MIB:,} MiB. Save the sheet as CSV."
                )
        # Its warnings are about styles and extensions, or quote a cell.
        warnings.filterwarnings("ignore", module="openpyxl")
        with (
            path.open("rb") as file,
            closing(
                openpyxl.load_workbook(file, read_only=True, data_only=results, keep_links=False)
            ) as workbook,
        ):
            yield workbook
    except (*_BAD_ARCHIVE, *_BAD_CONTENT):
        raise InputError(
            f"{path}: the file is cut off or damaged, or is not an xlsx workbook. "
            "Ask for it again, or save it as xlsx or CSV."
        ) from None


def _choose_sheet(path: Path, workbook: Any, expected: Sequence[str]) -> tuple[str, Header]:
    """The one visible sheet that holds the table. Covers and notes may stand beside it."""
    found: dict[tuple[int, bool, bool], list[tuple[str, Header]]] = {}
    for sheet in workbook.worksheets:
        if sheet.sheet_state != "visible":
            continue
        rows = [[text or "" for text, _ in cells] for cells in islice(_cells(sheet), SAMPLE_ROWS)]
        width = max(map(len, rows), default=0)
        if header := find_header([row + [""] * (width - len(row)) for row in rows], expected):
            has_rows = any(map(any, rows[header.index + 1 :]))
            found.setdefault((header.matches, has_rows, len(header.used) > 1), []).append(
                (sheet.title, header)
            )
    if not found:
        raise InputError(f"{path}: the workbook is empty. Ask for it again.")
    best = found[max(found)]
    if len(best) > 1:
        titles = ", ".join(title for title, _ in best)
        raise InputError(f"{path}: several sheets hold a table ({titles}). Save each as a file of its own.")
    return best[0]


def _cells(sheet: Any, formulas: Iterable[tuple[int, Any]] = ()) -> Iterator[list[_Cell]]:
    sheet.reset_dimensions()  # Some programs record a wrong size, which would hide rows.
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = [_text_and_kind(cell) for cell in row]
        # A formula that no spreadsheet has worked out looks like an empty cell with a style.
        if any(cell.value is None and cell.data_type == "n" and hasattr(cell, "row") for cell in row):
            written = next((row for at, row in formulas if at == number), ())
            for at, cell in enumerate(written):
                if cell.data_type == "f" and row[at].value is None and row[at].data_type == "n":
                    cells[at] = getattr(cell.value, "text", None) or str(cell.value), "formula"
        yield cells


def _formulas(path: Path, title: str) -> Generator[tuple[int, Any]]:
    """The sheet's numbered rows with formulas in place of results. It is opened only if they are read."""
    with _open(path, results=False) as workbook:
        workbook[title].reset_dimensions()
        yield from enumerate(workbook[title].iter_rows(), 1)


def _text_and_kind(cell: Any) -> _Cell:
    value = cell.value
    if value is None:
        return None, None
    if isinstance(value, str):
        text = _ESCAPED_CONTROL.sub(lambda match: chr(int(match[1], 16)), value)
        return text, "error" if cell.data_type == "e" else None
    if isinstance(value, bool):
        return str(value).lower(), "boolean"
    if isinstance(value, int | float):
        # A spreadsheet keeps 15 digits; the rest of a float is binary noise.
        text = str(value) if isinstance(value, int) else format(Decimal(f"{value:.15g}"), "f")
        padded = text.isdigit() and not cell.number_format.strip("0")
        return text.zfill(len(cell.number_format)) if padded else text, "number"
    is_midnight = isinstance(value, datetime.datetime) and value.time() == datetime.time()
    return str(value.date() if is_midnight and "h" not in cell.number_format.lower() else value), "date"


def _as_line(cells: list[str | None]) -> str:
    line = io.StringIO()
    csv.writer(line).writerow(cells)
    return line.getvalue().removesuffix("\r\n")
