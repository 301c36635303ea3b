"""What docs/verdicts.md promises, in plain Python that shares nothing with the package."""

import hashlib
import math
import re
from datetime import UTC, datetime
from decimal import Decimal

BLANKS = " \t\n\r\u00a0"
MISSING, BAD = "missing", "bad"
BOOLEANS = {True: ("true", "t", "yes", "y", "1"), False: ("false", "f", "no", "n", "0")}
ISO = re.compile(
    r"\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d(\.\d{1,6}0{0,3})?)?"
    r"(?P<offset>Z|[+-](0\d|1[0-5])([0-5]\d|(:[0-5]\d){0,2}))?)?",
    re.ASCII,
)


def convert(text, column):
    """(value, None), or (None, MISSING or BAD)."""
    if text is None or text.strip(BLANKS) in ["", *column.get("missing", [])]:
        return None, MISSING
    kind = column.get("type", "text")
    if kind == "text":
        return text, None
    text = text.strip(BLANKS)
    if kind == "boolean":
        value = next((truth for truth, words in BOOLEANS.items() if text.lower() in words), None)
    elif kind in ("date", "timestamp"):
        value = _moment(text, kind, column.get("formats"))
    else:
        value = _number(text, kind, column.get("decimal_mark", "."), column.get("thousands"))
    return value, BAD if value is None else None


def _number(text, kind, mark, thousands):
    if len(text) > 400:
        return None
    parts = re.fullmatch(r"([+-]?)([^eE]*)([eE][+-]?[0-9]{1,3})?", text)
    if not parts or (parts[3] and kind != "float"):
        return None
    whole, _, fraction = parts[2].partition(mark)
    if thousands == " ":
        whole = whole.replace("\u00a0", " ").replace("\u202f", " ")
    if thousands and thousands in whole:
        first, *groups = whole.split(thousands)
        if not 1 <= len(first) <= 3 or first[0] == "0" or any(len(group) != 3 for group in groups):
            return None
        whole = first + "".join(groups)
    if not re.fullmatch("[0-9]+", whole + fraction):
        return None
    number = Decimal(f"{parts[1]}0{whole}.{fraction}{parts[3] or ''}")
    whole, fraction = whole.lstrip("0"), fraction.rstrip("0")
    if kind == "float":
        return float(number) + 0.0 if math.isfinite(float(number)) and (float(number) or not number) else None
    if kind == "integer":
        return int(number) if not fraction and -(2**63) <= number < 2**63 else None
    precision, scale = map(int, re.findall("[0-9]+", kind))
    return number if len(whole) <= precision - scale and len(fraction) <= scale else None


def _moment(text, kind, formats):
    for spelling in formats or [None]:
        try:
            if spelling:
                trimmed = re.sub(r"(?<=\.[0-9]{6})0{1,3}$", "", text) if "%f" in spelling else text
                moment = datetime.strptime(trimmed, spelling)
            elif found := ISO.fullmatch(text):
                moment = datetime.fromisoformat(text)
                if kind == "date" and (found["offset"] or "Z") not in ("Z", "+00", "+0000", "+00:00"):
                    return None
            else:
                return None
            moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
        except (ValueError, OverflowError):
            continue
        if kind == "timestamp":
            return moment
        return moment.date() if moment.time() == datetime.min.time() else None
    return None


def canonical(value):
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, float):
        return f"{value:.16e}"
    if isinstance(value, Decimal):
        whole, _, fraction = format(value, "f").partition(".")
        return "0" if not value else f"{whole}.{fraction.rstrip('0')}".rstrip(".")
    if isinstance(value, datetime):
        return value.isoformat(" ", "microseconds").rstrip("0").rstrip(".")
    return None if value is None else str(value)


def fingerprint(row, columns):
    """`row` maps names to text; `columns` holds the declarations."""
    form = ""
    for name in sorted(row, key=str.lower):
        column = columns.get(name, {})
        value, problem = convert(row[name], column)
        if "type" not in column and "missing" not in column:
            value = row[name]
        mark, text = ("!", row[name]) if problem == BAD else ("=", canonical(value))
        if text is not None:
            form += f"{len(name.lower().encode())}:{name.lower()}{mark}{len(text.encode())}:{text}"
    return hashlib.sha256(form.encode()).hexdigest()


def within(value, rule, column):
    """The verdict of a range rule on a converted value."""
    kind = column.get("type")
    if kind is None:
        value, _ = convert(value, {"type": "float"})
    read = {"date": lambda text: datetime.fromisoformat(text).date(), "timestamp": datetime.fromisoformat}
    bound = read.get(kind, float if kind in (None, "float") else Decimal)
    return value is not None and all(
        holds(bound(rule[name]))
        for name, holds in {
            "min": lambda limit: value >= limit,
            "max": lambda limit: value <= limit,
            "above": lambda limit: value > limit,
            "below": lambda limit: value < limit,
        }.items()
        if name in rule
    )
