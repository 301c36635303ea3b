"""Chores that dbt repeats for each parse and query. Without them the suite is far quicker."""

import functools
import gc
import os

import dbt.context.base
import parsedatetime
from dbt_common.tests import enable_test_caching
from dbt_qgate.warehouse import Project


def spare_chores():
    os.environ["DBT_WRITE_JSON"] = "false"
    gc.set_threshold(50_000, 20, 20)
    enable_test_caching()
    parsedatetime.Constants = functools.cache(parsedatetime.Constants)
    dbt.context.base.get_context_modules = functools.cache(dbt.context.base.get_context_modules)


def spare_the_log(monkeypatch):
    """No log is written, so a test that reads it without the marker `logs` fails."""
    monkeypatch.setenv("DBT_LOG_LEVEL_FILE", "none")
    monkeypatch.setattr("dbt.adapters.sql.connections.fire_event", lambda event: None)


def share_parses(monkeypatch):
    """Each command opens the project anew. Within a test they share a parse, until a file changes."""
    parse, parsed = Project._parse, {}

    def shared(project):
        settings = repr(project.settings), repr(os.environ)
        project._parsed = project._parsed or parsed.get(settings)
        parsed[settings] = parse(project)
        return parsed[settings]

    monkeypatch.setattr(Project, "_parse", shared)
