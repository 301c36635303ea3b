"""Counts the statements that dbt sends, and makes one of them fail."""

import contextlib
import itertools
import re

import pytest
from dbt.adapters.sql import SQLConnectionManager
from dbt_common.exceptions import DbtDatabaseError

_COMMENT = re.compile(r"(?s)^\s*/\*.*?\*/")
_WRITE = re.compile(r"(?i)(insert|update|merge|delete|create|drop|alter|call|commit)\b")
_SCRATCH = re.compile(r"(create|drop|insert) [a-z ]*(qgate_|\S*\Wqgate_|\S*__qgate_work_(?!\w*rebuilt))")


def writes_for_good(sql):
    """Whether a statement changes more than a work table."""
    return bool(_WRITE.match(sql)) and not _SCRATCH.match(sql)


@contextlib.contextmanager
def statements(fail_if=None, then=None, before=None):
    """Yields the list of statements sent. Each fails if `fail_if()`, and otherwise is passed to `then`.

    `before` gets the driver's connection and the statement.
    """
    sent = []
    add_query = SQLConnectionManager.add_query

    def watched(manager, sql, *args, **kwargs):
        for statement in sql.split("\n;\n"):
            if fail_if and fail_if():
                raise DbtDatabaseError("the connection was lost")
            if before:
                before(manager.get_thread_connection().handle, statement)
            result = add_query(manager, statement, *args, **kwargs)
            sent.append(_COMMENT.sub("", statement).strip())
            if then:
                then(sent[-1])
        return result

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(SQLConnectionManager, "add_query", watched)
        yield sent


def failing_after(count, killed):
    """The statement after the first `count` fails. If the process was `killed`, so do all later ones."""
    tried = itertools.count()
    return statements(lambda: next(tried) >= count if killed else next(tried) == count)
