"""Puts the views together, and turns each kind of error into a page."""

import traceback

from flask import Flask, current_app, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException

from dbt_qgate.errors import QgateError, RefusedError, WarehouseError
from dbt_qgate.files.limits import MIB
from dbt_qgate.review import access, batches, decisions, entry, presses, queue, sheets, trials, values
from dbt_qgate.review.desk import Desk, page
from dbt_qgate.review.wording import plain
from dbt_qgate.warehouse import Project
from dbt_qgate.warehouse.state import person

LARGEST_REQUEST = 256 * MIB

_ADVICE = {
    404: "There is no such page.",
    405: "This address answers a button of the page. Go back, and press it again.",
    413: f"The page takes up to {LARGEST_REQUEST // MIB} MiB. Split the file, and upload each part.",
}


def create_app(project: Project, *, operator: str, token: str) -> Flask:
    """The page as a WSGI application. Every decision and look is logged under `operator`."""
    app = Flask("dbt_qgate.review")
    app.config.update(MAX_CONTENT_LENGTH=LARGEST_REQUEST, MAX_FORM_MEMORY_SIZE=LARGEST_REQUEST)
    app.extensions["desk"] = Desk(project, person(operator), project.directory.name)
    access.guard(app, token)
    for module in (queue, entry, decisions, trials, values, sheets, batches, presses):
        app.register_blueprint(module.views)
    app.register_error_handler(Exception, _error_page)
    return app


def _error_page(error: Exception) -> ResponseReturnValue:
    if isinstance(error, QgateError):
        message, status = plain(error), {RefusedError: 409, WarehouseError: 503}.get(type(error), 400)
    elif isinstance(error, HTTPException):
        status = error.code or 500
        message = _ADVICE.get(status, "The request is incomplete. Go back, and reload the page.")
    else:
        # Without the exception's own text, which may quote a row.
        frames = "".join(traceback.format_tb(error.__traceback__))
        current_app.logger.error("%s in %s\n%s", type(error).__name__, request.endpoint, frames)
        message, status = "qgate failed unexpectedly. Whoever started this page can see where.", 500
    return page("error", message=message, can_retry=request.method == "GET" and status != 404), status
