"""Corrections as a person hands them in: a file, or cells in memory."""

import difflib
import re
import zipfile
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc

from dbt_qgate.corrections.sheets import ENTRY_ID, PROBLEMS, REASONS, headers, without_guards
from dbt_qgate.errors import InputError
from dbt_qgate.files import MALFORMED, Row, Table, match_names, open_table
from dbt_qgate.files.table import Block, blocks_of
from dbt_qgate.output import cell
from dbt_qgate.warehouse.state import Gate

Column = dict[str, Any]
"""A column of the macros' `gate` dict."""

_NOTES = re.compile(r"(?i)note|comment|remark|memo|^column_[0-9]+$|^unnamed: [0-9]+$")
_EXACT_SUFFIXES = (".json", ".jsonl", ".ndjson", ".parquet")


@dataclass
class Lines:
    table: Table
    columns: dict[str, Column]
    """The gate's columns that it has, by their names in it."""
    confirmed: Collection[str]
    """The gate's columns in which the person means each change, even to a cell that did not fail."""
    ignored: list[str] = field(default_factory=list)
    loose: bool = True
    """It cannot tell NULL from empty text."""
    from_a_sheet: bool = False
    guarded: bool = False
    """Its formulas may stand behind an apostrophe."""
    kinds: dict[int, Mapping[str, str]] = field(default_factory=dict)
    """`Row.kinds` by line, once `batches` has been read."""

    def batches(self) -> Iterator[pa.RecordBatch]:
        """The rows, in the columns of the macro `stage_corrections`."""
        for block in self.table.checked_blocks():
            cells = dict(zip(self.table.columns, block.cells, strict=True))
            nulls = pa.nulls(len(block.lines), pa.string())
            ids = pc.utf8_trim_whitespace(cells.get(ENTRY_ID, nulls))
            unreadable = ["yes" if at in block.malformed else None for at in range(len(nulls))]
            arrays = {
                "line": pa.array(block.lines, pa.int64()),
                "entry_id": pc.if_else(pc.equal(ids, ""), nulls, pc.ascii_lower(ids)),
                "absent": self._absent(block) if any(block.kinds) else nulls,
                "unreadable": pa.array(unreadable, pa.string()),
            }
            for name, column in self.columns.items():
                arrays[f"c{column['index']}"] = without_guards(cells[name]) if self.guarded else cells[name]
            yield pa.record_batch(arrays)

    def _absent(self, block: Block) -> pa.Array:
        self.kinds.update(
            (line, kinds) for line, kinds in zip(block.lines, block.kinds, strict=True) if kinds
        )
        indexes = {name: str(column["index"]) for name, column in self.columns.items()}
        absent = (
            ",".join(indexes.get(name, "") for name, kind in kinds.items() if kind == "absent") or None
            for kinds in block.kinds
        )
        return pa.array(absent, pa.string())


def lines_of_file(gate: Gate, path: Path, also: Sequence[str], as_typed: bool, encoding: str | None) -> Lines:
    known = dict(zip(headers([column["name"] for column in gate["columns"]]), gate["columns"], strict=True))
    table = open_table(path, [ENTRY_ID, REASONS, *known], encoding)
    columns = {name: known[name] for name in table.columns if name in known and name != MALFORMED}
    unknown = [name for name in table.columns if name not in (ENTRY_ID, REASONS, PROBLEMS, *known)]
    key = [name for name, column in known.items() if column["in_key"]]
    if ENTRY_ID not in table.columns and (not key or not set(key) <= set(columns)):
        other = f", and not the key ({', '.join(key)})" if key else ", which a ledger's corrections need"
        raise InputError(
            f"{path}: it has no column {ENTRY_ID}{other}. Start from: qgate export {gate['name']} -o FILE"
        )
    lacking = [name for name, column in known.items() if name not in columns and column in gate["content"]]
    _check_unknown(str(path), unknown, [name for name in lacking if name != MALFORMED])
    is_sheet = path.suffix.lower() not in _EXACT_SUFFIXES
    guarded = is_sheet and not zipfile.is_zipfile(path)
    confirmed = [known[name]["name"] for name in known] if as_typed else _column_names(gate, also)
    return Lines(table, columns, confirmed, unknown, is_sheet, is_sheet and not as_typed, guarded)


def lines_of_cells(gate: Gate, corrections: Mapping[str, Mapping[str, str | None]]) -> Lines:
    known = {column["name"]: column for column in gate["columns"]}
    own = dict(zip(known, headers(list(known)), strict=True))
    given = list(dict.fromkeys(name for cells in corrections.values() for name in cells))
    spelled = dict(zip(given, _column_names(gate, given), strict=True))
    columns = {own[name]: known[name] for name in spelled.values() if name != MALFORMED}

    def rows() -> Iterable[Row]:
        for line, (entry_id, cells) in enumerate(corrections.items(), 1):
            values = {own[spelled[name]]: _text(value) for name, value in cells.items()}
            absent = dict.fromkeys(columns.keys() - values.keys(), "absent")
            yield Row(line, {**values, ENTRY_ID: entry_id.strip() or "?"}, kinds=absent)

    names = [ENTRY_ID, *columns]
    return Lines(Table(Path("corrections"), names, lambda: blocks_of(names, rows()), "row"), columns, known)


def _column_names(gate: Gate, given: Sequence[str]) -> list[str]:
    """The gate's own spelling of each name. A name may be as an export has it."""
    names = [column["name"] for column in gate["columns"]]
    known = dict(zip([*names, *headers(names)], names * 2, strict=True))
    spelled = [match_names([name], list(known))[0] for name in given]
    if unknown := [name for name in spelled if name not in known]:
        raise InputError(f"{gate['name']} has no column {cell(unknown[0])}. It has: {', '.join(names)}")
    return [known[name] for name in spelled]


def _text(value: object) -> str | None:
    return None if value is None else str(value)


def _check_unknown(place: str, unknown: Sequence[str], lacking: Sequence[str]) -> None:
    """While the file lacks one of the gate's columns, an unknown one may be that column, misspelt."""
    for name in unknown if lacking else ():
        close = difflib.get_close_matches(name.lower(), lacking, 1, 0.75)
        if close or not _NOTES.search(name):
            guess = f'Did you mean "{close[0]}"?' if close else f"The file lacks: {', '.join(lacking)}."
            raise InputError(
                f'{place}: the gate has no column "{cell(name)}". Nothing was posted. {guess} '
                'If the column holds only remarks, name it "remarks".'
            )
