"""Drafts a gate from a model's rows and dbt tests, and counts what it would hold."""

import copy
from decimal import Decimal
from typing import Any

from dbt_qgate.errors import InputError
from dbt_qgate.expectations.compiler import gate_spec
from dbt_qgate.expectations.spec.writing import as_yaml
from dbt_qgate.gates import Check
from dbt_qgate.init.draft import Draft
from dbt_qgate.init.from_tests import add_tests, required_columns, tests_of
from dbt_qgate.init.sensitive import sensitive_columns
from dbt_qgate.init.suggest import sample_size, suggest_rule
from dbt_qgate.init.types import Habits, guess_type
from dbt_qgate.warehouse import Session

# What a materialization of the project's own does with a row that has gone is not known.
_WHEN_GONE = dict.fromkeys(["table", "view", "materialized_view", "ephemeral"], "delete") | {
    "incremental": "keep"
}


def draft_from_model(session: Session, name: str) -> tuple[Draft, Check, list[str]]:
    """Also gives the names of the tests that were not taken over."""
    node = copy.deepcopy(_model(session, name))
    draft = Draft(name, when_gone=_WHEN_GONE.get(node.config.materialized))
    node.config.materialized = "qgate"  # As under a gate, is_incremental() is false.
    sql = session.compiled_sql(node)
    columns = [column["name"] for column in session.call("describe", sql)]
    rows = session.query(f"select * from ({sql}\n) sampled limit {sample_size(columns)}")
    tests, other_tests = tests_of(session.manifest, node, columns)

    add_tests(draft, tests)
    draft.sensitive = sensitive_columns({column: [row[column] for row in rows] for column in columns})
    required = required_columns(tests)
    listed = {test.columns[0] for test in tests if test.kind in ("enum", "references")}
    for column in columns:
        if not column.startswith("_") and column not in listed:
            _suggest(
                draft, column, [row[column] for row in rows if row[column] is not None], column in required
            )
    ruled = {name for rule in draft.rules for name in rule.get("columns") or [rule.get("column")]}
    draft.columns = {
        column: {"optional": column not in required}
        for column in columns
        if column in draft.notes or (column in (*ruled, *draft.key) and column not in required)
    }
    return draft, _check(session, node, sql, draft), other_tests


def _model(session: Session, name: str) -> Any:
    for node in session.manifest.nodes.values():
        is_own = node.package_name == session.manifest.metadata.project_name
        if node.resource_type == "model" and node.name == name and is_own:
            return node
    raise InputError(
        f"the model {name} is not enabled on this target. Enable it, or choose another --target."
    )


def _suggest(draft: Draft, column: str, values: list[Any], is_required: bool) -> None:
    """A type would change the column for the models downstream, so it is only offered in a comment."""
    texts = [str(value) for value in values]
    if values and all(type(value) in (int, float, Decimal) for value in values):
        suggest_rule(draft, column, "integer", texts)
    elif values and all(isinstance(value, str) for value in values):
        guess = guess_type(column, texts, Habits())
        if guess.settings["type"] != "text":
            settings = guess.settings | {"optional": not is_required}
            draft.notes[column] = [f"To convert it: {as_yaml(column)}: {as_yaml(settings)}"]
        elif guess.options:
            draft.notes[column] = guess.note(column, {"optional": not is_required})
        else:
            suggest_rule(draft, column, "text", texts)


def _check(session: Session, node: Any, sql: str, draft: Draft) -> Check:
    """The macros find a gate in dbt's graph, so the draft stands there for one call."""
    graph = session.manifest.flat_graph["nodes"]
    original = graph[node.unique_id]
    config = {"materialized": "qgate", "meta": {"qgate": gate_spec(draft.name, draft.gate())}}
    graph[node.unique_id] = original | {"config": original["config"] | config}
    try:
        return Check(**session.call("check", draft.name, sql), hints=[])
    finally:
        graph[node.unique_id] = original
