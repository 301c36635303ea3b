"""`qgate export`, `reinsert`, `fix`, `restore` and `return`."""

from __future__ import annotations

import shlex
from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dbt_qgate.commands import (
    FILE,
    OUTPUT,
    encoding_option,
    note_option,
    operator_option,
    project_options,
    selection_options,
    unmask_option,
)
from dbt_qgate.errors import NEEDS_A_PERSON
from dbt_qgate.output import cell, counted, print_json, print_table, quoted

if TYPE_CHECKING:
    from dbt_qgate.corrections import Change, Reinsertion, RowOutcome
    from dbt_qgate.entries import Selection
    from dbt_qgate.warehouse import Project

_SHOWN_ROWS = 20

_waive_option = click.option("--waive", metavar="RULE", multiple=True, help="Overrule a rule. Needs --note.")
_dry_run_option = click.option("--dry-run", is_flag=True, help="Show what would happen, and write nothing.")


@click.command()
@click.argument("gate")
@selection_options
@click.option("--output", "-o", type=OUTPUT, required=True, help="A .csv, .xlsx or .jsonl file.")
@operator_option
@unmask_option
@note_option
@project_options
def export(
    project: Project, as_json: bool, gate: str, selection: Selection, output: Path, **look: Any
) -> None:
    """Write open entries to a file, to be corrected."""
    from dbt_qgate import corrections

    done = corrections.export(project, gate, output, selection, **look)
    if as_json:
        print_json(done)
        return
    click.echo(f"{gate}: wrote {counted(done.rows)} to {output}.")
    if done.expired:
        click.echo(f"Left out, as their raw rows have expired: {counted(done.expired)}.")
    if done.rows:
        click.echo(f"Correct the cells, then: qgate reinsert {gate} {shlex.quote(str(output))} --dry-run")


@click.command()
@click.argument("gate")
@click.argument("file", type=FILE)
@_dry_run_option
@click.option("--amend", is_flag=True, help="Replace corrections that were posted before.")
@click.option("--also", metavar="COLUMN", multiple=True, help="Post its changes, though it did not fail.")
@click.option("--as-typed", is_flag=True, help="No spreadsheet touched the file: every change is meant.")
@encoding_option
@_waive_option
@operator_option
@note_option
@project_options
def reinsert(project: Project, as_json: bool, gate: str, file: Path, **options: Any) -> None:
    """Post a file of corrected rows. It can always be run again."""
    from dbt_qgate import corrections

    _report(gate, corrections.reinsert(project, gate, file, **options), as_json, with_lines=True)


@click.command()
@click.argument("gate")
@selection_options
@click.option("--column", required=True, help="The column that fails.")
@click.option(
    "--from", "old", required=True, metavar="VALUE", help="Exactly as it came; '' for an empty cell."
)
@click.option("--to", "new", required=True, metavar="VALUE", help="What it should be.")
@_waive_option
@click.option("--dry-run", is_flag=True, help="Show what would happen, and only log the look.")
@operator_option
@unmask_option
@note_option
@project_options
def fix(project: Project, as_json: bool, gate: str, **options: Any) -> None:
    """Correct one value in every open entry that fails with it."""
    from dbt_qgate import corrections

    _report(gate, corrections.fix(project, gate, **options), as_json, with_lines=False)


@click.command()
@click.argument("gate")
@selection_options
@_waive_option
@_dry_run_option
@operator_option
@note_option
@project_options
def restore(project: Project, as_json: bool, gate: str, selection: Selection, **options: Any) -> None:
    """Post entries' rows as they came, by id or by filter."""
    from dbt_qgate import corrections

    _report(gate, corrections.restore(project, gate, selection, **options), as_json, with_lines=False)


