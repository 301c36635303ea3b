"""Turns a model's dbt tests into a key and rules that mean the same."""

import re
from dataclasses import dataclass
from typing import Any

from dbt_qgate.init.draft import Draft
from dbt_qgate.warehouse.engines import quote


@dataclass(frozen=True)
class DbtTest:
    kind: str
    columns: list[str]
    arguments: dict[str, Any]
    scope: dict[str, str]
    """Its `where` and severity, as a rule's settings."""


def tests_of(manifest: Any, model: Any, columns: list[str]) -> tuple[list[DbtTest], list[str]]:
    """The model's tests that a gate can take over, and the names of the others."""
    spelled = {name.lower(): name for name in columns} | {name: name for name in columns}
    usable, others = [], []
    for node in manifest.nodes.values():
        if getattr(node, "attached_node", None) != model.unique_id or not getattr(
            node, "test_metadata", None
        ):
            continue
        kind, arguments = node.test_metadata.name, node.test_metadata.kwargs
        written = arguments.get("combination_of_columns") or [arguments.get("column_name") or ""]
        names = [spelled.get(name.strip('"')) or spelled.get(name.lower()) for name in written]
        where = node.config.where
        is_plain = "{" not in f"{where}{arguments.get('to')}{arguments.get('field')}"
        if kind not in _KINDS or not all(names) or not is_plain or not _has_plain_values(kind, arguments):
            others.append(node.name)
            continue
        scope = {"when": where} if where else {}
        scope |= {"severity": "warn"} if node.config.severity.lower() == "warn" else {}
        usable.append(DbtTest(_KINDS[kind], list(filter(None, names)), arguments, scope))
    return sorted(usable, key=lambda test: (columns.index(test.columns[0]), test.kind)), sorted(others)


def required_columns(tests: list[DbtTest]) -> set[str]:
    """dbt's other tests let NULL pass, so their columns stay optional."""
    return {test.columns[0] for test in tests if test.kind == "not_null" and not test.scope}


def add_tests(draft: Draft, tests: list[DbtTest]) -> None:
    required = required_columns(tests)
    unique = [test for test in tests if test.kind == "unique" and not test.scope]
    # The test of a combination takes NULL for a value, as a key with optional parts does.
    keys = [test for test in unique if required.issuperset(test.columns)]
    keys += [test for test in unique if len(test.columns) > 1]
    for test in tests:
        name, *more = test.columns
        if keys and test is keys[0]:
            draft.key = test.columns
            continue
        settings: dict[str, Any] = {"columns": test.columns} if more else {"column": name}
        settings["type"] = test.kind
        if test.kind == "not_null" and test.scope:
            # An optional column's own rules pass when it is missing.
            settings = {"type": "sql", "expression": f"{quote(name)} is not null"}
        elif test.kind == "enum":
            settings["values"] = [_as_written(value, test.arguments) for value in test.arguments["values"]]
        elif test.kind == "references":
            settings |= {"to": test.arguments["to"], "field": test.arguments["field"].strip('"')}
        draft.add_rule("_".join(test.columns), test.kind, **settings, **test.scope)


_KINDS = {
    "not_null": "not_null",
    "unique": "unique",
    "unique_combination_of_columns": "unique",
    "accepted_values": "enum",
    "relationships": "references",
}


def _has_plain_values(kind: str, arguments: dict[str, Any]) -> bool:
    values = arguments.get("values")
    return kind != "accepted_values" or (isinstance(values, list) and not re.search(r"\{[{%]", str(values)))


def _as_written(value: object, arguments: dict[str, Any]) -> str:
    """dbt pastes each value into SQL, so users double their apostrophes, or add the quotes themselves."""
    if isinstance(value, bool):
        return str(value).lower()
    text = str(value) if arguments.get("quote", True) else re.sub(r"^'(.*)'$", r"\1", str(value))
    return text.replace("''", "'")
