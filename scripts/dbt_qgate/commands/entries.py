"""`qgate list`, `claim`, `unclaim` and `drop`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

from dbt_qgate.commands import note_option, operator_option, project_options, selection_options
from dbt_qgate.errors import BAD_INPUT, NEEDS_A_PERSON
from dbt_qgate.output import counted, pairs, print_json, print_table

if TYPE_CHECKING:
    from dbt_qgate.entries import Decision, Entry, Selection
    from dbt_qgate.warehouse import Project

_SCREENFUL = 50


@click.command("list")
@click.argument("gate")
@selection_options
@click.option("--by", metavar="COLUMN", help="Count by a key or `keep` column, or by batch, state or reason.")
@click.option(
    "--limit", type=click.IntRange(1), help=f"Default: {_SCREENFUL}; with --json or --all, no limit."
)
@click.option("--offset", type=click.IntRange(0), default=0, help="Skip this many.")
@project_options
def list_command(
    project: Project,
    as_json: bool,
    gate: str,
    selection: Selection,
    by: str | None,
    limit: int | None,
    offset: int,
) -> None:
    """The queue: nearest expiry first, then oldest."""
    from dbt_qgate import entries
    from dbt_qgate.entries.listing import COUNTED_AHEAD

    limit = limit or (None if as_json or selection.all else _SCREENFUL)
    more = 0
    if by:
        groups = entries.group_entries(project, gate, by, selection)[offset:]
        if as_json:
            return print_json(groups[:limit])
        more = len(groups) - len(groups[:limit])
        header = [by, "entries", "reasons"]
        rows: list[list[object]] = [[g.value, g.entries, pairs(g.reasons, " ")] for g in groups[:limit]]
    elif as_json:
        return print_json(entries.list_entries(project, gate, selection, limit=limit, offset=offset))
    elif limit:
        page = entries.page_of_entries(project, gate, selection, limit=limit, offset=offset)
        (header, rows), more = queue_table(page.entries), page.more
    else:
        header, rows = queue_table(entries.list_entries(project, gate, selection, offset=offset))
    if not rows:
        return click.echo(
            f"{gate}: no {'entry matches' if selection.is_narrowed or offset else 'open entries'}."
        )
    print_table(header, rows)
    if more:
        about = "at least " if more == COUNTED_AHEAD and not by else ""
        click.echo(f"... and {about}{more:,} more. Next: --offset {offset + len(rows)}. Everything: --all")


@click.command()
@click.argument("gate")
@selection_options
@operator_option
@note_option
@project_options
def claim(
    project: Project, as_json: bool, gate: str, selection: Selection, operator: str, note: str | None
) -> None:
    """Take the next entry for review."""
    from dbt_qgate import entries

    entry = entries.claim(project, gate, selection, operator=operator, note=note)
    if as_json:
        print_json(entry or {"entry_id": None})
    elif entry:
        print_table(*queue_table([entry]))
        click.echo(f"\nSee its row with: qgate show {gate} {entry.entry_id}")
    else:
        click.echo(f"{gate}: nothing is left to claim.")


@click.command()
@click.argument("gate")
@selection_options
@click.option("--force", is_flag=True, help="Also take entries back from other people.")
@operator_option
@note_option
@project_options
def unclaim(
    project: Project,
    as_json: bool,
    gate: str,
    selection: Selection,
    force: bool,
    operator: str,
    note: str | None,
) -> None:
    """Give claimed entries back to the queue."""
    from dbt_qgate import entries

    decision = entries.unclaim(project, gate, selection, operator=operator, note=note, force=force)
    _finish(gate, decision, "given back", as_json)


@click.command()
@click.argument("gate")
@selection_options
@click.option("--whole-key", is_flag=True, help="Keep out every later version of their keys too.")
@operator_option
@note_option
@project_options
def drop(
    project: Project,
    as_json: bool,
    gate: str,
    selection: Selection,
    whole_key: bool,
    operator: str,
    note: str | None,
) -> None:
    """Keep rows out. Under retention, erase them now."""
    from dbt_qgate import entries

    decision = entries.drop(project, gate, selection, operator=operator, note=note, whole_key=whole_key)
    _finish(gate, decision, "dropped", as_json)


def _finish(gate: str, decision: Decision, done: str, as_json: bool) -> None:
    notes = {
        "Raw rows erased": decision.erased,
        "Raw rows kept until their hold ends": decision.on_hold,
        "Refused, as they were closed before": decision.closed,
        "Refused, as another person has claimed them (see unclaim --force)": decision.claimed,
    }
    if as_json:
        print_json(decision)
    else:
        click.echo(f"{gate}: {counted(decision.changed)} {done}.")
        click.echo("".join(f"  {note}: {count:,}\n" for note, count in notes.items() if count), nl=False)
    if decision.problem:
        click.echo(decision.problem, err=True)
        raise click.exceptions.Exit(BAD_INPUT)
    if decision.closed or decision.claimed:
        raise click.exceptions.Exit(NEEDS_A_PERSON)


def queue_table(entries: list[Entry]) -> tuple[list[str], list[list[object]]]:
    """A header and rows, without the columns that are empty throughout."""
    labels = [{**entry.key, **entry.keep} for entry in entries]
    columns: list[tuple[str, list[Any]]] = [
        ("entry_id", [e.entry_id for e in entries]),
        ("state", [e.state + (" (would pass)" if e.would_pass else "") for e in entries]),
        ("operator", [e.operator for e in entries]),
        ("age", [e.age for e in entries]),
        ("expires", [e.expires_at for e in entries]),
        ("hold until", [e.held_until for e in entries]),
        ("batch", [e.batch for e in entries]),
        ("row", [e.row_index for e in entries]),
        *(
            (name, [each.get(name) for each in labels])
            for name in dict.fromkeys(n for each in labels for n in each)
        ),
        ("reasons", [", ".join(e.reasons) for e in entries]),
    ]
    used = [(name, values) for name, values in columns if any(value is not None for value in values)]
    return [name for name, _ in used], [
        list(row) for row in zip(*(values for _, values in used), strict=True)
    ]
