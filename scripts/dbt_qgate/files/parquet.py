"""Reads Parquet files."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dbt_qgate.errors import InputError
from dbt_qgate.files.headers import name_columns
from dbt_qgate.files.table import BLOCK_ROWS, Block, Table


def read_parquet(path: Path, expected: Sequence[str]) -> Table:
    with _open(path) as file:
        columns = name_columns(str(path), file.schema_arrow.names, expected)
    if not columns:
        raise InputError(f"{path}: the file is empty: it has no columns. Ask for it again.")

    def blocks() -> Iterator[Block]:
        first = 1
        with _open(path) as file:
            for batch in file.iter_batches(BLOCK_ROWS):
                batch.validate(full=True)
                cells = [
                    _as_text(path, name, array) for name, array in zip(columns, batch.columns, strict=True)
                ]
                yield Block(cells, range(first, first + len(batch)))
                first += len(batch)

    return Table(path, columns, blocks, "row", "Parquet")


@contextmanager
def _open(path: Path) -> Iterator[Any]:
    import pyarrow.parquet  # Slow to import, and most files are not Parquet.

    try:
        with pyarrow.parquet.ParquetFile(path, pre_buffer=False, page_checksum_verification=True) as file:
            yield file
    except (pa.ArrowException, OSError, UnicodeDecodeError):
        raise InputError(
            f"{path}: the file is cut off or damaged, or is not Parquet. Ask for it again."
        ) from None


def _as_text(path: Path, name: str, array: pa.Array) -> pa.Array:
    kind = array.type
    if pa.types.is_dictionary(kind):
        return _as_text(path, name, array.dictionary_decode())
    if pa.types.is_nested(kind):
        return pa.array([None if item is None else _as_json(item) for item in array.to_pylist()], pa.string())
    if pa.types.is_decimal(kind):  # Arrow would write small ones with an exponent.
        return pa.array([None if item is None else f"{item:f}" for item in array.to_pylist()], pa.string())
    if pa.types.is_timestamp(kind):
        text = array.cast(pa.timestamp(kind.unit)).cast(pa.string())
        text = pc.replace_substring_regex(text, r"\.0+$|(\.\d*[1-9])0+$", r"\1")
        return pc.binary_join_element_wise(text, "Z", "") if kind.tz else text
    if getattr(kind, "extension_name", None) == "arrow.uuid":
        return pa.array([item and str(item) for item in array.to_pylist()], pa.string())
    try:
        return array.cast(pa.string())
    except pa.ArrowException:
        raise InputError(
            f"{path}: column {name} holds {kind} values that are not text. Leave it out."
        ) from None


def _as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), default=str)
