"""Turns what is wrong with a setting into a message with its file, line and cause."""

import difflib
from collections.abc import Iterable
from typing import Any, NamedTuple

from pydantic_core import ErrorDetails

from dbt_qgate.errors import InputError
from dbt_qgate.expectations.document import Document, Location
from dbt_qgate.expectations.spec.models import (
    Column,
    Examples,
    Expectations,
    Gate,
    Limit,
    Retention,
    Rule,
    Settings,
    Stop,
)

MAX_SHOWN = 10

_EXPECTED = {
    "string_type": "one value (put text that starts with [ or { in quotes)",
    "list_type": "a list, such as [a, b]",
    "dict_type": "settings, such as {name: value}",
    "model_type": "settings, such as {name: value}",
    "bool_parsing": "true or false",
    "bool_type": "true or false",
    "int_parsing": "a whole number",
    "int_parsing_size": "a smaller number",
    "int_type": "a whole number",
    "float_parsing": "a ratio from 0 to 1 (5% is 0.05)",
    "float_type": "a ratio from 0 to 1 (5% is 0.05)",
    "finite_number": "a ratio from 0 to 1 (5% is 0.05)",
}


class Problem(NamedTuple):
    location: Location
    cause: str


def suggest(word: str, choices: Iterable[str], plural: str) -> str:
    """The nearest choice as a question, or else all of them."""
    by_lower = {choice.lower(): choice for choice in choices}
    if nearest := difflib.get_close_matches(word[:200].lower(), by_lower, n=1):
        return f'Did you mean "{by_lower[nearest[0]]}"?'
    return f"The {plural} are: {', '.join(list(by_lower.values())[:30]) or 'none'}."


def as_error(document: Document, problems: list[Problem], total: int) -> InputError:
    lines = [
        f"{document.place(location)}: {_subject(document, location)}{cause}{'' if cause[-1] in '.?' else '.'}"
        for location, cause in problems[:MAX_SHOWN]
    ]
    if total > len(lines):
        lines.append(f"... and {total - len(lines)} more.")
    return InputError("\n".join(lines))


def from_pydantic(error: ErrorDetails) -> Problem:
    location = error["loc"]
    name = next((step for step in reversed(location) if isinstance(step, str)), "the file")
    kind, value, limits = error["type"], error["input"], error.get("ctx", {})
    if kind == "extra_forbidden":
        fields = _settings_at(location[:-1]).model_fields
        hint = suggest(name, (field.alias or key for key, field in fields.items()), "settings")
        return Problem(location, f'unknown setting "{name}". {hint}')
    if kind == "missing":
        return Problem(location, f'"{name}" is missing')
    if kind == "value_error":
        cause = str(limits["error"])
    elif kind == "literal_error":
        choices = limits["expected"].replace(" or ", ", ").strip("'").split("', '")
        words = all(choice.isalnum() or "_" in choice for choice in choices)
        hint = suggest(str(value), choices, "choices") if words else f"Write {limits['expected']}, in quotes."
        cause = f"{_shown(value)} is not a choice. {hint}"
    elif kind in ("too_short", "string_too_short"):
        cause = "it is empty"
    elif kind == "too_long":
        cause = f"there are more than the limit of {limits['max_length']:,}"
    elif kind == "less_than_equal":
        hint = " (5% is 0.05)" if name.endswith(("_ratio", "max_deleted")) else ""
        cause = f"{_shown(value)} is above {limits['le']:,.0f}{hint}"
    elif kind == "greater_than_equal":
        cause = f"{_shown(value)} is below {limits['ge']:,.0f}"
    else:
        cause = f"expected {_EXPECTED[kind]}, not {_shown(value)}" if kind in _EXPECTED else error["msg"]
    return Problem(location, f"{'its name' if name == '[key]' else name}: {cause}")


def _shown(value: Any) -> str:
    if isinstance(value, str):
        return f'"{value[:80]}"' if value else "an empty value"
    return "a list" if isinstance(value, list) else "settings" if isinstance(value, dict) else "null"


def _settings_at(location: Location) -> type[Settings]:
    match location[2:]:
        case []:
            return Gate if location else Expectations
        case ["columns", _]:
            return Column
        case ["rules", _]:
            return Rule
        case ["rules", _, "examples"]:
            return Examples
        case ["stop"]:
            return Stop
        case ["retention"]:
            return Retention
    return Limit


def _subject(document: Document, location: Location) -> str:
    match location:
        case ["gates", str(gate), "rules", int(index), *_]:
            rule = document.gates[gate]["rules"][index]
            name = rule.get("name") if isinstance(rule, dict) else None
            return f"rule {name}: " if name and isinstance(name, str) else f"rule {index + 1} of {gate}: "
        case ["gates", _, "columns", column, *_]:
            return f"column {column}: "
        case ["gates", gate, *_]:
            return f"gate {gate}: "
    return ""
