"""The queue's filter, which lives in the address."""

from typing import Any

from flask import request, url_for

from dbt_qgate.entries import Selection

WHERE = "where."
_PLAIN = ("reason", "state", "batch", "no_batch", "would_pass")


def current() -> dict[str, str]:
    """The parts that are set. Empty text under `WHERE` is a value: it finds NULL."""
    given = request.args
    parts = {name: given[name] for name in _PLAIN if given.get(name)}
    parts |= {name: value for name, value in given.items() if name.startswith(WHERE)}
    if given.get("column") and given.get("value"):
        parts[WHERE + given["column"]] = given["value"]
    return parts


def link(endpoint: str, /, **changes: Any) -> str:
    """An address under the same gate and filter. A change of None takes a part away."""
    return url_for(endpoint, **{"gate": (request.view_args or {}).get("gate"), **current(), **changes})


def filtered() -> Selection:
    parts = current()
    return Selection(
        reason=parts.get("reason"),
        batch=parts.get("batch", "" if "no_batch" in parts else None),
        state=parts.get("state", "open"),
        would_pass="would_pass" in parts,
        where={name.removeprefix(WHERE): value for name, value in parts.items() if name.startswith(WHERE)},
        all=True,
    )


def chosen() -> Selection:
    """The ticked entries or, with none ticked, all that the filter finds."""
    ids = request.args.getlist("id")
    return Selection(ids) if ids else filtered()
