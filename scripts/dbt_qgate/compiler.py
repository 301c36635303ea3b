"""Compiles expectations.yml into one macro and a few dbt tests for each gate. Does not import dbt."""

import hashlib
import json
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dbt_qgate import __version__
from dbt_qgate.document import EXPECTATIONS, Document, read_document
from dbt_qgate.errors import InputError
from dbt_qgate.generated import (
    CHECKS_OF_EVERY_GATE,
    generated_in,
    macro_path,
    marked,
    paths_of_tests,
    with_header,
)
from dbt_qgate.judging.resolve import resolve
from dbt_qgate.project import PACKAGE, Layout, check_models, check_package_version, read_layout
from dbt_qgate.saving import write_atomically as write_atomically
from dbt_qgate.spec import Gate, Limit, check_document

UNCALIBRATED = {"max_ratio": 0.5, "min_failed": 10}

_REFRESH_REPORTS = "{{ qgate.refresh_reports(model) }}"
# qgate's own examples must stay out of the projects that install it.
_ONLY_AT_HOME = f"enabled=(project_name == '{PACKAGE}')"


@dataclass(frozen=True)
class Compiled:
    """What compiling did. Paths start at the project's folder."""

    gates: dict[str, Gate]
    written: list[str]
    removed: list[str]
    out_of_date: list[str]
    """With `check`: the files that compiling would write or remove."""


def compile_project(project_dir: Path, *, check: bool = False) -> Compiled:
    """Check the expectations and bring the macros up to date. With `check`, only say which are not."""
    return compile_layout(read_layout(project_dir), check=check)


def compile_layout(layout: Layout, *, check: bool = False) -> Compiled:
    check_package_version(layout)
    existing = generated_in(layout.generated_dir if layout.macro_paths else None)
    existing |= generated_in(layout.generated_tests_dir)
    abandoned = existing and not any(layout.root.glob(f"{Path(EXPECTATIONS).stem}.y*ml"))
    document = Document({}) if abandoned else read_document(layout.root)
    gates = check_document(document)
    check_models(layout, document)
    wanted = {}
    for name, gate in gates.items():
        spec = gate_spec(name, gate)
        wanted[macro_path(layout, name)] = with_header(_macro(spec, layout), document.gates[name])
        wanted |= _tests(spec, layout)
    changed = {path: text for path, text in wanted.items() if existing.get(path) != text}
    gone = [path for path in existing if path not in wanted]
    for path in changed:
        if path not in existing and path.exists() and not any(map(path.samefile, gone)):
            raise InputError(
                f"{layout.shown(path)} was not written by qgate. Move it: the gate needs this path."
            )
    written, removed = [layout.shown(path) for path in changed], [layout.shown(path) for path in gone]
    if check:
        return Compiled(gates, written=[], removed=[], out_of_date=written + removed)
    try:
        for path in gone:
            path.unlink(missing_ok=True)
        # Macros last: their checksums say that a gate is up to date.
        for path, text in reversed(changed.items()):
            write_atomically(path, text.encode())
    except OSError as error:
        raise InputError(
            f"{layout.shown(path)} is out of date and cannot be written: {error.strerror}. "
            "Run `qgate compile` where it can, and commit the result."
        ) from None
    return Compiled(gates, written=written, removed=removed, out_of_date=[])


def gate_spec(name: str, gate: Gate) -> dict[str, Any]:
    """All that the macros know about a gate, with every default worked out."""
    settings = {
        "key",
        "batch",
        "order_by",
        "ignore",
        "keep",
        "stamp",
        "timezone",
        "max_age_runs",
        "retention",
    }
    spec = {
        "name": name,
        "package_version": __version__,
        **gate.model_dump(include=settings),
        "stop": {
            **_limit(gate.stop),
            "min_rows": gate.stop.min_rows,
            "calibrated": gate.stop.max_ratio is not None,
            "rules": {reason: _limit(limit) for reason, limit in gate.stop.rules.items()},
        },
        **resolve(gate),
    }
    return {"version": hashlib.sha256(json.dumps(spec).encode()).hexdigest()[:16], **spec}


def _limit(limit: Limit) -> dict[str, Any]:
    defaults = UNCALIBRATED if limit.max_ratio is None else {"min_failed": 1}
    return {
        "usual_ratio": None,
        **defaults,
        **limit.model_dump(include={*Limit.model_fields}, exclude_none=True),
    }


def _macro(spec: dict[str, Any], layout: Layout) -> str:
    settings = ["materialized='qgate'", "meta={'qgate': spec}", f"post_hook={_REFRESH_REPORTS!r}"]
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


def _tests(spec: dict[str, Any], layout: Layout) -> dict[Path, str]:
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
