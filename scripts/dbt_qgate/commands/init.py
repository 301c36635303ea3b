"""`qgate init`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dbt_qgate.commands import columns_option, encoding_option, project_options
from dbt_qgate.errors import InputError
from dbt_qgate.output import cell, print_json

if TYPE_CHECKING:
    from dbt_qgate.warehouse import Project


@click.command()
@click.argument("subject", metavar="FILE|MODEL")
@click.option("--name", help="The name of a file's gate. Default: the file's name.")
@click.option(
    "--key", metavar="COLUMN", multiple=True, help="What names a row in every file. Can be repeated."
)
@encoding_option
@columns_option
@project_options
def init(
    project: Project, as_json: bool, subject: str, name: str | None, key: tuple[str, ...], **reading: Any
) -> None:
    """Start a gate, with suggested types and rules.

    Given a file, in a folder without a dbt project, it makes one on SQLite. Given a model, it reads the
    model's rows and dbt tests. It replaces no file.
    """
    from dbt_qgate.init import init_file, init_model
    from dbt_qgate.warehouse.settings import from_environment

    path = Path(subject)
    if path.suffix != ".sql" and (path.suffix or path.is_file()):
        # Not `project.directory`, which looks in parent folders: an empty folder gets a project of its own.
        folder = click.get_current_context().params["project_dir"] or from_environment("project_dir") or "."
        can_ask = not (key or as_json) and _at_a_terminal()
        started = init_file(folder, path, name, key=_ask_for_key if can_ask else key, **reading)
    elif name or key:
        raise InputError("--name and --key are for a file. A model's gate takes its name and its tested key.")
    else:
        started = init_model(project, path.stem)
    if as_json:
        print_json(started)
        return
    for line in started.reading:
        click.echo(line)
    click.echo(f"Wrote {', '.join(started.written)}\n\n{started.expectations}")
    click.echo(f"As drafted, {started.gate} would hold {started.failed:,} of {started.rows:,} rows.")
    click.echo("\n  ".join(["Review it in expectations.yml. Then:", *started.next_steps]))


def _at_a_terminal() -> bool:
    return sys.stdin.isatty() and sys.stdout.isatty()


def _ask_for_key(candidates: list[list[str]]) -> list[str]:
    click.echo("With a key, a row replaces the earlier one that has its key. Without, rows are appended.")
    for number, columns in enumerate(candidates, 1):
        click.echo(f"  {number}: {cell(', '.join(columns))}")
    question = "Which of these names the same thing in every file? 0 for none"
    chosen: int = click.prompt(question, default=0, type=click.IntRange(0, len(candidates)))
    return candidates[chosen - 1] if chosen else []
