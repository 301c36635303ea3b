"""Checks of a gate that look at several settings at once."""

import re
import zoneinfo
from collections.abc import Iterable, Iterator

from dbt_qgate.expectations.judging import check_format, check_pattern
from dbt_qgate.expectations.spec.bounds import bound_problems, value_problems
from dbt_qgate.expectations.spec.models import COMMON_RULE_SETTINGS, RULE_SETTINGS, Column, Gate, Rule
from dbt_qgate.expectations.spec.problems import Problem, suggest

Problems = Iterator[Problem]


def gate_problems(name: str, gate: Gate) -> Problems:
    """What is wrong with the gate, located from the gate down."""
    if not re.fullmatch(r"[A-Za-z0-9_]{1,200}", name):
        yield Problem([], "a gate takes the name of its model, of letters, digits and underscores only")
    yield from _role_problems(gate)
    yield from _mask_problems(gate)
    yield from _source_problems(gate)
    yield from _rename_problems(gate)
    for column_name, column in gate.columns.items():
        yield from _under(["columns", column_name], _column_problems(column))
    yield from _name_problems(gate)
    for index, rule in enumerate(gate.rules):
        yield from _under(["rules", index], _rule_problems(name, gate, rule))
    yield from _stop_problems(gate)
    if gate.max_age and "max_age_runs" in gate.model_fields_set:
        yield Problem(["max_age"], "max_age takes the place of max_age_runs. Remove one of the two")
    if gate.timezone != "UTC" and gate.timezone not in (zones := zoneinfo.available_timezones()):
        hint = suggest(gate.timezone, sorted(zones), "zones")
        hint = hint if hint.endswith("?") else "Write an IANA name, such as Europe/Berlin."
        yield Problem(["timezone"], f'unknown timezone "{gate.timezone}". {hint}')


def repeats(names: Iterable[str]) -> Iterator[tuple[int, str]]:
    """The names, with their positions, that an earlier one equals apart from case."""
    seen = set()
    for index, name in enumerate(names):
        if name.lower() in seen:
            yield index, name
        seen.add(name.lower())


def _under(location: list[str | int], problems: Problems) -> Problems:
    return (Problem([*location, *problem.location], problem.cause) for problem in problems)


def _lower(names: Iterable[str | None]) -> set[str]:
    return {name.lower() for name in names if name}


def column_reasons(column: str) -> list[str]:
    """The reasons of a value that does not convert, and of one that is missing."""
    return [f"{re.sub('[,@]', '_', column)}_{failure}" for failure in ("type", "missing")]


def _built_in_reasons(gate: Gate) -> list[str]:
    of_columns = [reason for name in gate.judged_columns for reason in column_reasons(name)]
    return [*of_columns, "duplicate_key", "malformed_row", "total_row"]


def failing_reasons(gate: Gate) -> list[str]:
    """The reasons that may have a limit under `stop.rules`."""
    return [rule.name for rule in gate.rules if rule.severity != "warn"] + _built_in_reasons(gate)


def _role_problems(gate: Gate) -> Problems:
    for setting in ("key", "ignore", "keep", "mask"):
        for index, name in repeats(getattr(gate, setting)):
            yield Problem([setting, index], f'{setting}: "{name}" is listed twice')
    for _, name in repeats(gate.columns):
        yield Problem(["columns", name], "it is declared twice: the case of a name does not count")
    key = _lower(gate.key)
    for index, name in enumerate(gate.ignore):
        if name.lower() in key:
            yield Problem(["ignore", index], f'ignore: "{name}" is part of the key, so it cannot be ignored')
    if gate.order_by:
        if not gate.key:
            yield Problem(["order_by"], 'order_by compares versions of a key. Add "key", or remove order_by')
        elif gate.order_by.lower() in key:
            yield Problem(
                ["order_by"], f'order_by: "{gate.order_by}" is part of the key, so it would always tie'
            )
        elif gate.column(gate.order_by).kind == "text":
            yield Problem(
                ["order_by"],
                f'order_by: "{gate.order_by}" is text, in which 9 comes after 10. '
                "Declare it as a timestamp, date or number",
            )
    if gate.stamp and gate.stamp.lower() in _lower(
        [*gate.judged_columns, *gate.renamed, gate.batch, *gate.ignore]
    ):
        yield Problem(["stamp"], f'stamp: "{gate.stamp}" is a column of the model. Choose a new name')


def _mask_problems(gate: Gate) -> Problems:
    """Queues and reports show these columns, without a logged look."""
    shown: dict[str, Iterable[str | None]] = {
        "is part of the key": gate.key,
        "is under keep": gate.keep,
        "says where a row came from": [gate.batch, "_batch", "_row"],
        "has a score rule": [rule.column for rule in gate.rules if rule.type == "score"],
    }
    for index, name in enumerate(gate.mask):
        if role := next((role for role, names in shown.items() if name.lower() in _lower(names)), None):
            cause = f'mask: "{name}" {role}, so queues show it and it cannot be masked. Take it out of mask'
            yield Problem(["mask", index], cause)


