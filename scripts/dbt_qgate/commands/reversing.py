"""`qgate undo` and `evict`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from dbt_qgate.commands import note_option, operator_option, project_options, selection_options
from dbt_qgate.errors import NEEDS_A_PERSON
from dbt_qgate.output import print_json, print_table

if TYPE_CHECKING:
    from dbt_qgate.entries import Selection
    from dbt_qgate.warehouse import Project


@click.command()
@click.argument("gate")
@selection_options
@operator_option
@note_option
@project_options
def undo(
    project: Project, as_json: bool, gate: str, selection: Selection, operator: str, note: str | None
) -> None:
    """Take back a drop, return, correction or waiver."""
    from dbt_qgate import corrections

    undone = corrections.undo(project, gate, selection, operator=operator, note=note)
    notes = {
        "Held again": undone.changed - undone.superseded,
        "Superseded, as their keys have newer versions": undone.superseded,
        "Refused, as no person has decided them": undone.undecided,
        "Refused, as an erased row cannot come back": undone.erased,
    }
    if as_json:
        print_json(undone)
    else:
        click.echo(f"{gate}: {undone.changed:,} undone.")
        click.echo("".join(f"  {text}: {count:,}\n" for text, count in notes.items() if count), nl=False)
    if undone.undecided or undone.erased:
        raise click.exceptions.Exit(NEEDS_A_PERSON)


@click.command()
@click.argument("gate")
@click.option("--dry-run", is_flag=True, help="Count them, and write nothing.")
@operator_option
@note_option
@project_options
def evict(project: Project, as_json: bool, gate: str, dry_run: bool, operator: str, note: str | None) -> None:
    """Move the facts that break today's rules to quarantine."""
    from dbt_qgate import corrections

    result = corrections.evict(project, gate, operator=operator, note=note, dry_run=dry_run)
    if as_json:
        print_json(result)
        return
    click.echo(f"{gate}: {result.evicted:,} {'would be evicted' if dry_run else 'evicted'}.")
    if result.reasons:
        print_table(["reason", "facts"], result.reasons.items())
