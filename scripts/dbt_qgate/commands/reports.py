"""`qgate metrics` and `report`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dbt_qgate.commands import OUTPUT, project_options
from dbt_qgate.output import print_json

if TYPE_CHECKING:
    from dbt_qgate.warehouse import Project


@click.command("metrics")
@click.argument("gate", required=False)
@click.option("--output", "-o", type=OUTPUT, help="Replace this file, in one step, instead of printing.")
@project_options
def metrics_command(project: Project, as_json: bool, gate: str | None, output: Path | None) -> None:
    """The gates' status as Prometheus text."""
    from dbt_qgate.monitoring.metrics import metrics

    found = metrics(project, gate, output=output)
    if as_json:
        print_json(found.samples)
    elif not output:
        click.echo(found.text, nl=False)


@click.command("report")
@click.argument("gate", required=False)
@click.option("--output", "-o", type=OUTPUT, default="report.html", show_default=True, help="The file.")
@project_options
def report_command(project: Project, as_json: bool, gate: str | None, output: Path) -> None:
    """Write one self-contained HTML page about the gates. It holds no raw row."""
    from dbt_qgate.monitoring.report import report

    gates = report(project, gate, output=output)
    if as_json:
        print_json({"output": output, "gates": gates})
    else:
        waiting = sum(each.needs_a_person for each in gates)
        click.echo(f"Wrote {output}. Gates that need a person: {waiting} of {len(gates)}.")
