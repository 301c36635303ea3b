"""Erasing raw rows and deleting entries when they are due, and the holds that put this off."""

from __future__ import annotations

from dataclasses import dataclass
from datetime import UTC, date, datetime, time
from pathlib import Path
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from dbt_qgate.errors import InputError
from dbt_qgate.output import progress
from dbt_qgate.warehouse import Project
from dbt_qgate.warehouse.engines import duckdb_file
from dbt_qgate.warehouse.state import person

if TYPE_CHECKING:
    from dbt_qgate.entries import Selection


@dataclass(frozen=True)
class GateRetained:
    gate: str
    redacted: int
    deleted: int
    parked: int
    """Rows of stopped and rejected batches that were erased."""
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
    left_in_files: list[str]
    """Where the engine's files still have erased values, why, and what to do."""


@dataclass(frozen=True)
class Held:
    changed: int
    unchanged: int
    """On hold for at least as long already or, for lifting, not on hold."""
    already_erased: int
    """Their trail is kept, but their raw row is gone."""
    stops: int
    """Stopped or rejected batches whose rows' hold has changed."""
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
        done = session.call("retain_gates", gate, dry_run, redact_only, models)
    gates = [GateRetained(**each) for each in done["gates"]]
    left = [*done["left"], *_rewrite(project, done["files"], done["seen"])]
    return Retained(sum(each.redacted for each in gates), sum(each.deleted for each in gates), gates, left)


def _rewrite(project: Project, files: list[str], seen: object) -> list[str]:
    """DuckDB's files, now that the session has closed them."""
    with progress("Writing the database file anew"):
        causes = {file: duckdb_file.rewrite(Path(project.directory, file)) for file in files}
    if files and not any(causes.values()):
        with project.session() as session:
            session.call("note_rewritten", seen)
    return [
        f"Erased values stay in {file}, which could not be replaced with a clean copy: {cause}\n"
        "Remove the cause, then: qgate retain"
        for file, cause in causes.items()
        if cause
    ]


def hold(
    project: Project, gate: str, selection: Selection, *, until: date, operator: str, note: str | None = None
) -> Held:
    """Keep entries and stopped batches until a moment or through a day, in the gate's zone."""
    return _set_hold(project, gate, selection, until, operator, note)


def lift_hold(
    project: Project, gate: str, selection: Selection, *, operator: str, note: str | None = None
) -> Held:
    """End a hold. What fell due meanwhile expires at once."""
    return _set_hold(project, gate, selection, None, operator, note)


def _set_hold(
    project: Project, name: str, selection: Selection, until: date | None, operator: str, note: str | None
) -> Held:
    operator = person(operator)
    selection.require("hold" if until else "lift the hold from")
    with project.session() as session:
        gate = session.call("open_gate", name)
        end = _end_of_hold(until, ZoneInfo(gate["timezone"])) if until else None
        entries = selection.relation(session, gate, "all")
        return Held(**session.call("hold", gate, entries, vars(selection), end, operator, note), until=end)


def _end_of_hold(until: date, zone: ZoneInfo) -> datetime:
    end = until if isinstance(until, datetime) else datetime.combine(until, time.max)
    if end.year > 9000:
        raise InputError("a hold cannot last beyond the year 9000. Give an earlier date.")
    end = end if end.tzinfo else end.replace(tzinfo=zone)
    if end <= datetime.now(UTC):
        raise InputError(f"{until} has passed. Give a later date. To end a hold, pass --lift.")
    return end.astimezone(zone)
