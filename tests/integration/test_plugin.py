"""What plain dbt commands do with expectations.yml. One engine is enough for each."""

import shutil

import pytest
from dbt.cli.main import dbtRunner
from dbt_qgate.errors import InputError
from dbt_qgate.expectations import compiler

pytestmark = pytest.mark.engines("sqlite")

AWKWARD = """it's "so" \\ {{ 1 }} {% endmacro %} #} é😀"""
MODEL = "{{ gate_orders() }}\nselect 1 as id"


@pytest.fixture
def shop(consumer):
    consumer.gate("orders", key=["id"])
    consumer.write("models/orders.sql", MODEL)
    return consumer


def spec(manifest):
    return manifest.nodes["model.shop.orders"].config.meta["qgate"]


def test_dbt_sees_each_edit_and_skips_the_compiler_otherwise(shop, monkeypatch):
    assert spec(shop.project.dbt("parse"))["key"] == ["id"]
    shop.write("models/buyers.sql", "select 1 as id")
    rule = {"name": "known", "type": "references", "column": "id", "to": "ref('buyers')", "field": "id"}
    shop.gate("orders", key=["id"], rules=[{**rule, "description": AWKWARD}])
    manifest = shop.project.dbt("parse")
    assert spec(manifest)["rules"][0]["description"] == AWKWARD
    assert manifest.nodes["model.shop.orders"].depends_on.nodes == ["model.shop.buyers"]

    monkeypatch.setattr(compiler, "compile_layout", lambda _: pytest.fail("compiled again"))
    shop.project.dbt("parse")
    shop.write("models/orders.sql", "select 1 as id")
    with pytest.raises(InputError, match="the model lacks its gate"):
        shop.run()


def test_retry_and_a_kept_manifest_use_the_new_rules(shop):
    shop.write("models/broken.sql", "{{ config(materialized='table') }} select * from absent")
    shop.dbt("run", "--select", "broken", "--write-json", ok=False)
    shop.gate("orders", key=["code"])
    shop.dbt("retry", ok=False)
    assert '"code"' in (shop.folder / "macros/qgate/orders.sql").read_text()

    kept = shop.project.dbt("parse")
    shop.gate("orders", key=["sku"])
    where = ["--project-dir", str(shop.folder), "--profiles-dir", str(shop.folder)]
    assert spec(dbtRunner(manifest=kept).invoke(["parse", "--quiet", *where]).result)["key"] == ["sku"]


def test_a_mistake_stops_run_but_not_deps_or_clean(shop):
    shop.write("expectations.yml", "gates:\n  orders:\n    kye: [id]")
    with pytest.raises(InputError, match=r'expectations.yml:3: gate orders: unknown setting "kye"'):
        shop.run()
    shop.project.dbt("clean")
    shop.project.dbt("deps")


def test_a_project_without_the_package_is_left_alone(shop):
    shop.project.dbt("parse")
    shutil.rmtree(shop.folder / "dbt_packages")
    (shop.folder / "packages.yml").unlink()
    with pytest.raises(InputError, match="the dbt package qgate is not installed"):
        shop.run()
    shutil.rmtree(shop.folder / "macros")
    shop.write("models/orders.sql", "select 1 as id")
    shop.write("expectations.yml", "another: [tool's file")
    shop.run()
    assert not (shop.folder / "macros").exists()


def test_faults_that_only_show_when_the_model_is_rendered(shop):
    shop.write("macros/as_view.sql", "{% macro as_view() %}{{ config(materialized='view') }}{% endmacro %}")
    shop.write("models/orders.sql", MODEL + " {{ as_view() }}")
    shop.write("models/copied.sql", MODEL)
    messages = shop.run(ok=False)
    assert "materialized='view' switches off the gate" in messages
    assert "gate_orders() belongs to the model orders" in messages


