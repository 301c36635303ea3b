"""`qgate review`."""

from __future__ import annotations

import signal
from typing import TYPE_CHECKING

import click

from dbt_qgate.commands import operator_option, project_options
from dbt_qgate.output import print_json, progress

if TYPE_CHECKING:
    from dbt_qgate.warehouse import Project


@click.command()
@operator_option
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: a free one.")
@project_options
def review(project: Project, as_json: bool, operator: str, port: int) -> None:
    """Serve the review page on this computer."""
    from dbt_qgate.review import review_server

    with progress("Reading the project"):
        server = review_server(project, operator=operator, port=port)
    if as_json:
        print_json({"url": server.url})
    else:
        click.echo(f"The review page is at {server.url}")
        click.echo("Whoever has this address acts under your name. Ctrl+C stops it.")
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # Ends as quietly as Ctrl+C.
    server.serve_forever()
