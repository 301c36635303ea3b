"""Bounds and enum values, from the text in the YAML to the one spelling that the macros write into SQL."""

from __future__ import annotations

import math
import re
from datetime import UTC, datetime
from decimal import Decimal
from fractions import Fraction

_NUMBER = re.compile(r"[+-]?([0-9]{1,120}(\.[0-9]{0,120})?|\.[0-9]{1,120})([eE][+-]?[0-9]{1,3})?")
_BOOLEANS = dict.fromkeys(("true", "t", "yes", "y", "1"), "true") | dict.fromkeys(
    ("false", "f", "no", "n", "0"), "false"
)


def decimal_size(type: str | None) -> tuple[int, int] | None:
    """The precision and scale of a decimal type."""
    match = re.fullmatch(r"decimal\((\d+),(\d+)\)", type or "")
    return (int(match[1]), int(match[2])) if match else None


def constant(text: str, type: str) -> str:
    """Raises ValueError when the type cannot hold the value."""
    if type == "boolean":
        spelling = _BOOLEANS.get(text.strip().lower())
    elif type in ("date", "timestamp"):
        spelling = _moment(text.strip(), type)
    else:
        spelling = _number(text.strip(), type)
    if spelling is None:
        raise ValueError(
            f'"{text[:80]}" is not a value of type {type}; '
            "write numbers with a point, as in 1250.5, and dates as 2026-12-31"
        )
    return spelling


def _moment(text: str, type: str) -> str | None:
    try:
        moment = datetime.fromisoformat(text)
        moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
    except (ValueError, OverflowError):
        return None
    spelling = moment.isoformat(" ", "microseconds").rstrip("0").rstrip(".")
    if type == "timestamp":
        return spelling
    return spelling[:10] if spelling.endswith(" 00:00:00") else None


def _number(text: str, type: str) -> str | None:
    if not _NUMBER.fullmatch(text) or not math.isfinite(float(text)):
        return None
    number = Fraction(Decimal(text))
    whole = number.denominator == 1 and -(2**63) <= number < 2**63
    if type == "float":
        return str(number) if whole else repr(float(text))
    if not (size := decimal_size(type)):
        return str(number) if whole else None
    precision, scale = size
    units = number * 10**scale
    if units.denominator != 1 or abs(units) >= 10**precision:
        return None
    digits = format(Decimal(f"{units}e-{scale}"), "f")
    return digits.rstrip("0").rstrip(".") if scale else digits
