import json
import shutil
import subprocess
import sys
from pathlib import Path

import jinja2
import pytest
from dbt_common.clients.jinja import extract_toplevel_blocks
from dbt_qgate.errors import InputError
from dbt_qgate.expectations.compiler import compile_project, gate_spec
from dbt_qgate.expectations.document import read_document
from dbt_qgate.expectations.generated import are_current, generated_files
from dbt_qgate.expectations.layout import read_layout
from dbt_qgate.expectations.spec import Gate
from hypothesis import given, settings
from hypothesis import strategies as st

ORDERS, BUYERS = "macros/qgate/orders.sql", "macros/qgate/buyers.sql"
BOTH = "gates:\n  orders: {key: [id]}\n  buyers: {key: [id]}\n"


def with_tests(*macros):
    checks = ("not_stale", "fates_add_up", "facts_pass")
    return [
        path
        for macro in macros
        for path in (macro, *(f"tests/qgate/{Path(macro).stem}__{check}.sql" for check in checks))
    ]


def write(root, files):
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text, encoding="utf-8")
    return root


def make_project(root):
    models = {
        f"models/marts/{name}.sql": f"{{{{ gate_{name}() }}}}\nselect 1" for name in ("orders", "buyers")
    }
    return write(root, {"dbt_project.yml": "name: shop", "expectations.yml": BOTH, **models})


@pytest.fixture
def root(tmp_path):
    return make_project(tmp_path)


def test_only_the_gate_that_changed_is_written(root):
    assert compile_project(root).written == with_tests(ORDERS, BUYERS)
    write(root, {"expectations.yml": "# a comment\n" + BOTH})
    assert compile_project(root).written == []
    write(root, {"expectations.yml": BOTH.replace("id", "order_id", 1)})
    assert compile_project(root).written == [ORDERS]


def test_check_writes_nothing(root):
    assert compile_project(root, check=True).out_of_date == with_tests(ORDERS, BUYERS)
    assert not (root / "macros").exists()
    compile_project(root)
    assert compile_project(root, check=True).out_of_date == []
    write(root, {"expectations.yml": "gates:\n  orders: {key: [id]}"})
    assert set(compile_project(root, check=True).out_of_date) == set(with_tests(BUYERS))
    assert (root / BUYERS).exists()


def test_macros_of_gates_that_are_gone_are_removed_but_no_file_of_the_user(root):
    compile_project(write(root, {"macros/qgate/mine.sql": "{% macro mine() %}{% endmacro %}"}))
    write(root, {"expectations.yml": "gates: {orders: {key: [id]}}", "tests/qgate/mine.sql": "select 1"})
    assert set(compile_project(root).removed) == set(with_tests(BUYERS))
    (root / "expectations.yml").rename(root / "expectations.yaml")
    with pytest.raises(InputError, match="Rename the file"):
        compile_project(root)
    (root / "expectations.yaml").unlink()
    assert set(compile_project(root).removed) == set(with_tests(ORDERS))
    assert [path.name for path in root.glob("*/qgate/*")] == ["mine.sql", "mine.sql"]


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({BUYERS: "-- mine"}, "buyers.sql was not written by qgate"),
        ({"expectations.yml": BOTH + "  sales: {}"}, "expectations.yml:4: gate sales: there is no model"),
        (
            {"models/marts/buyers.sql": "{# {{ gate_buyers() }} #}"},
            "Add this line at the top: {{ gate_buyers",
        ),
        ({"models/marts/buyers.sql": "{{ gate_orders() }}"}, "buyers.sql:1: the model lacks its gate"),
        (
            {"models/marts/buyers.sql": "{{ gate_buyers() }}\n{{ config(materialized='view') }}"},
            "sql:2: this",
        ),
        ({"dbt_packages/qgate/dbt_project.yml": "version: 0.0.1"}, "dbt package qgate is version 0.0.1"),
    ],
)
def test_nothing_is_written_when_anything_is_wrong(root, files, cause):
    with pytest.raises(InputError) as error:
        compile_project(write(root, files))
    assert cause in str(error.value)
    assert not (root / ORDERS).exists()


def test_the_projects_own_paths_are_used(root):
    shutil.move(root / "models", root / "sql")
    paths = "name: shop\nmodel-paths: [sql]\nmacro-paths: [\"{{ env_var('UNSET_PATH', 'lib') }}\", macros]"
    assert compile_project(write(root, {"dbt_project.yml": paths})).written[0] == "lib/qgate/orders.sql"


@pytest.mark.parametrize(("paths", "count"), [("[checks, tests]", 6), ("[]", 0)])
def test_tests_go_in_the_projects_first_test_path(root, paths, count):
    compile_project(write(root, {"dbt_project.yml": f"name: shop\ntest-paths: {paths}"}))
    assert len(list(root.glob("checks/qgate/*.sql"))) == count
    assert not (root / "tests").exists()
    assert are_current(generated_files(read_layout(root)), read_document(root))


def test_a_deleted_test_is_written_again(root):
    compile_project(root)
    (root / "tests/qgate/orders__not_stale.sql").unlink()
    assert not are_current(generated_files(read_layout(root)), read_document(root))
    assert compile_project(root).written == ["tests/qgate/orders__not_stale.sql"]


