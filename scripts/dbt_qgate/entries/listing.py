"""The queue of a gate's entries."""

import json
from dataclasses import dataclass

from dbt_qgate.state import readable_gate
from dbt_qgate.warehouse import Project


@dataclass(frozen=True)
class Entry:
    entry_id: str
    state: str
    reasons: list[str]
    age_runs: int | None
    key: dict[str, str | None]
    fingerprint: str
    batch: str | None
    would_pass: bool


def list_entries(project: Project, gate: str, state: str | None = None) -> list[Entry]:
    """The open entries, those in one state, or `all`; oldest first."""
    with project.session() as session:
        found = readable_gate(session, gate)
        conditions = {None: "is_open = 1", "all": "1 = 1"}
        where = conditions.get(state) or f"state = {session.call('literal', state)}"
        entries = session.call("entries_with_age", found)
        return [
            Entry(
                **{name: row[name] for name in ("entry_id", "state", "age_runs", "fingerprint", "batch")},
                reasons=row["reasons"].split(","),
                key=json.loads(row["labels"]),
                would_pass=bool(row["would_pass"]),
            )
            for row in session.query(
                f"select * from {entries} e where {where} order by since, seq, row_index"
            )
        ]
