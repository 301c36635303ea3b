"""Reads CSV and TSV: Arrow splits the cells, after a strict look at the quotes."""

import csv
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import reduce
from itertools import accumulate, islice

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv
import re2

from dbt_qgate.errors import InputError
from dbt_qgate.files import limits
from dbt_qgate.files.headers import SAMPLE_ROWS, Header, find_header, looks_like_data
from dbt_qgate.files.table import Block, Table
from dbt_qgate.files.text import TextFile, count_lines, cut_off, row_too_long

_SEPARATORS = ",;\t|"
_SEP_LINE = re.compile(r'"?sep=([ !#-~\t])"?[,;\t]*[\r\n]', re.IGNORECASE)
_LINE = re.compile(rb"[^\r\n]*")
_SAMPLE_CHARACTERS = 131072  # The csv module takes no longer cell.


@dataclass(frozen=True)
class _Layout:
    separator: str
    header: Header
    header_lines: int
    """How many lines come before the first row."""
    spaced: bool = False
    """Whether a space belongs to each separator, as in `a, b, c`."""


def read_delimited(file: TextFile, expected: Sequence[str]) -> Table:
    layout = _find_layout(file, expected)
    columns = layout.header.names(f"{file.path}, line {layout.header_lines}", expected)
    return Table(file.path, columns, lambda: _blocks(file, layout))


def _find_layout(file: TextFile, expected: Sequence[str]) -> _Layout:
    path, start = file.path, b""
    for piece in file.pieces():
        start += piece
        if len(start) > _SAMPLE_CHARACTERS:
            break
    sample = start.decode()[:_SAMPLE_CHARACTERS]
    declared = _SEP_LINE.match(sample)
    candidates = []
    for separator in declared[1] if declared else _SEPARATORS:
        reader = csv.reader(io.StringIO(sample, newline=""), delimiter=separator, skipinitialspace=True)
        numbered = [(row, reader.line_num) for row in islice(reader, bool(declared), SAMPLE_ROWS)]
        rows = [row for row, _ in numbered]
        if header := find_header(rows, expected):
            width = len(header.cells)
            body = [len(row) == width for row in rows[header.index + 1 :] if row]
            splits_rows = width > 1 and 2 * sum(body) >= len(body)
            fit = (header.matches, splits_rows, not looks_like_data(header.cells), -header.index, width)
            candidates.append((fit, _Layout(separator, header, numbered[header.index][1])))
    if not candidates:
        raise InputError(f"{path}: the file is empty: it has no header. Ask for it again.")
    layout = max(candidates, key=lambda candidate: candidate[0])[1]
    if len(sample) == _SAMPLE_CHARACTERS and layout.header_lines > count_lines(sample.encode()):
        raise InputError(
            f"{path}, line {layout.header_lines}: the header is over the limit of {limits.COLUMNS:,} columns "
            f"or {_SAMPLE_CHARACTERS:,} characters. Check that this is a CSV file."
        )
    if layout.header_lines > count_lines(start):
        raise cut_off(path, layout.header_lines, "in its header")
    cells = start.splitlines()[layout.header_lines - 1].split(layout.separator.encode())
    return replace(layout, spaced=len(cells) > 1 and all(cell.startswith(b" ") for cell in cells[1:]))


def _blocks(file: TextFile, layout: _Layout) -> Iterator[Block]:
    path, quotes = file.path, _Quotes(layout)
    line, pending = 1, b""
    for piece in file.pieces():
        pending += piece
        if line <= layout.header_lines:
            lines = pending.splitlines(keepends=True)
            skipped = min(len(lines), layout.header_lines - line + 1)
            line, pending = line + skipped, b"".join(lines[skipped:])
        unfinished = bool(pending) and not pending.endswith((b"\n", b"\r"))
        text, misquoted, pending = quotes.split(pending + b"\n" if unfinished else pending, line)
        if len(pending) > limits.ROW_BYTES:
            raise row_too_long(path, line + count_lines(text))
        if text:
            block, last_is_short = _parse(text, line, layout, misquoted)
            if unfinished and last_is_short and not pending:
                raise cut_off(path, block.lines[-1], "in the middle of a row")
            line += count_lines(text)
            yield block
    if pending:
        raise cut_off(path, line, "inside a quoted cell that starts in this row")


