"""Stopped batches: finding the one that a person means, and what there is to know about it."""

from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

from dbt_qgate.entries import viewer
from dbt_qgate.entries.listing import seconds_since
from dbt_qgate.errors import InputError, RefusedError
from dbt_qgate.gates.history import read_runs
from dbt_qgate.output import cell
from dbt_qgate.warehouse import Project, Row, Session
from dbt_qgate.warehouse.state import Gate, local_time, readable_gate

SAMPLE_ROWS = 10
_USUAL_BATCHES = 20
_MOST_CLUSTERS = 5


@dataclass(frozen=True)
class Look:
    operator: str
    at: datetime | None
    unmasked_for: str | None
    """The grounds on which they saw the masked columns."""


@dataclass(frozen=True)
class Share:
    rows: int
    ratio: float | None
    usual_ratio: float | None
    """Of the latest batches that passed at once, or else as the gate's `stop` has it."""


@dataclass(frozen=True)
class Stop:
    """Batches that stopped as one, or a run that would shrink the table. It holds no value of a row."""

    name: str
    """What `accept` and `reject` know it by: its batch or, without one, its run."""
    batches: list[str]
    files: list[str]
    """The names of those that `load` landed."""
    run: int
    stopped_at: datetime | None
    expires_at: datetime | None
    """Under retention: when the first of its rows are due to be erased."""
    age_runs: int
    age_seconds: int | None
    """Only in a gate with `max_age`."""
    cause: str
    rows: int
    shrinks: bool
    """The `rows` are facts that the run would delete."""
    failures: Share
    reasons: dict[str, Share]
    accepted_by: str | None
    """It is accepted, and waits for a run."""
    looks: list[Look]
    version: int
    """Changes when the stop does, or is decided. `accept` and `reject` take it as `as_seen`."""


@dataclass(frozen=True)
class Cluster:
    column: str
    value: str
    failing: int
    passing: int
    """How many rows of each kind have this value."""


@dataclass(frozen=True)
class SampleRow:
    reasons: list[str]
    row: Row


@dataclass(frozen=True)
class Inspection:
    stop: Stop
    failing: int
    passing: int
    """Under today's rules, of the rows that have not expired."""
    clusters: list[Cluster]
    sample: list[SampleRow]
    """Failing rows, and then passing ones."""


def stopped_batches(project: Project, gate: str) -> list[Stop]:
    """The stops that wait, oldest first."""
    with project.session() as session:
        found = readable_gate(session, gate)
        stops: dict[int, list[Row]] = {}
        for record in session.query(session.call("decidable_batches", found)):
            if record["state"] != "rejected":
                stops.setdefault(record["stop"], []).append(record)
        return [_stop(session, found, records) for records in stops.values()]


def inspect_batch(
    project: Project,
    gate: str,
    batch: str | None = None,
    *,
    operator: str | None = None,
    unmask: bool = False,
    note: str | None = None,
) -> Inspection:
    """A sample of a stopped batch's rows, and the values that its failures share. The look is logged."""
    with project.session() as session:
        opened = session.call("open_for_posting", gate, shared=True)
        who = viewer(session, opened, operator, unmask, note)
        records = find_stop(session, opened, batch, also_rejected=True)
        stop = _stop(session, opened, records)
        parked = session.call("judge_parked", opened, records)
        if not parked:
            session.call("commit", opened)
            return Inspection(stop, 0, 0, [], [])
        names = [column["name"] for column in opened["columns"]]
        sample = []
        for row in session.query(session.call("sample_of_parked", opened, parked, SAMPLE_ROWS)):
            reasons, *values = row.values()
            cells = who.sees(dict(zip(names, values, strict=True)))
            sample.append(SampleRow(reasons.split(",") if reasons else [], cells))
        (total,) = session.query(f"select count(reasons) as failing, count(*) as judged from {parked} p")
        failing, passing = total["failing"], total["judged"] - total["failing"]
        shared = [
            row
            for sql in session.call("commonest_values", opened, parked, who.hidden)
            for row in session.query(sql)
        ]
        in_trail = f"(select {session.call('name_in_trail', records[0]['stop'])} as entry_id)"
        session.call("apply", opened, [who.access(session, opened, in_trail, "shown")])
        session.call("commit", opened)
    clusters = [
        Cluster(names[row["place"] - 1], row["value"], row["failing"], row["passing"]) for row in shared
    ]
    return Inspection(stop, failing, passing, _telling(clusters, failing, passing), sample)


def find_stop(session: Session, gate: Gate, batch: str | None, also_rejected: bool) -> list[Row]:
    """The latest record of each batch of one stop. A rejected one is found only by its name."""
    name = gate["name"]
    records = session.query(session.call("decidable_batches", gate))
    waiting = [record for record in records if record["state"] != "rejected"]
    named = records if also_rejected else waiting
    chosen = waiting if batch is None else [record for record in named if batch in _names(record)]
    if not (waiting or chosen):
        raise RefusedError(f"{name} has no stopped batch. See its history with: qgate runs {name}")
    if len({record["stop"] for record in chosen}) != 1:
        stops = {record["stop"]: _names(record)[0] for record in reversed(waiting)}
        problem = "has several stopped batches" if chosen else f"has no stopped batch {batch}"
        raise InputError(f"{name} {problem}. Name one of: {', '.join(reversed(stops.values()))}")
    return [record for record in records if record["stop"] == chosen[0]["stop"]]


