"""Turns a strftime format into a pattern and a template that respell a value as ISO 8601."""

from __future__ import annotations

import re
from typing import Any

MAX_LENGTH = 100

# Directive: the field that it fills, and its pattern. `0?` is a leading zero that may be left out.
_DIRECTIVES = {
    "Y": ("year", "([0-9]{4})"),
    "y": ("year", "([0-9]{2})"),
    "m": ("month", "(0?[1-9]|1[0-2])"),
    "b": ("month", "([A-Za-z]{3})"),
    "B": ("month", "([A-Za-z]{3,9})"),
    "d": ("day", "(0?[1-9]|[12][0-9]|3[01])"),
    "H": ("hour", "(0?[0-9]|1[0-9]|2[0-3])"),
    "I": ("hour", "(0?[1-9]|1[0-2])"),
    "M": ("minute", "([0-5][0-9])"),
    "S": ("second", "([0-5][0-9])"),
    "f": ("fraction", "([0-9]{1,6})0{0,3}"),
    "p": ("half of the day", "([AaPp][Mm])"),
    "z": ("offset", "(Z|[+-](?:0[0-9]|1[0-5])(?::?[0-5][0-9])?)"),
}
_MONTHS = "JANUARY FEBRUARY MARCH APRIL MAY JUNE JULY AUGUST SEPTEMBER OCTOBER NOVEMBER DECEMBER"
# What a template cannot do. It marks a short year with ~, a month's name with @ and a 12-hour clock with #.
_REPLACEMENTS = {
    "y": [["~69", "1969"], ["~7", "197"], ["~8", "198"], ["~9", "199"], ["~", "20"]],
    "b": [[f"@{name[:3]}@", str(number)] for number, name in enumerate(_MONTHS.split(), 1)],
    "B": [[f"@{name}@", str(number)] for number, name in enumerate(_MONTHS.split(), 1)],
    # An afternoon is the same morning, read twelve hours behind UTC.
    "p": [["#12", "0"], ["#", ""], ["AM", ""], ["PM", "-12:00"]],
}
_NUMERIC = {f"%{letter}" for letter in "YymdHIMSf"}
_NEEDS = {"minute": "hour", "second": "minute", "fraction": "second", "offset": "hour"}


def check_format(format: str, type: str) -> None:
    """Raise ValueError, with the cause, unless the format can be read alike on every engine."""
    format_form(format, type)


def format_form(format: str, type: str) -> dict[str, Any]:
    """The `pattern` to match, the `template` that respells a match, and what to `replace` in its capitals."""
    if len(format) > MAX_LENGTH or not format.isprintable() or format != format.strip():
        raise ValueError(f"a format is up to {MAX_LENGTH} printable characters, with no space at either end")
    tokens = [token.replace("%-", "%") for token in re.findall("%-?.?|.", format)]
    pattern = ""
    groups: dict[str, str] = {}
    letters: set[str] = set()
    for at, token in enumerate(tokens):
        if token == "%%" or token[0] != "%":
            pattern += "\\" * (token in r"\.+*?()|[]{}^$") + token[0]
            continue
        if token[1:] not in _DIRECTIVES:
            known = " ".join(f"%{letter}" for letter in _DIRECTIVES)
            raise ValueError(f"{token} is not a supported directive; use {known} or %%")
        field, part = _DIRECTIVES[token[1]]
        if field in groups:
            raise ValueError(f"the format gives the {field} twice (%m is the month and %M the minute)")
        before, after = "".join(tokens[max(at - 1, 0) : at]), "".join(tokens[at + 1 : at + 2])
        if token == "%f" and _is_digits(after):
            raise ValueError("%f cannot be followed directly by digits")
        # Beside other digits, only a fixed width says where a field ends.
        pattern += part.replace("0?", "0") if _is_digits(before) or _is_digits(after) else part
        groups[field] = f"\\{len(groups) + 1}"
        letters.add(token[1])
    _check_fields(set(groups), letters, type)
    form: dict[str, Any] = {"pattern": f"^{pattern}$", "template": _template(groups, letters, type)}
    if letters & {"p", "z"}:
        form["zoned"] = True
    replace = [pair for letter in sorted(letters) for pair in _REPLACEMENTS.get(letter, [])]
    return {**form, "replace": replace} if replace else form


def _is_digits(token: str) -> bool:
    return token in _NUMERIC or token.isdigit()


def _check_fields(fields: set[str], letters: set[str], type: str) -> None:
    if lacking := [field for field in ("year", "month", "day") if field not in fields]:
        raise ValueError(f"the format has no {' or '.join(lacking)}; write it like %d.%m.%Y")
    if type == "date" and len(fields) > 3:
        raise ValueError("a date has no time of day, which would be lost; declare the column as timestamp")
    if ("I" in letters) != ("p" in letters):
        raise ValueError("%I and %p go together; use %H for a 24-hour clock")
    if {"p", "z"} <= letters:
        raise ValueError("%z needs a 24-hour clock (%H)")
    for field, needed in _NEEDS.items():
        if field in fields and needed not in fields:
            raise ValueError(f"the format has the {field} but no {needed}")


def _template(groups: dict[str, str], letters: set[str], type: str) -> str:
    year = "~" * ("y" in letters) + groups["year"]
    month = groups["month"] if "m" in letters else f"@{groups['month']}@"
    date = f"{year}-{month}-{groups['day']}"
    if type == "date":
        return date
    clock = ":".join(groups.get(field, "00") for field in ("hour", "minute", "second"))
    clock += f".{groups['fraction']}" if "fraction" in groups else ""
    if half := groups.get("half of the day"):
        return f"{date} #{clock}{half}"
    return f"{date} {clock}{groups.get('offset', '')}"
