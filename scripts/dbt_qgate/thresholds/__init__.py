"""A stop's limits, learnt from a gate's history."""

from pathlib import Path

from dbt_qgate.expectations.compiler import compile_project
from dbt_qgate.expectations.editing import write_stops
from dbt_qgate.expectations.spec.checks import failing_reasons
from dbt_qgate.gates.drift import past_batches
from dbt_qgate.gates.history import read_runs
from dbt_qgate.thresholds.advice import Threshold, advise
from dbt_qgate.warehouse import Project
from dbt_qgate.warehouse.state import readable_gates

__all__ = ["Threshold", "thresholds"]


def thresholds(
    project: Project,
    gate: str | None = None,
    *,
    write: bool = False,
    history: Path | None = None,
    encoding: str | None = None,
) -> list[Threshold]:
    """Limits for one gate or all, from the warehouse or from a file of `gate,rows,failed`.

    With `write`, those of the project's gates go into expectations.yml.
    """
    gates = compile_project(project.directory, check=True).gates if write or not history else {}
    if history:
        from dbt_qgate.thresholds.history_file import read_history  # Brings in pyarrow.

        found = [
            advise(name, batches) for name, batches in read_history(history, gate, gates, encoding).items()
        ]
    else:
        with project.session() as session:
            records = {each["name"]: read_runs(session, each) for each in readable_gates(session, gate)}
        found = [
            advise(name, past_batches(runs), failing_reasons(gates[name])) for name, runs in records.items()
        ]
    writable = [each for each in found if write and each.gate in gates and each.max_ratio is not None]
    if writable:
        write_stops(project.directory, {each.gate: each.settings() for each in writable})
        compile_project(project.directory)
    for each in writable:
        each.written = True
    return found
