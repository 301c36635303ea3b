"""Works out how a sample of values spells its dates and numbers. Advice only: the macros judge."""

import re
from collections.abc import Sequence
from functools import cache

from dbt_qgate.expectations.judging.formats import format_form

Marks = tuple[str, str | None]
"""A decimal mark and a thousands mark."""

PLAIN_MARKS: Marks = (".", None)
_SPACES = (" ", "\u00a0", "\u202f")
MARKS: list[Marks] = [
    PLAIN_MARKS,
    (",", None),
    *((".", mark) for mark in (",", "'", "\u2019", *_SPACES)),
    *((",", mark) for mark in (".", *_SPACES)),
]

_ISO_DATE = r"[0-9]{4}-[0-9]{2}-[0-9]{2}"
_ISO = {
    "date": re.compile(_ISO_DATE),
    "timestamp": re.compile(_ISO_DATE + r"([T ]\d\d:\d\d(:\d\d(\.\d+)?)?(Z|[+-]\d\d(:?\d\d)?)?)?"),
}
_DAY_FIRST = [f"%d{mark}%m{mark}{year}" for mark in "/.-" for year in ("%Y", "%y")]
_MONTH_FIRST = [f"%m{mark}%d{mark}{year}" for mark in "/.-" for year in ("%Y", "%y")]
_UNMISTAKABLE = [
    *("%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%Y%m%d"),
    *("%d %b %Y", "%d-%b-%Y", "%d-%b-%y", "%b %d, %Y", "%d %B %Y", "%B %d, %Y"),
]
_CLOCKS = [
    f"{lead}{clock}{offset}"
    for lead in " T"
    for clock in ("%H:%M:%S", "%H:%M", "%H:%M:%S.%f")
    for offset in ("", "%z")
] + [" %I:%M:%S %p", " %I:%M %p"]


def fits_date(value: str, kind: str, formats: Sequence[str]) -> bool:
    if not formats:
        return bool(_ISO[kind].fullmatch(value))
    return any(_date_pattern(format, kind).fullmatch(value) for format in formats)


def date_formats(values: Sequence[str], kind: str) -> list[list[str]]:
    """The formats that read the most values: none, one list, or two if day and month could be either."""
    distinct = {value for value in values if len(value) < 50}
    day_first, day_left = _cover(distinct, kind, _UNMISTAKABLE + _DAY_FIRST)
    month_first, month_left = _cover(distinct, kind, _UNMISTAKABLE + _MONTH_FIRST)
    if day_first == month_first:
        return [day_first] if day_first else []
    # Only values that one order alone can read are evidence, and a few stray ones are not.
    for_day, for_month = len(month_left - day_left), len(day_left - month_left)
    if for_day > 20 * for_month:
        return [day_first]
    if for_month > 20 * for_day:
        return [month_first]
    return [day_first, month_first]


def swaps_day_and_month(one: str, other: str) -> bool:
    orders = {format[:5] for format in (one, other)}
    return any(orders == {f"%d{mark}%m", f"%m{mark}%d"} for mark in "/.-")


def fits_number(value: str, marks: Marks) -> bool:
    return bool(_number_pattern(marks).fullmatch(value))


def read_number(value: str, marks: Marks) -> float | None:
    point, thousands = marks
    return (
        float(value.replace(thousands or "", "").replace(point, ".")) if fits_number(value, marks) else None
    )


def number_marks(values: Sequence[str]) -> list[Marks]:
    """The marks that read the most values: none, one pair, or two if `1.234` could be either."""
    counts = {marks: sum(fits_number(value, marks) for value in values) for marks in MARKS}
    most = max(counts.values())
    best = [marks for marks, count in counts.items() if count == most > 0]
    pair = sorted({marks[0]: marks for marks in reversed(best)}.values(), key=MARKS.index)
    either_way = any(
        read_number(value, pair[0]) != read_number(value, pair[1]) for value in values if pair[1:]
    )
    return pair if either_way else best[:1]


def _cover(values: set[str], kind: str, dates: list[str]) -> tuple[list[str], set[str]]:
    """The formats that some value needs, and the values that none reads."""
    needed, left = [], set(values)
    for format in (date + clock for date in dates for clock in ["", *(_CLOCKS if kind != "date" else [])]):
        if read := set(filter(_date_pattern(format, kind).fullmatch, left)):
            needed.append(format)
            left -= read
    return needed, left


@cache
def _date_pattern(format: str, kind: str) -> re.Pattern[str]:
    return re.compile(format_form(format, kind)["pattern"])


@cache
def _number_pattern(marks: Marks) -> re.Pattern[str]:
    point = re.escape(marks[0])
    plain = f"([0-9]+({point}[0-9]*)?|{point}[0-9]+)([eE][-+]?[0-9]+)?"
    grouped = f"|[1-9][0-9]{{0,2}}({re.escape(marks[1])}[0-9]{{3}})+({point}[0-9]*)?" if marks[1] else ""
    return re.compile(f"[-+]?({plain}{grouped})")
