"""`qgate show`, `values` and `log`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from dbt_qgate.commands import note_option, operator_option, project_options, selection_options, unmask_option
from dbt_qgate.commands.entries import queue_table
from dbt_qgate.output import cell, pairs, print_json, print_table, quoted

if TYPE_CHECKING:
    from dbt_qgate.entries import Event, Failure, Selection
    from dbt_qgate.warehouse import Project


@click.command()
@click.argument("gate")
@click.argument("entry_id", metavar="ID")
@operator_option
@unmask_option
@note_option
@project_options
def show(project: Project, as_json: bool, gate: str, entry_id: str, **look: Any) -> None:
    """An entry's raw row. Each look is logged."""
    from dbt_qgate import entries

    shown = entries.show(project, gate, entry_id, **look)
    if as_json:
        return print_json({**vars(shown.entry), **{k: v for k, v in vars(shown).items() if k != "entry"}})
    print_table(*queue_table([shown.entry]))
    click.echo("\n".join(["", *map(_failure_line, shown.failures), ""]))
    if shown.row is None:
        erased = shown.entry.erased_at
        click.echo(
            f"Its raw row {'was erased' if erased else 'expired'}: {cell(erased or shown.entry.expires_at)}"
        )
    versions = {
        "value": shown.row,
        "corrected" if shown.entry.is_open else "posted": shown.corrected,
        **{f"rival {rival.entry.entry_id}": rival.row for rival in shown.rivals},
    }
    # The values come last, as they may be long.
    if rows := {title: row for title, row in versions.items() if row}:
        names = next(iter(rows.values()))
        failed = {name: [f.reason for f in shown.failures if f.column == name] for name in names}
        lines = ([n, ", ".join(failed[n]), *(quoted(row[n]) for row in rows.values())] for n in names)
        print_table(["column", "fails", *rows], lines)


@click.command()
@click.argument("gate")
@selection_options
@click.option("--column", required=True, help="The column that fails.")
@operator_option
@unmask_option
@note_option
@project_options
def values(
    project: Project, as_json: bool, gate: str, selection: Selection, column: str, **look: Any
) -> None:
    """The values that a column fails with, most frequent first. The look is logged."""
    from dbt_qgate import entries

    found = entries.offending_values(project, gate, column, selection, **look)
    if as_json:
        return print_json(found)
    if not found:
        return click.echo(f"{gate}: no open entry fails in {cell(column)}.")
    print_table(
        ["entries", "reasons", "nearest", "value"],
        ([each.entries, ", ".join(each.reasons), each.nearest, quoted(each.value)] for each in found),
    )


@click.command()
@click.argument("gate")
@selection_options
@click.option("--raw", is_flag=True, help="Add the raw row and its corrections. The look is logged.")
@operator_option
@unmask_option
@note_option
@project_options
def log(project: Project, as_json: bool, gate: str, selection: Selection, **look: Any) -> None:
    """The trail of an entry, or of a key: --where COLUMN=VALUE."""
    from dbt_qgate import entries

    events = entries.log(project, gate, selection, **look)
    if as_json:
        return print_json(events)
    trails: dict[str, list[Event]] = {}
    for event in events:
        trails.setdefault(event.entry_id, []).append(event)
    for entry_id, trail in trails.items():
        click.secho(entry_id, bold=True)
        for event in trail:
            click.echo("  " + "\n      ".join(_event_lines(event)))
    if not events:
        click.echo(f"{gate}: no entry matches. A row that loaded at once has no trail.")


def _failure_line(failure: Failure) -> str:
    version = f"version {failure.version}" + (", changed since" if failure.rule_changed else "")
    facts = "; ".join(filter(None, [failure.version and version, pairs(failure.details, " ")]))
    words = [
        f"{failure.explanation}.",
        failure.description,
        failure.nearest and f"Did you mean {failure.nearest}?",
    ]
    return cell(f"{failure.reason}{f' ({facts})' if facts else ''}: {' '.join(filter(None, words))}")


def _event_lines(event: Event) -> list[str]:
    parts = [
        cell(event.happened_at),
        event.action.replace("_", " "),
        event.operator and f"by {event.operator}",
        event.run and f"in run {event.run}",
        event.held_until and f"until {cell(event.held_until)}",
        event.outcome and f"({event.outcome})",
        event.state not in (None, event.action) and f"-> {event.state}",
    ]
    lines = [
        " ".join(part for part in parts if isinstance(part, str)),
        *map(_failure_line, event.failures),
        not (event.failures or event.waived) and event.reasons and f"reasons: {', '.join(event.reasons)}",
        event.waived and f"waived: {', '.join(event.waived)}",
        event.note and f"note: {event.note}",
        event.fingerprint and f"fingerprint: {event.fingerprint}",
        event.row and "row: " + pairs({name: quoted(value) for name, value in event.row.items()}, "="),
    ]
    return [cell(line) for line in lines if line]
