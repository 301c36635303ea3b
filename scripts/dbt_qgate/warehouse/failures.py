"""Turns dbt's and the drivers' exceptions into qgate's."""

import contextlib
from collections.abc import Iterator

from dbt_qgate.errors import InputError, QgateError, WarehouseError


@contextlib.contextmanager
def translated_errors() -> Iterator[None]:
    try:
        yield
    except QgateError:
        raise
    except Exception as error:
        raise translate(error) from error


def translate(error: BaseException) -> QgateError:
    from dbt_common.exceptions import DbtDatabaseError, DbtRuntimeError

    message = str(getattr(error, "msg", error)).strip()
    from_the_project = isinstance(error, DbtRuntimeError) and not isinstance(error, DbtDatabaseError)
    # dbt-duckdb reports a database's errors as plain runtime errors, raised from the driver's own.
    from_a_driver = type(error) is DbtRuntimeError and error.__cause__ is not None
    if from_the_project and not from_a_driver:
        return InputError(message)
    return WarehouseError(f"the warehouse failed: {message}")
