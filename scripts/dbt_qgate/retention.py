"""Erasing raw rows and deleting entries when they are due, and the holds that put this off."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from typing import TYPE_CHECKING, Any
from zoneinfo import ZoneInfo

from dbt_qgate.errors import InputError
from dbt_qgate.output import progress
from dbt_qgate.state import Gate, person
from dbt_qgate.warehouse import Project, Session

if TYPE_CHECKING:
    from dbt_qgate.entries import Selection


@dataclass(frozen=True)
class GateRetained:
    gate: str
    redacted: int
    deleted: int
    landed: int = 0
    """Rows deleted from the table that `load` filled."""
    shared: int = 0
    """Landed rows that stay, as the model also makes rows of them that are not erased."""
    problem: str | None = None
    """Why that table may still hold erased rows, and what to do."""


@dataclass(frozen=True)
class Retained:
    redacted: int
    deleted: int
    gates: list[GateRetained]


@dataclass(frozen=True)
class Held:
    changed: int
    unchanged: int
    """On hold for at least as long already or, for lifting, not on hold."""
    already_erased: int
    """Their trail is kept, but their raw row is gone."""
    until: datetime | None


def retain(
    project: Project, gate: str | None = None, *, dry_run: bool = False, redact_only: bool = False
) -> Retained:
    """Erase and delete what is due, in one gate or in all. Safe to kill and to repeat."""
    with progress("Applying retention"), project.session() as session:
        models = {
            name: session.compiled_sql(node)
            for name, node in session.gate_nodes().items()
            if gate in (None, name) and node.config.meta["qgate"]["retention"] and not dry_run
        }
        gates = [
            GateRetained(**each) for each in session.call("retain_gates", gate, dry_run, redact_only, models)
        ]
    return Retained(sum(each.redacted for each in gates), sum(each.deleted for each in gates), gates)


def hold(
    project: Project, gate: str, selection: Selection, *, until: date, operator: str, note: str | None = None
) -> Held:
    """Keep entries, open or closed, until a moment or through a day, in the gate's zone."""
    return _set_hold(project, gate, selection, until, operator, note)


def lift_hold(
    project: Project, gate: str, selection: Selection, *, operator: str, note: str | None = None
) -> Held:
    """End a hold. What fell due meanwhile expires at once."""
    return _set_hold(project, gate, selection, None, operator, note)


def erase_copies(session: Session, gate: Gate) -> str | None:
    """Follow an erasure from the state through to the landed table and the files. Returns any problem."""
    to_scrub: list[Any] = []
    model_sql = session.compiled_sql(session.gate_nodes()[gate["name"]])
    problem: str | None = session.call("erase_landed", gate, model_sql, to_scrub, known_keys_only=True)[
        "problem"
    ]
    session.call("scrub", to_scrub)
    return problem


def _set_hold(
    project: Project, name: str, selection: Selection, until: date | None, operator: str, note: str | None
) -> Held:
    operator = person(operator)
    selection.require("hold" if until else "lift the hold from")
    with project.session() as session:
        gate = session.call("open_gate", name)
        end = _end_of_hold(until, ZoneInfo(gate["timezone"])) if until else None
        entries = selection.relation(session, gate, "all")
        return Held(**session.call("hold", gate, entries, end, operator, note), until=end)


def _end_of_hold(until: date, zone: ZoneInfo) -> datetime:
    end = until if isinstance(until, datetime) else datetime.combine(until, time.max)
    if end.year > 9000:
        raise InputError("a hold cannot last beyond the year 9000. Give an earlier date.")
    end = end if end.tzinfo else end.replace(tzinfo=zone)
    if end <= datetime.now(UTC):
        raise InputError(f"{until} has passed. Give a later date. To end a hold, pass --lift.")
    return end.astimezone(zone)
