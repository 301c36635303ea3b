"""Every command as a typed function, for a scheduler's task or a notebook.

Each takes a `Project`, and raises a `QgateError` where the command would print one.
"""

from dbt_qgate.corrections import correct, evict, export, fix, reinsert, restore, return_entries, undo
from dbt_qgate.entries import (
    Selection,
    claim,
    count_entries,
    drop,
    group_entries,
    list_entries,
    log,
    offending_values,
    page_of_entries,
    show,
    survey,
    unclaim,
)
from dbt_qgate.entries.retention import hold, lift_hold, retain
from dbt_qgate.errors import InputError, QgateError, RefusedError, WarehouseError
from dbt_qgate.expectations.compiler import compile_project
from dbt_qgate.gates import accept, check, reject, run
from dbt_qgate.gates.history import runs
from dbt_qgate.gates.leases import unlock
from dbt_qgate.gates.status import status
from dbt_qgate.gates.stops import inspect_batch, stopped_batches
from dbt_qgate.init import init_file, init_model
from dbt_qgate.landing import load
from dbt_qgate.monitoring.metrics import metrics
from dbt_qgate.monitoring.report import report
from dbt_qgate.thresholds import thresholds
from dbt_qgate.warehouse import Project

__all__ = [
    "InputError",
    "Project",
    "QgateError",
    "RefusedError",
    "Selection",
    "WarehouseError",
    "accept",
    "check",
    "claim",
    "compile_project",
    "correct",
    "count_entries",
    "drop",
    "evict",
    "export",
    "fix",
    "group_entries",
    "hold",
    "init_file",
    "init_model",
    "inspect_batch",
    "lift_hold",
    "list_entries",
    "load",
    "log",
    "metrics",
    "offending_values",
    "page_of_entries",
    "reinsert",
    "reject",
    "report",
    "restore",
    "retain",
    "return_entries",
    "run",
    "runs",
    "show",
    "status",
    "stopped_batches",
    "survey",
    "thresholds",
    "unclaim",
    "undo",
    "unlock",
]
