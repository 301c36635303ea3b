"""dbt's own commands and model settings, on a gated model."""

import json
import shutil
import uuid

import pytest
import yaml
from support.orders import QTY_RANGE, deliver, entries, facts, orders, status

QUARANTINE = "{{ qgate.quarantine(ref('fct'), raw=true) }}"
TOTAL = "select sum(qty) as qty from {{ ref('fct') }}"
KNOWN_ID = {"name": "known", "type": "references", "column": "id", "to": "ref('catalog')", "field": "id"}


def configure(consumer, **settings):
    """Add to dbt_project.yml."""
    old = yaml.safe_load((consumer.folder / "dbt_project.yml").read_text())
    consumer.write("dbt_project.yml", {**old, **settings})


def describe(consumer, **properties):
    consumer.write("models/fct.yml", {"models": [{"name": "fct", **properties}]})


def outcomes(consumer, *args):
    return {
        result.node.name: str(result.status) for result in consumer.project.dbt(*args, "--write-json").results
    }


@pytest.fixture
def second_schema(consumer):
    """The schema that dbt makes of `+schema: marts`."""
    name = f"{consumer.engine.schema}_marts"
    yield name
    if consumer.engine.name in ("postgres", "trino"):
        consumer.sql(f"drop schema if exists {name} cascade")


def rows_in(consumer, schema, table, columns):
    with consumer.project.session() as session:
        return sorted(tuple(row.values()) for row in session.query(f"select {columns} from {schema}.{table}"))


@pytest.mark.engines("sqlite", "postgres", "trino")
def test_build_stops_its_children_and_retry_finishes_them_after_a_decision(consumer):
    configure(consumer, models={"+materialized": "table"})
    orders(consumer, stop={"max_ratio": 0.4})
    consumer.write("models/total.sql", TOTAL)
    consumer.write("models/held.sql", QUARANTINE)
    deliver(consumer, "d1", "A 1")
    deliver(consumer, "d2", "B 99", "C 2")
    for command in (["build", "--select", "fct+"], ["retry"]):
        found = outcomes(consumer, *command)
        assert (found["fct"], found["total"], found["fct__facts_pass"]) == ("error", "skipped", "skipped")
    consumer.qgate("accept", "fct", "--operator", "reviewer")

    found = outcomes(consumer, "retry")
    assert (found["total"], found["fct__facts_pass"]) == ("success", "pass")
    assert (consumer.rows("total"), consumer.rows("held", "id")) == ([(3,)], [("B",)])
    deliver(consumer, "d3", "B 9")
    consumer.qgate("run", "fct")
    assert consumer.rows("held") == []


@pytest.mark.engines("sqlite")
def test_qgate_run_builds_its_gate_alone_and_tells_a_failure_from_an_earlier_stop(consumer):
    orders(consumer, stop={"max_ratio": 0.4})
    folder = consumer.folder / "models/my marts"
    consumer.write("models/my marts/fct/neighbour.sql", "select * from absent")
    model = (consumer.folder / "models/fct.sql").rename(folder / "fct.sql")
    deliver(consumer, "d1", "A 99")
    assert "batch d1 stopped" in consumer.qgate("run", "fct", status=3)
    model.write_text(model.read_text() + "{{ exceptions.raise_compiler_error('a typo') if execute }}")
    assert "a typo" in consumer.qgate("run", "fct", status=2)


@pytest.mark.engines("postgres")
def test_slim_ci_runs_what_changed_and_leaves_production_alone(consumer, second_schema):
    production = consumer.engine.profile()
    targets = {"dev": production, "ci": {**production, "schema": second_schema}}
    consumer.write("profiles.yml", {"shop": {"target": "dev", "outputs": targets}})
    orders(consumer, rules=[QTY_RANGE, KNOWN_ID])
    consumer.gate("other", "orders")
    consumer.write("models/catalog.sql", "select 'A' as id union all select 'B'")
    consumer.write("models/held.sql", QUARANTINE)
    deliver(consumer, "d1", "A 1", "B 40", "C 1")
    consumer.run("--write-json")
    shutil.copytree(consumer.folder / "target", consumer.folder / "production")
    slim = ("--target", "ci", "--defer", "--state", str(consumer.folder / "production"))
    assert outcomes(consumer, "build", "--select", "state:modified", *slim) == {}

    consumer.dbt("build", "--select", "held", "fct__facts_pass", "fct__not_stale", *slim)
    assert rows_in(consumer, second_schema, "held", "entry_id") == []

    orders(consumer, create=False, rules=[{**QTY_RANGE, "max": 9}, KNOWN_ID])
    built = outcomes(consumer, "build", "--select", "state:modified+", *slim)
    assert {name for name in built if "__" not in name} == {"fct", "held"}
    assert set(built.values()) == {"success", "pass"}
    assert rows_in(consumer, second_schema, "held", "id, reasons") == [("B", "qty_range"), ("C", "known")]
    assert (facts(consumer), entries(consumer)) == (["A 1", "B 40"], ["C 1 known"])
    assert [consumer.json("status", "fct", "--target", name)[0]["open"] for name in targets] == [1, 2]


