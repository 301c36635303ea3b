"""A gate's runs and batches."""

from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime

from dbt_qgate.warehouse import Project, Session
from dbt_qgate.warehouse.state import Gate, local_time, readable_gate

FATES = ("decided", "seen_again", "unchanged", "outdated", "deletion", "quarantined", "loaded")
_ACCEPTED_IN_A_ROW = 100


@dataclass(frozen=True)
class BatchRecord:
    """One routing of a batch, or a run that failed. A stopped batch gave no row a fate."""

    run: int
    batch: str | None
    state: str
    rows: int
    decided: int
    seen_again: int
    unchanged: int
    outdated: int
    deletion: int
    quarantined: int
    loaded: int
    deleted: int
    """Facts that the run deleted. They are no rows of the batch, and stand on the run's last record."""
    failed: int
    """Failing rows that the gate had not seen before."""
    judged: int
    """The rows that `failed` is a share of."""
    max_ratio: float | None
    usual: bool
    """It passed at the first attempt and had new rows, so it says what is usual for the feed."""
    cause: str | None
    decision: str | None
    reasons: dict[str, int]
    warnings: dict[str, int]
    at: datetime | None
    was_accepted: bool = False
    """It was routed on a person's word, after its stop. So it is no new delivery."""

    @property
    def failure_ratio(self) -> float | None:
        return self.failed / self.judged if self.judged else None


def runs(project: Project, gate: str) -> list[BatchRecord]:
    """The gate's history, oldest first."""
    with project.reader() as session:
        return read_runs(session, readable_gate(session, gate))


def read_runs(
    session: Session, gate: Gate, last: int | None = None, usual: bool = False
) -> list[BatchRecord]:
    """All records, or the `last` so many batches. With `usual`, only usual ones count towards that number."""
    counts: dict[tuple[int, int], dict[str, int]] = defaultdict(dict)
    reasons, batches = (session.call(query, gate, last, usual) for query in ("reasons_query", "runs_query"))
    for row in session.query(f"select * from ({reasons}) r order by row_count desc, reason"):
        counts[row["take"], row["is_warning"]][row["reason"]] = row["row_count"]
    accepted = {row["take"] for row in session.query(session.call("accepted_takes_query", gate))}
    as_stored = ("run", "batch", "state", *FATES, "deleted", "failed", "judged", "max_ratio", "cause")
    return [
        BatchRecord(
            **{name: row[name] for name in as_stored},
            decision=row["decision"],
            rows=row["row_count"],
            usual=bool(row["usual"]),
            reasons=counts[row["take"], 0],
            warnings=counts[row["take"], 1],
            at=local_time(gate, row["recorded_at"]),
            was_accepted=row["take"] in accepted,
        )
        for row in session.query(f"select * from ({batches}) r order by run, take")
    ]


def latest_batch(session: Session, gate: Gate) -> list[BatchRecord]:
    """No record or one: how the batch that came last stands now. Accepting an older one changes nothing."""
    records = read_runs(session, gate, last=_ACCEPTED_IN_A_ROW)
    came = [record.batch for record in records if not record.was_accepted]
    return [record for record in records if not came or record.batch == came[-1]][-1:]
