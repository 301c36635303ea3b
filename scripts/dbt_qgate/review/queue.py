"""The overview, and a gate's queue."""

from flask import Blueprint, Response, request

from dbt_qgate import entries
from dbt_qgate.entries.listing import COUNTED_AHEAD
from dbt_qgate.monitoring.report import overview
from dbt_qgate.review import filters
from dbt_qgate.review.desk import TEMPLATES, desk, is_revealed, page
from dbt_qgate.review.outline import outline
from dbt_qgate.review.waiting import or_busy
from dbt_qgate.warehouse import Row

PAGE_SIZE = 50
_LAST_PAGE = 10**7

views = Blueprint("queue", __name__)


@views.get("/")
@or_busy
def home() -> str:
    return page("home", gates=overview(desk().project))


@views.get("/report.css")
def report_style() -> Response:
    return Response(TEMPLATES.get_template("style.css").render(), mimetype="text/css")


@views.get("/gates/<gate>")
@or_busy
def listing(gate: str) -> str:
    project, selection, by = desk().project, filters.filtered(), request.args.get("by") or None
    number = min(max(request.args.get("page", 1, int), 1), _LAST_PAGE)
    offset = (number - 1) * PAGE_SIZE
    about = outline(project, gate)
    rows: list[entries.Entry] | list[entries.Group] = []
    more, raw = 0, None
    if about.has_run and by:
        groups = entries.group_entries(project, gate, by, selection)[offset:]
        rows, more = groups[:PAGE_SIZE], len(groups[PAGE_SIZE:])
    elif about.has_run:
        found = entries.page_of_entries(project, gate, selection, limit=PAGE_SIZE, offset=offset)
        rows, more, raw = found.entries, found.more, revealed_rows(gate, found.entries)
    return page(
        "queue",
        outline=about,
        selection=selection,
        parts=filters.current(),
        by=by,
        rows=rows,
        raw=raw,
        number=number,
        offset=offset,
        more=more,
        exact=bool(by) or more < COUNTED_AHEAD,
    )


def revealed_rows(gate: str, listed: list[entries.Entry]) -> dict[str, Row] | None:
    """The raw rows of a table of entries, once the person has asked for them."""
    if not (listed and is_revealed()):
        return None
    selection = entries.Selection([entry.entry_id for entry in listed])
    events = entries.log(desk().project, gate, selection, raw=True, operator=desk().operator)
    return {event.entry_id: event.row for event in events if event.action == "quarantined" and event.row}
