"""Finds a row of totals at a table's end, which would double every sum if it were a fact."""

import re
from collections.abc import Iterator
from dataclasses import replace

import pyarrow as pa
import pyarrow.compute as pc

from dbt_qgate.files.spelling import MARKS, read_number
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
        last: Block | None = None
        for block in (block for block in table.blocks() if block.lines):
            if last:
                yield last
            last = block
        if last:
            yield _held(table, last)

    return replace(table, blocks=blocks)


def _held(table: Table, block: Block) -> Block:
    rows = range(len(block.lines))
    ends = {at: [(array[at].as_py() or "").strip() for array in block.cells] for at in rows[-_LAST_ROWS:]}
    totals = {at: TOTAL + as_line(row) for at, row in ends.items() if _is_total(table, block.lines[at], row)}
    if not totals:
        return block
    others = pa.array([None if at in totals else at for at in rows], pa.int64())
    return replace(
        block, cells=[array.take(others) for array in block.cells], malformed={**block.malformed, **totals}
    )


def _is_total(table: Table, line: int, row: list[str]) -> bool:
    """A firm may be called Total, and a number may be a sum by chance, so it takes two signs."""
    numbers = {at: cell for at, cell in enumerate(row) if any(_amount(cell, marks) for marks in MARKS)}
    words = [cell for at, cell in enumerate(row) if cell and at not in numbers]
    is_labelled = bool(words and _LABEL.match(words[0]))
    if not numbers or not (is_labelled or not (words or row[0])):
        return False
    above: dict[int, list[str | None]] = {at: [] for at in range(len(row)) if at in numbers or not row[at]}
    for block in table.blocks():
        sound = [n for n, start in enumerate(block.lines) if start < line and n not in block.malformed]
        for at, cells in above.items():
            cells += pc.take(block.cells[at], pa.array(sound, pa.int64())).to_pylist()
    has_gap = any(len(cells) > 1 and all(cells) for at, cells in above.items() if not row[at])
    sums = [_is_sum(cell, above[at]) for at, cell in numbers.items()]
    return any(sums) or (has_gap and len(words) == 1) if is_labelled else has_gap and all(sums)


def _is_sum(total: str, cells: list[str | None]) -> bool:
    readings = ((marks, amount) for marks in MARKS if (amount := _amount(total, marks)))
    return any(
        abs(sum(_amount(cell or "", marks) for cell in cells) - amount) < 0.011 for marks, amount in readings
    )


def _amount(cell: str, marks: tuple[str, str | None]) -> float:
    return read_number(cell.strip(" \u00a0$€£"), marks) or 0
