"""Reads CSV, TSV, JSON Lines, JSON, xlsx and Parquet files as tables of text."""

from collections.abc import Sequence
from io import BufferedReader
from pathlib import Path

from dbt_qgate.errors import InputError
from dbt_qgate.files.delimited import read_delimited
from dbt_qgate.files.headers import match_names
from dbt_qgate.files.parquet import read_parquet
from dbt_qgate.files.records import read_json, read_json_lines
from dbt_qgate.files.table import MALFORMED, Row, Table
from dbt_qgate.files.text import TextFile
from dbt_qgate.files.workbook import read_workbook

__all__ = ["MALFORMED", "Row", "Table", "match_names", "open_bytes", "open_table"]

_BY_SIGNATURE = {b"PK\x03\x04": read_workbook, b"PAR1": read_parquet}
_BY_SUFFIX = {".json": read_json, ".jsonl": read_json_lines, ".ndjson": read_json_lines}
_UNREADABLE = {
    b"\xd0\xcf\x11\xe0": "an .xls or password-protected workbook. Save it as a plain .xlsx or as CSV",
    b"\x1f\x8b": "compressed with gzip. Unpack it first",
    b"%PDF-": "a PDF. Ask for the data as CSV or xlsx",
}


def open_table(path: Path | str, expected: Sequence[str] = (), encoding: str | None = None) -> Table:
    """Opens a file and reads its header; the rows are read each time that they are asked for.

    Headers take the spelling of the `expected` names that they match, ignoring case and spacing.
    A text file that is neither Unicode nor Windows-1252 needs its `encoding`.
    Raises InputError, here or while the rows are read, if the file is empty, undecodable or cut off.
    """
    path = Path(path)
    with open_bytes(path) as file:
        start = file.read(8)
    if not start:
        raise InputError(f"{path}: the file is empty. Ask for it again.")
    for signature, what in _UNREADABLE.items():
        if start.startswith(signature):
            raise InputError(f"{path}: the file is {what}.")
    suffix = path.suffix.lower()
    if start[:4] in _BY_SIGNATURE or suffix == ".parquet":
        return _BY_SIGNATURE.get(start[:4], read_parquet)(path, expected)
    return _BY_SUFFIX.get(suffix, read_delimited)(TextFile(path, encoding), expected)


def open_bytes(path: Path) -> BufferedReader:
    # A file is read more than once, which a pipe cannot be.
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: not a regular file. Save the data in a file and name that.")
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
