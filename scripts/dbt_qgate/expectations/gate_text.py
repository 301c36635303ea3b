"""The text of a gate's macro and of its dbt tests."""

import json
import re
from pathlib import Path
from typing import Any

from dbt_qgate.expectations.generated import CHECKS_OF_EVERY_GATE, marked, paths_of_tests
from dbt_qgate.expectations.layout import PACKAGE, Layout

# qgate's own examples must stay out of the projects that install it.
_ONLY_AT_HOME = f"enabled=(project_name == '{PACKAGE}')"


def macro_text(spec: dict[str, Any], layout: Layout) -> str:
    settings = ["materialized='qgate'", "meta={'qgate': spec}"]
    if layout.name == PACKAGE:
        settings.append(_ONLY_AT_HOME)
    lines = [
        f"{{% macro gate_{spec['name']}() -%}}",
        # dbt parses each macro three times. Text is one token to Jinja, where a dict would be hundreds.
        f"  {{%- set json %}}{_laid_out(spec)}{{% endset -%}}",
        "  {%- set spec = fromjson(json) -%}",
        f"  {{%- do config({', '.join(settings)}) -%}}",
        # Parsing is when dbt draws the DAG. Later, a ref() would make unit tests ask for the parent's rows.
        *(f"  {{%- do {parent} if not execute -%}}" for parent in _parents(spec["rules"])),
        "  {%- do qgate.check_model(spec) if execute -%}",
        "{%- endmacro %}",
    ]
    return "\n".join(lines) + "\n"


def texts_of_tests(spec: dict[str, Any], layout: Layout) -> dict[Path, str]:
    """Singular tests, since a gate's model may have a properties file of the user's own."""
    with_examples = [rule for rule in spec["rules"] if rule.get("examples")]
    judged_rules = {"facts_pass": spec["rules"], "examples_hold": with_examples}
    checks = [*CHECKS_OF_EVERY_GATE, *(["examples_hold"] if with_examples else [])]
    tests = {}
    for path, check in paths_of_tests(layout, spec["name"], checks).items():
        lines = [
            *([f"{{{{ config({_ONLY_AT_HOME}) }}}}"] if layout.name == PACKAGE else []),
            *(f"{{% do {parent} if not execute %}}" for parent in _parents(judged_rules.get(check, []))),
            f"{{{{ qgate.gate_test({spec['name']!r}, {check!r}) }}}}\n",
        ]
        tests[path] = marked("\n".join(lines))
    return tests


def _parents(rules: list[dict[str, Any]]) -> list[str]:
    """The ref() and source() calls of the tables that these rules read."""
    calls = (
        f"{function}({', '.join(map(repr, names))})"
        for rule in rules
        for function, names in (rule.get("to") or {}).items()
    )
    return list(dict.fromkeys(calls))


def _laid_out(spec: dict[str, Any]) -> str:
    """JSON with a line for each setting, column and rule."""
    values = {key: _json(value) for key, value in spec.items()}
    values["columns"] = _block("{}", _pairs({n: _json(column) for n, column in spec["columns"].items()}), 4)
    values["rules"] = _block("[]", [_json(rule) for rule in spec["rules"]], 4)
    return _block("{}", _pairs(values), 2)


def _pairs(values: dict[str, str]) -> list[str]:
    return [f"{_json(key)}: {value}" for key, value in values.items()]


def _block(brackets: str, items: list[str], indent: int) -> str:
    margin = "\n" + " " * indent
    lines = ",".join(f"{margin}  {item}" for item in items)
    return f"{brackets[0]}{lines}{margin}{brackets[1]}" if items else brackets


def _json(value: Any) -> str:
    """Escapes what Jinja would take for a tag, and what an editor would not show."""
    text = re.sub(r"\{(?=[{%#])", r"\\u007b", json.dumps(value, ensure_ascii=False))
    return "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in text)
