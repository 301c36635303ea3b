"""One suite for every engine: a test that takes `engine` or `consumer` runs once on each."""

import os

import pytest
from support.chores import share_parses, spare_chores, spare_the_log
from support.consumer import Consumer, copy_package
from support.engines import ENGINES

os.environ["DBT_SEND_ANONYMOUS_USAGE_STATS"] = "false"
spare_chores()

# The suite has three shares, so that `make test` and CI stay within their time.
LONG_FILES = {
    "test_against_model.py",
    "test_column_types.py",
    "test_dbt_workflows.py",
    "test_erased_everywhere.py",
    "test_faults.py",
    "test_interrupted.py",
    "test_manual.py",
    "test_recipes.py",
    "test_retention.py",
    "test_review_browser.py",
    "test_versions.py",
}
FILES_FOR_EVERY_ENGINE_IN_CI = {
    "test_against_tables.py",
    "test_duckdb_profiles.py",
    "test_fix.py",
    "test_ledger.py",
    "test_migration.py",
    "test_postgres.py",
    "test_unique.py",
}


def pytest_addoption(parser):
    parser.addoption("--engines", default="sqlite,duckdb,postgres", help="comma-separated engines to test")


def pytest_configure(config):
    config.addinivalue_line("markers", "engines(*names): the test applies to these engines only")
    config.addinivalue_line("markers", "logs: the test reads dbt's log")
    for share in ("quick", "long", "other_engines"):
        config.addinivalue_line("markers", f"{share}: a share of the suite, set by this file")


def pytest_generate_tests(metafunc):
    if "engine_name" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("engines")
        names = metafunc.config.getoption("engines").split(",")
        metafunc.parametrize("engine_name", [name for name in names if not only or name in only.args])


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A test that applies to none of the chosen engines is left out, so that each skip matters."""
    items[:] = [
        item
        for item in items
        if "engine_name" not in item.fixturenames or item.callspec.params["engine_name"] in ENGINES
    ]
    for item in items:
        item.add_marker(share_of(item))


def share_of(item):
    if item.path.parent.name in ("unit", "judging"):
        return "quick"
    if "engine_name" not in item.fixturenames or item.callspec.params["engine_name"] == "sqlite":
        return "long" if item.path.name in LONG_FILES else "quick"
    return "long" if item.path.name in FILES_FOR_EVERY_ENGINE_IN_CI else "other_engines"


@pytest.fixture(scope="session")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("qgate")
    copy_package(folder)
    return folder


@pytest.fixture
def engine(engine_name, tmp_path):
    if reason := ENGINES[engine_name].unavailable():
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{engine_name}: {reason}")
    engine = ENGINES[engine_name](tmp_path)
    yield engine
    engine.drop()


@pytest.fixture
def consumer(engine, package, tmp_path, request, monkeypatch):
    share_parses(monkeypatch)
    if not request.node.get_closest_marker("logs"):
        spare_the_log(monkeypatch)
    return Consumer(tmp_path, engine, package)
