"""Works out, once, all that the judging macros need to know about a gate's columns and rules."""

from __future__ import annotations

import hashlib
import json
import math
import re
from decimal import Decimal
from fractions import Fraction
from typing import TYPE_CHECKING, Any

from dbt_qgate.expectations.judging.constants import constant, decimal_size
from dbt_qgate.expectations.judging.formats import format_form
from dbt_qgate.expectations.judging.pattern_forms import BLANKS, matches_only_visible_text, pattern_forms
from dbt_qgate.expectations.judging.patterns import characters

if TYPE_CHECKING:
    from dbt_qgate.expectations.spec import Column, Gate, Rule

_LABEL = "[A-Za-z0-9](?:[A-Za-z0-9-]*[A-Za-z0-9])?"
_MAILBOX = "[A-Za-z0-9!#$%&'*+/=?^_`{|}~-]+"
_OCTET = "(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
_HEX = "[0-9A-Fa-f]"
FORMAT_PATTERNS = {
    "email": rf"^{_MAILBOX}(?:\.{_MAILBOX})*@{_LABEL}(?:\.{_LABEL})+$",
    "url": (
        r"^[A-Za-z][A-Za-z0-9+.-]*://(?:[^\x00-\x20/?#@]+@)?(?:[^\x00-\x2c/:-@\[-^`{-\x7f]+|\[[0-9A-Fa-f:.]+\])"
        r"(?::[0-9]{1,5})?(?:[/?#][^\x00-\x20\x7f]*)?$"
    ),
    "uuid": f"^{_HEX}{{8}}-{_HEX}{{4}}-{_HEX}{{4}}-{_HEX}{{4}}-{_HEX}{{12}}$",
    "ipv4": rf"^{_OCTET}(?:\.{_OCTET}){{3}}$",
}
_OPERATORS = {"min": ">=", "above": ">", "max": "<=", "below": "<"}
_NOT_IN_VERSION = {"name", "description", "examples"}


def resolve(gate: Gate) -> dict[str, Any]:
    """Plain JSON data for the macros. Settings at their defaults are left out."""
    return {
        "columns": {name: _column(column) for name, column in gate.declared.items()},
        "renamed": gate.renamed,
        "rules": [_rule(rule, gate) for rule in gate.rules],
        **_sqlite_forms(gate, deleted_when=gate.deleted_when),
    }


def _column(column: Column) -> dict[str, Any]:
    settings = column.model_dump(exclude={"was"}, exclude_defaults=True)
    if column.formats:
        settings["formats"] = [format_form(text, column.kind or "") for text in column.formats]
    if column.missing:
        settings["missing"] = sorted({word.strip(BLANKS) for word in column.missing})
    return settings


def _rule(rule: Rule, gate: Gate) -> dict[str, Any]:
    column = gate.column(rule.column or "")
    meaning = rule.model_dump(exclude=_NOT_IN_VERSION, exclude_defaults=True)
    resolved = {
        "name": rule.name,
        "type": rule.type,
        "severity": rule.severity,
        "version": _version(rule, gate),
        "description": rule.description,
        "examples": rule.examples and rule.examples.model_dump(by_alias=True),
        **{
            name: meaning[name]
            for name in ("column", "when", "forbid", "field", "expression")
            if name in meaning
        },
    }
    if rule.type == "regex":
        resolved["pattern"] = pattern_forms(rule.pattern or "", spans=rule.forbid)
    elif rule.type == "format":
        resolved["pattern"] = pattern_forms(FORMAT_PATTERNS[rule.format or ""])
    elif rule.type in ("range", "score", "length"):
        resolved |= _bounds(rule, "integer" if rule.type == "length" else column.type)
    elif rule.type == "enum":
        resolved |= _enum(rule, column)
    elif rule.type == "unique":
        resolved["columns"] = rule.columns or [rule.column]
    elif rule.type == "references":
        resolved["to"] = rule.relation
    if column.type in (None, "text") and not column.missing and _proves_presence(rule):
        resolved["proves_presence"] = True
    return resolved | _sqlite_forms(gate, when=rule.when, expression=rule.expression)


def _version(rule: Rule, gate: Gate) -> str:
    """A hash of what the rule means. It takes columns by their old names, so a rename changes no rule."""
    meaning = rule.model_dump(exclude=_NOT_IN_VERSION, exclude_defaults=True)
    if rule.column:
        meaning["column"] = _old_name(rule.column, gate)
    if rule.columns:
        meaning["columns"] = [_old_name(name, gate) for name in rule.columns]
    for setting in meaning.keys() & {"when", "expression"}:
        meaning[setting] = _with_old_names(meaning[setting], gate)
    read = [_column(gate.column(name)) for name in _columns_read(rule, gate)]
    return hashlib.sha256(json.dumps([meaning, read], sort_keys=True).encode()).hexdigest()[:8]


