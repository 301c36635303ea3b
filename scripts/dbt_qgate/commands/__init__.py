"""The commands. `cli` adds each click command that it finds in this package.

These modules import their work inside the command's body, which keeps `qgate --help` quick.
"""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import Any

import click

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)

operator_option = click.option(
    "--operator", envvar="QGATE_OPERATOR", default="", help="Who decides. Default: $QGATE_OPERATOR."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Of a text file that is not UTF-8 or UTF-16, such as windows-1252."
)
note_option = click.option("--note", help="Why, for the trail.")


def project_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add dbt's options and `--json`. The command receives `project` and `as_json`."""

    @click.option("--project-dir", type=_FOLDER, help="The folder with dbt_project.yml.")
    @click.option("--profiles-dir", type=_FOLDER, help="The folder with profiles.yml.")
    @click.option("--target", "-t", help="The profile's target.")
    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @functools.wraps(command)
    def with_project(
        project_dir: Path | None, profiles_dir: Path | None, target: str | None, **options: Any
    ) -> None:
        from dbt_qgate.warehouse import Project

        command(project=Project(project_dir, profiles_dir, target), **options)

    return with_project
