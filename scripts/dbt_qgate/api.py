"""Every command as a typed function, for a scheduler's task or a notebook.

Each takes a `Project`, and raises a `QgateError` where the command would print one.
"""

from dbt_qgate.compiler import compile_project
from dbt_qgate.entries import list_entries
from dbt_qgate.errors import InputError, QgateError, RefusedError, WarehouseError
from dbt_qgate.gates import accept, check, reject, run
from dbt_qgate.history import runs
from dbt_qgate.landing import load
from dbt_qgate.status import status
from dbt_qgate.thresholds import thresholds
from dbt_qgate.warehouse import Project

__all__ = [
    "InputError",
    "Project",
    "QgateError",
    "RefusedError",
    "WarehouseError",
    "accept",
    "check",
    "compile_project",
    "list_entries",
    "load",
    "reject",
    "run",
    "runs",
    "status",
    "thresholds",
]
