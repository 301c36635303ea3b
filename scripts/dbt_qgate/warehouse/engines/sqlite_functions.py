"""The primitives that SQLite lacks. Text arrives as bytes, so that no stored value can make one raise."""

from __future__ import annotations

import hashlib
import json
import math
import operator
import re
import sqlite3
from collections.abc import Callable
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import cache, lru_cache
from typing import Any

import xxhash

# Columns repeat their values, and remembering an answer costs a tenth of asking RE2.
REMEMBERED_VALUES = 16384
REMEMBERED_BYTES = 100

_TIME = re.compile(
    r"(\d{4})-(\d\d?)-(\d\d?)(?:[ T](\d\d?):(\d\d)(?::(\d\d)(?:\.(\d+))?)?)?"
    r"(?:Z|([+-])(\d\d):?(\d\d)?:?(\d\d)?)?",
    re.ASCII,
)


def register(connection: sqlite3.Connection) -> None:
    """Add the `qgate_*` functions that the macros call."""
    functions: list[Callable[..., Any]] = [
        matches,
        match_edge,
        respell,
        join_fields,
        sha256,
        length,
        translate,
        to_integer,
        to_float,
        to_timestamp,
        digits,
        scientific,
        exact,
    ]
    for function in functions:
        connection.create_function(f"qgate_{function.__name__}", -1, function, deterministic=True)
    connection.create_function("qgate_hash", 1, xxhash.xxh32_intdigest, deterministic=True)


@cache
def _compiled(pattern: str, longest: bool = False) -> Any:
    from dbt_qgate.expectations.judging.patterns import compile_re2  # most connections never need RE2

    return compile_re2(pattern.encode(), longest=longest)


def _found(value: bytes, pattern: str) -> bool:
    return _compiled(pattern).search(value) is not None


_found_before = lru_cache(REMEMBERED_VALUES)(_found)


def matches(value: bytes | None, pattern: str) -> bool | None:
    if value is None:
        return None
    return (_found if len(value) > REMEMBERED_BYTES else _found_before)(value, pattern)


def match_edge(value: bytes | None, pattern: str, edge: int) -> int | None:
    """Where the leftmost, longest match starts (edge 0) or ends (edge 1), in characters."""
    if value is None or not (match := _compiled(pattern, True).search(value)):
        return None
    return length(value[: match.span()[edge]])


@lru_cache(REMEMBERED_VALUES)
def respell(value: str, form: str) -> str:
    """Apply a date format's form. Called only on text that matches its pattern, which is short."""
    steps = json.loads(form)
    match = _compiled(steps["pattern"]).search(value.encode())
    text = re.sub(r"\\(\d)", lambda group: match[int(group[1])].decode(), steps["template"]).upper()
    for old, new in steps.get("replace", []):
        text = text.replace(old, new)
    return text


@cache
def _field_forms(labels: str) -> list[bytes]:
    return [label.encode().replace(b"%", b"%%") + b"%d:%b" for label in json.loads(labels)]


def join_fields(labels: str, *texts: bytes | None) -> bytes:
    fields = zip(_field_forms(labels), texts, strict=True)
    return b"".join([form % (len(text), text) for form, text in fields if text is not None])


def sha256(value: bytes | None) -> str | None:
    return None if value is None else hashlib.sha256(value).hexdigest()


def length(value: bytes | None) -> int | None:
    return None if value is None else len(value.decode(errors="replace"))


@cache
def _translation(old: str, new: str) -> dict[int, int | None]:
    """As in standard SQL, a character without a counterpart is removed."""
    return str.maketrans(old[: len(new)], new, old[len(new) :])


def translate(value: bytes | None, old: str, new: str) -> str | None:
    return None if value is None else value.decode(errors="replace").translate(_translation(old, new))


def to_integer(text: str) -> int | None:
    number = int(Decimal(text))
    return number if -(2**63) <= number < 2**63 else None


def to_float(text: str | None) -> float | None:
    """SQLite's own cast can be wrong in the last bit."""
    if text is None:
        return None
    number = float(text)
    return number + 0.0 if math.isfinite(number) and (number or not Decimal(text)) else None


@lru_cache(REMEMBERED_VALUES)
def to_timestamp(text: str | None) -> str | None:
    if text is None or not (match := _TIME.fullmatch(text)):
        return None
    year, month, day, hour, minute, second = (int(part or 0) for part in match.groups()[:6])
    hours, minutes, seconds = (int(part or 0) for part in match.groups()[8:])
    offset = timedelta(hours=hours, minutes=minutes, seconds=seconds) * (-1 if match[8] == "-" else 1)
    microsecond = int((match[7] or "").ljust(6, "0")[:6])
    try:
        moment = datetime(year, month, day, hour, minute, second, microsecond) - offset
    except (ValueError, OverflowError):
        return None
    return moment.isoformat(" ", "microseconds").rstrip("0").rstrip(".")


def digits(number: float | None) -> str | None:
    """The shortest digits that give the number back, with no exponent."""
    if number is None:
        return None
    text = repr(number + 0.0)
    return format(Decimal(text), "f") if "e" in text else text.removesuffix(".0")


def scientific(number: float | None) -> str | None:
    return None if number is None else f"{number + 0.0:.16e}"


# Wide enough never to round a product. Without traps, what has no answer gives NaN, and so NULL.
_EXACT = Context(prec=2000, rounding=ROUND_HALF_UP, traps=[])
_Steps = dict[str, tuple[Callable[..., Any], Callable[..., Any]]]
_UNARY: _Steps = {"negate": (_EXACT.minus, operator.neg), "abs": (_EXACT.abs, abs)}
_BINARY: _Steps = {
    "+": (_EXACT.add, operator.add),
    "-": (_EXACT.subtract, operator.sub),
    "*": (_EXACT.multiply, operator.mul),
    "compare": (_EXACT.compare, operator.sub),
}


def exact(formula: str, *operands: float | None) -> float | None:
    """The double nearest to a postfix formula's value. A `decimal` step takes an operand as the digits that
    it stands for. A `number` that is a float makes the result one, as on other engines."""
    if None in operands:
        return None
    stack: list[Any] = []
    given = iter(operands)
    for step in formula.split():
        if step in ("decimal", "number"):
            value = next(given)
            stack.append(value if step == "number" and type(value) is float else Decimal(repr(value)))
        elif step in _BINARY:
            right, left = stack.pop(), stack.pop()
            exactly, roughly = _BINARY[step]
            is_rough = type(left) is float or type(right) is float
            stack.append(roughly(float(left), float(right)) if is_rough else exactly(left, right))
        elif step in _UNARY:
            stack[-1] = _UNARY[step][type(stack[-1]) is float](stack[-1])
        elif step == "round":
            unit = _EXACT.scaleb(1, -Decimal(stack.pop()))
            rounded = _EXACT.quantize(Decimal(str(stack[-1])), unit)
            stack[-1] = type(stack[-1])(rounded)
        else:
            stack.append(Decimal(step))
    return float(stack[0]) + 0.0
