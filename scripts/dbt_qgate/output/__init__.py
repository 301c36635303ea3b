"""How commands print: JSON, tables and progress. `saving` writes their files."""

import contextlib
import dataclasses
import json
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime

import click

_CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f]")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, ensure_ascii=False, default=_plain))


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value) and not isinstance(value, type):
        return vars(value)
    return value.isoformat() if isinstance(value, date) else str(value)


def cell(value: object) -> str:
    """A value on one line. Control characters in users' text never reach the terminal."""
    if value is None:
        return ""
    if isinstance(value, datetime):
        return f"{value:%Y-%m-%d %H:%M %Z}"
    if type(value) is int:
        return f"{value:,}"
    return _CONTROL_CHARACTER.sub(lambda match: repr(match[0])[1:-1], str(value))


def has_hidden_blanks(text: str) -> bool:
    """Whether it has characters that cannot be seen, or told from a single space."""
    return text != text.strip() or "  " in text or not text.isprintable()


def quoted(value: object) -> str:
    """So that NULL, empty text, stray spaces and characters without a shape can be told apart."""
    if value is None:
        return "NULL"
    text = json.dumps(value, ensure_ascii=False, default=str)
    return "".join(each if each.isprintable() else json.dumps(each)[1:-1] for each in text)


def counted(count: int, one: str = "entry", many: str = "entries") -> str:
    return f"{count:,} {one if count == 1 else many}"


def time_span(seconds: int) -> str:
    """Such as "2 days 3 hours". With the second unit, an age just past a limit does not read as the limit."""
    days, hours, minutes = seconds // 86_400, seconds // 3_600 % 24, seconds // 60 % 60
    parts = {"day": days, "hour": hours} if days else {"hour": hours, "minute": minutes}
    return " ".join(counted(n, unit, f"{unit}s") for unit, n in parts.items() if n) or "under a minute"


def pairs(values: Mapping[str, object], between: str) -> str:
    return ", ".join(f"{name}{between}{cell(value)}" for name, value in values.items())


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Aligned columns that are never wrapped or cut, so that an id can be copied."""
    body = list(rows)
    lines = [[cell(value) for value in row] for row in (header, *body)]
    widths = [max(len(line[index]) for line in lines) for index in range(len(header))]
    numeric = [any(type(row[index]) is int for row in body) for index in range(len(header))]
    for number, line in enumerate(lines):
        cells = zip(line, widths, numeric, strict=True)
        text = "  ".join(value.rjust(width) if right else value.ljust(width) for value, width, right in cells)
        click.secho(text.rstrip(), bold=number == 0)


@contextlib.contextmanager
def progress(message: str) -> Iterator[Callable[[str], None]]:
    """A spinner with the time taken, on a terminal only. Yields a function that changes its text."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich.console import Console
    from rich.progress import Progress, SpinnerColumn, TextColumn, TimeElapsedColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as display:
        task = display.add_task(message)
        yield lambda text: display.update(task, description=text)
