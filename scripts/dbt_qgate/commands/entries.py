"""`qgate list`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from dbt_qgate.commands import project_options
from dbt_qgate.output import print_json, print_table

if TYPE_CHECKING:
    from dbt_qgate.warehouse import Project


@click.command("list")
@click.argument("gate")
@click.option("--state", help="One state, or all. Default: the open ones.")
@project_options
def list_command(project: Project, as_json: bool, gate: str, state: str | None) -> None:
    """The queue of entries."""
    from dbt_qgate.entries import list_entries

    entries = list_entries(project, gate, state)
    if as_json:
        print_json(entries)
    else:
        rows = ([e.entry_id, e.state, e.age_runs, ", ".join(e.reasons), e.key] for e in entries)
        print_table(["entry_id", "state", "age", "reasons", "key"], rows)
