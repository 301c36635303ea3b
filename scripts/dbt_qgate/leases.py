"""Freeing a dead writer's lease, on an engine without transactions."""

from dataclasses import dataclass

from dbt_qgate.warehouse import Project


@dataclass(frozen=True)
class Unlocked:
    name: str
    holder: str | None
    """Who had the lease, and since when. None if nobody had."""


def unlock(project: Project, name: str) -> Unlocked:
    """Free a gate, or a `SOURCE.TABLE` that files land in, and finish the write that was interrupted."""
    with project.session() as session:
        return Unlocked(name, session.call("unlock", name))
