"""What each reason asks of a row, in plain words. This judges nothing: the macros have done that."""

from __future__ import annotations

import difflib
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import TYPE_CHECKING, Any

from dbt_qgate.expectations.document import EXPECTATIONS
from dbt_qgate.output import counted, has_hidden_blanks, quoted
from dbt_qgate.warehouse import Row, Session
from dbt_qgate.warehouse.state import Gate

if TYPE_CHECKING:
    from dbt_qgate.expectations.spec import Column, Rule

_LISTED_VALUES = 12
_LONGEST_QUOTE = 80
_FORMATS = {
    "email": "an email address such as name@example.com",
    "url": "a web address such as https://example.com",
    "uuid": "a UUID such as 123e4567-e89b-12d3-a456-426614174000",
    "ipv4": "an IPv4 address such as 192.0.2.1",
}
_OF_A_LINE = {
    "duplicate_key": "another row has the same key, and neither is newer",
    "malformed_row": "the line has too many or too few cells",
    "total_row": "the line sums up the rows above it",
}
_OF_NUMBERS = {"min": "at least", "above": "above", "max": "at most", "below": "below"}
_OF_MOMENTS = {"min": "no earlier than", "above": "after", "max": "no later than", "below": "before"}
_MOMENT = datetime(2026, 3, 31, 14, 30, tzinfo=UTC)  # Its day cannot be read as a month.


@dataclass(frozen=True)
class Reason:
    name: str
    explanation: str
    """Such as "qty must be from 1 to 50"."""
    column: str | None = None
    cells: Sequence[str] = ()
    """The columns that fail with it."""
    description: str | None = None
    """The rule's own."""
    waivable: bool = False
    only_warns: bool = False
    is_of_a_waiver: bool = False
    """No entry has it: only a row that a waiver would load with an empty cell."""
    allowed: Sequence[str] = field(default=(), repr=False)

    def nearest(self, value: object) -> str | None:
        """The allowed value that `value` is most like, unless none is close or two are as close."""
        text = str(value or "")[:_LONGEST_QUOTE].strip().casefold()
        if not (text and self.allowed) or value in self.allowed:
            return None
        close = difflib.get_close_matches(text, [each.casefold() for each in self.allowed], 2)
        scores = [difflib.SequenceMatcher(None, each, text).ratio() for each in close]
        if not close or scores[1:] == scores[:1]:
            return None
        return next(each for each in self.allowed if each.casefold() == close[0])

    def problem(self, value: object) -> str:
        """All that there is to say about a cell that fails it, for a file."""
        text = self.explanation
        if isinstance(value, str) and has_hidden_blanks(value) and len(value) <= _LONGEST_QUOTE:
            text += f", but is {quoted(value)}"
        remarks = [self.description, (nearest := self.nearest(value)) and f"Did you mean {nearest}?"]
        return f"{text} ({' '.join(filter(None, remarks))})" if any(remarks) else text


class Reasons(dict[str, Reason]):
    """By name. An entry may also have a reason whose rule is gone."""

    def __missing__(self, name: str) -> Reason:
        return Reason(name, f"it failed {name}, which is no longer a rule")

    def value_in(self, row: Row | None, name: str) -> object:
        """The cell that a reason is about, if it is about one."""
        return row.get(self[name].column or "") if row and name not in _OF_A_LINE else None


def read_reasons(session: Session, gate: Gate) -> Reasons:
    """Every reason that a gate which is bound to its columns can give."""
    from dbt_qgate.expectations.spec import Gate as Written  # Slow to import.
    from dbt_qgate.expectations.spec import load_expectations

    # The compiled rules are written for engines. Only the file has them as a person wrote them, and it lacks
    # the gates of installed packages.
    has_file = (session.directory / EXPECTATIONS).exists()
    written = (load_expectations(session.directory) if has_file else {}).get(gate["name"]) or Written()
    rules = {rule.name: rule for rule in written.rules}
    descriptions = {rule["name"]: rule["description"] for rule in gate["rules"]}
    kinds = {column["name"]: column["kind"] for column in gate["columns"]}
    waivable = waivable_reasons(gate)
    found = Reasons()
    for check in gate["checks"]:
        name, column, rule = check["name"], check["column"], rules.get(check["name"])
        if rule:
            subject = column or _listed(rule.columns or ["the row"], "and")
            explanation = f"{subject} {requirement(rule, kinds.get(column))}"
        elif check["type"] == "rule":
            explanation = f"{column or 'the row'} must pass {name}"
        elif check["type"] == "type":
            explanation = f"{column} must be {type_in_words(kinds[column], written.column(column))}"
        else:
            explanation = _OF_A_LINE.get(name) or f"{column} must not be empty"
        found[name] = Reason(
            name,
            explanation,
            column,
            failed_columns(gate, [name]) if name not in _OF_A_LINE else (),
            description=descriptions.get(name),
            waivable=name in waivable,
            only_warns=check["severity"] == "warn",
            allowed=rule.values or () if rule and not rule.forbid else (),
        )
    for name, column in blank_reasons(gate).items():
        found.setdefault(
            name, Reason(name, f"{column} must not be empty", column, waivable=True, is_of_a_waiver=True)
        )
    if gate["key"]:
        found["duplicate_key"] = Reason("duplicate_key", _OF_A_LINE["duplicate_key"])
    return found


