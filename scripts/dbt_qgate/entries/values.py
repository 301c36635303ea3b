"""The values that a column fails with."""

from collections import Counter, defaultdict
from dataclasses import dataclass

from dbt_qgate.entries.access import viewer
from dbt_qgate.entries.reasons import failed_columns, read_reasons
from dbt_qgate.entries.selection import Selection
from dbt_qgate.errors import InputError
from dbt_qgate.output import cell
from dbt_qgate.warehouse import Project, Row, Session
from dbt_qgate.warehouse.state import Gate

_OPEN = Selection()


@dataclass(frozen=True)
class Value:
    value: str
    """As it came. Empty text also stands for NULL."""
    entries: int
    reasons: list[str]
    """Those that the column fails."""
    nearest: str | None
    """The allowed value that it is most like."""


def offending_values(
    project: Project,
    gate: str,
    column: str,
    selection: Selection = _OPEN,
    *,
    operator: str | None = None,
    unmask: bool = False,
    note: str | None = None,
) -> list[Value]:
    """The open entries that fail in a column, by its value; the most frequent first. The look is logged."""
    with project.session() as session:
        opened = session.call("open_gate", gate, shared=True)
        who = viewer(session, opened, operator, unmask, note)
        name = column_named(opened, column)
        who.require_sight_of(name)
        cells, rows = failing_cells(session, opened, name, selection)
        reasons = read_reasons(session, opened)
        look = who.access(session, opened, cells, "shown", f"the value of {name}")
        session.call("apply", opened, [look])
        session.call("commit", opened)
    counts = Counter(row["value"] for row in rows)
    failed: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for row in rows:
        failed[row["value"]].update({r: None for r in row["reasons"].split(",") if name in reasons[r].cells})

    def nearest(value: str) -> str | None:
        return next(filter(None, (reasons[each].nearest(value) for each in failed[value])), None)

    ranked = sorted(counts, key=lambda value: (-counts[value], value))
    return [Value(value, counts[value], list(failed[value]), nearest(value)) for value in ranked]


def column_named(gate: Gate, name: str) -> str:
    """The model's own spelling."""
    names: list[str] = [column["name"] for column in gate["columns"]]
    if found := [each for each in names if each == name] or [n for n in names if n.lower() == name.lower()]:
        return found[0]
    raise InputError(f"{gate['name']} has no column {cell(name)}. It has: {', '.join(names)}")


def failing_cells(session: Session, gate: Gate, column: str, selection: Selection) -> tuple[str, list[Row]]:
    """A work table of the selected open entries that fail in `column`, and its rows.

    Values are compared in Python, so that none is written into SQL and no collation has a say.
    """
    checks = [check["name"] for check in gate["checks"] if check["type"] != "malformed"]
    reasons = [name for name in checks if column in failed_columns(gate, [name])]
    table = session.call("failing_cells", gate, selection.relation(session, gate), column, reasons)
    query = f"select entry_id, reasons, value from {table} c order by seq, row_index, entry_id"
    return table, session.query(query)
