"""What the forms need to know of a gate: its columns, and its reasons in words."""

from dataclasses import dataclass

from dbt_qgate.entries.access import masked_columns
from dbt_qgate.entries.reasons import Reasons, read_reasons
from dbt_qgate.files import MALFORMED
from dbt_qgate.warehouse import Project
from dbt_qgate.warehouse.state import bound_gate, readable_gate


@dataclass(frozen=True)
class Outline:
    name: str
    gates: list[str]
    """All of the project's."""
    has_run: bool
    retention: bool
    ages_in_runs: bool
    key: list[str]
    labels: list[str]
    """The key and `keep` columns."""
    fixed: dict[str, str]
    """The columns that a correction keeps, in lower case, and why."""
    masked: list[str]
    reasons: Reasons


def outline(project: Project, name: str) -> Outline:
    with project.reader() as session:
        gate = bound_gate(session, readable_gate(session, name))
        reasons = read_reasons(session, gate)
        gates = [node["name"] for node in session.call("gate_nodes")]
    origin = dict.fromkeys([gate["batch"] or "_batch", "_batch", "_row", MALFORMED], "origin")
    return Outline(
        name=name,
        gates=gates,
        has_run=bool(gate["columns"]),
        retention=bool(gate["retention"]),
        ages_in_runs=not gate["max_age"],
        key=gate["key"],
        labels=list(dict.fromkeys(gate["key"] + gate["keep"])),
        fixed={column.lower(): why for column, why in (origin | dict.fromkeys(gate["key"], "key")).items()},
        masked=masked_columns(gate),
        reasons=reasons,
    )