def require_unchanged(session: Session, gate: Gate, version: int) -> None:
    """Refuse a decision about a stop that is no longer as the person saw it."""
    if not (later := session.query(session.call("records_since", gate, version))):
        return
    last = next((record for record in reversed(later) if record["operator"]), later[-1])
    if last["operator"]:
        since = f"was {last['state']} by {last['operator']} on {cell(local_time(gate, last['recorded_at']))}"
    elif last["state"] == "rejected":
        since = "has expired"
    else:
        since = "has other rows now" if last["state"] == "stopped" else "was put right, and has loaded"
    raise RefusedError(f"{title_of([last])} {since}, after you saw it. Nothing was changed.")


def title_of(records: list[Row]) -> str:
    first, others = records[0], len(records) - 1
    if first["batch"] is None:
        return "The batch" if first["seq"] else "The deletion"
    return f"Batch {cell(first['batch'])}" + f" (and {others:,} more)" * bool(others)


def _names(record: Row) -> list[str]:
    """A stop without a batch value goes by the run that made it."""
    return [record["batch"]] if record["batch"] else [str(record["run"]), ""]


def _stop(session: Session, gate: Gate, records: list[Row]) -> Stop:
    first = records[0]
    queries = session.call("queries_about_stop", gate, first["stop"])
    (counted,) = session.query(queries["counts"])
    reasons = Counter({row["reason"]: int(row["total"]) for row in session.query(queries["reasons"])})
    batches = [record["batch"] for record in records if record["batch"]]
    usual = [each for each in read_runs(session, gate, last=_USUAL_BATCHES, usual=True) if each.usual]
    judged, usually_judged = int(counted["judged"] or 0), sum(each.judged for each in usual)

    def share(rows: int, reason: str | None = None) -> Share:
        usually = sum(each.reasons.get(reason, 0) if reason else each.failed for each in usual)
        written = (gate["stop"]["rules"].get(reason, {}) if reason else gate["stop"]).get("usual_ratio")
        return Share(
            rows, rows / judged if judged else None, usually / usually_judged if usually_judged else written
        )

    return Stop(
        name=_names(first)[0],
        batches=batches,
        files=_file_names(session, gate, batches) if (first["batched_by"] or "").lower() == "_batch" else [],
        run=first["run"],
        stopped_at=local_time(gate, counted["stopped_at"]),
        expires_at=_expiry(session, gate, queries["clock"]),
        age_runs=gate["clock"] - first["since"],
        age_seconds=seconds_since(session, gate, [first["since"]]).get(first["since"]),
        cause=first["cause"],
        rows=sum(record["row_count"] for record in records),
        shrinks=not first["seq"],
        failures=share(int(counted["failed"] or 0)),
        reasons={name: share(rows, name) for name, rows in reasons.most_common()},
        accepted_by=first["operator"] if first["state"] == "accepted" else None,
        looks=[
            Look(r["operator"], local_time(gate, r["happened_at"]), r["note"])
            for r in session.query(queries["looks"])
        ],
        version=max(record["take"] for record in records),
    )


def _expiry(session: Session, gate: Gate, query: str) -> datetime | None:
    if not gate["retention"]:
        return None
    came_at, held_until = (local_time(gate, moment) for moment in session.query(query)[0].values())
    due = came_at and came_at.astimezone(UTC) + timedelta(gate["retention"]["redact_after_days"])
    return due and local_time(gate, max(due, held_until or due))


def _file_names(session: Session, gate: Gate, batches: list[str]) -> list[str]:
    """Only where one source has landed files, as a batch's number does not say whose it is."""
    from dbt_qgate.landing.tables import SourceTable

    sources = session.sources_of(session.gate_nodes()[gate["name"]])
    lists: list[Any] = [SourceTable(session, source).files for source in sources]
    lists = [each for each in lists if session.call("existing_tables", each, [each.identifier])]
    if len(lists) != 1:
        return []
    landed = session.query(f"select batch, name from {lists[0]} f order by batch")
    return [file["name"] for file in landed if str(file["batch"]) in batches]


def _telling(clusters: list[Cluster], failing: int, passing: int) -> list[Cluster]:
    """Values that half the failing rows have, and that are at least twice as common among them."""
    telling = [
        each
        for each in clusters
        if each.failing >= max(2, failing / 2) and each.failing * passing >= 2 * each.passing * failing
    ]
    return sorted(telling, key=lambda each: (-each.failing, each.passing, each.column))[:_MOST_CLUSTERS]
