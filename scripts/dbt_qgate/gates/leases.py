"""Freeing a dead writer's lease, on an engine without transactions."""

from dataclasses import dataclass

from dbt_qgate.landing.leased import LeasedTable, source_table
from dbt_qgate.warehouse import Project


@dataclass(frozen=True)
class Unlocked:
    name: str
    holder: str | None
    """Who had the lease, and since when. None if nobody had."""


def unlock(project: Project, name: str) -> Unlocked:
    """Free a gate, or a `SOURCE.TABLE` that files land in, and finish the write that was interrupted."""
    with project.session() as session:
        if "." not in name:
            return Unlocked(name, session.call("unlock", name))
        table = source_table(session, session.source(name))
        return Unlocked(
            name, session.call("unlock", table.writer) if isinstance(table, LeasedTable) else None
        )
