"""Where a gate stands: how its last run went, and what waits for a person."""

from collections import Counter
from dataclasses import dataclass
from datetime import datetime

from dbt_qgate.gates.drift import Drift, drift
from dbt_qgate.gates.history import read_runs
from dbt_qgate.gates.usual_ratio import DRIFT_BATCHES
from dbt_qgate.output import time_span
from dbt_qgate.warehouse import Project, Row, Session
from dbt_qgate.warehouse.state import Gate, local_time, readable_gates

_AS_STORED = ("gate", "run_state", "data_state", "oldest_run", "last_run")
_AGES = ("oldest_age_runs", "max_age_runs", "oldest_age_seconds", "max_age_seconds")
_SECONDS_IN = {"days": 86_400, "hours": 3_600, "minutes": 60}


@dataclass(frozen=True)
class StoppedBatch:
    batch: str | None
    rows: int
    cause: str
    age_runs: int
    age_seconds: int | None
    name: str | None = None
    """What `accept` and `reject` know it by: its batch or, among several without one, its run."""
    accepted: bool = False
    """It waits only for a run."""


@dataclass(frozen=True)
class Status:
    gate: str
    run_state: str
    """Of the last run that has ended."""
    data_state: str
    open: int
    oldest_age_runs: int | None
    oldest_age_seconds: int | None
    oldest_run: int | None
    max_age_runs: int | None
    max_age_seconds: int | None
    """A gate has one of these two limits."""
    reasons: dict[str, int]
    """Open entries by reason. An entry counts once for each of its reasons."""
    growing: dict[str, int]
    """Reasons with more open entries than after the previous delivery, and how many more."""
    ages: dict[int, int]
    """Open entries by age, in whole `age_unit`."""
    age_unit: str
    """Runs or, with `max_age`, the largest of days, hours and minutes that the limit is a multiple of."""
    stopped_batches: list[StoppedBatch]
    last_run: int | None
    last_run_at: datetime | None
    running: bool
    calibrated: bool
    drift: list[Drift]

    @property
    def oldest_age(self) -> str | None:
        """As it is shown: a number of runs, or a time."""
        if self.oldest_age_runs is None:
            return None
        return time_span(self.oldest_age_seconds or 0) if self.max_age_seconds else str(self.oldest_age_runs)

    @property
    def max_age(self) -> str:
        return time_span(self.max_age_seconds) if self.max_age_seconds else str(self.max_age_runs)

    @property
    def last_fresh_age(self) -> int:
        """The greatest of `ages` that is within the limit."""
        if self.max_age_seconds:
            return self.max_age_seconds // _SECONDS_IN[self.age_unit] - 1
        return self.max_age_runs or 0


def status(project: Project, gate: str | None = None) -> list[Status]:
    """The status of one gate, or of all."""
    with project.reader() as session:
        return [read_status(session, each) for each in readable_gates(session, gate)]


def last_run(session: Session, gate: Gate) -> int | None:
    (row,) = session.query(f"select max(run) as run from {gate['state']['runs']} r")
    number: int | None = row["run"]
    return number


def read_status(session: Session, gate: Gate) -> Status:
    (row,) = session.query(query := session.call("status_query", gate))
    if row["run_state"] == "failed" and session.call("wait_for_run", gate):
        (row,) = session.query(query)
    reasons: Counter[str] = Counter()
    growth: Counter[str] = Counter()
    ages: Counter[int] = Counter()
    limit = row["max_age_seconds"]
    unit = next(name for name, size in _SECONDS_IN.items() if limit % size == 0) if limit else "runs"
    for group in session.query(session.call("open_entries_query", gate)):
        names = group["reasons"].split(",")
        reasons.update(dict.fromkeys(names, group["entries"]))
        growth.update(dict.fromkeys(names, group["growth"]))
        ages[_age(group, unit)] += group["entries"]
    return Status(
        **{name: row[name] for name in _AS_STORED + _AGES},
        open=row["open_entries"],
        reasons=_largest_first(reasons),
        growing=_largest_first(growth),
        ages=dict(sorted((+ages).items())),
        age_unit=unit,
        stopped_batches=_stopped_batches(session, gate),
        last_run_at=local_time(gate, row["last_run_at"]),
        running=bool(row["running"]),
        calibrated=gate["stop"]["calibrated"],
        drift=_drift(session, gate),
    )


def _age(group: Row, unit: str) -> int:
    # An age of exactly the limit is still within it.
    age = group["age_runs"] if unit == "runs" else ((group["age_seconds"] or 1) - 1) // _SECONDS_IN[unit]
    return int(age or 0)


def _stopped_batches(session: Session, gate: Gate) -> list[StoppedBatch]:
    stops = session.query(session.call("waiting_batches_query", gate))
    return [
        StoppedBatch(
            **{name: stop[name] for name in ("batch", "cause", "age_runs", "age_seconds")},
            rows=stop["row_count"],
            name=stop["batch"] or (str(stop["run"]) if stops[1:] else None),
            accepted=stop["state"] == "accepted",
        )
        for stop in stops
    ]


def _largest_first(counts: Counter[str]) -> dict[str, int]:
    return dict(sorted((+counts).items(), key=lambda item: (-item[1], item[0])))


def _drift(session: Session, gate: Gate) -> list[Drift]:
    stop = gate["stop"]
    if all(limit["usual_ratio"] is None for limit in (stop, *stop["rules"].values())):
        return []
    return drift(stop, read_runs(session, gate, last=DRIFT_BATCHES, usual=True))
