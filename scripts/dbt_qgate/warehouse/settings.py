"""Which project, profile and target dbt would take, given its options, its variables and its defaults."""

import contextlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import click
import yaml

from dbt_qgate.errors import InputError


@dataclass(frozen=True)
class Settings:
    directory: Path
    profiles: Path
    profile: str | None
    target: str | None
    vars: dict[str, Any]

    def arguments(self) -> list[str]:
        options = {
            "--project-dir": self.directory,
            "--profiles-dir": self.profiles,
            "--profile": self.profile,
            "--target": self.target,
            "--vars": self.vars and yaml.safe_dump(self.vars, sort_keys=False),
        }
        return [str(word) for option in options.items() if option[1] for word in option]


def from_environment(name: str) -> str | None:
    """What the environment says for one of dbt's options, such as `project_dir`."""
    option, context = _option(name)
    return option.resolve_envvar_value(context) or None


def folder(name: str, given: str | Path | None, start: Path) -> Path:
    """`project_dir` or `profiles_dir`, for a dbt that is started in `start`."""
    if not (found := given or from_environment(name)):
        option, context = _option(name)
        with contextlib.chdir(start):
            found = option.get_default(context)
    return (start / found).resolve()


def read_vars(given: Mapping[str, Any] | str | None) -> dict[str, Any]:
    option, context = _option("vars")
    try:
        text = given if isinstance(given, str) else yaml.safe_dump(dict(given or {}), sort_keys=False)
        return dict(option.type_cast_value(context, text))
    except (click.BadParameter, yaml.YAMLError):
        raise InputError("--vars is not a YAML mapping of plain values. Write it as '{day: 1}'.") from None


def _option(name: str) -> tuple[Any, Any]:
    from dbt.cli.main import cli

    command = cli.commands["parse"]
    return next(option for option in command.params if option.name == name), click.Context(command)
