"""Where a gate stands: how its last run went, and what waits for a person."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from dbt_qgate.state import Gate, local_time, readable_gates
from dbt_qgate.warehouse import Project, Session


@dataclass(frozen=True)
class StoppedBatch:
    batch: str | None
    rows: int
    cause: str
    age_runs: int


@dataclass(frozen=True)
class Status:
    gate: str
    run_state: str
    data_state: str
    open: int
    oldest_age_runs: int | None
    oldest_run: int | None
    max_age_runs: int
    reasons: dict[str, int]
    """Open entries by reason. An entry counts once for each of its reasons."""
    ages: dict[int, int]
    """Open entries by age in runs."""
    stopped_batches: list[StoppedBatch]
    last_run: int | None
    last_run_at: datetime | None
    calibrated: bool


def status(project: Project, gate: str | None = None) -> list[Status]:
    """The status of one gate, or of all."""
    with project.session() as session:
        return [read_status(session, each) for each in readable_gates(session, gate)]


def read_status(session: Session, gate: Gate) -> Status:
    (row,) = session.query(session.call("status_query", gate))
    reasons: Counter[str] = Counter()
    ages: Counter[int] = Counter()
    entries = session.call("entries_with_age", gate)
    for group in session.query(
        f"select reasons, age_runs, count(*) as total from {entries} e where is_open = 1 group by 1, 2"
    ):
        reasons.update(dict.fromkeys(group["reasons"].split(","), group["total"]))
        ages[group["age_runs"]] += group["total"]
    waiting = session.query(f"select * from {session.call('waiting_batches', gate)} b order by seq")
    as_stored = (
        "gate",
        "run_state",
        "data_state",
        "oldest_age_runs",
        "oldest_run",
        "max_age_runs",
        "last_run",
    )
    return Status(
        **{name: row[name] for name in as_stored},
        open=int(row["open_entries"]),
        reasons=dict(reasons.most_common()),
        ages=dict(sorted(ages.items())),
        stopped_batches=[
            StoppedBatch(b["batch"], b["row_count"], b["cause"], b["age_runs"]) for b in waiting
        ],
        last_run_at=local_time(gate, row["last_run_at"]),
        calibrated=gate["stop"]["calibrated"],
    )
