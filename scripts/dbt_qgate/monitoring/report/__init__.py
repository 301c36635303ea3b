"""One self-contained HTML page about the gates. Other pages can include its `overview.html`."""

from datetime import UTC, datetime
from pathlib import Path

from dbt_qgate.monitoring.report.overview import GateOverview, overview
from dbt_qgate.monitoring.report.rendering import environment
from dbt_qgate.output.saving import output_file
from dbt_qgate.warehouse import Project

__all__ = ["GateOverview", "environment", "overview", "report"]


def report(
    project: Project, gate: str | None = None, *, output: Path | str = "report.html"
) -> list[GateOverview]:
    """Write the page for one gate, or for all, and return what it shows."""
    gates = overview(project, gate)
    page = environment().get_template("report.html")
    with output_file(Path(output)) as file:
        page.stream(gates=gates, project=project.directory.name, now=datetime.now(UTC)).dump(str(file))
    return gates
