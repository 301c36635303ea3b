"""`undo` and `evict`: taking back a decision, and taking back facts that break today's rules."""

from dataclasses import dataclass

from dbt_qgate.entries import Selection
from dbt_qgate.output import progress
from dbt_qgate.warehouse import Project
from dbt_qgate.warehouse.state import person


@dataclass(frozen=True)
class Undone:
    changed: int
    superseded: int
    """Of those, the entries that are not held again, as their keys have newer versions."""
    undecided: int
    """Left alone, as no person has decided them."""
    erased: int
    """Left alone, as an erased row cannot come back."""


@dataclass(frozen=True)
class Evicted:
    evicted: int
    reasons: dict[str, int]
    dry_run: bool


def undo(
    project: Project, gate: str, selection: Selection, *, operator: str, note: str | None = None
) -> Undone:
    """Take back each entry's last drop, return, correction or waiver, and put back the fact it replaced."""
    operator = person(operator)
    selection.require("undo")
    with progress(f"Undoing decisions of {gate}"), project.session() as session:
        opened = session.call("open_for_posting", gate)
        entries = selection.relation(session, opened, "decided")
        model_sql = session.compiled_sql(session.gate_nodes()[gate])
        return Undone(**session.call("undo", opened, entries, model_sql, operator, note))


def evict(
    project: Project,
    gate: str,
    *,
    operator: str | None = None,
    note: str | None = None,
    dry_run: bool = False,
) -> Evicted:
    """Move the facts that break today's rules to quarantine, and touch nothing else."""
    operator = None if dry_run else person(operator)
    with progress(f"Judging the facts of {gate}"), project.session() as session:
        opened = session.call("open_for_posting", gate, dry_run)
        return Evicted(**session.call("evict", opened, operator, note, dry_run), dry_run=dry_run)
