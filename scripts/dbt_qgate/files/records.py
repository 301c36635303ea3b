"""Reads JSON Lines and JSON. Numbers stay as they were written, and nested values stay JSON."""

import json
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits
from dbt_qgate.files.headers import match_names, name_columns
from dbt_qgate.files.table import Row, Table, blocks_of
from dbt_qgate.files.text import TextFile, cut_off


class _Number(str):
    """A number's own spelling."""

    __slots__ = ()


class _Object(list[tuple[str, Any]]):
    """An object's pairs, so that a repeated key is not lost."""

    __slots__ = ()


_DECODER = json.JSONDecoder(
    parse_int=_Number, parse_float=_Number, parse_constant=_Number, object_pairs_hook=_Object, strict=False
)

_Records = Iterator[tuple[int, Any, str | None]]
"""Each record's place, its value, and its line if it has one."""


def read_json_lines(file: TextFile, expected: Sequence[str]) -> Table:
    if next((piece.lstrip()[:1] for piece in file.pieces() if piece.strip()), b"") == b"[":
        return read_json(file, expected, may_be_lines=False)
    return _table(file, expected, lambda: _lines(file), "line")


def read_json(file: TextFile, expected: Sequence[str], may_be_lines: bool = True) -> Table:
    path = file.path
    if path.stat().st_size > limits.JSON_BYTES:
        raise _too_large(path, f"{limits.JSON_BYTES // limits.MIB} MiB")
    text = b"".join(file.pieces()).decode()
    if sum(map(text.count, ",[{")) > limits.JSON_VALUES:
        raise _too_large(path, f"{limits.JSON_VALUES:,} values")
    if not text.strip():
        raise InputError(f"{path}: the file is empty. Ask for it again.")
    try:
        document = _DECODER.decode(text)
    except json.JSONDecodeError as error:
        if (
            may_be_lines
            and error.msg == "Extra data"
            and text.lstrip().partition("\n")[0].rstrip()[-1] == "}"
        ):
            return read_json_lines(file, expected)
        if error.pos >= len(text.rstrip()) or error.msg.startswith("Unterminated"):
            raise cut_off(path, error.lineno, "in the middle of the JSON document") from None
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: not valid JSON ({error.msg}). Correct it."
        ) from None
    except RecursionError:
        raise InputError(f"{path}: the JSON is nested too deeply. Flatten it.") from None
    records = _list_of_records(path, document, expected)
    return _table(file, expected, lambda: ((n, r, None) for n, r in enumerate(records, 1)), "record")


def _too_large(path: Path, limit: str) -> InputError:
    return InputError(
        f"{path}: over the limit of {limit} for a JSON document. Save it as JSON Lines (.jsonl)."
    )


def _list_of_records(path: Path, document: Any, expected: Sequence[str]) -> list[Any]:
    if not isinstance(document, _Object):
        return document if isinstance(document, list) else []
    keys = match_names([key for key, _ in document], expected)
    lists = {
        key: value
        for key, (_, value) in zip(keys, document, strict=True)
        if key not in expected and type(value) is list and any(isinstance(item, _Object) for item in value)
    }
    if len(lists) > 1:
        raise InputError(f"{path}: holds several lists of records ({', '.join(lists)}). Save one a file.")
    return next(iter(lists.values()), [document])


def _lines(file: TextFile) -> _Records:
    lines = (line for piece in file.pieces() for line in piece.splitlines(keepends=True))
    for number, line in enumerate(lines, 1):
        text = line.decode().rstrip("\r\n")
        if not text.strip():
            continue
        try:
            value = _DECODER.decode(text)
        except (json.JSONDecodeError, RecursionError):
            if not line.endswith((b"\n", b"\r")):
                raise cut_off(file.path, number, "in the middle of a record") from None
            value = None
        yield number, value, text


def _table(file: TextFile, expected: Sequence[str], records: Callable[[], _Records], unit: str) -> Table:
    # Any record may bring a new key, so the columns take a pass of their own.
    path = file.path
    spellings: dict[str, str] = {}
    keys: dict[str, str] = {}
    for number, record, _ in records():
        for key, _ in record if isinstance(record, _Object) else ():
            if key not in keys:
                keys[key] = spellings.setdefault(" ".join(key.split()).casefold(), key)
        if len(spellings) > limits.COLUMNS:
            name_columns(f"{path}, {unit} {number}", list(spellings), expected)
    if not keys:
        raise InputError(f"{path}: the file is empty: it has no JSON objects with keys. Ask for it again.")
    columns = name_columns(str(path), list(spellings.values()), expected)
    names = dict(zip(spellings.values(), columns, strict=True))
    column_of = {key: names[spelling] for key, spelling in keys.items()}

    def rows() -> Iterator[Row]:
        for number, record, line in records():
            try:
                row = _row(number, record, line, columns, column_of)
            except (RecursionError, UnicodeEncodeError):
                raise InputError(
                    f"{path}, {unit} {number}: a value is nested too deeply, or holds half of a "
                    "\\u surrogate pair. Correct it."
                ) from None
            yield row

    return Table(
        path, columns, lambda: blocks_of(columns, rows()), unit, f"JSON in {file.encoding}", file.notes
    )


def _row(number: int, record: Any, line: str | None, columns: list[str], column_of: dict[str, str]) -> Row:
    if isinstance(record, _Object):
        values = {column_of[key]: _cell(value) for key, value in record}
        if len(values) == len(record):
            absent = [name for name in columns if name not in values] if len(values) < len(columns) else []
            return Row(number, values, kinds=dict.fromkeys(absent, "absent"))
    return Row(number, {}, malformed=line or _cell(_as_json(record)))


def _cell(value: Any) -> str | None:
    if value is None:
        return None
    text = value if isinstance(value, str) else _as_json(value)
    if not text.isascii():
        text.encode()  # Raises on half of a surrogate pair, while the record's place is known.
    return text


def _as_json(value: Any) -> str:
    if isinstance(value, _Number):
        return value
    if isinstance(value, _Object):
        return "{" + ",".join(f"{_as_json(key)}:{_as_json(item)}" for key, item in value) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_as_json, value)) + "]"
    return json.dumps(value, ensure_ascii=False)
