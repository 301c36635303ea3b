"""The commands act on the warehouse that dbt would, and say which it is."""

import json

import pytest
from click.testing import CliRunner
from dbt.cli.main import dbtRunner
from dbt_qgate import api
from dbt_qgate.cli import main
from support.orders import deliver, facts, orders

on_sqlite = pytest.mark.engines("sqlite")


def plain(*args):
    """The command without the test project's --project-dir and --profiles-dir."""
    result = CliRunner().invoke(main, args, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result


def empty_warehouse(consumer):
    folder = consumer.folder / "empty"
    folder.mkdir()
    paths = {"schemas_and_paths": {"main": str(folder / "other.db")}, "schema_directory": str(folder)}
    return {"target": "other", "outputs": {"other": {**consumer.engine.profile(), **paths}}}


@on_sqlite
@pytest.mark.parametrize("by", ["DBT_ENGINE_", "DBT_", "home"])
def test_the_folders_are_those_that_dbt_finds(consumer, monkeypatch, tmp_path_factory, by):
    orders(consumer)
    deliver(consumer, "1", "A 1", "B 99")
    home = tmp_path_factory.mktemp("home")
    profiles = home / (".dbt" if by == "home" else "profiles")
    profiles.mkdir()
    (consumer.folder / "profiles.yml").rename(profiles / "profiles.yml")
    consumer.write("profiles.yml", {"shop": empty_warehouse(consumer)})
    monkeypatch.setenv("HOME", str(home))
    monkeypatch.chdir(consumer.folder / "models" if by == "home" else home)
    if by != "home":
        monkeypatch.setenv("DBT_PROFILES_DIR", str(consumer.folder))
        monkeypatch.setenv(f"{by}PROFILES_DIR", str(profiles))
        monkeypatch.setenv(f"{by}PROJECT_DIR", str(consumer.folder))
    here = home.cwd()
    assert dbtRunner().invoke(["run", "--quiet", "--select", "fct"]).success
    monkeypatch.chdir(here)
    for _ in ("parsed", "from the digest"):
        assert json.loads(plain("status", "--json").stdout)[0]["open"] == 1


@on_sqlite
def test_init_starts_a_project_where_dbt_will_look(consumer, monkeypatch, tmp_path_factory):
    there, here = tmp_path_factory.mktemp("there"), tmp_path_factory.mktemp("here")
    monkeypatch.chdir(here)
    monkeypatch.setenv("DBT_ENGINE_PROJECT_DIR", str(there))
    monkeypatch.setenv("DBT_ENGINE_PROFILE", "another")
    plain("init", str(consumer.write("sales.csv", "id,qty\n1,2\n2,3\n")))
    assert (there / "expectations.yml").exists()
    assert not list(here.iterdir())


@on_sqlite
def test_a_command_takes_a_profile_and_names_its_target(consumer):
    orders(consumer)
    deliver(consumer, "1", "A 1", "B 99")
    own = {"target": "dev", "outputs": {"dev": consumer.engine.profile()}}
    consumer.write("profiles.yml", {"shop": own, "spare": empty_warehouse(consumer)})
    where = ("--project-dir", str(consumer.folder), "--profiles-dir", str(consumer.folder))
    assert plain("run", "fct", *where).stderr == "Target: dev (profile shop, sqlite)\n"
    for _ in ("parsed", "from the digest"):
        spare = plain("status", "--json", "--profile", "spare", *where)
        assert json.loads(spare.stdout)[0]["run_state"] == "never_run"
        assert spare.stderr == "Target: other (profile spare, sqlite)\n"
        assert consumer.json("status")[0]["open"] == 1
    assert api.status(api.Project(consumer.folder, consumer.folder, profile="spare"))[0].open == 0


def stopped_by_day(consumer):
    orders(consumer, stop={"max_ratio": 0.1})
    model = "{{ gate_fct() }} select * from {{ source('raw', 'orders') }} where day = '{{ var('day', 0) }}'"
    consumer.write("models/fct.sql", model)
    deliver(consumer, "1", "A 1", "B 99")
    consumer.run("--vars", "{day: 1}", ok=False)


def test_accept_takes_the_vars_of_the_run(consumer):
    stopped_by_day(consumer)
    consumer.qgate("accept", "fct", "--operator", "ann", "--vars", "{day: 1}")
    assert facts(consumer) == ["A 1"]


def test_accept_loads_the_parked_rows_that_the_model_no_longer_selects(consumer):
    stopped_by_day(consumer)
    consumer.qgate("accept", "fct", "--operator", "ann")
    assert facts(consumer) == ["A 1"]


@on_sqlite
def test_vars_can_switch_a_gate_on(consumer):
    orders(consumer)
    model = "{{ gate_fct() }}{{ config(enabled=var('trial', false)) }} select * from orders"
    consumer.write("models/fct.sql", model)
    consumer.gate("other", "orders")
    deliver(consumer, "1", "A 1", "B 99")
    consumer.run("--vars", "trial: true")
    for _ in ("parsed", "from the digest"):
        assert [gate["open"] for gate in consumer.json("status", "--vars", "trial: true")] == [1, 0]
        assert [gate["gate"] for gate in consumer.json("status")] == ["other"]
    assert "--vars" in consumer.qgate("status", "--vars", "[1", status=2)
