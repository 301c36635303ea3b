"""Answers a button. The answer is always another address, so that Back and Reload send nothing again."""

import functools
import hashlib
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime
from typing import Any
from urllib.parse import urlsplit

from flask import Blueprint, redirect, request, url_for
from werkzeug.wrappers import Response

from dbt_qgate.errors import QgateError
from dbt_qgate.review.desk import Notice, desk
from dbt_qgate.review.filters import link, with_query
from dbt_qgate.review.wording import plain

views = Blueprint("presses", __name__)


def press(view: Callable[..., str]) -> Callable[..., Response]:
    """For a view that acts, and returns where to go. A second press of its form goes where the first did.

    After a refusal the person is back at the form, with what they had typed.
    """

    @functools.wraps(view)
    def answer(**values: str) -> Response:
        key = hashlib.sha256(repr((request.full_path, list(request.form.lists()))).encode()).hexdigest()
        with desk().deciding:
            address = desk().answers.get(key) if "press" in request.form and not request.files else None
            try:
                if address is None:
                    desk().answers.put(address := view(**values), key)
            except QgateError as error:
                address = with_notice(back(), replace(problem(error), form=request.form.to_dict(flat=False)))
        return redirect(address, 303)

    return answer


@views.post("/reveal")
def reveal() -> Response:
    return redirect(with_query(back(), look=desk().looks.put(urlsplit(back()).path)), 303)


def back() -> str:
    """The page that the form was on."""
    parts = urlsplit(request.form.get("back", ""))
    is_own = parts.path.startswith("/gates/") and not (parts.scheme or parts.netloc)
    return parts.geturl() if is_own else url_for("queue.home")


def with_notice(address: str, notice: Notice) -> str:
    return with_query(address, notice=desk().notices.put(notice))


def problem(error: QgateError) -> Notice:
    return Notice([plain(error)], "urgent")


def undo_link(decided_at: datetime | None) -> str | None:
    return link("decisions.confirm", verb="undo", decided=decided_at.isoformat()) if decided_at else None


def signed() -> dict[str, Any]:
    """Who decides, and why."""
    return {"operator": desk().operator, "note": request.form.get("note", "").strip() or None}
