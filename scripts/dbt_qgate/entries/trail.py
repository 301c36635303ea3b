"""An entry's raw row, and its trail."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from dbt_qgate.entries.access import Viewer, viewer
from dbt_qgate.entries.listing import Entry, read_entries
from dbt_qgate.entries.reasons import read_reasons
from dbt_qgate.entries.selection import Selection
from dbt_qgate.errors import InputError
from dbt_qgate.warehouse import Project, Row, Session
from dbt_qgate.warehouse.state import Gate, local_time

_MOST_TRAILS = 1000
_MOST_RIVALS = 20
# Events of one transaction share their time.
_RANK = {"quarantined": -1, "undone": -1, "erased": 1}


@dataclass(frozen=True)
class Failure:
    reason: str
    version: str | None
    """The rule's version when the row failed it."""
    rule_changed: bool
    """Whether the rule was edited or removed since. The column and the words are today's."""
    column: str | None
    explanation: str
    """What the rule asks, such as "qty must be from 1 to 50"."""
    description: str | None
    """The rule's own."""
    details: dict[str, float | None]
    nearest: str | None = None
    """In `show`: the allowed value that the cell is most like."""


@dataclass(frozen=True)
class Rival:
    entry: Entry
    row: Row | None


@dataclass(frozen=True)
class Shown:
    entry: Entry
    failures: list[Failure]
    row: Row | None
    """As it came. None once it has expired."""
    corrected: Row | None
    """The row that was posted or, for an open entry, what an earlier correction made of it."""
    waived: list[str]
    """The rules that were waived for that row."""
    rivals: list[Rival]
    """The other open entries of its key, up to 20. Posting one of them closes the others."""


@dataclass(frozen=True)
class Event:
    entry_id: str
    happened_at: datetime
    action: str
    state: str | None
    """The entry's new state, if it changed."""
    operator: str | None
    note: str | None
    run: int | None
    outcome: str | None
    reasons: list[str]
    fingerprint: str | None
    """Of the raw row on arrival; of the corrected row on a correction."""
    held_until: datetime | None
    failures: list[Failure] = field(default_factory=list)
    waived: list[str] = field(default_factory=list)
    row: Row | None = None
    """The raw row or the posted correction, when asked for."""


def show(
    project: Project,
    gate: str,
    entry_id: str,
    *,
    operator: str | None = None,
    unmask: bool = False,
    note: str | None = None,
) -> Shown:
    """One entry with its raw row, its correction and its rivals. The look is logged.

    `unmask` shows the masked columns too, and needs a `note`.
    """
    with project.session() as session:
        found = session.call("open_gate", gate, shared=True)
        who = viewer(session, found, operator, unmask, note)
        (entry,) = read_entries(session, found, Selection([entry_id]).condition(session, found))
        rivals = read_entries(session, found, session.call("is_rival", found, entry.entry_id), _MOST_RIVALS)
        rows = _raw_rows(session, found, [entry, *rivals], who)
        row = rows.get(entry.entry_id)
        patch = next(iter(session.query(session.call("corrected_row", found, entry.entry_id))), None)
        corrected = patch and _values(found, patch, who)
        judged = corrected if entry.is_open and patch else row
        failures = _failures(session, found, [entry], judged)[entry.entry_id]
        _log_look(session, found, list({*rows, *([entry.entry_id] if patch else [])}), who)
    waived = _names(patch["qgate_waived"]) if patch else []
    return Shown(entry, failures, row, corrected, waived, [Rival(r, rows.get(r.entry_id)) for r in rivals])


