"""Who looks at raw rows, and which of their cells that person may see."""

import getpass
from collections.abc import Collection
from dataclasses import dataclass
from typing import Any

from dbt_qgate.errors import InputError
from dbt_qgate.output import cell
from dbt_qgate.warehouse import Row, Session
from dbt_qgate.warehouse.state import Gate, person


@dataclass(frozen=True)
class Viewer:
    name: str
    hidden: Collection[str]
    """The columns that they are shown `mark` for."""
    mark: str
    grounds: str | None
    """Why they see the masked columns, if they do."""

    def sees(self, row: Row) -> Row:
        """An empty cell is hidden too, but a line that was not malformed must not look as if it were."""
        return {
            name: self.mark if name in self.hidden and (name != "_malformed" or value is not None) else value
            for name, value in row.items()
        }

    def require_sight_of(self, column: str) -> None:
        if column in self.hidden:
            raise InputError(f'{cell(column)} is masked. To work with its values, add --unmask --note "...".')

    def access(self, session: Session, gate: Gate, entries: str, action: str, what: str | None = None) -> Any:
        """The write that logs the look."""
        note = ": ".join(filter(None, [what, self.grounds])) or None
        action += "_unmasked" * bool(self.grounds)
        return session.call("log_access", gate, entries, action, self.name, note)


def viewer(
    session: Session, gate: Gate, operator: str | None, unmask: bool = False, note: str | None = None
) -> Viewer:
    """A gate with retention needs a person's name. So does unmasking, and its grounds too."""
    hidden, grounds = masked_columns(gate), None
    if unmask:
        if not hidden:
            raise InputError(f"{gate['name']} masks no column. Leave out --unmask.")
        if not (grounds := (note or "").strip()):
            raise InputError('unmasking needs its grounds, for the trail. Add --note "...".')
    is_named = gate["retention"] or unmask or (operator or "").strip()
    name = person(operator) if is_named else _system_user()
    return Viewer(name, () if unmask else hidden, session.call("mask_mark"), grounds)


def masked_columns(gate: Gate) -> list[str]:
    return [column["name"] for column in gate["columns"] if column.get("is_masked")]


def _system_user() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run under a user id that has no name.
        return "unnamed system user"
