"""Advice for a file that spells dates or numbers in a way that its gate does not declare."""

import re
from itertools import islice
from typing import Any

from dbt_qgate.expectations.spec import Column, Gate
from dbt_qgate.expectations.spec.writing import as_yaml
from dbt_qgate.files import Table, match_names, spelling

_SAMPLE_ROWS = 2000
# Fewer misfits than this are bad values, not a spelling.
_LEAST_SHARE = 0.1
_SERIAL_DATE = re.compile(r"[2-6][0-9]{4}(\.[0-9]+)?")

_NUMBER = r"[0-9][0-9.,' ]*"
_UNIT = r"(?:[$%\u00a3\u00a5\u20a0-\u20bf]|[^\W\d]{1,3}\.?)"
_WITH_EXPONENT = re.compile(r"[-+]?[0-9.,]+[eE][-+]?[0-9]+")
_WITH_UNIT = re.compile(rf"[-+]?(?:{_UNIT}\s?-?{_NUMBER}|{_NUMBER}\s?{_UNIT})")

_Advice = tuple[str, list[dict[str, Any]]]
"""A cause, and the column settings that would each remove it."""


def spelling_hints(gate: Gate, table: Table) -> list[str]:
    """One message for each such column, with the line to write. It reads the file's first rows only."""
    headers = dict(zip(match_names(table.columns, list(gate.columns)), table.columns, strict=True))
    rows = list(islice(table.rows(), _SAMPLE_ROWS))
    hints = []
    for name, column in gate.columns.items():
        cells = ((row.values.get(headers.get(name, "")) or "").strip() for row in rows)
        values = [cell for cell in cells if cell and cell not in column.missing]
        advice = None
        if values and column.kind in ("date", "timestamp"):
            advice = _date_advice(column, column.kind, values)
        elif values and column.kind in ("integer", "decimal", "float"):
            advice = _number_advice(column, values) or _notation_advice(column, values)
        if advice:
            hints.append(f"{table.path.name}: column {name} {_message(name, column, *advice)}")
    return hints


def _message(name: str, column: Column, cause: str, choices: list[dict[str, Any]]) -> str:
    lines = [f"{cause}. In expectations.yml, write{' one of' * (len(choices) > 1)}:" if choices else cause]
    for choice in choices:
        settings = column.model_copy(update=choice).model_dump(exclude_defaults=True)
        lines.append(f"  {as_yaml(name)}: {as_yaml(settings)}")
    return "\n".join(lines)


def _date_advice(column: Column, kind: str, values: list[str]) -> _Advice | None:
    misfits = [value for value in values if not spelling.fits_date(value, kind, column.formats)]
    least = _LEAST_SHARE * len(values)

    def formats_for(kind: str) -> list[list[str]]:
        choices = spelling.date_formats(values, kind)
        helped = (sum(spelling.fits_date(value, kind, found) for value in misfits) for found in choices)
        return (
            [_with_declared(column, kind, found) for found in choices]
            if max(helped, default=0) >= least
            else []
        )

    if len(misfits) < least:
        return None
    cause = "has dates that the gate does not read"
    if not (choices := formats_for(kind)) and kind == "date":
        cause, kind = "has times of day, which a date would lose", "timestamp"
        choices = formats_for(kind)
    if choices:
        doubt = ", and the file does not show whether the day or the month comes first" * (len(choices) > 1)
        return cause + doubt, [{"type": kind, "formats": formats} for formats in choices]
    if sum(bool(_SERIAL_DATE.fullmatch(value)) for value in misfits) >= least:
        return "looks like a spreadsheet's day numbers. Format those cells as dates, and save it again.", []
    return None


def _with_declared(column: Column, kind: str, found: list[str]) -> list[str]:
    """Earlier files must still read, unless they would have the day and month the other way round."""
    declared = column.formats or ["%Y-%m-%d" if kind == "date" else "%Y-%m-%d %H:%M:%S"]
    kept = [old for old in declared if not any(spelling.swaps_day_and_month(old, new) for new in found)]
    return list(dict.fromkeys(kept + found))


def _number_advice(column: Column, values: list[str]) -> _Advice | None:
    def fitting(marks: spelling.Marks) -> int:
        return sum(spelling.fits_number(value, marks) for value in values)

    choices = spelling.number_marks(values)
    declared = (column.decimal_mark or ".", column.thousands)
    if not choices or fitting(choices[0]) <= fitting(declared):
        return None
    # Only large numbers show a thousands mark, so a few of them are enough.
    adds_thousands = choices[0][0] == declared[0] and len(choices) == 1
    if not adds_thousands and fitting(choices[0]) - fitting(declared) < _LEAST_SHARE * len(values):
        return None
    doubt = ", and the file does not show whether their mark is for decimals or thousands" * (
        len(choices) > 1
    )
    settings = [{"decimal_mark": point, "thousands": thousands} for point, thousands in choices]
    return f"has numbers that the gate does not read{doubt}", settings


def _notation_advice(column: Column, values: list[str]) -> _Advice | None:
    """Notations that no setting reads."""

    def is_usual(pattern: re.Pattern[str]) -> bool:
        return 2 * sum(bool(pattern.fullmatch(value)) for value in values) > len(values)

    remedy = "Format those cells as plain numbers and save it again"
    if column.kind != "float" and is_usual(_WITH_EXPONENT):
        return f"has numbers with an exponent, which only a float reads. {remedy}.", []
    if is_usual(_WITH_UNIT):
        return f"has numbers with a currency or a unit. {remedy}, or take it off in the model.", []
    return None
