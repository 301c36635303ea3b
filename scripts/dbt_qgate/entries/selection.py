"""Which entries a command is about."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import TYPE_CHECKING

from dbt_qgate.errors import InputError, RefusedError

if TYPE_CHECKING:
    from dbt_qgate.warehouse import Session
    from dbt_qgate.warehouse.state import Gate

STATES = ("held", "in_review", "restored", "dropped", "returned", "superseded", "released", "withdrawn")
DECIDED = ("restored", "dropped", "returned")


@dataclass(frozen=True)
class Selection:
    """Entries by id, or by a filter whose parts must all hold. Without ids or a state: the open ones."""

    ids: Sequence[str] = ()
    reason: str | None = None
    batch: str | None = None
    state: str | None = None
    """One of `STATES`, `open`, `decided` or `all`."""
    would_pass: bool = False
    where: Mapping[str, str] = field(default_factory=dict)
    """Values of key and `keep` columns. Empty text also matches NULL."""
    all: bool = False
    """Lets a decision go ahead without ids or a filter."""
    find: str | None = None
    """Text that a key or `keep` column contains, in capitals or not."""
    decided_at: datetime | None = None
    """From a decision's result: the entries that it closed, and that have stayed closed."""
    as_seen: str | None = None
    """From `survey`. If these entries are no longer the same, or in the same state, nothing is done."""

    def __post_init__(self) -> None:
        ids = [self.ids] if isinstance(self.ids, str) else self.ids
        object.__setattr__(self, "ids", tuple(dict.fromkeys(each.strip() for each in ids)))
        object.__setattr__(self, "find", (self.find or "").strip() or None)
        if self.state not in (None, *(known := (*STATES, "open", "decided", "all"))):
            raise InputError(f"{self.state} is not a state. Use one of: {', '.join(known)}")

    @property
    def is_narrowed(self) -> bool:
        filtered = self.reason or self.would_pass or self.where or self.batch is not None
        return bool(self.ids or filtered or self.find or self.decided_at or self.state in STATES)

    def require(self, verb: str) -> None:
        """Refuse a decision that would cover the whole queue by oversight."""
        if not (self.is_narrowed or self.all):
            raise InputError(
                f"say which entries to {verb}: give their ids, a filter (--reason, --batch, --state, "
                "--would-pass, --where COLUMN=VALUE), or --all."
            )

    def relation(self, session: Session, gate: Gate, default_state: str = "open") -> str:
        """The entries as SQL. An id that the gate does not have is an error."""
        condition = self.condition(session, gate, default_state)
        return f"(select e.* from {gate['state']['entries']} e where {condition})"

    def condition(self, session: Session, gate: Gate, default_state: str = "open") -> str:
        """The same as a condition on the entry `e`."""
        if self.ids:
            named = session.call("selected_entries", gate, {"ids": self.ids})
            found = {row["entry_id"] for row in session.query(f"select entry_id from {named} e")}
            if unknown := [each for each in self.ids if each not in found]:
                listed = ", ".join(map(repr, unknown[:5])) + (" and more" if unknown[5:] else "")
                raise InputError(
                    f"{gate['name']} has no entry {listed} on this target. Nothing was changed. "
                    f"See its entries with: qgate list {gate['name']} --state all"
                )
        condition = str(session.call("is_selected", gate, vars(self), default_state))
        if self.as_seen is not None and self.as_seen != version_of(session, gate, condition)[0]:
            raise RefusedError("The entries have changed since you saw them. Nothing was done: look again.")
        return condition


def version_of(session: Session, gate: Gate, condition: str) -> tuple[str, int]:
    """A digest of which entries meet a condition and of how each stands, and their number."""
    standing = sorted(row["standing"] for row in session.query(session.call("standing", gate, condition)))
    return hashlib.sha256(repr(standing).encode()).hexdigest()[:24], len(standing)
