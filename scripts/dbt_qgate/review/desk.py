"""What the views share: the project, the operator, and what is kept from one request for the next."""

import secrets
import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import jinja2
from flask import current_app, request, url_for

from dbt_qgate.corrections import Reinsertion
from dbt_qgate.monitoring.report import environment
from dbt_qgate.output import counted, has_hidden_blanks, quoted
from dbt_qgate.review.filters import here, link
from dbt_qgate.review.shelf import Shelf
from dbt_qgate.review.wording import plain
from dbt_qgate.warehouse import Project


@dataclass(frozen=True)
class Notice:
    """What a decision did, for the page that follows it."""

    lines: Sequence[str]
    level: str = "good"
    download: str | None = None
    """The ticket of a file."""
    undo: str | None = None
    """The address that takes it back."""
    decided: Sequence[str] = ()
    """Entries that are ticked no longer."""
    form: Mapping[str, list[str]] = field(default_factory=dict)
    """What the person had typed, if it was refused."""


@dataclass(frozen=True)
class File:
    name: str
    content: bytes


@dataclass(frozen=True)
class Trial:
    """Rows that wait to be posted, until the person has read their dry run."""

    title: str
    attempt: Callable[..., Reinsertion]
    back: str
    """The address of the page that it started from."""
    ticked: Sequence[str] = ()
    file: str | None = None
    """The ticket of its upload."""
    amends: bool = False


@dataclass(frozen=True)
class Desk:
    project: Project
    operator: str
    title: str
    notices: Shelf[Notice] = field(default_factory=lambda: Shelf(50))
    files: Shelf[File] = field(default_factory=lambda: Shelf(5))
    trials: Shelf[Trial] = field(default_factory=lambda: Shelf(20))
    results: Shelf[tuple[Trial, Reinsertion]] = field(default_factory=lambda: Shelf(5))
    looks: Shelf[str] = field(default_factory=lambda: Shelf(50))
    """The paths of the pages on which the person has asked for raw rows."""
    answers: Shelf[str] = field(default_factory=lambda: Shelf(50))
    """Where each recent press led."""
    deciding: threading.Lock = field(default_factory=threading.Lock)


def desk() -> Desk:
    found: Desk = current_app.extensions["desk"]
    return found


def notice() -> Notice | None:
    return desk().notices.get(request.args.get("notice", ""))


def is_revealed() -> bool:
    """Whether this page may show raw rows. It reads them anew each time, so each look is logged."""
    return desk().looks.get(request.args.get("look", "")) == request.path


def typed(name: str) -> list[str]:
    """What a field had when its form was refused."""
    return found.form.get(name, []) if (found := notice()) else []


TEMPLATES = environment(jinja2.PrefixLoader({"review": jinja2.PackageLoader("dbt_qgate.review")}))
TEMPLATES.globals.update(url_for=url_for, link=link, here=here, request=request, typed=typed)
TEMPLATES.globals.update(nonce=secrets.token_urlsafe, for_a_terminal=False)
TEMPLATES.filters.update(counted=counted, quoted=quoted, plain=plain)
TEMPLATES.tests.update(hiding_blanks=has_hidden_blanks)


def page(name: str, /, **values: Any) -> str:
    shared = {"desk": desk(), "notice": notice(), "outline": None}
    return TEMPLATES.get_template(f"review/{name}.html").render(shared | values)
