"""`qgate list`, `claim`, `unclaim`, `drop`, `show` and `log`."""

from __future__ import annotations

import functools
import json
from collections.abc import Callable, Mapping
from typing import TYPE_CHECKING, Any

import click

from dbt_qgate.commands import note_option, operator_option, project_options
from dbt_qgate.errors import BAD_INPUT, NEEDS_A_PERSON
from dbt_qgate.output import cell, print_json, print_table

if TYPE_CHECKING:
    from dbt_qgate.entries import Decision, Entry, Event, Failure, Selection
    from dbt_qgate.warehouse import Project

_SCREENFUL = 50


def selection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `[ID]...` and the filters, below the argument GATE. The command receives `selection`."""

    @click.argument("ids", metavar="[ID]...", nargs=-1)
    @click.option("--reason", help="Only entries that failed this rule.")
    @click.option("--batch", help="Only entries of this batch.")
    @click.option("--state", help="Only entries in this state; or open, or all.")
    @click.option("--would-pass", is_flag=True, help="Only entries that pass today's rules.")
    @click.option("--where", metavar="COLUMN=VALUE", multiple=True, help="A key or `keep` column's value.")
    @click.option("--all", is_flag=True, help="Every entry, without a filter.")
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


def entry_count(count: int) -> str:
    return f"{count:,} {'entry' if count == 1 else 'entries'}"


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
        rows: list[list[object]] = [[g.value, g.entries, _pairs(g.reasons, " ")] for g in groups[:limit]]
    elif as_json:
        return print_json(entries.list_entries(project, gate, selection, limit=limit, offset=offset))
    elif limit:
        page = entries.page_of_entries(project, gate, selection, limit=limit, offset=offset)
        (header, rows), more = _queue_table(page.entries), page.more
    else:
        header, rows = _queue_table(entries.list_entries(project, gate, selection, offset=offset))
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
        print_table(*_queue_table([entry]))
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
@operator_option
@note_option
@project_options
def drop(
    project: Project, as_json: bool, gate: str, selection: Selection, operator: str, note: str | None
) -> None:
    """Close entries for good. Under retention, erase their rows now."""
    from dbt_qgate import entries

    _finish(gate, entries.drop(project, gate, selection, operator=operator, note=note), "dropped", as_json)


@click.command()
@click.argument("gate")
@click.argument("entry_id", metavar="ID")
@operator_option
@project_options
def show(project: Project, as_json: bool, gate: str, entry_id: str, operator: str) -> None:
    """An entry's raw row. Each look is logged."""
    from dbt_qgate import entries

    shown = entries.show(project, gate, entry_id, operator=operator)
    if as_json:
        return print_json({**vars(shown.entry), "failures": shown.failures, "row": shown.row})
    print_table(*_queue_table([shown.entry]))
    click.echo("\n".join(["", *map(_failure_line, shown.failures), ""]))
    if shown.row is None:
        erased = shown.entry.erased_at
        return click.echo(
            f"Its raw row {'was erased' if erased else 'expired'}: {cell(erased or shown.entry.expires_at)}"
        )
    # The value comes last, as it may be long.
    failed = {name: [f.reason for f in shown.failures if f.column == name] for name in shown.row}
    print_table(
        ["column", "fails", "value"], ([n, ", ".join(failed[n]), _value(v)] for n, v in shown.row.items())
    )


@click.command()
@click.argument("gate")
@selection_options
@click.option("--raw", is_flag=True, help="Add the raw row and its corrections. The look is logged.")
@operator_option
@project_options
def log(project: Project, as_json: bool, gate: str, selection: Selection, raw: bool, operator: str) -> None:
    """The trail of an entry, or of a key: --where COLUMN=VALUE."""
    from dbt_qgate import entries

    events = entries.log(project, gate, selection, raw=raw, operator=operator)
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
        click.echo(f"{gate}: {entry_count(decision.changed)} {done}.")
        click.echo("".join(f"  {note}: {count:,}\n" for note, count in notes.items() if count), nl=False)
    if decision.problem:
        click.echo(decision.problem, err=True)
        raise click.exceptions.Exit(BAD_INPUT)
    if decision.closed or decision.claimed:
        raise click.exceptions.Exit(NEEDS_A_PERSON)


def _queue_table(entries: list[Entry]) -> tuple[list[str], list[list[object]]]:
    """A header and rows, without the columns that are empty throughout."""
    labels = [{**entry.key, **entry.keep} for entry in entries]
    columns: list[tuple[str, list[Any]]] = [
        ("entry_id", [e.entry_id for e in entries]),
        ("state", [e.state + (" (would pass)" if e.would_pass else "") for e in entries]),
        ("operator", [e.operator for e in entries]),
        ("age", [e.age_runs for e in entries]),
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


def _failure_line(failure: Failure) -> str:
    version = f"version {failure.version}" + (", changed since" if failure.rule_changed else "")
    facts = "; ".join(filter(None, [failure.version and version, _pairs(failure.details, " ")]))
    about = f": {failure.description}" if failure.description else ""
    return cell(f"{failure.reason}{f' ({facts})' if facts else ''}{about}")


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
        event.row and "row: " + _pairs({name: _value(value) for name, value in event.row.items()}, "="),
    ]
    return [cell(line) for line in lines if line]


def _value(value: object) -> str:
    """Quoted, so that NULL, empty text and stray spaces can be told apart."""
    return "NULL" if value is None else json.dumps(value, ensure_ascii=False, default=str)


def _pairs(values: Mapping[str, object], between: str) -> str:
    return ", ".join(f"{name}{between}{cell(value)}" for name, value in values.items())
