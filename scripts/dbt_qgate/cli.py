"""The `qgate` command. Each command is a thin layer over a function of `dbt_qgate.api`."""

import atexit
import gc
import importlib
import pkgutil
from typing import Any

import click

from dbt_qgate import __version__, commands
from dbt_qgate.errors import QgateError


class _Qgate(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except QgateError as error:
            click.echo(str(error), err=True)
            ctx.exit(error.exit_status)


@click.group(cls=_Qgate, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="qgate")
def main() -> None:
    """Route each row of a dbt model to its fact table or to a quarantine.

    Exit status: 0 done; 1 the data needs a person; 2 bad usage, config or input; 3 a batch was stopped;
    4 the warehouse failed.
    """


for _module in pkgutil.iter_modules(commands.__path__):
    for _value in vars(importlib.import_module(f"{commands.__name__}.{_module.name}")).values():
        if isinstance(_value, click.Command):
            main.add_command(_value)


def start() -> None:
    """The command's own process. Collecting garbage less often saves a quarter of dbt's import time."""
    gc.set_threshold(500_000)
    atexit.register(gc.freeze)
    main()
