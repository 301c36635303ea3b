"""Who looks at raw rows."""

import getpass

from dbt_qgate.state import Gate, person


def viewer(gate: Gate, operator: str | None) -> str:
    """The name to log for a look at raw rows. A gate with retention needs a person's."""
    if gate["retention"] or (operator or "").strip():
        return person(operator)
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container may run under a user id that has no name.
        return "unnamed system user"
