"""Posting many rows: a restore, a fix or an upload. Each posts what its dry run showed, or nothing."""

from dataclasses import replace
from typing import Any

from flask import Blueprint, redirect, request, url_for
from flask.typing import ResponseReturnValue

from dbt_qgate import corrections, entries
from dbt_qgate.corrections import Reinsertion, RowOutcome
from dbt_qgate.entries import Selection
from dbt_qgate.errors import InputError, QgateError, WarehouseError
from dbt_qgate.output import counted
from dbt_qgate.review import filters
from dbt_qgate.review.desk import Notice, Trial, desk, page
from dbt_qgate.review.outline import outline
from dbt_qgate.review.presses import press, problem, signed, undo_link, with_notice

LISTED_ROWS = 200

views = Blueprint("trials", __name__, url_prefix="/gates/<gate>")

_FINE = ("posted", "skipped_duplicate")
_GONE = "That dry run was posted, or is no longer kept."


def start(trial: Trial) -> str:
    return filters.link("trials.dry_run", ticket=desk().trials.put(trial))


@views.get("/restore")
def restore(gate: str) -> ResponseReturnValue:
    project, chosen = desk().project, filters.chosen()
    selection = replace(chosen, state="open") if chosen.state in (None, "all") else chosen

    def attempt(also: list[str], **options: Any) -> Reinsertion:
        return corrections.restore(project, gate, selection, **options)

    return redirect(start(Trial("Restore rows as they came", attempt, filters.origin(), chosen.ids)), 303)


@views.get("/dry-runs/<ticket>")
def dry_run(gate: str, ticket: str) -> ResponseReturnValue:
    if (trial := desk().trials.get(ticket)) is None:
        return redirect(with_notice(filters.link("queue.listing"), Notice([_GONE], "note")), 303)
    try:
        result = trial.attempt(**_choices(), operator=desk().operator, dry_run=True)
    except WarehouseError:
        raise
    except QgateError as error:
        desk().files.discard(trial.file or "")
        return redirect(with_notice(trial.back, problem(error)), 303)
    return _outcomes(gate, trial, result)


@views.post("/dry-runs/<ticket>")
@press
def post(gate: str, ticket: str) -> str:
    if (trial := desk().trials.get(ticket)) is None:
        raise InputError(_GONE)
    result = trial.attempt(**_choices(), **signed(), as_tried=request.form.get("version", ""))
    desk().trials.discard(ticket)
    desk().files.discard(trial.file or "")
    posted, total = result.counts["posted"], sum(result.counts.values())
    notice = Notice(
        [f"Posted {counted(posted, 'row', 'rows')}" + (f" of {total:,}." if posted < total else ".")],
        # Undoing an amendment would take back the whole correction, which is more than this did.
        undo=undo_link(result.decided_at) if posted and not trial.amends else None,
        decided=trial.ticked,
    )
    if posted == total:
        return with_notice(trial.back, notice)
    return with_notice(
        url_for("trials.result", gate=gate, ticket=desk().results.put((trial, result))), notice
    )


@views.get("/results/<ticket>")
def result(gate: str, ticket: str) -> str:
    if (found := desk().results.get(ticket)) is None:
        raise InputError("That result is no longer kept. The trail of each entry has its outcome.")
    return _outcomes(gate, *found)


def _choices() -> dict[str, list[str]]:
    return {name: request.args.getlist(name) for name in ("waive", "also")}


def _outcomes(gate: str, trial: Trial, result: Reinsertion) -> str:
    """Lines of a file that nobody edited, and that fail as before, are only counted."""
    project = desk().project
    rows = [row for row in result.rows if not (trial.file and _is_idle(row))]
    untouched = len(result.rows) - len(rows)
    failing = dict.fromkeys(name for row in rows for name in row.reasons)
    rows = [row for row in rows if result.dry_run or row.outcome not in _FINE]
    rows.sort(key=lambda row: (not row.changes, row.outcome in _FINE))
    ids = [row.entry_id for row in rows[:LISTED_ROWS] if row.entry_id]
    listed = entries.list_entries(project, gate, Selection(ids)) if ids else []
    return page(
        "trial",
        outline=outline(project, gate),
        trial=trial,
        result=result,
        rows=rows[:LISTED_ROWS],
        more=len(rows[LISTED_ROWS:]),
        untouched=untouched,
        failing=list(failing),
        entries={entry.entry_id: entry for entry in listed},
        choices=_choices(),
        parts=filters.current(),
    )


def _is_idle(row: RowOutcome) -> bool:
    return row.outcome == "still_invalid" and not (row.changes or row.kept)
