"""The commands. `cli` adds each click command that it finds in this package.

These modules import their work inside the command's body, which keeps `qgate --help` quick.
"""

import csv
import functools
from collections.abc import Callable
from datetime import datetime
from pathlib import Path
from typing import Any

import click

_FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)
FILE = click.Path(exists=True, dir_okay=False, resolve_path=True, path_type=Path)
OUTPUT = click.Path(dir_okay=False, path_type=Path)

operator_option = click.option(
    "--operator", envvar="QGATE_OPERATOR", default="", help="Who decides. Default: $QGATE_OPERATOR."
)
encoding_option = click.option(
    "--encoding", metavar="NAME", help="Of a text file, such as windows-1250. Default: detected."
)
columns_option = click.option(
    "--columns",
    metavar="A,B,C",
    default="",
    callback=lambda _context, _option, text: next(csv.reader(text.splitlines(), skipinitialspace=True), []),
    help="The names, for a file without a header.",
)
note_option = click.option("--note", help="Why, for the trail.")
unmask_option = click.option("--unmask", is_flag=True, help="Show masked columns. Needs --note; is logged.")


def project_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add dbt's options and `--json`. The command receives `project` and `as_json`."""

    @click.option("--project-dir", type=_FOLDER, help="The folder with dbt_project.yml.")
    @click.option("--profiles-dir", type=_FOLDER, help="The folder with profiles.yml.")
    @click.option("--profile", help="The profile, if not the one in dbt_project.yml.")
    @click.option("--vars", metavar="YAML", help="The project's variables, as for dbt.")
    @click.option("--target", "-t", help="The profile's target.")
    @click.option("--json", "as_json", is_flag=True, help="Print JSON.")
    @functools.wraps(command)
    def with_project(
        project_dir: Path | None, profiles_dir: Path | None, target: str | None, **options: Any
    ) -> None:
        from dbt_qgate.warehouse import Project

        named = {name: options.pop(name) for name in ("profile", "vars")}
        command(
            project=Project(project_dir, profiles_dir, target, on_target=_name_target, **named), **options
        )

    return with_project


def _name_target(target: str) -> None:
    click.echo(f"Target: {target}", err=True)


def _moment(text: str) -> datetime:
    if (moment := datetime.fromisoformat(text)).tzinfo is None:
        raise ValueError("it lacks its offset, such as +00:00.")
    return moment


def selection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add `[ID]...` and the filters, below the argument GATE. The command receives `selection`."""

    @click.argument("ids", metavar="[ID]...", nargs=-1)
    @click.option("--reason", help="Only entries that failed this rule.")
    @click.option("--batch", help="Only entries of this batch.")
    @click.option("--state", help="Only entries in this state; or open, decided or all.")
    @click.option("--would-pass", is_flag=True, help="Only entries that pass today's rules.")
    @click.option("--where", metavar="COLUMN=VALUE", multiple=True, help="A key or `keep` column's value.")
    @click.option("--find", metavar="TEXT", help="Part of a key or `keep` column's value, in any case.")
    @click.option("--decided-at", metavar="MOMENT", type=_moment, help="From a decision's --json.")
    @click.option("--all", is_flag=True, help="Every entry, without a filter.")
    @functools.wraps(command)
    def with_selection(where: tuple[str, ...], **options: Any) -> None:
        from dbt_qgate.entries import Selection

        values = dict(pair.split("=", 1) for pair in where if "=" in pair)
        if len(values) < len(where):
            raise click.BadParameter("write COLUMN=VALUE, once for each column.", param_hint="--where")
        parts = ("ids", "reason", "batch", "state", "would_pass", "find", "decided_at", "all")
        chosen = {name: options.pop(name) for name in parts}
        command(selection=Selection(where=values, **chosen), **options)

    return with_selection
