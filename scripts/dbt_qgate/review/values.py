"""The values that a column fails with, and one fix for all the rows of a value."""

import json
from typing import Any

from flask import Blueprint, request

from dbt_qgate import corrections, entries
from dbt_qgate.errors import InputError
from dbt_qgate.review import filters, trials
from dbt_qgate.review.desk import Trial, desk, is_revealed, page
from dbt_qgate.review.outline import outline
from dbt_qgate.review.presses import back, press
from dbt_qgate.review.waiting import or_busy

LISTED_VALUES = 100

views = Blueprint("values", __name__, url_prefix="/gates/<gate>/values")


@views.get("")
@or_busy
def listing(gate: str) -> str:
    project, column, found = desk().project, request.args["column"], None
    if is_revealed():
        found = entries.offending_values(project, gate, column, filters.filtered(), operator=desk().operator)
    about = {"column": column, "most": LISTED_VALUES, "parts": filters.current()}
    return page("values", outline=outline(project, gate), values=found, **about)


@views.post("")
@press
def fix(gate: str) -> str:
    project, column, selection = desk().project, request.args["column"], filters.filtered()
    # As JSON, since a form would not carry a line break or a NUL as it is.
    old, new = request.form.get("old", type=json.loads), request.form.get("new", "")
    if not isinstance(old, str):
        raise InputError("Choose the value to correct.")

    def attempt(also: list[str], **options: Any) -> corrections.Reinsertion:
        return corrections.fix(project, gate, column, old, new, selection, **options)

    return trials.start(Trial(f"Correct {column}", attempt, back()))
