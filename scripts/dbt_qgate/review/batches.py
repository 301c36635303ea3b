"""A gate's stopped batches: looking at them, and accepting or rejecting them."""

from flask import Blueprint, request

from dbt_qgate import gates
from dbt_qgate.errors import InputError
from dbt_qgate.gates import stops
from dbt_qgate.review.desk import Notice, desk, is_revealed, page
from dbt_qgate.review.filters import link
from dbt_qgate.review.outline import outline
from dbt_qgate.review.presses import press, signed, with_notice
from dbt_qgate.review.waiting import or_busy
from dbt_qgate.review.wording import plain

views = Blueprint("batches", __name__, url_prefix="/gates/<gate>/batches")


@views.get("")
@or_busy
def stopped(gate: str) -> str:
    project, name = desk().project, request.args.get("stopped")
    waiting, inspection = stops.stopped_batches(project, gate), None
    if is_revealed() and any(stop.name == name for stop in waiting):
        inspection = stops.inspect_batch(project, gate, name, operator=desk().operator)
    return page("batches", outline=outline(project, gate), stops=waiting, inspection=inspection)


@views.post("")
@press
def decide(gate: str) -> str:
    project, batch, decision = desk().project, request.args["stopped"], request.form.get("decision")
    version = request.form.get("version", type=int)
    if version is None or decision not in ("accept", "reject"):
        raise InputError("Choose whether to accept or to reject the batch.")
    if decision == "reject":
        gates.reject(project, gate, batch, as_seen=version, **signed())
        return with_notice(link("batches.stopped"), Notice(["The batch is rejected, and stays out."]))
    run = gates.accept(project, gate, batch, as_seen=version, **signed())
    waits = run.missed_batch or batch in (each.batch for each in run.status.stopped_batches)
    return with_notice(link("batches.stopped"), Notice([plain(run.accepted)], "waiting" if waits else "good"))
