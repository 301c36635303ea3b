"""A driver's error about data quotes the row. This keeps it out of our messages and dbt's log."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dbt_qgate.errors import WarehouseError

_Filter = Callable[[Any], bool]


@contextmanager
def errors_without_values(gate: str) -> Iterator[None]:
    from dbt_common.events.event_manager_client import get_event_manager

    filters = [(logger, logger.filter) for logger in get_event_manager().loggers]
    for logger, usual in filters:
        logger.filter = _without_the_adapters_remarks(usual)
    try:
        yield
    except WarehouseError as error:
        cause: BaseException | None = error
        while cause and not {"DataError", "IntegrityError"} & {kind.__name__ for kind in type(cause).__mro__}:
            cause = cause.__cause__ or cause.__context__
        if cause is None:
            raise
        raise WarehouseError(
            f"{gate}: a row breaks a constraint of the fact table, or a rule's SQL ({type(cause).__name__}). "
            "Nothing was posted. Add a rule that holds such rows back, or make the SQL safe for any value."
        ) from None
    finally:
        for logger, usual in filters:
            logger.filter = usual


def _without_the_adapters_remarks(usual: _Filter) -> _Filter:
    return lambda event: event.info.name != "AdapterEventDebug" and usual(event)
