"""One entry: claiming it, its trail, revealing its row, and correcting it."""

from dataclasses import dataclass
from typing import Any

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from dbt_qgate import corrections, entries
from dbt_qgate.entries import Selection
from dbt_qgate.errors import QgateError
from dbt_qgate.review import filters
from dbt_qgate.review.desk import Notice, desk, go_to, note, page, problem, status_of
from dbt_qgate.review.outline import outline
from dbt_qgate.review.waiting import or_busy

views = Blueprint("entry", __name__, url_prefix="/gates/<gate>")


@dataclass(frozen=True)
class Cell:
    column: str
    was: str
    text: str


@views.post("/claim")
def claim(gate: str) -> ResponseReturnValue:
    entry = entries.claim(desk().project, gate, filters.chosen(), operator=desk().operator)
    if entry is None:
        return go_to("queue.listing", Notice(["Nothing is left to claim."], "note"))
    return go_to("entry.trail", entry_id=entry.entry_id)


@views.get("/entries/<entry_id>")
@or_busy
def trail(gate: str, entry_id: str) -> str:
    return _entry_page(gate, entry_id)


@views.post("/entries/<entry_id>/row")
def reveal(gate: str, entry_id: str) -> ResponseReturnValue:
    row = entries.show(desk().project, gate, entry_id, operator=desk().operator).row
    if row is None:
        return go_to("entry.trail", Notice(["Its raw row has expired."], "note"), entry_id=entry_id)
    texts = {column: "" if value is None else str(value) for column, value in row.items()}
    return _entry_page(gate, entry_id, cells=[Cell(column, text, text) for column, text in texts.items()])


@views.post("/entries/<entry_id>/check")
def check(gate: str, entry_id: str) -> ResponseReturnValue:
    """The dry run, for the script that calls it as a person types."""
    try:
        row = _correct(gate, entry_id, dry_run=True)
    except QgateError as error:
        return {"passes": False, "text": str(error), "reasons": None}, status_of(error)
    passes = row.outcome == "posted"
    text = "This row would pass." if passes else f"This row would not be posted: {row.cause}."
    judged = passes or row.outcome == "still_invalid"
    return {"passes": passes, "text": text, "reasons": row.reasons if judged else None}


@views.post("/entries/<entry_id>/post")
def post(gate: str, entry_id: str) -> ResponseReturnValue:
    try:
        row = _correct(gate, entry_id, dry_run=False)
    except QgateError as error:
        return _entry_page(gate, entry_id, cells=_typed(), notice=problem(error)), status_of(error)
    if row.outcome == "posted":
        return go_to("entry.trail", Notice(["Posted: the row is in the fact table."]), entry_id=entry_id)
    if row.outcome == "skipped_duplicate":
        return go_to("entry.trail", Notice([f"Nothing to post: {row.cause}."], "note"), entry_id=entry_id)
    notice = Notice([f"Not posted: {row.cause}."], "urgent")
    return _entry_page(gate, entry_id, cells=_typed(), notice=notice), 409


def _typed() -> list[Cell]:
    """A browser sends each line break as CRLF."""
    fields = [request.form.getlist(name) for name in ("column", "was", "text")]
    return [
        Cell(column, was.replace("\r\n", "\n"), text.replace("\r\n", "\n"))
        for column, was, text in zip(*fields, strict=False)
    ]


def _correct(gate: str, entry_id: str, dry_run: bool) -> corrections.RowOutcome:
    """Only edited cells go along, so the others keep what a form cannot carry, such as a CR or a NUL."""
    edited = {cell.column: cell.text for cell in _typed() if cell.text != cell.was}
    return corrections.correct(
        desk().project,
        gate,
        {entry_id: edited},
        operator=desk().operator,
        note=note(),
        waive=request.form.getlist("waive"),
        dry_run=dry_run,
    ).rows[0]


def _entry_page(gate: str, entry_id: str, cells: list[Cell] | None = None, **values: Any) -> str:
    project, selection = desk().project, Selection([entry_id])
    (entry,) = entries.list_entries(project, gate, selection)
    events = entries.log(project, gate, selection)
    return page(
        "entry",
        outline=outline(project, gate),
        entry=entry,
        events=events,
        failures=[failure for event in events for failure in event.failures],
        cells=cells,
        **values,
    )
