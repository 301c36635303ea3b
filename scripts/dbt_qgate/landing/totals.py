"""Finds a row of totals at a table's end, which would double every sum if it were a fact."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from dbt_qgate.files.spelling import MARKS, fits_number
from dbt_qgate.files.table import Block, Table, as_line

TOTAL = "[total] "
"""Starts such a row's text in `_malformed`. The macros give it the reason `total_row`."""

_LAST_ROWS = 5
_LABEL = re.compile(
    r"(?i)((grand|sub) ?-?)?(tota(l[es]?|al|ux)|sum(ma?|a)?|\w*summe|(ins)?gesamt\w*"
    r"|razem|celkem|итого|合[計计])\b"
)


def with_total_held(table: Table) -> Table:
    def blocks() -> Iterator[Block]:
        last: list[Block] = []
        for block in table.blocks():
            last.append(block)
            while sum(len(each.lines) for each in last[1:]) >= _LAST_ROWS:
                yield last.pop(0)
        lines = [line for block in last for line in block.lines[-_LAST_ROWS:]][-_LAST_ROWS:]
        yield from (_held(table, block, lines) for block in last)

    return replace(table, blocks=blocks)


def _held(table: Table, block: Block, last_lines: list[int]) -> Block:
    rows, totals = range(len(block.lines)), {}
    for at in rows[-_LAST_ROWS:]:
        row = [(array[at].as_py() or "").strip() for array in block.cells]
        if block.lines[at] in last_lines and _is_total(table, block.lines[at], row):
            totals[at] = TOTAL + as_line(row)
    if not totals:
        return block
    others = pa.array([None if at in totals else at for at in rows], pa.int64())
    cells = [array.take(others) for array in block.cells]
    return replace(block, cells=cells, malformed={**block.malformed, **totals})


def _is_total(table: Table, line: int, row: list[str]) -> bool:
    """A firm may be called Total, and a number may be a sum by chance, so it takes two signs."""
    numbers = {at: _sums(pa.array([cell])) for at, cell in enumerate(row) if _is_number(cell)}
    words = [cell for at, cell in enumerate(row) if cell and at not in numbers]
    is_labelled = bool(_LABEL.match(next(filter(None, row), "")))
    if not numbers or not (is_labelled or not (words or row[0])):
        return False
    left, gaps = dict(numbers), {at for at, cell in enumerate(row) if not cell}
    for block in table.blocks():
        above = bisect_left(block.lines, line)
        faulty = sum(at < above for at in block.malformed)
        gaps = {at for at in gaps if block.cells[at][:above].null_count == faulty}
        for at, rest in left.items():
            left[at] = [a - b for a, b in zip(rest, _sums(block.cells[at][:above]), strict=True)]
    is_sum = [any(a and abs(b) < 0.011 for a, b in zip(numbers[at], left[at], strict=True)) for at in numbers]
    if is_labelled:
        return any(is_sum) or (bool(gaps) and len(words) == 1)
    return bool(gaps) and all(is_sum)


def _is_number(cell: str) -> bool:
    return any(fits_number(cell.strip(" \u00a0$€£"), marks) for marks in MARKS)


def _sums(cells: pa.Array) -> list[float]:
    """With a point as the decimal mark, and with a comma."""
    sums = []
    for mark in ".,":
        bare = pc.replace_substring(pc.replace_substring_regex(cells, f"[^-0-9{mark}]", ""), mark, ".")
        numbers = bare.filter(pc.match_substring_regex(bare, r"^-?[0-9]{0,30}\.?[0-9]+$"))
        sums.append(pc.sum(numbers.cast(pa.float64())).as_py() or 0)
    return sums
