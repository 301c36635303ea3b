"""One entry: claiming it, its trail, its row, and correcting or amending that."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from dbt_qgate import corrections, entries
from dbt_qgate.entries import Entry, Selection, Shown
from dbt_qgate.errors import QgateError, RefusedError
from dbt_qgate.review import filters
from dbt_qgate.review.desk import Notice, desk, is_revealed, page, typed
from dbt_qgate.review.outline import outline
from dbt_qgate.review.presses import press, signed, with_notice
from dbt_qgate.review.waiting import or_busy
from dbt_qgate.review.wording import plain

views = Blueprint("entry", __name__, url_prefix="/gates/<gate>")

_FIELDS = ("column", "was", "text")


@dataclass(frozen=True)
class Cell:
    column: str
    was: str
    text: str


@views.post("/claim")
@press
def claim(gate: str) -> str:
    selection = filters.chosen() if "entry" in request.args else filters.filtered()
    entry = entries.claim(desk().project, gate, selection, operator=desk().operator)
    if entry is None:
        return with_notice(filters.link("queue.listing"), Notice(["Nothing is left to claim."], "note"))
    return filters.link("entry.trail", entry_id=entry.entry_id)


@views.get("/entries/<entry_id>")
@or_busy
def trail(gate: str, entry_id: str) -> str:
    project, selection = desk().project, Selection([entry_id])
    seen = entries.survey(project, gate, selection)
    shown = entries.show(project, gate, entry_id, operator=desk().operator) if is_revealed() else None
    events = entries.log(project, gate, selection)
    (entry,) = seen.first
    edits = _edits(*map(typed, _FIELDS))
    draft = edits if _is_editable(entry) and _is_still_meant(entry, seen.version) else {}
    return page(
        "entry",
        outline=outline(project, gate),
        entry=entry,
        version=seen.version,
        editable=_is_editable(entry),
        events=events,
        failures=shown.failures if shown else [failure for event in events for failure in event.failures],
        shown=shown,
        cells=_cells(shown, draft) if shown else [],
        lost={} if draft else edits,
    )


@views.post("/entries/<entry_id>/check")
def check(gate: str, entry_id: str) -> ResponseReturnValue:
    """The dry run, for the script that calls it as a person types."""
    try:
        row = _correct(gate, entry_id, dry_run=True)
    except QgateError as error:
        return {"level": "urgent", "text": plain(error), "reasons": None}
    if row.outcome == "posted":
        return {"level": "good", "text": "This row would pass.", "reasons": []}
    if row.outcome == "skipped_duplicate":
        return {"level": "note", "text": f"Nothing new to post: {plain(row.cause)}.", "reasons": []}
    text = f"This row would not be posted: {_cause(gate, row)}."
    return {"level": "urgent", "text": text, "reasons": row.reasons or None}


@views.post("/entries/<entry_id>/post")
@press
def post(gate: str, entry_id: str) -> str:
    row = _correct(gate, entry_id, dry_run=False)
    if row.outcome == "posted":
        undo = (
            None
            if "amend" in request.form
            else filters.link("decisions.confirm", verb="undo", entry=entry_id)
        )
        notice = Notice(["Posted: the row is in the fact table."], undo=undo, decided=[entry_id])
    elif row.outcome == "skipped_duplicate":
        notice = Notice([f"Nothing to post: {plain(row.cause)}."], "note")
    else:
        raise RefusedError(f"Not posted: {_cause(gate, row)}.")
    return with_notice(filters.link("entry.trail", entry_id=entry_id), notice)


def _correct(gate: str, entry_id: str, dry_run: bool) -> corrections.RowOutcome:
    options: dict[str, Any] = {"waive": request.form.getlist("waive"), "amend": "amend" in request.form}
    edits = {entry_id: _edits(*map(request.form.getlist, _FIELDS))}
    version = request.form.get("version", "")
    return corrections.correct(
        desk().project, gate, edits, dry_run=dry_run, as_seen=version, **options, **signed()
    ).rows[0]


def _cause(gate: str, row: corrections.RowOutcome) -> str:
    reasons = outline(desk().project, gate).reasons
    return "; ".join(reasons[name].explanation for name in row.reasons) or plain(row.cause).rstrip(".")


def _edits(columns: list[str], before: list[str], after: list[str]) -> dict[str, str]:
    """Only edited cells count, so the others keep what a form cannot carry, such as a CR or a NUL."""
    cells = zip(columns, before, after, strict=False)
    return {column: text.replace("\r\n", "\n") for column, was, text in cells if text != was}


def _is_editable(entry: Entry) -> bool:
    is_anothers = entry.state == "in_review" and entry.operator != desk().operator
    return entry.state == "restored" or (entry.is_open and not (is_anothers or entry.broken_key))


def _is_still_meant(entry: Entry, version: str) -> bool:
    """Edits that were refused must not pass for what somebody else has posted since."""
    return typed("version") == [version] or (entry.is_open and not typed("amend"))


def _cells(shown: Shown, draft: dict[str, str]) -> list[Cell]:
    row = shown.corrected or shown.row or {}
    texts = {column: "" if value is None else str(value) for column, value in row.items()}
    return [Cell(column, text, draft.get(column, text)) for column, text in texts.items()]
