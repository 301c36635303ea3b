"""`qgate list`."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from dbt_qgate.commands import project_options
from dbt_qgate.output import print_json, print_table

if TYPE_CHECKING:
    from dbt_qgate.warehouse import Project


def selection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `[ID]...` and the filters, below the argument GATE. The command receives `selection`."""

    @click.argument("ids", metavar="[ID]...", nargs=-1)
    @click.option("--reason", help="Only entries that failed this rule.")
    @click.option("--batch", help="Only entries of this batch.")
    @click.option("--state", help="Only entries in this state; or open, or all.")
    @click.option("--would-pass", is_flag=True, help="Only entries that pass today's rules.")
    @click.option("--where", metavar="COLUMN=VALUE", multiple=True, help="A key or `keep` column's value.")
    @click.option("--all", is_flag=True, help="Every open entry.")
    @functools.wraps(command)
    def with_selection(where: tuple[str, ...], **options: Any) -> None:
        from dbt_qgate.entries import Selection

        values = dict(pair.split("=", 1) for pair in where if "=" in pair)
        if len(values) < len(where):
            raise click.BadParameter("write COLUMN=VALUE, once for each column.", param_hint="--where")
        chosen = {
            name: options.pop(name) for name in ("ids", "reason", "batch", "state", "would_pass", "all")
        }
        command(selection=Selection(where=values, **chosen), **options)

    return with_selection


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
