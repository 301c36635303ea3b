"""Sorts the cells that differ from their raw values into changes, cells that stay, and cells to refuse."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

import pyarrow as pa

from dbt_qgate.corrections.lines import Column, Lines
from dbt_qgate.corrections.respelling import is_damaged, is_respelled
from dbt_qgate.corrections.sheets import without_nul
from dbt_qgate.entries.reasons import failed_columns
from dbt_qgate.warehouse import Row
from dbt_qgate.warehouse.state import Gate


@dataclass
class Cells:
    changes: list[tuple[int, str, str | None, str | None]] = field(default_factory=list)
    """Line, column, before and after."""
    kept: dict[int, list[Column]] = field(default_factory=lambda: defaultdict(list))
    refused: dict[int, str] = field(default_factory=dict)
    unconfirmed: dict[int, list[str]] = field(default_factory=lambda: defaultdict(list))
    """By line, the columns whose changes wait for the person's word."""

    def overruled(self) -> pa.RecordBatch:
        """The rows for the macro `stage_overruled_cells`."""
        lines = sorted(self.kept.keys() | self.refused.keys())
        kept = [",".join(str(column["index"]) for column in self.kept.get(line, ())) for line in lines]
        refused = ["cell" if line in self.refused else None for line in lines]
        return pa.record_batch({"line": lines, "kept": kept, "refused": pa.array(refused, pa.string())})

    def kept_counts(self) -> dict[str, int]:
        return dict(Counter(column["name"] for columns in self.kept.values() for column in columns))

    def unconfirmed_counts(self) -> dict[str, int]:
        return dict(Counter(name for names in self.unconfirmed.values() for name in names))


def sort_cells(gate: Gate, lines: Lines, differing: Iterable[Row], amend: bool) -> Cells:
    cells = Cells()
    columns = {column["index"]: (name, column) for name, column in lines.columns.items()}
    origin = {
        gate["named"].get(name.lower(), {}).get("index") for name in (gate["batch"] or "", "_batch", "_row")
    }
    failed_by = cache(lambda reasons: set(failed_columns(gate, reasons.split(","))))

    for row in differing:
        line, index, was, cell, reasons, by_key, is_open = row.values()
        name, column = columns[index]
        kind = lines.kinds[line].get(name) if line in lines.kinds else None
        failed = column["name"] in failed_by(reasons)
        if (
            was
            and cell
            and (cell == without_nul(was) or (lines.from_a_sheet and is_respelled(was, cell, kind, failed)))
        ):
            cells.kept[line].append(column)
        elif index in origin and not column["in_key"]:
            if by_key or not cell:
                cells.kept[line].append(column)
            else:
                cells.refused[line] = f"{name} says where the row came from, and cannot be corrected"
        elif cell and (problem := _problem(cell, kind, column, lines.from_a_sheet)):
            cells.refused[line] = f"the cell in {name} {problem}"
        else:
            cells.changes.append((line, column["name"], was, cell))
            # The macros refuse a changed key, and post nothing for a closed entry unless it is amended.
            could_post = not column["in_key"] and (is_open or amend)
            if could_post and not failed and column["name"] not in lines.confirmed:
                cells.unconfirmed[line].append(column["name"])
    for line, names in cells.unconfirmed.items():
        cells.refused.setdefault(line, f"it changes {', '.join(names)}, which did not fail")
    return cells


def _problem(cell: str, kind: str | None, column: Column, from_a_sheet: bool) -> str | None:
    if kind in ("error", "formula") or (from_a_sheet and is_damaged(cell, column["kind"] == "float")):
        return "holds a spreadsheet's error, formula or shortened number. Format it as text and type it again"
    if kind == "number" and "." in cell and column["reading"].get("decimal_mark", ".") != ".":
        return "is a number, but the gate reads text with another decimal mark. Format it as text"
    return None
