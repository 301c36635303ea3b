"""The gates' status as Prometheus metrics."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from prometheus_client import CollectorRegistry, Gauge, generate_latest

from dbt_qgate.gates.history import FATES, BatchRecord, latest_batch
from dbt_qgate.gates.status import Status, read_status
from dbt_qgate.output.saving import output_file
from dbt_qgate.warehouse import Project
from dbt_qgate.warehouse.state import readable_gates

HELP = {
    "run_state": "1 for the state in which the gate's last run ended.",
    "data_state": "1 for the state of the gate's data.",
    "running": "1 while a run is in progress, on an engine that can tell.",
    "last_run_timestamp_seconds": "When the last run started.",
    "open_entries": "Entries that wait in quarantine.",
    "reason_open_entries": "Open entries with this reason.",
    "stopped_batches": "Stopped batches that wait for a decision.",
    "oldest_age_runs": "Age in runs of the oldest open entry or stopped batch; 0 without one.",
    "max_age_runs": "The age in runs above which the gate is stale; absent with max_age.",
    "oldest_age_seconds": "Age in seconds of the oldest open entry or stopped batch; 0 without one.",
    "max_age_seconds": "The age in seconds above which the gate is stale; only with max_age.",
    "calibrated": "1 if the stop has a written max_ratio.",
    "drifted_limits": "Limits whose usual ratio has drifted from the written one.",
    "last_batch_rows": "Rows of the latest batch, by fate.",
    "last_batch_failure_ratio": "Share of the latest batch's rows that failed.",
    "last_batch_max_ratio": "The limit that applied to the latest batch.",
}
_STATES = {
    "run_state": ("succeeded", "stopped", "failed", "never_run"),
    "data_state": ("clean", "incomplete", "stale"),
}


@dataclass(frozen=True)
class Sample:
    name: str
    labels: dict[str, str]
    value: float


@dataclass(frozen=True)
class Metrics:
    text: str
    """In Prometheus's text format."""
    samples: list[Sample]


def metrics(project: Project, gate: str | None = None, *, output: Path | str | None = None) -> Metrics:
    """The metrics of one gate, or of all. `output` is replaced in one step: no one reads half."""
    registry = CollectorRegistry()
    gauges: dict[str, Gauge] = {}
    samples = []
    with project.reader() as session:
        for each in readable_gates(session, gate):
            for name, own, value in _values(read_status(session, each), latest_batch(session, each)):
                sample = Sample(f"qgate_{name}", {"gate": each["name"], **own}, value)
                if name not in gauges:
                    gauges[name] = Gauge(sample.name, HELP[name], sample.labels, registry=registry)
                gauges[name].labels(**sample.labels).set(value)
                samples.append(sample)
    text = generate_latest(registry).decode()
    if output:
        with output_file(Path(output)) as file:
            file.write_bytes(text.encode())
    return Metrics(text, samples)


def _values(status: Status, latest: list[BatchRecord]) -> Iterator[tuple[str, dict[str, str], float]]:
    for name, states in _STATES.items():
        for state in states:
            yield name, {"state": state}, int(getattr(status, name) == state)
    yield "running", {}, int(status.running)
    if status.last_run_at:
        yield "last_run_timestamp_seconds", {}, status.last_run_at.timestamp()
    yield "open_entries", {}, status.open
    for reason, count in status.reasons.items():
        yield "reason_open_entries", {"reason": reason}, count
    yield "stopped_batches", {}, len(status.stopped_batches)
    yield "oldest_age_runs", {}, status.oldest_age_runs or 0
    yield "oldest_age_seconds", {}, status.oldest_age_seconds or 0
    for name in ("max_age_runs", "max_age_seconds"):
        if (limit := getattr(status, name)) is not None:
            yield name, {}, limit
    yield "calibrated", {}, int(status.calibrated)
    yield "drifted_limits", {}, len(status.drift)
    for batch in latest:
        for fate in FATES:
            yield "last_batch_rows", {"fate": fate}, getattr(batch, fate)
        yield "last_batch_failure_ratio", {}, batch.failure_ratio or 0
        yield "last_batch_max_ratio", {}, batch.max_ratio or 0
