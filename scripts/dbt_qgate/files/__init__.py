"""Reads CSV, TSV, JSON Lines, JSON, xlsx and Parquet files as tables of text."""

import re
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

_UNREADABLE = {
    rb"\xd0\xcf\x11\xe0": "an .xls or password-protected workbook. Save it as a plain .xlsx or as CSV",
    rb"PK.{28}mimetype.*opendocument": "an OpenDocument file, such as .ods. Save it as .xlsx or as CSV",
    rb"\x1f\x8b": "compressed with gzip. Unpack it first",
    rb"%PDF-": "a PDF. Ask for the data as CSV or xlsx",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|II\*\0|MM\0\*|RIFF....WEBP|....ftypheic": "an image. Ask for CSV",
    rb"(?i)(\xef\xbb\xbf)?\s*<(\?xml|!doctype|html|table)\b": "HTML or XML. Save it as .xlsx or as CSV",
}


def open_table(
    path: Path | str, expected: Sequence[str] = (), encoding: str | None = None, columns: Sequence[str] = ()
) -> Table:
    """Opens a file and reads its header; the rows are read each time that they are asked for.

    Headers take the spelling of the `expected` names that they match, ignoring case and spacing.
    `columns` names those of a CSV file or a sheet that has no header.
    Raises InputError, here or while the rows are read, if the file is empty, undecodable or cut off.
    """
    path = Path(path)
    with open_bytes(path) as file:
        start = file.read(256)
    if not start:
        raise InputError(f"{path}: the file is empty. Ask for it again.")
    for signature, what in _UNREADABLE.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{path}: the file is {what}.")
    if start.startswith(b"PK\x03\x04"):
        return read_workbook(path, expected, columns)
    if start.startswith(b"PAR1") or path.suffix.lower() == ".parquet":
        return read_parquet(path, expected)
    if path.suffix.lower() in (".json", ".jsonl", ".ndjson"):
        return (read_json if path.suffix.lower() == ".json" else read_json_lines)(
            TextFile(path, encoding), expected
        )
    return read_delimited(TextFile(path, encoding), expected, columns)


def open_bytes(path: Path) -> BufferedReader:
    # A file is read more than once, which a pipe cannot be.
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: not a regular file. Save the data in a file and name that.")
    try:
        return path.open("rb")
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
