"""Turns dbt's and the drivers' exceptions into qgate's."""

import contextlib
from collections.abc import Iterator
from typing import Any

from dbt_qgate.errors import InputError, QgateError, WarehouseError

# The drivers' classes of errors that quote a row, and Trino's names for them.
_ABOUT_A_ROW = {
    "DataError",
    "IntegrityError",
    "InvalidInputException",
    "CONSTRAINT_VIOLATION",
    "INVALID_CAST_ARGUMENT",
    "INVALID_FUNCTION_ARGUMENT",
    "NUMERIC_VALUE_OUT_OF_RANGE",
}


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


def keep_rows_out_of_errors() -> None:
    """Replace an engine's error about a row, in qgate's statements only, before the adapter logs it."""
    from dbt.adapters.sql import SQLConnectionManager

    for manager in SQLConnectionManager.__subclasses__():
        # SQLite's errors name columns, and no values.
        if manager.TYPE != "sqlite" and manager.exception_handler.__module__ != __name__:
            manager.exception_handler = _without_rows(manager.exception_handler)


def _without_rows(handle_plain: Any) -> Any:
    from dbt_common.exceptions import DbtDatabaseError

    @contextlib.contextmanager
    def exception_handler(manager: Any, sql: str, *args: Any, **kwargs: Any) -> Iterator[None]:
        cause = None
        with handle_plain(manager, sql, *args, **kwargs):
            try:
                yield
            except Exception as error:
                if "qgate_" not in sql or not (cause := _kind_if_about_a_row(error)):
                    raise
        if cause:
            manager.rollback_if_open()
            raise DbtDatabaseError(
                f"a row breaks a constraint of the fact table, or the SQL of a rule or the model ({cause}). "
                "The engine's own message is left out, as it quotes the row. "
                "Add a rule that holds such rows back, or make the SQL safe for any value."
            )

    return exception_handler


def _kind_if_about_a_row(error: Exception) -> str | None:
    kind = getattr(error, "error_name", type(error).__name__)
    if _ABOUT_A_ROW.isdisjoint([kind, *(each.__name__ for each in type(error).__mro__)]):
        return None
    details = getattr(error, "diag", None)
    place = details and (details.constraint_name or details.column_name)
    return f"{kind} of {place}" if place else kind
