"""`qgate status` and `runs`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from dbt_qgate.commands import project_options
from dbt_qgate.errors import NEEDS_A_PERSON
from dbt_qgate.output import cell, print_json, print_table

if TYPE_CHECKING:
    from dbt_qgate.gates.status import Status
    from dbt_qgate.warehouse import Project


@click.command("status")
@click.argument("gate", required=False)
@project_options
def status_command(project: Project, as_json: bool, gate: str | None) -> None:
    """How each gate's last run went, and what waits for a person. Exits 1 when a gate is stale."""
    from dbt_qgate.gates.status import status

    found = status(project, gate)
    if as_json:
        print_json(found)
    elif not found:
        click.echo("This project has no gate. Add one with: qgate init MODEL")
    else:
        for index, each in enumerate(found):
            click.echo("\n" * bool(index), nl=False)
            print_status(each)
    if any(each.data_state == "stale" for each in found):
        raise click.exceptions.Exit(NEEDS_A_PERSON)


def print_status(status: Status) -> None:
    click.secho(f"{status.gate}: run {status.run_state}, data {status.data_state}", bold=True)
    if status.last_run:
        click.echo(f"  last run: {status.last_run}, at {cell(status.last_run_at)}")
    if status.running:
        click.echo("  a run is in progress")
    if status.open:
        click.echo(f"  open entries: {status.open:,}")
        click.echo("  by reason: " + ", ".join(f"{cell(name)} {n:,}" for name, n in status.reasons.items()))
        if status.growing:
            click.echo(
                "  growing: " + ", ".join(f"{cell(name)} +{n:,}" for name, n in status.growing.items())
            )
        ages = ", ".join(f"{age}: {n:,}" for age, n in status.ages.items())
        click.echo(f"  by age in {status.age_unit}: {ages}")
    if status.oldest_age_runs is not None:
        click.echo(
            f"  oldest: from run {status.oldest_run}, age {status.oldest_age} (the limit is {status.max_age})"
        )
    for stopped in status.stopped_batches:
        click.echo(f"  stopped batch {cell(stopped.name)}".rstrip() + f": {stopped.cause}")
        if stopped.accepted:
            click.echo("    it is accepted, and the next run takes it")
    for drift in status.drift:
        click.echo(f"  {cell(drift)}")
    if not status.calibrated:
        click.echo(f"  not calibrated: the stop has its default limits. See: qgate thresholds {status.gate}")


@click.command("runs")
@click.argument("gate")
@project_options
def runs_command(project: Project, as_json: bool, gate: str) -> None:
    """A gate's batches and their rows' fates, oldest first."""
    from dbt_qgate.gates.history import FATES, runs

    records = runs(project, gate)
    if as_json:
        print_json(records)
    elif not records:
        click.echo(f"{gate} has not taken a batch yet.")
    else:
        unused = {name for name in ("deletion", "deleted") if not any(getattr(r, name) for r in records)}
        fates = [name for name in (*FATES[::-1], "deleted") if name not in unused]
        print_table(
            ["run", "batch", "state", "rows", *fates, "at"],
            (
                [r.run, r.batch, r.decision or r.state, r.rows, *(getattr(r, fate) for fate in fates), r.at]
                for r in records
            ),
        )
