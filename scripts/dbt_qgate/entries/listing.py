"""The queue of a gate's entries: nearest expiry first, then oldest."""

import json
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from dbt_qgate.entries.selection import Selection, version_of
from dbt_qgate.errors import InputError
from dbt_qgate.output import time_span
from dbt_qgate.warehouse import Project, Row, Session
from dbt_qgate.warehouse.state import Gate, local_time, readable_gate

COUNTED_AHEAD = 10_000
"""A page counts no further than this past its end, so that it costs the same in a queue of any length."""

_OPEN = Selection()


@dataclass(frozen=True)
class Entry:
    """All that a queue may show of a quarantined row. Times are in the gate's zone."""

    entry_id: str
    state: str
    reasons: list[str]
    age_runs: int | None
    age_seconds: int | None
    """Only in a gate with `max_age`."""
    key: dict[str, str | None]
    keep: dict[str, str | None]
    fingerprint: str
    batch: str | None
    row_index: int | None
    would_pass: bool
    broken_key: bool
    operator: str | None
    """Who has claimed it, or closed it."""
    details: dict[str, dict[str, float | None]]
    """By reason: `score` and `threshold`, or the `start` and `end` of the forbidden text."""
    created_at: datetime | None
    closed_at: datetime | None
    expires_at: datetime | None
    """When its raw row is due to be erased."""
    held_until: datetime | None
    erased_at: datetime | None

    @property
    def age(self) -> int | str | None:
        """As it is shown: a number of runs, or a time."""
        return self.age_runs if self.age_seconds is None else time_span(self.age_seconds)

    @property
    def is_open(self) -> bool:
        return self.state in ("held", "in_review")

    @property
    def has_row(self) -> bool:
        """Its raw row is neither erased nor due to be."""
        return not (self.erased_at or (self.expires_at and self.expires_at <= datetime.now(UTC)))


@dataclass(frozen=True)
class Page:
    entries: list[Entry]
    more: int
    """How many entries follow, up to `COUNTED_AHEAD`."""


@dataclass(frozen=True)
class Group:
    value: str | None
    entries: int
    reasons: dict[str, int]


@dataclass(frozen=True)
class Survey:
    count: int
    first: list[Entry]
    version: str
    """For `Selection.as_seen`, which makes a decision cover these very entries or none."""


def list_entries(
    project: Project, gate: str, selection: Selection = _OPEN, *, limit: int | None = None, offset: int = 0
) -> list[Entry]:
    """The selected entries; by default all the open ones."""
    with project.reader() as session:
        found = readable_gate(session, gate)
        return read_entries(session, found, selection.condition(session, found), limit, offset)


def page_of_entries(
    project: Project, gate: str, selection: Selection = _OPEN, *, limit: int = 50, offset: int = 0
) -> Page:
    with project.reader() as session:
        found = readable_gate(session, gate)
        condition = selection.condition(session, found)
        entries = read_entries(session, found, condition, limit, offset)
        if len(entries) < limit:
            return Page(entries, 0)
        end = offset + limit
        return Page(entries, session.call("count_entries", found, condition, end + COUNTED_AHEAD) - end)


def count_entries(project: Project, gate: str, selection: Selection = _OPEN) -> int:
    with project.reader() as session:
        found = readable_gate(session, gate)
        return int(session.call("count_entries", found, selection.condition(session, found)))


def survey(project: Project, gate: str, selection: Selection, *, limit: int = 50) -> Survey:
    """The selected entries, as a person is shown them before a decision."""
    with project.reader() as session:
        found = readable_gate(session, gate)
        condition = selection.condition(session, found)
        # The version comes first, so that a change in between can only make a decision fail.
        version, count = version_of(session, found, condition)
        return Survey(count, read_entries(session, found, condition, limit), version)


def group_entries(project: Project, gate: str, by: str, selection: Selection = _OPEN) -> list[Group]:
    """Counts for each value of a key or `keep` column, or of `batch`, `state` or `reason`; largest first."""
    with project.reader() as session:
        found = readable_gate(session, gate)
        rows = session.query(session.call("grouped_entries", found, selection.condition(session, found), by))
    by_reason = by == "reason" and by not in map(str.lower, found["key"] + found["keep"])
    totals: Counter[str | None] = Counter()
    reasons: defaultdict[str | None, Counter[str]] = defaultdict(Counter)
    for row in rows:
        names = row["reasons"].split(",")
        for value in names if by_reason else [row["shared"]]:
            totals[value] += row["total"]
            reasons[value].update(dict.fromkeys(names, row["total"]))
    ranked = sorted(totals, key=lambda value: (-totals[value], value or ""))
    return [Group(value, totals[value], dict(reasons[value].most_common())) for value in ranked]


def read_entries(
    session: Session, gate: Gate, condition: str, limit: int | None = None, offset: int = 0
) -> list[Entry]:
    if offset < 0 or (limit is not None and limit < 1):
        raise InputError("a limit must be at least 1, and an offset at least 0.")
    rows = session.query(session.call("queue", gate, condition, limit, offset))
    seconds = seconds_since(session, gate, [row["since"] for row in rows if row["is_open"]])
    return [_entry(gate, row, seconds) for row in rows]


def seconds_since(session: Session, gate: Gate, clocks: list[int]) -> dict[int, int]:
    if not (clocks and gate["max_age"]):
        return {}
    query = f"select * from {session.call('clock_ages', gate)} a where clock >= {min(clocks)}"
    return {row["clock"]: row["age_seconds"] for row in session.query(query)}


def _entry(gate: Gate, row: Row, seconds: dict[int, int]) -> Entry:
    # Until the next run, labels have a column that has gone from `keep` to `mask`.
    masked = {name.lower() for name in gate.get("mask", ())}
    labels = {name: value for name, value in json.loads(row["labels"]).items() if name.lower() not in masked}
    key_names = {name.lower() for name in gate["key"]}
    times = {
        name: local_time(gate, row[name]) for name in ("created_at", "closed_at", "held_until", "erased_at")
    }
    return Entry(
        **{
            name: row[name] for name in ("entry_id", "state", "fingerprint", "batch", "row_index", "operator")
        },
        reasons=row["reasons"].split(","),
        age_runs=gate["clock"] - row["since"] if row["is_open"] else None,
        age_seconds=seconds.get(row["since"]) if row["is_open"] else None,
        key={name: value for name, value in labels.items() if name.lower() in key_names},
        keep={name: value for name, value in labels.items() if name.lower() not in key_names},
        would_pass=bool(row["would_pass"]),
        broken_key=bool(row["broken"] and gate["key"]),
        details=json.loads(row["details"] or "{}"),
        expires_at=_expiry(gate, row["state"], times),
        created_at=times["created_at"],
        closed_at=times["closed_at"],
        held_until=times["held_until"],
        erased_at=times["erased_at"],
    )


def _expiry(gate: Gate, state: str, times: dict[str, datetime | None]) -> datetime | None:
    """The moment from which the macro `has_expired` holds."""
    if not gate["retention"] or times["erased_at"]:
        return None
    days = {
        "created_at": gate["retention"]["redact_after_days"],
        "closed_at": 0 if state == "dropped" else gate["retention"]["delete_after_days"],
    }
    due = min(start.astimezone(UTC) + timedelta(days[name]) for name in days if (start := times[name]))
    return local_time(gate, max(due, times["held_until"] or due))
