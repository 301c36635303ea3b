"""What the forms need to know of a gate: the names of its columns and reasons."""

from dataclasses import dataclass
from typing import Any

from dbt_qgate.corrections.posting import waivable_reasons
from dbt_qgate.files import MALFORMED
from dbt_qgate.state import DUPLICATE_KEY_DESCRIPTION, readable_gate
from dbt_qgate.warehouse import Project


@dataclass(frozen=True)
class Outline:
    name: str
    gates: list[str]
    """All of the project's."""
    has_run: bool
    retention: bool
    ages_in_runs: bool
    labels: list[str]
    """The key and `keep` columns."""
    fixed: dict[str, str]
    """The columns that a correction keeps, in lower case, and why."""
    checks: dict[str, dict[str, Any]]
    """By reason: its `column` and `description`."""
    waivable: list[str]


def outline(project: Project, name: str) -> Outline:
    with project.reader() as session:
        gate = readable_gate(session, name)
        described = (gate["meta"] or {}).get("described")
        checks = session.call("bind", gate["spec"], described)["checks"] if described else []
        gates = [node["name"] for node in session.call("gate_nodes")]
    if gate["key"]:
        checks.append(
            {
                "name": "duplicate_key",
                "type": "rule",
                "column": None,
                "description": DUPLICATE_KEY_DESCRIPTION,
            }
        )
    checks = [check for check in checks if check.get("severity") != "warn"]
    origin = dict.fromkeys([gate["batch"] or "_batch", "_batch", "_row", MALFORMED], "origin")
    return Outline(
        name=name,
        gates=gates,
        has_run=bool(described),
        retention=bool(gate["retention"]),
        ages_in_runs=not gate["max_age"],
        labels=list(dict.fromkeys(gate["key"] + gate["keep"])),
        fixed={column.lower(): why for column, why in (origin | dict.fromkeys(gate["key"], "key")).items()},
        checks={check["name"]: check for check in checks},
        waivable=waivable_reasons(checks),
    )
