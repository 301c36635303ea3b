"""One suite for every engine: a test that takes `engine` or `consumer` runs once on each."""

import functools
import gc
import os

import parsedatetime
import pytest
from dbt_common.tests import enable_test_caching
from support.consumer import Consumer, copy_package
from support.engines import ENGINES

os.environ["DBT_SEND_ANONYMOUS_USAGE_STATS"] = "false"

# Chores that dbt repeats for each parse and query. Without them the suite is far quicker.
os.environ["DBT_WRITE_JSON"] = "false"
gc.set_threshold(50_000, 20, 20)
enable_test_caching()
parsedatetime.Constants = functools.cache(parsedatetime.Constants)


def pytest_addoption(parser):
    parser.addoption("--engines", default="sqlite,duckdb,postgres", help="comma-separated engines to test")


def pytest_configure(config):
    config.addinivalue_line("markers", "engines(*names): the test applies to these engines only")


def pytest_generate_tests(metafunc):
    if "engine_name" in metafunc.fixturenames:
        only = metafunc.definition.get_closest_marker("engines")
        names = metafunc.config.getoption("engines").split(",")
        metafunc.parametrize("engine_name", [name for name in names if not only or name in only.args])


def pytest_collection_modifyitems(items):
    """A test that applies to none of the chosen engines is left out, so that each skip matters."""
    items[:] = [
        item
        for item in items
        if "engine_name" not in item.fixturenames or item.callspec.params["engine_name"] in ENGINES
    ]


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
def consumer(engine, package, tmp_path):
    return Consumer(tmp_path, engine, package)