def test_a_schema_an_alias_and_an_ephemeral_parent(consumer, second_schema):
    alias = "Orders_under_a_name_so_long_that_its_state_must_be_shortened"
    configure(consumer, models={"shop": {"+schema": "marts", "fct": {"+alias": alias}}})
    consumer.source("orders")
    orders(consumer, create=False, batch=None)
    staged = "{{ config(materialized='ephemeral') }} select * from {{ source('raw', 'orders') }}"
    consumer.write("models/staged.sql", staged)
    model = "with o as (select * from {{ ref('staged') }}) select * from o -- the end"
    consumer.write("models/fct.sql", "{{ gate_fct() }}\n" + model)
    consumer.write("models/held.sql", QUARANTINE)
    file = consumer.write("first.csv", "id,qty,version\nA,1,\nB,99,\n")
    assert "1 loaded, 1 quarantined" in consumer.qgate("run", "fct", file)
    assert consumer.json("check", "fct", file)["reasons"] == {"qty_range": 1}

    fix = consumer.write("fix.csv", "id,qty\nB,9\n")
    assert consumer.json("reinsert", "fct", fix, "--operator", "reviewer")["posted"] == 1
    consumer.dbt("build", "--select", "fct+", "--full-refresh")
    assert rows_in(consumer, second_schema, f'"{alias}"', "id, qty") == [("A", 1), ("B", 9)]
    assert rows_in(consumer, second_schema, "held", "id") == []


@pytest.mark.engines("sqlite")
def test_a_rule_cannot_look_into_an_ephemeral_model(consumer):
    orders(consumer, rules=[KNOWN_ID])
    consumer.write("models/catalog.sql", "{{ config(materialized='ephemeral') }} select 'A' as id")
    assert "rule known: catalog is ephemeral" in consumer.qgate("run", "fct", status=2)


@pytest.mark.engines("postgres")
def test_names_that_a_project_does_not_quote(consumer):
    configure(consumer, quoting={"identifier": False}, models={"shop": {"+alias": "Fct"}})
    orders(consumer)
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()
    assert "nothing new" in consumer.run()
    assert (facts(consumer), status(consumer)["open"]) == (["A 1"], 1)


def test_a_view_becomes_a_gate_and_a_view_again_under_the_views_that_read_it(consumer):
    consumer.source("orders", ["day", "id", "qty", "version"])
    plain = "select * from {{ source('raw', 'orders') }}"
    consumer.write("models/fct.sql", plain)
    consumer.write("models/ids.sql", "select id from {{ ref('fct') }}")
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()

    orders(consumer, create=False)
    consumer.run()
    assert consumer.rows("ids") == [("A",)]
    orders(consumer, create=False, columns={"qty": "float"})
    consumer.run()
    assert (consumer.rows("ids"), entries(consumer)) == ([("A",)], ["B 99 qty_range"])

    (consumer.folder / "expectations.yml").unlink()
    consumer.write("models/fct.sql", plain)
    consumer.run()
    assert consumer.rows("ids") == [("A",), ("B",)]


