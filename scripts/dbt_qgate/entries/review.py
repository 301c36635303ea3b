"""Claiming entries, giving them back, and dropping them."""

from dataclasses import dataclass
from datetime import datetime

from dbt_qgate.entries.listing import Entry, read_entries
from dbt_qgate.entries.selection import Selection
from dbt_qgate.errors import InputError, RefusedError
from dbt_qgate.warehouse import Project
from dbt_qgate.warehouse.state import moment_of_decision, person

_ANY = Selection()


@dataclass(frozen=True)
class Decision:
    changed: int
    closed: int = 0
    """Left alone, as they were closed before."""
    claimed: int = 0
    """Left alone, as another person has claimed them."""
    erased: int = 0
    on_hold: int = 0
    """Dropped, but not erased until their hold ends."""
    problem: str | None = None
    """Why the landed table may still hold erased rows, and what to do."""
    decided_at: datetime | None = None
    """Of a drop. A `Selection` with it finds these entries, for `undo`."""


def claim(
    project: Project, gate: str, selection: Selection = _ANY, *, operator: str, note: str | None = None
) -> Entry | None:
    """Take the first selected entry that nobody has. None when there is none left."""
    operator = person(operator)
    if len(selection.ids) > 1:
        raise InputError("claim takes one entry at a time. Give one id, or none for the next in the queue.")
    with project.session() as session:
        found = session.call("open_gate", gate, shared=True)
        selection.condition(session, found)
        entry_id = session.call("claim", found, vars(selection), operator, note)
        if not (ids := [entry_id] if entry_id else selection.ids):
            return None
        (entry,) = read_entries(session, found, session.call("is_selected", found, {"ids": ids}))
    if (entry.state, entry.operator) != ("in_review", operator):
        cause = {
            "in_review": f"{entry.operator} has claimed it",
            "held": "it has expired, does not fit the filter, or is being claimed",
        }.get(entry.state, f"it is {entry.state}")
        raise RefusedError(
            f"{gate}: {entry.entry_id} cannot be claimed: {cause}. Take the next one with: qgate claim {gate}"
        )
    return entry


def unclaim(
    project: Project,
    gate: str,
    selection: Selection,
    *,
    operator: str,
    note: str | None = None,
    force: bool = False,
) -> Decision:
    """Give claimed entries back. `force` takes them from whoever has them."""
    operator = person(operator)
    selection.require("unclaim")
    with project.session() as session:
        found = session.call("open_gate", gate)
        entries = selection.relation(session, found, "in_review")
        return Decision(**session.call("unclaim", found, entries, operator, note, force))


def drop(
    project: Project,
    gate: str,
    selection: Selection,
    *,
    operator: str,
    note: str | None = None,
    whole_key: bool = False,
) -> Decision:
    """Keep rows out and, with `whole_key`, every later version of their keys.

    Under retention, their raw rows are erased now, unless they are on hold.
    """
    operator = person(operator)
    selection.require("drop")
    with project.session() as session:
        found = session.call("open_gate", gate)
        if whole_key and not found["key"]:
            raise InputError(
                f"{gate} is a ledger, whose lines have no later versions. Leave out --whole-key."
            )
        entries = selection.relation(session, found)
        moment = moment_of_decision(session, found)
        counts = session.call("drop_entries", found, entries, operator, note, whole_key)
        problem = None
        if counts.get("erased"):
            problem = session.call("erase_dropped", found, session.compiled_sql(session.gate_nodes()[gate]))
        return Decision(**counts, problem=problem, decided_at=moment)
