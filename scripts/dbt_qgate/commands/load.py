"""`qgate load`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from dbt_qgate.commands import FILE, columns_option, encoding_option, project_options
from dbt_qgate.output import print_json

if TYPE_CHECKING:
    from dbt_qgate.warehouse import Project


@click.command()
@click.argument("source", metavar="SOURCE.TABLE")
@click.argument("files", metavar="FILE...", type=FILE, nargs=-1, required=True)
@encoding_option
@columns_option
@project_options
def load(project: Project, as_json: bool, source: str, files: tuple[Path, ...], **reading: Any) -> None:
    """Land files as text in a dbt source's table, one batch each.

    Reads CSV, TSV, JSON Lines, JSON, xlsx and Parquet. The same file twice lands once.
    """
    from dbt_qgate import landing

    results = landing.load(project, source, files, **reading)
    if as_json:
        print_json(results)
    else:
        click.echo("\n".join(line for landed in results for line in (str(landed), *landed.hints)))
