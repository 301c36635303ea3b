"""Decisions about chosen entries. Each is confirmed first, and covers the entries that were shown or none."""

import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from datetime import date
from pathlib import Path

from flask import Blueprint, request

from dbt_qgate import corrections, entries
from dbt_qgate.entries import Selection, retention
from dbt_qgate.errors import InputError
from dbt_qgate.output import counted
from dbt_qgate.review import filters
from dbt_qgate.review.desk import File, Notice, desk, page
from dbt_qgate.review.outline import outline
from dbt_qgate.review.presses import press, signed, undo_link, with_notice
from dbt_qgate.review.queue import revealed_rows
from dbt_qgate.review.sheets import chosen_name
from dbt_qgate.review.waiting import or_busy
from dbt_qgate.review.wording import plain

views = Blueprint("decisions", __name__, url_prefix="/gates/<gate>")

_CLOSED = "Left alone, as they were closed before"
_CLAIMED = "Left alone, as another person has claimed them"
_WORKS_ON = {"drop": "open", "return": "open", "unclaim": "in_review", "undo": "decided"}


@views.get("/<any(drop, return, undo, hold, lift, unclaim, export):verb>")
@or_busy
def confirm(gate: str, verb: str) -> str:
    project, selection = desk().project, _covered(verb)
    seen = entries.survey(project, gate, selection)
    return page(
        "confirm",
        outline=outline(project, gate),
        verb=verb,
        seen=seen,
        selection=selection,
        parts=filters.current(),
        origin=filters.origin(),
        raw=revealed_rows(gate, seen.first),
        groups=entries.group_entries(project, gate, "reason", selection),
    )


@views.post("/<any(drop, return, undo, hold, lift, unclaim):verb>")
@press
def decide(gate: str, verb: str) -> str:
    selection = replace(_covered(verb), as_seen=request.form.get("version", ""))
    return with_notice(filters.origin(), replace(_VERBS[verb](gate, selection), decided=selection.ids))


def _covered(verb: str) -> Selection:
    """Of entries in any state, those that the verb can work on."""
    chosen = filters.chosen()
    return (
        replace(chosen, state=_WORKS_ON[verb])
        if verb in _WORKS_ON and chosen.state in (None, "all")
        else chosen
    )


def _drop(gate: str, selection: Selection) -> Notice:
    done = entries.drop(desk().project, gate, selection, **signed())
    erasure = {"Raw rows erased": done.erased, "Raw rows kept until their hold ends": done.on_hold}
    notice = _notice("Dropped", done.changed, {_CLOSED: done.closed, _CLAIMED: done.claimed}, erasure)
    if done.problem:
        notice = Notice([*notice.lines, plain(done.problem)], "urgent")
    return replace(notice, undo=undo_link(done.decided_at) if done.changed > done.erased else None)


def _return(gate: str, selection: Selection) -> Notice:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, chosen_name(f"{gate}_returned"))
        done = corrections.return_entries(desk().project, gate, selection, path, **signed())
        ticket = desk().files.put(File(path.name, path.read_bytes())) if done.file else None
    notice = _notice("Returned", done.rows, {_CLOSED: done.closed, _CLAIMED: done.claimed})
    return replace(notice, download=ticket, undo=undo_link(done.decided_at) if done.rows else None)


def _undo(gate: str, selection: Selection) -> Notice:
    done = corrections.undo(desk().project, gate, selection, **signed())
    left = {"Left alone, as no person has decided them": done.undecided}
    left["Left alone, as an erased row cannot come back"] = done.erased
    also = {"Back in the queue": done.changed - done.superseded}
    also["Not back in the queue, as a newer version has arrived"] = done.superseded
    return _notice("Took back the decision on", done.changed, left, also)


def _hold(gate: str, selection: Selection) -> Notice:
    until = request.form.get("until", type=date.fromisoformat)
    if until is None:
        raise InputError("A hold needs its last day, such as 2030-12-31.")
    done = retention.hold(desk().project, gate, selection, until=until, **signed())
    others = {"On hold for as long already": done.unchanged, "Raw rows erased before": done.already_erased}
    return _notice(f"On hold through {until}:", done.changed, others, {"Stopped batches too": done.stops})


def _lift(gate: str, selection: Selection) -> Notice:
    done = retention.lift_hold(desk().project, gate, selection, **signed())
    return _notice(
        "Lifted the hold from",
        done.changed,
        {"Not on hold": done.unchanged},
        {"Stopped batches too": done.stops},
    )


def _unclaim(gate: str, selection: Selection) -> Notice:
    done = entries.unclaim(desk().project, gate, selection, force="force" in request.form, **signed())
    return _notice("Gave back", done.changed, {_CLOSED: done.closed, _CLAIMED: done.claimed})


def _notice(did: str, count: int, left: Mapping[str, int] = {}, also: Mapping[str, int] = {}) -> Notice:
    lines = [f"{text}: {number:,}." for text, number in {**also, **left}.items() if number]
    return Notice([f"{did} {counted(count)}.", *lines], "waiting" if any(left.values()) else "good")


_VERBS: dict[str, Callable[[str, Selection], Notice]] = {
    "drop": _drop,
    "return": _return,
    "undo": _undo,
    "hold": _hold,
    "lift": _lift,
    "unclaim": _unclaim,
}