def log(
    project: Project,
    gate: str,
    selection: Selection,
    *,
    raw: bool = False,
    operator: str | None = None,
    unmask: bool = False,
    note: str | None = None,
) -> list[Event]:
    """The events of the selected entries, open or closed, oldest first.

    With `raw`, they carry the raw rows and the posted corrections, and the look is logged.
    """
    if not selection.is_narrowed:
        raise InputError("say whose trail to print: give an entry's id, or --where COLUMN=VALUE.")
    if unmask and not raw:
        raise InputError("the trail has no cells to unmask. Add --raw, or leave out --unmask.")
    with project.session() as session:
        found = session.call("open_gate", gate, shared=True)
        who = viewer(session, found, operator, unmask, note) if raw else None
        entries = read_entries(session, found, selection.condition(session, found, "all"), _MOST_TRAILS + 1)
        if len(entries) > _MOST_TRAILS:
            raise InputError(f"{gate}: over {_MOST_TRAILS:,} entries match. Narrow the filter, or give ids.")
        if not entries:
            return []
        failures = _failures(session, found, entries)
        rows = _raw_rows(session, found, entries, who) if who else {}
        corrections = {
            (row["qgate_entry_id"], row["qgate_fingerprint"]): row
            for row in _rows_of(session, found["state"]["corrections"], "qgate_entry_id", entries)
        }
        fingerprints = {entry.entry_id: entry.fingerprint for entry in entries}
        events = []
        for stored in _rows_of(session, found["state"]["events"], "entry_id", entries):
            entry_id = stored["entry_id"]
            more: dict[str, Any] = {}
            if stored["action"] == "quarantined":
                more = {"failures": failures[entry_id], "row": rows.get(entry_id)}
                more |= {
                    "fingerprint": fingerprints[entry_id],
                    "reasons": [f.reason for f in more["failures"]],
                }
            elif correction := corrections.get((entry_id, stored["fingerprint"])):
                more = {"waived": _names(correction["qgate_waived"])}
                # One that was undone or amended is no fact data, and expires with the raw row.
                is_kept = entry_id in rows or (
                    correction["qgate_is_live"] and not correction["qgate_erased_at"]
                )
                more |= {"row": _values(found, correction, who) if who and is_kept else None}
            times = {name: local_time(found, stored[name]) for name in ("happened_at", "held_until")}
            events.append(Event(**{**stored, **times, "reasons": _names(stored["reasons"]), **more}))
        if who:
            _log_look(session, found, list({event.entry_id for event in events if event.row}), who)
    return sorted(events, key=lambda event: (event.happened_at.timestamp(), _RANK.get(event.action, 0)))


def _failures(
    session: Session, gate: Gate, entries: list[Entry], row: Row | None = None
) -> dict[str, list[Failure]]:
    reasons = read_reasons(session, gate)
    checks = {check["name"]: check for check in gate["checks"]}
    stored = _rows_of(session, gate["state"]["entries"], "entry_id", entries)
    versions = {
        each["entry_id"]: gate["meta"]["rule_versions"].get(each["rules_version"], {}) for each in stored
    }

    def failure(entry: Entry, reason: str) -> Failure:
        check, version = checks.get(reason, {}), versions[entry.entry_id].get(reason)
        return Failure(
            reason=reason,
            version=version,
            rule_changed=check.get("version") != version,
            column=check.get("column"),
            explanation=reasons[reason].explanation,
            description=reasons[reason].description,
            details=entry.details.get(reason, {}),
            nearest=reasons[reason].nearest(reasons.value_in(row, reason)),
        )

    return {entry.entry_id: [failure(entry, reason) for reason in entry.reasons] for entry in entries}


def _raw_rows(session: Session, gate: Gate, entries: list[Entry], who: Viewer) -> dict[str, Row]:
    visible = f"(select r.* from {gate['state']['entries']} e join {session.call('visible_raw', gate)})"
    rows = _rows_of(session, visible, "qgate_entry_id", entries)
    return {row["qgate_entry_id"]: _values(gate, row, who) for row in rows}


def _values(gate: Gate, stored: Row, who: Viewer) -> Row:
    by_name = {name.lower(): value for name, value in stored.items()}
    names = (column["name"] for column in gate["columns"])
    return who.sees({name: stored.get(name, by_name.get(name.lower())) for name in names})


def _rows_of(session: Session, table: str, id_column: str, entries: list[Entry]) -> list[Row]:
    ids = session.call("literals", [entry.entry_id for entry in entries])
    return session.query(f"select * from {table} t where {id_column} in ({ids})")


def _log_look(session: Session, gate: Gate, ids: list[str], who: Viewer) -> None:
    if ids:
        rows = session.call("inline_rows", ["entry_id"], [[session.call("literal", each)] for each in ids])
        session.call("apply", gate, [who.access(session, gate, rows, "shown")])
    session.call("commit", gate)


def _names(text: str | None) -> list[str]:
    return text.split(",") if text else []