@pytest.mark.engines("sqlite", "postgres", "trino")
def test_an_empty_build_checks_a_new_column_against_the_models_downstream(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1")
    consumer.dbt("build", "--empty")
    consumer.run()
    consumer.gate("fct", "orders", "*, 'web' as channel", **consumer.gates["fct"])
    channels = "{{ config(materialized='table') }} select channel from {{ ref('fct') }}"
    consumer.write("models/channels.sql", channels)
    before = consumer.rows("fct__qgate_meta"), consumer.rows("fct__qgate_runs")
    consumer.dbt("build", "--empty", "--select", "fct+")
    assert (consumer.rows("fct__qgate_meta"), consumer.rows("fct__qgate_runs")) == before
    assert facts(consumer) == ["A 1"]


@pytest.mark.engines("duckdb")
def test_unit_tests_see_the_select_above_the_gate_and_its_types_below(consumer):
    orders(consumer)
    consumer.write("models/total.sql", TOTAL)
    rows = [{"id": "A", "qty": "007"}, {"id": "B", "qty": "many"}]
    above = {"model": "fct", "given": [{"input": "source('raw', 'orders')", "rows": rows}]}
    below = {"model": "total", "given": [{"input": "ref('fct')", "rows": [{"qty": 2}, {"qty": 3}]}]}
    cases = [
        {"name": "above", **above, "expect": {"rows": rows}},
        {"name": "wrong", **above, "expect": {"rows": rows[:1]}},
        {"name": "below", **below, "expect": {"rows": [{"qty": 5}]}},
    ]
    consumer.write("models/unit_tests.yml", {"unit_tests": cases})
    consumer.run("--empty")
    found = outcomes(consumer, "test", "--select", "test_type:unit")
    assert found == {"above": "pass", "wrong": "fail", "below": "pass"}
    assert status(consumer)["run_state"] == "never_run"


@pytest.mark.engines("duckdb", "postgres")
def test_a_contract_describes_the_converted_columns_and_a_refresh_adds_its_constraints(consumer):
    def contract(qty):
        types = {"day": "text", "id": "text", "qty": qty, "version": "bigint"}
        columns = [{"name": name, "data_type": kind} for name, kind in types.items()]
        columns[1]["constraints"] = [{"type": "not_null"}]
        describe(consumer, config={"contract": {"enforced": True}}, columns=columns)

    orders(consumer)
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()
    contract("text")
    deliver(consumer, "d2", "C 2")
    assert "data type mismatch" in consumer.run(ok=False)
    assert facts(consumer) == ["A 1"]

    contract("bigint")
    consumer.run("--full-refresh")
    assert (facts(consumer), entries(consumer)) == (["A 1", "C 2"], ["B 99 qty_range"])
    with pytest.raises(Exception, match=r"(?i)not.null constraint"):
        consumer.sql("insert into fct (qty) values (1)")


@pytest.mark.engines("sqlite", "postgres")
def test_hooks_share_the_runs_transaction_and_docs_show_the_fact_table(consumer):
    orders(consumer)
    consumer.sql("create table seen (moment text, total integer)")
    before = "insert into {{ this.schema }}.seen values ('before', null)"
    after = "insert into {{ this.schema }}.seen select 'after', count(*) from {{ this }}"
    describe(consumer, config={"pre_hook": before, "post_hook": after, "meta": {"owner": "sales"}})
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()
    assert consumer.rows("seen") == [("after", 1), ("before", None)]

    describe(consumer, config={"post_hook": "select * from absent", "meta": {"owner": "sales"}})
    deliver(consumer, "d2", "C 1")
    consumer.run(ok=False)
    assert (facts(consumer), status(consumer)["run_state"]) == (["A 1"], "failed")

    runs = consumer.rows("fct__qgate_runs")
    consumer.project.dbt("docs", "generate")
    catalog, manifest = (
        json.loads((consumer.folder / f"target/{name}.json").read_text())["nodes"]["model.shop.fct"]
        for name in ("catalog", "manifest")
    )
    assert "int" in catalog["columns"]["qty"]["type"].lower()
    assert set(manifest["config"]["meta"]) == {"owner", "qgate"}
    assert consumer.rows("fct__qgate_runs") == runs


@pytest.mark.engines("duckdb", "postgres")
def test_a_sql_header_comments_and_hooks_outside_the_transaction(consumer):
    orders(consumer)
    consumer.sql("create table seen (total integer)")
    consumer.write("models/fct.sql", "{{ gate_fct() }} select * from prepared")
    count = "insert into {{ this.schema }}.seen select count(*) from {{ this }}"
    config = {
        "sql_header": f"create temporary view prepared as select * from {consumer.engine.schema}.orders;",
        "persist_docs": {"relation": True, "columns": True},
        "post_hook": {"sql": count, "transaction": False},
    }
    describe(
        consumer,
        config=config,
        description="Good orders.",
        columns=[{"name": "qty", "description": "Items."}],
    )
    deliver(consumer, "d1", "A 1", "B 99")
    assert consumer.json("check", "fct")["failed"] == 1
    consumer.run()
    assert consumer.rows("seen") == [(1,)]
    table = consumer.project.dbt("docs", "generate").nodes["model.shop.fct"]
    assert (table.metadata.comment, table.columns["qty"].comment) == ("Good orders.", "Items.")


@pytest.fixture
def role(consumer):
    name = f"reader_{uuid.uuid4().hex[:12]}"
    consumer.sql(f"create role {name}")
    yield name
    consumer.sql(f"drop owned by {name}; drop role {name}")


@pytest.mark.engines("postgres")
def test_grants_and_indexes_cover_the_facts_alone_and_outlast_a_rebuild(consumer, role):
    def granted():
        return consumer.sql(
            f"select table_name from information_schema.table_privileges where grantee = '{role}'"
        )

    def indexed():
        where = f"schemaname = '{consumer.engine.schema}' and tablename = 'fct'"
        return sorted(
            text.rpartition(" ")[2]
            for (text,) in consumer.sql(f"select indexdef from pg_indexes where {where}")
        )

    orders(consumer)
    describe(consumer, config={"grants": {"select": [role]}, "indexes": [{"columns": ["qty"]}]})
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run("--empty")
    consumer.run()
    assert (granted(), indexed()) == ([("fct",)], ["(id)", "(qty)"])

    describe(consumer, config={"grants": {"select": [role]}, "indexes": [{"columns": ["day"]}]})
    consumer.run("--full-refresh")
    assert (granted(), indexed()) == ([("fct",)], ["(day)", "(id)"])
    describe(consumer, config={"grants": {"select": []}})
    consumer.run()
    assert granted() == []


def test_a_users_own_dispatched_macros_do_not_replace_the_gates(consumer):
    names = ("create_index", "describe", "lock", "apply", "matches", "drop")
    refusal = "{{ exceptions.raise_compiler_error('the macro of the project was called') }}"
    own = (f"{{% macro {consumer.engine.name}__{name}(a) %}}{refusal}{{% endmacro %}}" for name in names)
    consumer.write("macros/own.sql", "\n".join(own))
    orders(consumer)
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 1"], ["B 99 qty_range"])