@pytest.mark.parametrize(
    ("path", "old", "new"),
    [
        ("expectations.yml", "[id]", "[code]"),
        ("expectations.yml", "gates:", "gate: {}\ngates:"),
        ("rules.yml", "not_null", "unique"),
        (ORDERS, '"id"', '"code"'),
    ],
)
def test_any_edit_makes_the_macros_stale(root, path, old, new):
    def current():
        return are_current(generated_files(read_layout(root)), read_document(root))

    rules = "rules: [{name: r, type: not_null, column: a}]"
    write(root, {"expectations.yml": "gates: {orders: {key: [id], rules: rules.yml}}", "rules.yml": rules})
    compile_project(root)
    assert current()
    write(root, {path: (root / path).read_text().replace(old, new)})
    assert not current()


@pytest.mark.parametrize(
    ("stop", "expected"),
    [
        ({}, (0.5, 10, False)),
        ({"max_ratio": 0}, (0, 1, True)),
        ({"min_failed": 3}, (0.5, 3, False)),
        ({"max_ratio": 0.1, "min_failed": 4}, (0.1, 4, True)),
    ],
)
def test_defaults_of_the_stop(stop, expected):
    found = gate_spec("orders", Gate(stop=stop))["stop"]
    assert (found["max_ratio"], found["min_failed"], found["calibrated"]) == expected


@pytest.mark.parametrize(
    ("setting", "written", "compiled"),
    [
        ("when_gone", "delete", "delete"),
        ("deleted_when", "op = 'D'", "op = 'D'"),
        ("recheck", "0", 0),
        ("recheck", "all", None),
        ("repeats", "post", "post"),
        ("state_schema", "private", "private"),
    ],
)
def test_settings_about_the_source_reach_the_macros(setting, written, compiled):
    key = [] if setting == "repeats" else ["id"]
    assert gate_spec("orders", Gate(key=key))[setting] is None
    assert gate_spec("orders", Gate(key=key, **{setting: written}))[setting] == compiled


def test_half_the_table_may_be_deleted_unless_the_gate_says_otherwise():
    assert gate_spec("orders", Gate())["stop"]["max_deleted"] == 0.5
    assert gate_spec("orders", Gate(stop={"max_deleted": "0"}))["stop"]["max_deleted"] == 0


@pytest.mark.parametrize(
    ("written", "compiled"),
    [
        (None, (None, None, 3)),
        ("90 minutes", ("90 minutes", 5_400, None)),
        ("1 hours", ("1 hour", 3_600, None)),
        ("2Days", ("2 days", 172_800, None)),
        ("1 week", ("1 week", 604_800, None)),
    ],
)
def test_a_gate_has_one_age_limit(written, compiled):
    spec = gate_spec("orders", Gate(max_age=written))
    assert (spec["max_age"], spec["max_age_seconds"], spec["max_age_runs"]) == compiled


def test_was_alone_does_not_declare_a_column():
    columns = {"quantity": {"was": "qty", "type": "integer"}, "remark": {"was": "note"}, "shop": {}}
    spec = gate_spec("orders", Gate(columns=columns))
    assert spec["renamed"] == {"quantity": "qty", "remark": "note"}
    assert spec["columns"] == {"quantity": {"type": "integer"}, "shop": {}}


@pytest.mark.parametrize("settings", [{}, {"type": "integer"}])
def test_a_rename_changes_no_rules_version(settings):
    def versions(name, column):
        rules = [
            {"name": "a", "type": "range", "column": name, "min": "1"},
            {"name": "b", "type": "unique", "columns": ["price", name]},
            {"name": "c", "type": "sql", "expression": f"{name} * price < 9", "when": f'"{name}" > 1'},
            {"name": "d", "type": "sql", "expression": f"{name} > 0 or unit = 'amount'"},
        ]
        columns = {"price": "float", **({name: column} if column else {})}
        return [rule["version"] for rule in gate_spec("orders", Gate(columns=columns, rules=rules))["rules"]]

    before = versions("qty", settings)
    assert versions("amount", {**settings, "was": "qty"}) == before
    assert not set(versions("amount", settings)) & set(before)


PIECES = [
    "'",
    '"',
    "\\",
    "{{",
    "}}",
    "{%",
    "%}",
    "{#",
    "#}",
    "{% endmacro %}",
    "{% raw %}",
    "\n",
    "\r",
    "é😀",
]
awkward = st.lists(st.sampled_from(PIECES) | st.characters(codec="utf-8", min_codepoint=1)).map("".join)


@settings(derandomize=True, max_examples=100, deadline=None, database=None)
@given(text=awkward)
def test_users_text_survives_the_block_parser_and_jinja(tmp_path_factory, text):
    rules = [{"name": "r", "type": "enum", "column": f"c{text}", "values": [text, "a"], "description": text}]
    root = make_project(tmp_path_factory.mktemp("project"))
    write(
        root, {"expectations.yml": "gates: {orders: {rules: r.json}}", "r.json": json.dumps({"rules": rules})}
    )
    gate = compile_project(root).gates["orders"]
    (block,) = extract_toplevel_blocks((root / ORDERS).read_text(), {"macro"}, collect_raw_data=False)
    configured = {}
    template = jinja2.Environment(extensions=["jinja2.ext.do"]).from_string(block.full_block)
    context = {"config": configured.update, "fromjson": json.loads, "execute": False}
    assert template.make_module(context).gate_orders() == ""
    assert gate.rules[0].description == text
    assert configured["meta"]["qgate"] == json.loads(json.dumps(gate_spec("orders", gate)))


def test_compiling_does_not_import_dbt(root):
    script = (
        "import pathlib, sys; from dbt_qgate.expectations.compiler import compile_project;"
        "compile_project(pathlib.Path()); sys.exit('dbt' in sys.modules)"
    )
    subprocess.run([sys.executable, "-c", script], cwd=root, check=True)
    assert (root / ORDERS).exists()