class _Quotes:
    """Arrow forgives a stray quote by joining rows, so the quotes are checked before it sees them."""

    def __init__(self, layout: _Layout) -> None:
        options = re2.Options()
        options.encoding = re2.Options.Encoding.LATIN1
        sep = f"\\x{ord(layout.separator):02x}"
        opened = '"(?:[^"]|"")*'
        cell = f'(?:{opened}"|[^"{sep}\\r\\n][^{sep}\\r\\n]*)?'
        if layout.spaced:
            cell = f' ?(?:{opened}"|[^ "{sep}\\r\\n][^{sep}\\r\\n]*)?|  [^{sep}\\r\\n]*'
        cells = f"(?:(?:{cell}){sep})*"
        self._whole_rows = re2.compile(f"(?:{cells}(?:{cell})[\\r\\n])*".encode(), options)
        self._open_row = re2.compile(f"{cells} ?{opened}".encode(), options)

    def split(self, text: bytes, line: int) -> tuple[bytes, dict[int, str], bytes]:
        """Gives the whole rows, the misquoted lines blanked out of them, and a row that is still open."""
        if b'"' not in text:
            return text, {}, b""
        misquoted: dict[int, str] = {}
        parts, start = [], 0
        while True:
            end = self._whole_rows.match(text, start).end()
            parts.append(text[start:end])
            if end == len(text) or self._open_row.fullmatch(text, end):
                return b"".join(parts), misquoted, text[end:]
            line += count_lines(parts[-1])
            verbatim = next(_LINE.finditer(text, end))
            misquoted[line], start = verbatim[0].decode(), verbatim.end()
            parts.append(b"-")


def _parse(text: bytes, first_line: int, layout: _Layout, misquoted: dict[int, str]) -> tuple[Block, bool]:
    """Gives the rows of `text`, and whether the last one is short of cells."""
    cells, misfits = _split_cells(text, layout)
    count = len(cells[0])
    starts = _row_starts(text, first_line, cells, misfits)
    used = [cells[at] for at in layout.header.used]
    margins = [array for at, array in enumerate(cells) if at not in layout.header.used]

    faulty = {index for index, row in misfits.items() if row.text.replace(layout.separator, "").strip()}
    if misquoted:
        faulty.update(index for index in range(count) if starts[index] in misquoted)
    if margins:
        faulty.update(pc.indices_nonzero(_any_filled(margins)).to_pylist())
    filled = _any_filled(used)
    if not faulty and filled.true_count == count:
        return Block(used, starts[:-1]), False

    kept = sorted(faulty.union(pc.indices_nonzero(filled).to_pylist()))
    lines = text.splitlines(keepends=True)
    malformed = {
        position: misquoted.get(starts[index])
        or b"".join(lines[starts[index] - first_line : starts[index + 1] - first_line])
        .decode()
        .rstrip("\r\n")
        for position, index in enumerate(kept)
        if index in faulty
    }
    take = pa.array([None if index in faulty else index for index in kept], pa.int64())
    last = misfits.get(count - 1) if count - 1 in faulty else None
    block = Block([array.take(take) for array in used], [starts[index] for index in kept], malformed)
    return block, last is not None and last.actual_columns < last.expected_columns


def _split_cells(text: bytes, layout: _Layout) -> tuple[list[pa.Array], dict[int, pyarrow.csv.InvalidRow]]:
    """One array per cell of the header. Rows with another number of cells are all NULL, and listed."""
    misfits = {}
    if layout.spaced:
        sep = re.escape(layout.separator)
        text = re.sub(f' ?((?:"(?:[^"]|"")*+")?[^{sep}\\r\\n]*+[{sep}\\r\\n])'.encode(), rb"\1", text)

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        misfits[row.number - 2] = row
        return "skip"

    names = [str(at) for at in range(len(layout.header.cells))]
    table = pyarrow.csv.read_csv(
        # The empty first line keeps Arrow from taking a byte-order mark off the first cell.
        pa.BufferReader(b"\r\n" + text),
        pyarrow.csv.ReadOptions(use_threads=False, block_size=len(text) + 3, column_names=names),
        pyarrow.csv.ParseOptions(
            delimiter=layout.separator,
            newlines_in_values=True,
            ignore_empty_lines=False,
            invalid_row_handler=set_aside,
        ),
        pyarrow.csv.ConvertOptions(
            column_types=dict.fromkeys(names, pa.string()),
            null_values=[""],
            strings_can_be_null=True,
            quoted_strings_can_be_null=False,
            check_utf8=False,
        ),
    ).slice(1)
    if misfits:
        fitting = iter(range(len(table)))
        order = [None if index in misfits else next(fitting) for index in range(len(table) + len(misfits))]
        table = table.take(pa.array(order, pa.int64()))
    return [column.combine_chunks() for column in table.columns], misfits


def _row_starts(
    text: bytes, first_line: int, cells: list[pa.Array], misfits: dict[int, pyarrow.csv.InvalidRow]
) -> Sequence[int]:
    """The line on which each row starts, and the line after the last."""
    count = len(cells[0])
    if count_lines(text) == count:
        return range(first_line, first_line + count + 1)
    in_cells = (pc.count_substring_regex(array, r"\r\n?|\n").fill_null(0) for array in cells)
    breaks = reduce(pc.add, in_cells).to_pylist()
    for index, row in misfits.items():
        breaks[index] = count_lines(row.text.encode())
    return list(accumulate((inside + 1 for inside in breaks), initial=first_line))


def _any_filled(cells: list[pa.Array]) -> pa.Array:
    filled = pa.repeat(False, len(cells[0]))
    for array in cells:
        filled = pc.or_(filled, pc.not_equal(pc.ascii_trim_whitespace(array), "").fill_null(False))
        if not filled.false_count:
            break
    return filled
