"""`qgate unlock`."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from dbt_qgate.commands import project_options
from dbt_qgate.output import cell, print_json

if TYPE_CHECKING:
    from dbt_qgate.warehouse import Project


@click.command("unlock")
@click.argument("name", metavar="GATE")
@project_options
def unlock_command(project: Project, as_json: bool, name: str) -> None:
    """Free a gate that a killed command left locked on Trino, and finish its write.

    After a killed load, give SOURCE.TABLE in place of the gate.
    """
    from dbt_qgate.gates.leases import unlock

    freed = unlock(project, name)
    if as_json:
        print_json(freed)
    elif freed.holder:
        click.echo(f"{name} is free. It was held by {cell(freed.holder)}.")
    else:
        click.echo(f"{name} is not locked.")