def waivable_reasons(gate: Gate) -> list[str]:
    """The checks that a person may overrule. So may they `duplicate_key`."""
    own = [check["name"] for check in gate["checks"] if check["type"] in ("rule", "missing")]
    return list(dict.fromkeys([*own, *blank_reasons(gate)]))


def blank_reasons(gate: Gate) -> dict[str, str]:
    """The columns that have rules, by the reason that a row gets if a waiver would load them empty."""
    ruled = (check["column"] for check in gate["checks"] if check["type"] == "rule" and check["column"])
    return {f"{re.sub('[,@]', '_', column)}_missing": column for column in ruled}


def failed_columns(gate: Gate, reasons: Collection[str]) -> list[str]:
    """A rule on one column fails that cell alone, whatever its `when` reads."""
    in_sql = {rule["name"] for rule in gate["rules"] if rule["type"] == "sql"}
    failed = (
        name
        for check in gate["checks"]
        if check["name"] in reasons
        for name in check["reads"]
        if check["column"] in (None, name) or check["name"] in in_sql or check["type"] == "malformed"
    )
    return list(dict.fromkeys(failed))


def requirement(rule: Rule, kind: str | None) -> str:
    """What a rule asks of its column, whose values are of this `kind`."""
    must = "must not" if rule.forbid else "must"
    if rule.type == "enum":
        text = f"{must} be {_listed(rule.values or [], 'or')}" + ", in capitals or not" * rule.ignore_case
    elif rule.type in ("range", "score"):
        text = f"must be {_bounds(rule, _OF_MOMENTS if kind in ('date', 'timestamp') else _OF_NUMBERS)}"
    elif rule.type == "length":
        text = f"must have {_bounds(rule, _OF_NUMBERS).removeprefix('from ')} characters"
    elif rule.type == "regex":
        examples: Mapping[str, Any] = rule.examples.model_dump(by_alias=True) if rule.examples else {}
        example = None if rule.forbid else next(filter(None, examples.get("pass") or ()), None)
        text = f"must look like {example}" if example else f"{must} match the pattern {rule.pattern}"
    elif rule.type == "format":
        text = f"must be {_FORMATS[rule.format or '']}"
    elif rule.type == "references":
        (names,) = (rule.relation or {}).values()
        text = f"must be among the values of {rule.field} in {names[-1]}"
    elif rule.type == "sql":
        text = f"must meet the condition {_one_line(rule.expression)}"
    else:
        text = "must be unique" if rule.type == "unique" else "must not be empty"
    return f"{text}, where {_one_line(rule.when)}" if rule.when else text


def type_in_words(kind: str, column: Column) -> str:
    """With an example in the column's own spelling."""
    if kind in ("date", "timestamp"):
        format = (column.formats or ["%Y-%m-%d" if kind == "date" else "%Y-%m-%d %H:%M:%S"])[0]
        return f"a date{' and time' * (kind != 'date')} such as {_MOMENT.strftime(format.replace('%-', '%'))}"
    mark = column.decimal_mark or "."
    if size := re.fullmatch(r"decimal\((\d+),(\d+)\)", column.type or ""):
        scale, whole = int(size[2]), int(size[1]) - int(size[2])
        example = ("12"[:whole] or "0") + (f"{mark}5".ljust(min(scale, 2) + 1, "0") if scale else "")
        places = counted(scale, "decimal", "decimals") if scale else "no decimals"
        digits = counted(whole, "whole digit", "whole digits")
        return f"a number such as {example}, with at most {digits} and {places}"
    words = {"integer": "a whole number such as 12", "boolean": "true or false"}
    return words.get(kind) or (f"a number such as 12{mark}5" if kind in ("float", "decimal") else "readable")


def _bounds(rule: Rule, words: Mapping[str, str]) -> str:
    if rule.min is not None and rule.max is not None:
        return rule.min if rule.min == rule.max else f"from {rule.min} to {rule.max}"
    bounds = ((word, getattr(rule, name)) for name, word in words.items())
    return " and ".join(f"{word} {bound}" for word, bound in bounds if bound is not None)


def _listed(values: Iterable[str], last: str) -> str:
    texts = [quoted(each) if has_hidden_blanks(each) or not each else each for each in dict.fromkeys(values)]
    if texts[_LISTED_VALUES + 1 :]:
        texts[_LISTED_VALUES:] = [f"one of {len(texts) - _LISTED_VALUES:,} others"]
    return f" {last} ".join(filter(None, [", ".join(texts[:-1]), texts[-1]]))


def _one_line(sql: str | None) -> str:
    return " ".join((sql or "").split())
