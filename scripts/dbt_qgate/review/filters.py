"""The queue's filter and the entries that are chosen from it, which live in the address."""

from datetime import datetime
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

from flask import request, url_for

from dbt_qgate.entries import Selection
from dbt_qgate.errors import InputError

WHERE = "where."
_PLAIN = ("reason", "state", "batch", "no_batch", "would_pass", "find")


def current() -> dict[str, str]:
    """The parts that are set. Empty text under `WHERE` is a value: it finds NULL."""
    given = request.args
    parts = {name: given[name] for name in _PLAIN if given.get(name, "").strip()}
    return parts | {name: value for name, value in given.items() if name.startswith(WHERE)}


def link(endpoint: str, /, **changes: Any) -> str:
    """An address under the same gate and filter. A change of None takes a part away."""
    return url_for(endpoint, **{"gate": (request.view_args or {}).get("gate"), **current(), **changes})


def with_query(address: str, **changes: str | None) -> str:
    parts = urlsplit(address)
    kept = [pair for pair in parse_qsl(parts.query, keep_blank_values=True) if pair[0] not in changes]
    added = [(name, value) for name, value in changes.items() if value is not None]
    return parts._replace(query=urlencode(kept + added)).geturl()


def here() -> str:
    """This page's address, without what was only for this visit."""
    return with_query(request.full_path, notice=None, wait=None)


def filtered() -> Selection:
    parts = current()
    return Selection(
        reason=parts.get("reason"),
        batch=parts.get("batch", "" if "no_batch" in parts else None),
        state=parts.get("state", "open"),
        would_pass="would_pass" in parts,
        where={name.removeprefix(WHERE): value for name, value in parts.items() if name.startswith(WHERE)},
        find=parts.get("find"),
        all=True,
    )


def chosen() -> Selection:
    """The entries of one decision, or the ticked ones. The whole filter has to be asked for."""
    if decided_at := request.args.get("decided", type=datetime.fromisoformat):
        return Selection(decided_at=decided_at)
    if request.args.get("scope") == "all":
        return filtered()
    if ids := request.args.getlist("id") or request.args.getlist("entry"):
        return Selection(ids)
    raise InputError("Nothing is chosen. Tick some entries in the queue, or choose all of them there.")


def origin() -> str:
    """The page on which the entries were chosen."""
    if entry_id := request.args.get("entry"):
        return link("entry.trail", entry_id=entry_id)
    return link("queue.listing", **{name: request.args.get(name) for name in ("page", "by")})
