"""`qgate init`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import click

from dbt_qgate.commands import encoding_option, project_options
from dbt_qgate.errors import InputError
from dbt_qgate.output import print_json

if TYPE_CHECKING:
    from dbt_qgate.warehouse import Project


@click.command()
@click.argument("subject", metavar="FILE|MODEL")
@click.option("--name", help="The name of a file's gate. Default: the file's name.")
@encoding_option
@project_options
def init(project: Project, as_json: bool, subject: str, name: str | None, encoding: str | None) -> None:
    """Start a gate, with suggested types, key and rules.

    Given a file, in a folder without a dbt project, it makes one on SQLite. Given a model, it reads the
    model's rows and dbt tests. It replaces no file.
    """
    from dbt_qgate.init import init_file, init_model
    from dbt_qgate.warehouse.settings import from_environment

    path = Path(subject)
    if path.suffix != ".sql" and (path.suffix or path.is_file()):
        # Not `project.directory`, which looks in parent folders: an empty folder gets a project of its own.
        folder = click.get_current_context().params["project_dir"] or from_environment("project_dir") or "."
        started = init_file(folder, path, name, encoding=encoding)
    elif name:
        raise InputError("--name is for a file. A model's gate takes the model's name.")
    else:
        started = init_model(project, path.stem)
    if as_json:
        print_json(started)
        return
    click.echo(f"Wrote {', '.join(started.written)}\n\n{started.expectations}")
    click.echo(f"As drafted, {started.gate} would hold {started.failed:,} of {started.rows:,} rows.")
    click.echo("\n  ".join(["Review it in expectations.yml. Then:", *started.next_steps]))
