"""What the commands share when they read or change a gate's state."""

import re
from datetime import datetime
from typing import Any
from zoneinfo import ZoneInfo

from dbt_qgate.errors import InputError, WarehouseError
from dbt_qgate.warehouse import Session

Gate = dict[str, Any]
"""The `gate` dict of the macros."""

_NOT_A_PERSON = re.compile(
    r"(sys|system)?(auto|automatic|automated)?|none|null|na|unknown|anonymous|qgate|dbt"
)


def readable_gate(session: Session, name: str) -> Gate:
    """A gate whose state can be queried, whether or not it has run."""
    return _readable(session, session.call("find_gate", name))


def readable_gates(session: Session, name: str | None) -> list[Gate]:
    """One gate, or all of the project's."""
    if name:
        return [readable_gate(session, name)]
    return [_readable(session, session.call("locate", node)) for node in session.call("gate_nodes")]


def _readable(session: Session, located: Gate) -> Gate:
    gate: Gate = session.call("with_stored_meta", located)
    if session.call("needs_migration", gate):
        _migrate(session, gate["name"])
    elif gate["meta"]:
        return gate
    gate = session.call("readable", located)
    return gate


def _migrate(session: Session, name: str) -> None:
    try:
        with session.writer() as writer:
            writer.call("migrated", writer.call("find_gate", name))
    except WarehouseError as error:
        raise WarehouseError(
            f"{name}: its state is from an earlier qgate, and was not migrated, as {error}\n"
            f"Nothing is lost. Run it first, with the rights to write its tables: qgate run {name}"
        ) from error


def local_time(gate: Gate, stored: str | datetime | None) -> datetime | None:
    """A stored moment, in the gate's time zone."""
    if stored is None:
        return None
    moment = datetime.fromisoformat(stored) if isinstance(stored, str) else stored
    return moment.astimezone(ZoneInfo(gate["timezone"]))


def moment_of_decision(session: Session, gate: Gate) -> datetime | None:
    """When the entries that are decided under this lock close. `Selection.decided_at` finds them again."""
    (row,) = session.query(f"select {gate['now']} as moment")
    return local_time(gate, row["moment"])


def bound_gate(session: Session, gate: Gate) -> Gate:
    """A readable gate with the `columns` and `checks` of its last run."""
    described = (gate["meta"] or {}).get("described")
    bound = session.call("bind", gate["spec"], described, gate["meta"]) if described else {}
    return {**gate, "columns": bound.get("columns", []), "checks": bound.get("checks", [])}


def person(operator: str | None) -> str:
    """The operator's name, which must be a person's: the trail says who decided."""
    name = (operator or "").strip()
    if _NOT_A_PERSON.fullmatch(re.sub(r"[\W_]", "", name.lower())):
        cause = f'"{name}" does not name a person' if name else "a decision needs a person's name"
        raise InputError(f"{cause}. Pass --operator NAME, or set QGATE_OPERATOR.")
    return name