@pytest.mark.parametrize(("tail", "warnings"), [("{% if is_incremental() %}x{% endif %}", 1), ("", 0)])
def test_is_incremental_gets_a_warning(shop, tail, warnings):
    shop.write("models/orders.sql", f"{MODEL} {{# is_incremental() #}} {tail}")
    events = []
    shop.project.dbt("compile", "--select", "orders", on_event=events.append)
    assert sum(event.info.level == "warn" and "set `batch`" in event.info.msg for event in events) == warnings


def test_a_gate_that_incremental_models_read_is_told_to_add_a_stamp(shop):
    def advice(command):
        events = []
        results = shop.project.dbt(command, "--warn-error", "--select", "orders+", on_event=events.append)
        assert {result.status for result in results.results} == {"success"}
        return [
            event.info.msg for event in events if event.info.level == "info" and "`stamp" in event.info.msg
        ]

    def model(name, materialized, parent):
        sql = f"{{{{ config(materialized='{materialized}') }}}} select id from {{{{ ref('{parent}') }}}}"
        shop.write(f"models/{name}.sql", sql)

    model("seen", "view", "orders")
    model("passed_on", "ephemeral", "seen")
    model("unrelated", "incremental", "qgate_runs")
    assert advice("compile") == []
    model("daily", "incremental", "orders")
    model("weekly", "incremental", "passed_on")
    model("monthly", "incremental", "weekly")
    for command in ("compile", "run"):
        (said,) = advice(command)
        assert "the incremental models daily, weekly. Add `stamp: gated_at`" in said
    shop.gate("orders", key=["id"], stamp="gated_at")
    assert advice("compile") == []


@pytest.mark.engines("duckdb")
def test_a_unit_test_needs_no_rows_for_a_rules_parent(shop):
    shop.write("models/buyers.sql", "select 1 as id")
    rule = {"name": "known", "type": "references", "column": "id", "to": "ref('buyers')", "field": "id"}
    shop.gate("orders", key=["id"], rules=[rule])
    case = {"name": "one_order", "model": "orders", "given": [], "expect": {"rows": [{"id": 1}]}}
    shop.write("models/unit_tests.yml", {"unit_tests": [case]})
    assert "one_order" in shop.dbt("test", "--select", "one_order")


def test_the_packages_own_gate_of_the_same_name_stays_out(shop, package):
    installed = shop.folder / "dbt_packages/qgate"
    installed.unlink()
    shutil.copytree(package / "macros", installed / "macros", ignore=shutil.ignore_patterns("qgate"))
    shop.write("dbt_packages/qgate/dbt_project.yml", (package / "dbt_project.yml").read_text())
    shop.write("dbt_packages/qgate/expectations.yml", "gates: {orders: {key: [theirs]}}")
    shop.write("dbt_packages/qgate/models/orders.sql", MODEL)
    assert compiler.compile_project(installed).written[0] == "macros/qgate/orders.sql"
    manifest = shop.project.dbt("parse")
    assert spec(manifest)["key"] == ["id"]
    assert "model.qgate.orders" not in manifest.nodes


def test_sqlite_connections_wait_for_locks_and_erase_for_real(shop):
    pragmas = "select timeout, secure_delete from pragma_busy_timeout, pragma_secure_delete"
    shop.write(
        "macros/probe.sql",
        f"{{% macro probe() %}}{{{{ print(run_query('{pragmas}')[0]|list) }}}}{{% endmacro %}}",
    )
    events = []
    shop.project.dbt("run-operation", "probe", on_event=events.append)
    assert "[600000, 1]" in [event.info.msg for event in events]


@pytest.mark.parametrize("compiled_first", [False, True])
def test_a_gate_that_is_written_after_its_models_line_was_parsed(consumer, compiled_first):
    consumer.write("models/orders.sql", "{{ config(materialized='table') }}" + MODEL)
    consumer.project.dbt("parse")
    consumer.gate("orders", key=["id"])
    if compiled_first:
        consumer.qgate("compile")
    assert "1 loaded" in consumer.run()
