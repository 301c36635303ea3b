"""`qgate compile`, `run`, `check`, `inspect`, `accept` and `reject`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dbt_qgate.commands import (
    FILE,
    columns_option,
    encoding_option,
    note_option,
    operator_option,
    project_options,
    unmask_option,
)
from dbt_qgate.commands.status import print_status
from dbt_qgate.errors import NEEDS_A_PERSON, STOPPED
from dbt_qgate.output import cell, print_json, print_table, quoted

if TYPE_CHECKING:
    from dbt_qgate.gates import Run
    from dbt_qgate.warehouse import Project


@click.command("compile")
@click.option("--check", "only_check", is_flag=True, help="Write nothing; fail if a macro is out of date.")
@project_options
def compile_command(project: Project, as_json: bool, only_check: bool) -> None:
    """Check expectations.yml and write each gate's macro."""
    from dbt_qgate.expectations.compiler import compile_project

    compiled = compile_project(project.directory, check=only_check)
    if as_json:
        print_json({**vars(compiled), "gates": list(compiled.gates)})
    else:
        lines = [f"wrote {path}" for path in compiled.written] + [f"removed {p}" for p in compiled.removed]
        lines += [f"{path} is out of date. Run: qgate compile" for path in compiled.out_of_date]
        click.echo("\n".join(lines) or "The macros are up to date.")
    if compiled.out_of_date:
        raise click.exceptions.Exit(NEEDS_A_PERSON)


@click.command()
@click.argument("gate")
@click.argument("files", metavar="[FILE]...", type=FILE, nargs=-1)
@encoding_option
@columns_option
@project_options
def run(project: Project, as_json: bool, gate: str, files: tuple[Path, ...], **reading: Any) -> None:
    """Land files in a gate's source, run the gate, print its status."""
    from dbt_qgate import gates

    _finish(gates.run(project, gate, files, **reading), as_json)


@click.command()
@click.argument("gate")
@click.argument("file", type=FILE, required=False)
@encoding_option
@columns_option
@project_options
def check(project: Project, as_json: bool, gate: str, file: Path | None, **reading: Any) -> None:
    """Count the failing rows of a gate's model, or of a file. Writes nothing."""
    from dbt_qgate import gates

    found = gates.check(project, gate, file, **reading)
    if as_json:
        print_json(found)
        return
    click.echo(f"{gate}: {found.failed:,} of {found.rows:,} rows fail.")
    counts = [*found.reasons.items(), *((f"{name} (warning)", n) for name, n in found.warnings.items())]
    if counts:
        print_table(["reason", "rows"], counts)
    for stop in found.stops:
        click.echo(f"Batch {cell(stop['batch'])} would stop: {stop['cause']}.".replace("  ", " "))
    for rule, newly in found.changed_rules.items():
        click.echo(
            f"{rule} has changed: it would hold {newly['rows']:,} rows that are not held now, "
            f"and {newly['facts']:,} facts break it."
        )
    for hint in found.hints:
        click.echo(hint)


@click.command()
@click.argument("gate")
@click.argument("batch", required=False)
@operator_option
@unmask_option
@note_option
@project_options
def inspect(project: Project, as_json: bool, gate: str, batch: str | None, **options: Any) -> None:
    """A stopped batch, with a sample of its rows. The look is logged."""
    from dbt_qgate.gates.stops import inspect_batch

    found = inspect_batch(project, gate, batch, **options)
    if as_json:
        return print_json(found)
    stop = found.stop
    what = ", ".join(stop.files or stop.batches) or f"run {stop.run}"
    lines = [
        f"{gate}: {what} stopped on {cell(stop.stopped_at)}",
        f"  {stop.cause}",
        *([f"  Its rows expire on {cell(stop.expires_at)}"] if stop.expires_at else []),
        *(
            f"  {name}: {share.rows:,} ({share.ratio:.2%}"
            + (")" if share.usual_ratio is None else f", usually {share.usual_ratio:.2%})")
            for name, share in [("any reason", stop.failures), *stop.reasons.items()]
            if share.ratio
        ),
        *(
            f"  {look.operator} looked at it on {cell(look.at)}"
            + f", unmasked: {look.unmasked_for}" * bool(look.unmasked_for)
            for look in stop.looks
        ),
        *(
            f"  {each.failing:,} of {found.failing:,} failing rows have {each.column} {quoted(each.value)}, "
            f"and {each.passing:,} of {found.passing:,} that pass"
            for each in found.clusters
        ),
        "" if found.sample else "It has no rows to show.",
    ]
    click.echo("\n".join(map(cell, lines)))
    if found.sample:
        rows = ([", ".join(each.reasons) or "-", *map(quoted, each.row.values())] for each in found.sample)
        print_table(["fails", *found.sample[0].row], rows)


@click.command()
@click.argument("gate")
@click.argument("batch", required=False)
@operator_option
@note_option
@project_options
def accept(
    project: Project, as_json: bool, gate: str, batch: str | None, operator: str, note: str | None
) -> None:
    """Route a stopped batch as usual."""
    from dbt_qgate import gates

    _finish(gates.accept(project, gate, batch, operator=operator, note=note), as_json, alarm=False)


@click.command()
@click.argument("gate")
@click.argument("batch", required=False)
@operator_option
@note_option
@project_options
def reject(
    project: Project, as_json: bool, gate: str, batch: str | None, operator: str, note: str | None
) -> None:
    """Keep a stopped batch's rows out."""
    from dbt_qgate import gates

    after = gates.reject(project, gate, batch, operator=operator, note=note)
    if as_json:
        print_json([after])
    else:
        click.echo(f"{gate}: the batch is rejected, and stays out.")


def _finish(result: Run, as_json: bool, alarm: bool = True) -> None:
    stopped = result.status.run_state == "stopped"
    message = result.message if stopped else f"{result.status.gate}: {result.message}"
    for line in filter(None, [*result.notes, result.accepted, message]):
        click.echo(line, err=as_json)
    if as_json:
        print_json([result.status])
    else:
        click.echo()
        print_status(result.status)
    if result.missed_batch:
        raise click.exceptions.Exit(NEEDS_A_PERSON)
    if alarm and (stopped or result.status.data_state == "stale"):
        raise click.exceptions.Exit(STOPPED if stopped else NEEDS_A_PERSON)
