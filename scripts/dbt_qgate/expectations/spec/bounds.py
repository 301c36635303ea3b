"""Checks that a rule's bounds and values fit its column."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

from dbt_qgate.expectations.judging.constants import constant
from dbt_qgate.expectations.spec.models import RULE_SETTINGS, Column, Rule
from dbt_qgate.expectations.spec.problems import Problem

_BOUNDS = ("min", "above", "max", "below")
_EXPECTED = {
    "length": "a whole number of characters",
    "integer": "a whole number of 64 bits, as the column is an integer",
    "date": "a date, such as 2026-12-31",
    "timestamp": "a timestamp, such as 2026-12-31 23:59:59",
}


def bound_problems(rule: Rule, column: Column) -> Iterator[Problem]:
    allowed = [name for name in RULE_SETTINGS[rule.type][1] if name in _BOUNDS]
    written = {name: text for name in allowed if (text := getattr(rule, name)) is not None}
    if not allowed:
        return
    if not written or (rule.type == "score" and len(written) > 1):
        amount = "exactly" if rule.type == "score" else "at least"
        yield Problem([], f"type {rule.type} needs {amount} one of: {', '.join(allowed)}")
        return
    kind = "length" if rule.type == "length" else column.kind
    if kind in ("text", "boolean") or (rule.type == "score" and kind in ("date", "timestamp")):
        yield Problem(
            ["column"], f'type {rule.type} cannot compare "{rule.column}", which is declared as {kind}'
        )
        return
    values = {name: _parse(text, kind) for name, text in written.items()}
    for name, value in values.items():
        if value is None:
            expected = _EXPECTED.get(kind or "", "a number, such as 1250.5")
            if kind is None and _parse(written[name], "timestamp"):
                expected = f'a number. To compare dates, declare "{rule.column}" as date or timestamp'
            yield Problem([name], f'{name}: "{written[name][:80]}" is not {expected}')
    if None not in values.values():
        yield from _order_problems(values)


def value_problems(rule: Rule, column: Column) -> Iterator[Problem]:
    if column.type is None or column.type == "text":
        return
    for index, value in enumerate(rule.values or []):
        try:
            constant(value, column.type)
        except ValueError as error:
            yield Problem(["values", index], f"values: {error}")


def _order_problems(values: dict[str, Any]) -> Iterator[Problem]:
    lower = [name for name in ("min", "above") if name in values]
    upper = [name for name in ("max", "below") if name in values]
    for side in (lower, upper):
        if len(side) > 1:
            yield Problem([side[1]], f'"{side[0]}" and "{side[1]}" bound the same side. Keep one')
    if lower and upper:
        low, high = values[lower[0]], values[upper[0]]
        if low > high or (low == high and (lower[0], upper[0]) != ("min", "max")):
            yield Problem([upper[0]], f'no value lies between "{lower[0]}" and "{upper[0]}"')


def _parse(text: str, kind: str | None) -> Decimal | str | None:
    """The bound as a value that can be ordered, or None when it does not fit."""
    if kind == "length":
        return Decimal(text) if re.fullmatch(r"[0-9]{1,9}", text) else None
    try:
        # A decimal's bound may be finer or wider than the column.
        spelling = constant(text, kind if kind in _EXPECTED else "float")
    except ValueError:
        return None
    return spelling if kind in ("date", "timestamp") else Decimal(text.strip())