def _source_problems(gate: Gate) -> Problems:
    if gate.deleted_when and not gate.key:
        yield Problem(
            ["deleted_when"], 'deleted_when marks the deletion of a key. Add "key", or remove deleted_when'
        )
    if gate.repeats and gate.key:
        yield Problem(
            ["repeats"], "repeats is for a ledger: with a key, a row never posts twice. Remove repeats"
        )


def _rename_problems(gate: Gate) -> Problems:
    in_use = _lower([*gate.judged_columns, *gate.columns, gate.batch, *gate.keep, *gate.ignore, *gate.mask])
    new_names: dict[str, str] = {}
    for name, old in gate.renamed.items():
        location = ["columns", name, "was"]
        if old.lower() == name.lower():
            yield Problem(location, "was: that is its present name, as case does not count. Remove was")
        elif old.lower() in in_use:
            yield Problem(location, f'was: the gate still names "{old}" elsewhere. Write "{name}" there')
        elif (other := new_names.setdefault(old.lower(), name)) != name:
            yield Problem(location, f'was: "{old}" has already become "{other}". Remove one of the two')


def _column_problems(column: Column) -> Problems:
    if column.formats and column.kind not in ("date", "timestamp"):
        yield Problem(["formats"], '"formats" needs the type date or timestamp')
    elif column.kind:
        for index, spelling in enumerate(column.formats):
            try:
                check_format(spelling, column.kind)
            except ValueError as error:
                yield Problem(["formats", index], f"formats: {error}")
    for setting in ("decimal_mark", "thousands"):
        if getattr(column, setting) and column.kind not in ("integer", "decimal", "float"):
            yield Problem([setting], f'"{setting}" needs the type integer, decimal(p,s) or float')
    if column.thousands == (column.decimal_mark or "."):
        yield Problem(
            ["thousands"], "thousands is the same as the decimal mark. Set decimal_mark to the other"
        )


def _name_problems(gate: Gate) -> Problems:
    for index, _ in repeats(rule.name for rule in gate.rules):
        yield Problem(["rules", index, "name"], "another rule of this gate has this name")
    reserved = _lower(_built_in_reasons(gate))
    for index, rule in enumerate(gate.rules):
        if rule.name.lower() in reserved:
            yield Problem(
                ["rules", index, "name"], "qgate gives a reason of this name itself. Rename the rule"
            )


def _rule_problems(gate_name: str, gate: Gate, rule: Rule) -> Problems:
    needed, optional = RULE_SETTINGS[rule.type]
    foreign = sorted(rule.model_fields_set - {*COMMON_RULE_SETTINGS, *needed, *optional})
    absent = [setting for setting in needed if getattr(rule, setting) is None]
    for setting in foreign:
        own = ", ".join([*needed, *optional])
        yield Problem([setting], f'"{setting}" is not a setting of type {rule.type}, which has: {own}')
    for setting in absent:
        yield Problem([], f'type {rule.type} needs "{setting}"')
    if foreign or absent:
        return
    if rule.pattern:
        try:
            check_pattern(rule.pattern)
        except ValueError as error:
            yield Problem(["pattern"], f"pattern: {error}")
    if rule.column:
        yield from bound_problems(rule, column := gate.column(rule.column))
        yield from value_problems(rule, column)
    if rule.type == "unique" and bool(rule.column) == bool(rule.columns):
        yield Problem([], 'type unique needs either "column" or "columns"')
    for index, name in repeats(rule.columns or []):
        yield Problem(["columns", index], f'columns: "{name}" is listed twice')
    if rule.relation == {"ref": [gate_name]}:
        yield Problem(["to"], "to: a model cannot depend on itself. Name its source or a staging model")
    if rule.examples and (rule.type == "unique" or not rule.column):
        yield Problem(
            ["examples"], 'examples are single values, so they need a rule that judges one "column"'
        )


def _stop_problems(gate: Gate) -> Problems:
    reasons = failing_reasons(gate)
    for reason, limit in gate.stop.rules.items():
        location = ["stop", "rules", reason]
        if any(rule.name == reason and rule.severity == "warn" for rule in gate.rules):
            yield Problem(
                location, f'stop.rules: "{reason}" only warns, so no row fails it. Remove its limit'
            )
        elif reason not in reasons:
            hint = suggest(reason, reasons, "reasons")
            yield Problem(location, f'stop.rules: the gate has no reason "{reason}". {hint}')
        elif limit.max_ratio is None:
            yield Problem(location, f'stop.rules: "{reason}" needs "max_ratio"')
