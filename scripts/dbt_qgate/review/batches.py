"""A gate's stopped batches: accepting and rejecting them."""

from flask import Blueprint, request
from flask.typing import ResponseReturnValue

from dbt_qgate import gates
from dbt_qgate.errors import InputError
from dbt_qgate.history import runs
from dbt_qgate.review.desk import Notice, desk, go_to, note, page
from dbt_qgate.review.outline import outline
from dbt_qgate.review.waiting import or_busy
from dbt_qgate.status import status

views = Blueprint("batches", __name__, url_prefix="/gates/<gate>/batches")


@views.get("")
@or_busy
def stopped(gate: str) -> str:
    project = desk().project
    waiting = status(project, gate)[0].stopped_batches
    reasons = {each.batch: each.reasons for each in runs(project, gate) if each.state == "stopped"}
    return page("batches", outline=outline(project, gate), batches=waiting, reasons=reasons)


@views.post("")
def decide(gate: str) -> ResponseReturnValue:
    project, operator = desk().project, desk().operator
    batch, decision = request.args["stopped"], request.form.get("decision")
    if decision == "accept":
        run = gates.accept(project, gate, batch, operator=operator, note=note())
        level = "waiting" if run.status.run_state == "stopped" or run.missed_batch else "good"
        return go_to("batches.stopped", Notice(["The batch is accepted.", run.message], level))
    if decision == "reject":
        gates.reject(project, gate, batch, operator=operator, note=note())
        return go_to("batches.stopped", Notice(["The batch is rejected, and stays out."]))
    raise InputError("Choose whether to accept or to reject the batch.")
