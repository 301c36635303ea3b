"""Where a gate stands: how its last run went, and what waits for a person."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING

from dbt_qgate.history import read_runs
from dbt_qgate.state import Gate, local_time, readable_gates
from dbt_qgate.warehouse import Project, Session

if TYPE_CHECKING:
    from dbt_qgate.thresholds import Drift

_AS_STORED = ("gate", "run_state", "data_state", "oldest_age_runs", "oldest_run", "max_age_runs", "last_run")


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
    """Of the last run that has ended."""
    data_state: str
    open: int
    oldest_age_runs: int | None
    oldest_run: int | None
    max_age_runs: int
    reasons: dict[str, int]
    """Open entries by reason. An entry counts once for each of its reasons."""
    growing: dict[str, int]
    """Reasons with more open entries than after the previous delivery, and how many more."""
    ages: dict[int, int]
    """Open entries by age in runs."""
    stopped_batches: list[StoppedBatch]
    last_run: int | None
    last_run_at: datetime | None
    running: bool
    calibrated: bool
    drift: "list[Drift]"


def status(project: Project, gate: str | None = None) -> list[Status]:
    """The status of one gate, or of all."""
    with project.reader() as session:
        return [read_status(session, each) for each in readable_gates(session, gate)]


def read_status(session: Session, gate: Gate) -> Status:
    (row,) = session.query(query := session.call("status_query", gate))
    if row["run_state"] == "failed" and session.call("wait_for_run", gate):
        (row,) = session.query(query)
    reasons: Counter[str] = Counter()
    growth: Counter[str] = Counter()
    ages: Counter[int] = Counter()
    for group in session.query(session.call("open_entries_query", gate)):
        names = group["reasons"].split(",")
        reasons.update(dict.fromkeys(names, group["entries"]))
        growth.update(dict.fromkeys(names, group["growth"]))
        ages[group["age_runs"]] += group["entries"]
    return Status(
        **{name: row[name] for name in _AS_STORED},
        open=row["open_entries"],
        reasons=_largest_first(reasons),
        growing=_largest_first(growth),
        ages=dict(sorted((+ages).items())),
        stopped_batches=[
            StoppedBatch(b["batch"], b["row_count"], b["cause"], b["age_runs"])
            for b in session.query(session.call("waiting_batches_query", gate))
        ],
        last_run_at=local_time(gate, row["last_run_at"]),
        running=bool(row["running"]),
        calibrated=gate["stop"]["calibrated"],
        drift=_drift(session, gate),
    )


def _largest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted((+counts).items(), key=lambda item: (-item[1], item[0])))


def _drift(session: Session, gate: Gate) -> "list[Drift]":
    stop = gate["stop"]
    if all(limit["usual_ratio"] is None for limit in (stop, *stop["rules"].values())):
        return []
    from dbt_qgate.thresholds import drift  # Slow to import.
    from dbt_qgate.thresholds.estimator import DRIFT_BATCHES

    return drift(stop, read_runs(session, gate, last=DRIFT_BATCHES, usual=True))