def _old_name(name: str, gate: Gate) -> str:
    return gate.column(name).was or name


def _with_old_names(sql: str, gate: Gate) -> str:
    if not gate.renamed:
        return sql
    # Text in quotes is matched first, so that a name inside it is left alone.
    pattern = rf"'[^']*'|(?<!\w)(?:{'|'.join(map(re.escape, gate.renamed))})(?!\w)"
    return re.sub(pattern, lambda match: _old_name(match[0], gate), sql, flags=re.IGNORECASE)


def _sqlite_forms(gate: Gate, **written: str | None) -> dict[str, dict[str, str]]:
    """`on_sqlite`: each piece of a user's SQL that must be written otherwise for SQLite."""
    kinds = {name.lower(): column.kind for name, column in gate.columns.items()}
    numbers = [name for name, kind in kinds.items() if kind in ("decimal", "integer")]
    forms = {}
    for part, text in written.items():
        if text and any(sign in text.lower() for sign in ['"', *numbers]):
            from dbt_qgate.expectations.judging import arithmetic  # Slow to import, and seldom needed.

            forms[part] = arithmetic.with_strict_names(arithmetic.exact_on_sqlite(text, kinds))
    forms = {part: form for part, form in forms.items() if form != written[part]}
    return {"on_sqlite": forms} if forms else {}


def _proves_presence(rule: Rule) -> bool:
    """Whether text that passes cannot be blank, which spares the macros a test."""
    if rule.forbid:
        return False
    if rule.type == "enum":
        return all(value.strip(BLANKS) for value in rule.values or [])
    return rule.type == "format" or (rule.type == "regex" and matches_only_visible_text(rule.pattern or ""))


def _columns_read(rule: Rule, gate: Gate) -> list[str]:
    sql = f"{rule.when or ''} {rule.expression or ''}".lower()
    mentioned = [name for name in gate.declared if re.search(rf"(?<!\w){re.escape(name.lower())}(?!\w)", sql)]
    mentioned.sort(key=lambda name: _old_name(name, gate))
    return [*filter(None, [rule.column]), *(rule.columns or []), *mentioned]


def _bounds(rule: Rule, type: str | None) -> dict[str, Any]:
    written = {name: text for name in _OPERATORS if (text := getattr(rule, name)) is not None}
    bounds = [_bound(_OPERATORS[name], text, type) for name, text in written.items()]
    if rule.type == "score":
        return {"bounds": bounds, "threshold": constant(rule.min or rule.max or "", "float")}
    return {"bounds": bounds}


def _bound(operator: str, text: str, type: str | None) -> list[str]:
    if not (size := decimal_size(type)):
        return [operator, constant(text, type or "float")]
    # Move the bound onto a value that the column can hold, so that no engine widens or rounds to compare.
    precision, scale = size
    units = Fraction(Decimal(text)) * 10**scale
    largest = 10**precision - 1
    if operator[0] == ">":
        nearest = math.ceil(units) if operator == ">=" else math.floor(units) + 1
        operator = ">" if nearest > largest else ">="
    else:
        nearest = math.floor(units) if operator == "<=" else math.ceil(units) - 1
        operator = "<" if nearest < -largest else "<="
    return [operator, constant(f"{max(-largest, min(nearest, largest))}e-{scale}", type or "")]


def _enum(rule: Rule, column: Column) -> dict[str, Any]:
    values = list(dict.fromkeys(rule.values or []))
    if column.type not in (None, "text"):
        return {"values": [constant(value, column.type or "") for value in values]}
    if not rule.ignore_case:
        return {"values": values}
    # Engines disagree on lower(), so name each letter's other cases.
    folded = {
        other: cases[-1]
        for letter in sorted(set("".join(values)) - {"\0"})
        if len(cases := _cases(letter)) > 1
        for other in cases[:-1]
    }
    table = str.maketrans(folded)
    return {
        "values": list(dict.fromkeys(value.translate(table) for value in values)),
        "fold": ["".join(folded), "".join(folded.values())],
    }


def _cases(letter: str) -> list[str]:
    """The letter in every case, the usual small one last."""
    if letter.lower() == letter.upper():
        return [letter]
    cases = [chr(code) for low, high in characters(letter, "i").ranges for code in range(low, high + 1)]
    return sorted(cases, key=lambda case: (case == case.upper().lower(), -ord(case)))
