"""What every reader gives back."""

import csv
import io
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import pyarrow as pa
import pyarrow.compute as pc

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits

MALFORMED = "_malformed"

BLOCK_ROWS = 8192
BLOCK_BYTES = limits.MIB


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    """Where the row starts: a line of text, a row of a sheet, or else the record's number, from 1."""
    values: dict[str, str | None]
    malformed: str | None = None
    """The line verbatim, if it does not fit the header. All values are then None."""
    kinds: Mapping[str, str] = field(default_factory=dict)
    """Cells that the file does not hold as text. A workbook's are "number", "date", "boolean", "error"
    or "formula" (one with no saved result); a key that a JSON record leaves out is "absent"."""


@dataclass(frozen=True)
class Block:
    """Some rows: one array of text per column, and what `Row` says about each of them."""

    cells: Sequence[pa.Array]
    lines: Sequence[int]
    malformed: Mapping[int, str] = field(default_factory=dict)
    kinds: Sequence[Mapping[str, str]] = ()


@dataclass(frozen=True)
class Table:
    """A file's columns, and its rows as text. Holds no open file between reads."""

    path: Path
    columns: list[str]
    blocks: Callable[[], Iterator[Block]]
    unit: str = "line"
    reading: str = ""
    """What was chosen in order to read it: the header, the separator, the encoding."""
    notes: Sequence[str] = ()
    """What a person should check, for a command's summary."""
    separator: str | None = None

    def place(self, line: int) -> str:
        """Names a row's place for a message, such as `orders.csv, line 12`."""
        return f"{self.path}, {self.unit} {line}"

    def batches(self) -> Iterator[pa.RecordBatch]:
        """Streams the rows. Each batch has `columns` and, unless it is one of them, `_malformed`."""
        for block in self.checked_blocks():
            arrays = dict(zip(self.columns, block.cells, strict=True))
            malformed = pa.nulls(len(block.lines), pa.string())
            if block.malformed:
                malformed = pa.array(map(block.malformed.get, range(len(block.lines))), pa.string())
            arrays[MALFORMED] = (
                pc.coalesce(malformed, arrays[MALFORMED]) if MALFORMED in arrays else malformed
            )
            yield pa.record_batch(arrays)

    def rows(self) -> Iterator[Row]:
        for block in self.checked_blocks():
            cells = zip(*(array.to_pylist() for array in block.cells), strict=True)
            for index, (line, values) in enumerate(zip(block.lines, cells, strict=True)):
                kinds = block.kinds[index] if block.kinds else {}
                yield Row(
                    line, dict(zip(self.columns, values, strict=True)), block.malformed.get(index), kinds
                )

    def checked_blocks(self) -> Iterator[Block]:
        for block in self.blocks():
            for name, array in zip(self.columns, block.cells, strict=True):
                self._check_cells(name, array, block.lines)
            if block.lines:
                yield block

    def _check_cells(self, name: str, array: pa.Array, lines: Sequence[int]) -> None:
        def refuse(faulty: pa.Array, cause: str) -> None:
            if (index := pc.index(faulty, True).as_py()) >= 0:
                raise InputError(f"{self.place(lines[index])}: the cell in column {name} {cause}.")

        if array.nbytes > limits.CELL_BYTES:
            too_long = pc.greater(pc.binary_length(array), limits.CELL_BYTES)
            refuse(too_long, f"is over the limit of {limits.CELL_BYTES // limits.MIB} MiB. Shorten it")
        if (data := array.buffers()[2]) is not None and b"\0" in data.to_pybytes():
            refuse(pc.match_substring(array, "\0"), "holds a NUL character, which is not text. Remove it")


def as_line(cells: Iterable[str | None]) -> str:
    csv.writer(line := io.StringIO()).writerow(cells)
    return line.getvalue().removesuffix("\r\n")


def blocks_of(columns: Sequence[str], rows: Iterable[Row]) -> Iterator[Block]:
    """Gathers the rows of a format that is read one row at a time."""

    def block(some: list[Row]) -> Block:
        return Block(
            cells=[pa.array([row.values.get(name) for row in some], pa.string()) for name in columns],
            lines=[row.line for row in some],
            malformed={index: row.malformed for index, row in enumerate(some) if row.malformed is not None},
            kinds=[row.kinds for row in some],
        )

    gathered: list[Row] = []
    size = 0
    for row in rows:
        gathered.append(row)
        size += sum(map(len, filter(None, row.values.values()))) + len(row.malformed or "")
        if len(gathered) == BLOCK_ROWS or size > BLOCK_BYTES:
            yield block(gathered)
            gathered, size = [], 0
    yield block(gathered)
