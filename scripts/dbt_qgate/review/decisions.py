"""Decisions about ticked entries or a whole filter. Each is confirmed first, with its count."""

import tempfile
from collections.abc import Callable, Mapping
from datetime import date
from pathlib import Path
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from dbt_qgate import corrections, entries, retention
from dbt_qgate.entries import Selection
from dbt_qgate.errors import InputError, QgateError, RefusedError
from dbt_qgate.output import counted
from dbt_qgate.review import filters
from dbt_qgate.review.desk import File, Notice, desk, go_to, note, page, problem, status_of
from dbt_qgate.review.outline import outline
from dbt_qgate.review.sheets import chosen_name
from dbt_qgate.review.waiting import or_busy

views = Blueprint("decisions", __name__, url_prefix="/gates/<gate>")

_CLOSED = "Left alone, as they were closed before"
_CLAIMED = "Left alone, as another person has claimed them"


@views.get("/<any(restore, drop, return, hold, lift, unclaim, export):verb>")
@or_busy
def confirm(gate: str, verb: str) -> str:
    return _confirmation(gate, verb)


@views.post("/<any(restore, drop, return, hold, lift, unclaim):verb>")
def decide(gate: str, verb: str) -> ResponseReturnValue:
    selection = filters.chosen()
    try:
        if entries.count_entries(desk().project, gate, selection) != request.form.get("count", type=int):
            raise RefusedError(
                "The queue has changed since you were asked. Nothing was done: check the count."
            )
        done = _restore(gate, selection) if verb == "restore" else _VERBS[verb](gate, selection)
    except QgateError as error:
        return _confirmation(gate, verb, notice=problem(error)), status_of(error)
    if isinstance(done, corrections.Reinsertion):
        return _confirmation(gate, verb, result=done)
    if len(selection.ids) == 1:
        return go_to("entry.trail", done, entry_id=selection.ids[0])
    return go_to("queue.listing", done)


def _confirmation(gate: str, verb: str, **values: Any) -> str:
    project, selection = desk().project, filters.chosen()
    shown = {
        "outline": outline(project, gate),
        "count": entries.count_entries(project, gate, selection),
        "groups": entries.group_entries(project, gate, "reason", selection),
        "result": None,
    }
    return page("confirm", verb=verb, ids=selection.ids, parts=filters.current(), **shown | values)


def _by() -> dict[str, Any]:
    return {"operator": desk().operator, "note": note()}


def _restore(gate: str, selection: Selection) -> Notice | corrections.Reinsertion:
    """The outcome of each row, unless all were posted."""
    waive, dry_run = request.form.getlist("waive"), "dry_run" in request.form
    result = corrections.restore(desk().project, gate, selection, waive=waive, dry_run=dry_run, **_by())
    if dry_run or result.counts["posted"] < sum(result.counts.values()):
        return result
    return _notice("Restored", result.counts["posted"])


def _drop(gate: str, selection: Selection) -> Notice:
    done = entries.drop(desk().project, gate, selection, **_by())
    erasure = {"Raw rows erased": done.erased, "Raw rows kept until their hold ends": done.on_hold}
    notice = _notice("Dropped", done.changed, {_CLOSED: done.closed, _CLAIMED: done.claimed}, erasure)
    return Notice([*notice.lines, done.problem], "urgent") if done.problem else notice


def _return(gate: str, selection: Selection) -> Notice:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, chosen_name(f"{gate}_returned"))
        done = corrections.return_entries(desk().project, gate, selection, path, **_by())
        ticket = desk().files.put(File(path.name, path.read_bytes())) if done.file else None
    notice = _notice("Returned", done.rows, {_CLOSED: done.closed, _CLAIMED: done.claimed})
    return Notice(notice.lines, notice.level, ticket)


def _hold(gate: str, selection: Selection) -> Notice:
    until = request.form.get("until", type=date.fromisoformat)
    if until is None:
        raise InputError("A hold needs its last day, such as 2030-12-31.")
    done = retention.hold(desk().project, gate, selection, until=until, **_by())
    others = {"On hold for as long already": done.unchanged, "Raw rows erased before": done.already_erased}
    return _notice(f"On hold through {until}:", done.changed, others)


def _lift(gate: str, selection: Selection) -> Notice:
    done = retention.lift_hold(desk().project, gate, selection, **_by())
    return _notice("Lifted the hold from", done.changed, {"Not on hold": done.unchanged})


def _unclaim(gate: str, selection: Selection) -> Notice:
    done = entries.unclaim(desk().project, gate, selection, force="force" in request.form, **_by())
    return _notice("Gave back", done.changed, {_CLOSED: done.closed, _CLAIMED: done.claimed})


def _notice(did: str, count: int, left: Mapping[str, int] = {}, also: Mapping[str, int] = {}) -> Notice:
    lines = [f"{text}: {number:,}." for text, number in {**also, **left}.items() if number]
    return Notice([f"{did} {counted(count)}.", *lines], "waiting" if any(left.values()) else "good")


_VERBS: dict[str, Callable[[str, Selection], Notice]] = {
    "drop": _drop,
    "return": _return,
    "hold": _hold,
    "lift": _lift,
    "unclaim": _unclaim,
}
