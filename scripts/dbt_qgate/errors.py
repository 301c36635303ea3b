"""What can go wrong, and the exit status of each."""

NEEDS_A_PERSON = 1
BAD_INPUT = 2
STOPPED = 3
WAREHOUSE_FAILED = 4


class QgateError(Exception):
    """A message for the user that names the thing, the cause and the next step."""

    exit_status = BAD_INPUT


class InputError(QgateError):
    """Bad usage, configuration or input. Nothing was written."""


class RefusedError(QgateError):
    """The request is well formed, but the state of the data does not allow it."""

    exit_status = NEEDS_A_PERSON


class WarehouseError(QgateError):
    """The warehouse failed or is busy."""

    exit_status = WAREHOUSE_FAILED
