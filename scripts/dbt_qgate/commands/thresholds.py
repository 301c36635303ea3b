"""`qgate thresholds`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dbt_qgate.commands import FILE, encoding_option, project_options
from dbt_qgate.output import cell, print_json

if TYPE_CHECKING:
    from dbt_qgate.thresholds import Threshold
    from dbt_qgate.warehouse import Project


@click.command()
@click.argument("gate", required=False)
@click.option("--write", is_flag=True, help="Put the limits into expectations.yml.")
@click.option(
    "--history", type=FILE, help="A CSV of gate,rows,failed, oldest first, in place of the warehouse."
)
@encoding_option
@project_options
def thresholds(
    project: Project, as_json: bool, gate: str | None, write: bool, history: Path | None, encoding: str | None
) -> None:
    """Work out when a batch should stop, from recent batches."""
    from dbt_qgate.thresholds import thresholds as work_out

    found = work_out(project, gate, write=write, history=history, encoding=encoding)
    if as_json:
        print_json(found)
        return
    for threshold in found:
        _print(threshold, threshold.gate, "")
        for rule in threshold.rules:
            _print(rule, f"rule {rule.rule}", "  ")
        if threshold.written:
            click.echo("  Written to expectations.yml.")
        elif write and threshold.max_ratio is not None:
            click.echo("  Not written: expectations.yml has no such gate.")
    if not found:
        click.echo("This project has no gates. Start one with: qgate init MODEL")
    elif not write and any(threshold.max_ratio is not None for threshold in found):
        click.echo("\nTo put these limits into expectations.yml, add --write.")


def _print(threshold: Threshold, title: str, indent: str) -> None:
    from dbt_qgate.gates.drift import percent

    if threshold.usual_ratio is None or threshold.max_ratio is None:
        lines = [f"{title}: {threshold.why}"]
    else:
        lines = [
            f"{title}: usually {percent(threshold.usual_ratio)} of rows fail. Stop above "
            f"{percent(threshold.max_ratio)}, when at least {threshold.min_failed:,} do.",
            f"  Why: {threshold.why}",
            f"  Would have stopped: {', '.join(threshold.would_have_stopped) or 'none'}",
        ]
    click.echo("\n".join(indent + cell(line) for line in lines))
