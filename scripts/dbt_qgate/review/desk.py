"""What the views share: the project, the operator, and the ways to answer."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import jinja2
from flask import current_app, redirect, request, url_for
from werkzeug.wrappers import Response

from dbt_qgate.errors import QgateError, RefusedError, WarehouseError
from dbt_qgate.output import counted
from dbt_qgate.report import environment
from dbt_qgate.review.filters import link
from dbt_qgate.review.shelf import Shelf
from dbt_qgate.warehouse import Project


@dataclass(frozen=True)
class Notice:
    """What a decision did, for the page that follows it."""

    lines: Sequence[str]
    level: str = "good"
    download: str | None = None
    """The ticket of a file."""


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class Desk:
    project: Project
    operator: str
    title: str
    notices: Shelf[Notice] = field(default_factory=lambda: Shelf(20))
    files: Shelf[File] = field(default_factory=lambda: Shelf(5))


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


TEMPLATES = environment(jinja2.PrefixLoader({"review": jinja2.PackageLoader("dbt_qgate.review")}))
TEMPLATES.globals.update(url_for=url_for, link=link, request=request)
TEMPLATES.filters.update(counted=counted)


def page(name: str, /, **values: Any) -> str:
    shared = {"desk": desk(), "notice": desk().notices.get(request.args.get("notice", "")), "outline": None}
    return TEMPLATES.get_template(f"review/{name}.html").render(shared | values)


def go_to(endpoint: str, notice: Notice | None = None, /, **values: Any) -> Response:
    """Answer a POST with a page that can be reloaded. The queue's filter goes along."""
    return redirect(link(endpoint, notice=notice and desk().notices.put(notice), **values), 303)


def note() -> str | None:
    return request.form.get("note", "").strip() or None


def problem(error: QgateError) -> Notice:
    return Notice([str(error)], "urgent")


def status_of(error: QgateError) -> int:
    return {RefusedError: 409, WarehouseError: 503}.get(type(error), 400)