@click.command("return")
@click.argument("gate")
@selection_options
@click.option("--output", "-o", type=OUTPUT, help="A new .csv, .xlsx or .jsonl. Default: GATE_returned.csv.")
@operator_option
@unmask_option
@note_option
@project_options
def return_command(
    project: Project, as_json: bool, gate: str, selection: Selection, output: Path | None, **options: Any
) -> None:
    """Close entries, and write the file to send upstream."""
    from dbt_qgate import corrections

    done = corrections.return_entries(project, gate, selection, output, **options)
    if as_json:
        print_json({"returned": done.rows, **vars(done)})
    else:
        click.echo(
            f"{gate}: returned {counted(done.rows)}." + f" Send {done.file} upstream." * bool(done.file)
        )
        for count, cause in ((done.closed, "closed already"), (done.claimed, "claimed by another person")):
            if count:
                click.echo(f"Left alone, {cause}: {counted(count)}.")
    if done.closed or done.claimed:
        raise click.exceptions.Exit(NEEDS_A_PERSON)


def _report(gate: str, result: Reinsertion, as_json: bool, with_lines: bool) -> None:
    """Only a dry run prints cells: the output of a real one ends up in a scheduler's log."""
    for note in result.notes:
        click.echo(note, err=as_json)
    rows: list[RowOutcome] = []
    if result.dry_run:
        rows = result.rows
    elif result.needs_a_person or result.counts["skipped_stale"]:
        rows = [row for row in result.rows if row.outcome not in ("posted", "skipped_duplicate")]
    if as_json:
        listed = [{k: v for k, v in vars(row).items() if result.dry_run or k != "changes"} for row in rows]
        about = {
            name: getattr(result, name)
            for name in ("dry_run", "kept", "unconfirmed", "ignored_columns", "decided_at")
        }
        print_json({**result.counts, **about, "rows": listed})
    else:
        _print_rows(rows, result.dry_run, with_lines)
        if result.ignored_columns:
            click.echo(f"Ignored, as the gate has no such column: {cell(', '.join(result.ignored_columns))}")
        if result.kept:
            kept = _per_column(result.kept)
            click.echo(f"Cells that keep their raw values, as their changes look unintended: {kept}.")
            click.echo("If you typed such changes yourself, pass --as-typed.")
        if result.unconfirmed:
            also = " ".join(f"--also {shlex.quote(cell(name))}" for name in result.unconfirmed)
            click.echo(f"Cells that did not fail, but were changed: {_per_column(result.unconfirmed)}.")
            click.echo(f"If --dry-run shows only changes that you meant, pass {also}")
            click.echo("If a spreadsheet made them, delete those columns from the file, or export as xlsx.")
        counts = ", ".join(f"{n:,} {name}" for name, n in result.counts.items() if n or name == "posted")
        click.echo(f"{gate}: {counts}." + " This was a dry run: nothing was posted." * result.dry_run)
    if result.needs_a_person:
        raise click.exceptions.Exit(NEEDS_A_PERSON)


def _per_column(counts: Mapping[str, int]) -> str:
    return ", ".join(f"{cell(name)} ({count:,})" for name, count in counts.items())


def _print_rows(rows: list[RowOutcome], dry_run: bool, with_lines: bool) -> None:
    shown = rows if dry_run else rows[:_SHOWN_ROWS]
    table: list[list[object]] = []
    for row in shown:
        details = [*map(_change, row.changes), *(f"{name}: kept" for name in row.kept)] if dry_run else []
        first, *others = [*details, row.cause] if row.cause else details or [""]
        table.append([row.line, row.entry_id, row.outcome, first])
        table.extend([None, None, None, each] for each in others)
    if table:
        start = 0 if with_lines else 1
        print_table(["line", "entry_id", "outcome", "detail"][start:], (line[start:] for line in table))
    if len(rows) > len(shown):
        click.echo(f"and {len(rows) - len(shown):,} more, which --json lists.")


def _change(change: Change) -> str:
    before = "" if change.before is None else f" {quoted(change.before)}"
    return f"{change.column}:{before} -> {quoted(change.after)}"
