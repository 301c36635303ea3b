"""`qgate retain` and `hold`."""

from __future__ import annotations

import contextlib
from datetime import date, datetime
from typing import TYPE_CHECKING

import click

from dbt_qgate.commands import note_option, operator_option, project_options, selection_options
from dbt_qgate.errors import BAD_INPUT
from dbt_qgate.output import cell, counted, print_json

if TYPE_CHECKING:
    from dbt_qgate.entries import Selection
    from dbt_qgate.warehouse import Project


@click.command()
@click.argument("gate", required=False)
@click.option("--dry-run", is_flag=True, help="Count what is due, and change nothing.")
@click.option("--redact-only", is_flag=True, help="Erase raw rows, but delete no entry.")
@project_options
def retain(project: Project, as_json: bool, gate: str | None, dry_run: bool, redact_only: bool) -> None:
    """Erase the raw rows and delete the entries that are due."""
    from dbt_qgate.entries import retention

    result = retention.retain(project, gate, dry_run=dry_run, redact_only=redact_only)
    if as_json:
        print_json(result)
    elif not result.gates:
        click.echo(f"{gate + ' has no' if gate else 'No gate has'} `retention`, so nothing is erased.")
    for each in [] if as_json else result.gates:
        would = "would be " if dry_run else ""
        click.echo(f"{each.gate}: {each.redacted:,} {would}redacted, {each.deleted:,} {would}deleted.")
        if each.parked:
            click.echo(f"  Rows of stopped batches {'to be ' * dry_run}erased: {each.parked:,}")
        if each.landed:
            click.echo(f"  Landed rows erased: {each.landed:,}")
        if each.shared:
            click.echo(f"  Landed rows kept, as the model also makes other rows of them: {each.shared:,}")
    for sentence in result.left_in_files:
        click.echo(sentence, err=True)
    if problems := [each.problem for each in result.gates if each.problem]:
        click.echo("\n".join(problems), err=True)
        raise click.exceptions.Exit(BAD_INPUT)


@click.command()
@click.argument("gate")
@selection_options
@click.option(
    "--until", metavar="DATE", help="The hold's last day, or its end as a time, in the gate's zone."
)
@click.option("--lift", is_flag=True, help="End the hold now.")
@operator_option
@note_option
@project_options
def hold(
    project: Project,
    as_json: bool,
    gate: str,
    selection: Selection,
    until: str | None,
    lift: bool,
    operator: str,
    note: str | None,
) -> None:
    """Keep entries and stopped batches from being erased or deleted."""
    from dbt_qgate.entries import retention

    if lift == (until is not None):
        raise click.UsageError("pass either --until DATE or --lift.")
    if until is None:
        held = retention.lift_hold(project, gate, selection, operator=operator, note=note)
    else:
        held = retention.hold(project, gate, selection, until=_moment(until), operator=operator, note=note)
    if as_json:
        print_json(held)
        return
    what = "no longer on hold" if lift else f"on hold until {cell(held.until)}"
    click.echo(f"{gate}: {counted(held.changed)} {what}.")
    if held.stops:
        click.echo(f"  So are the rows of {counted(held.stops, 'stopped batch', 'stopped batches')}.")
    if held.unchanged:
        click.echo(
            f"  {'Not on hold' if lift else 'On hold for at least that long already'}: {held.unchanged:,}"
        )
    if held.already_erased and not lift:
        click.echo(f"  Erased before, so that only the trail is kept: {held.already_erased:,}")


def _moment(text: str) -> date:
    for kind in (date, datetime):
        with contextlib.suppress(ValueError):
            return kind.fromisoformat(text)
    raise click.BadParameter(
        f"{text!r} is not a date. Write 2030-12-31 or '2030-12-31 18:00'.", param_hint="--until"
    )
