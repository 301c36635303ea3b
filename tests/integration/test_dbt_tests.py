"""The tests that a gated project gets: each is shown to pass and to fail."""

import pytest
from support.orders import ID_FORMAT, QTY_RANGE, deliver, facts, orders


def dbt(consumer, *args):
    """Each node's status, and the sentences that the tests logged."""
    said = []

    def listen(event):
        if event.info.name == "JinjaLogInfo":
            said.append(event.info.msg)

    results = consumer.project.dbt(*args, on_event=listen).results
    assert all(result.status != "error" for result in results), [result.message for result in results]
    return {result.node.name: str(result.status) for result in results}, "\n".join(said)


def failures(consumer, *args):
    statuses, said = dbt(consumer, "test", *args)
    return sorted(name for name, status in statuses.items() if status != "pass"), said


def restore(consumer, *args):
    consumer.qgate("restore", "fct", *args, "--operator", "reviewer", "--note", "agreed")


def test_each_test_passes_and_fails(consumer):
    examples = {"pass": ["1", " 50 "], "fail": ["0", "many", ""]}
    rules = [ID_FORMAT, {**QTY_RANGE, "examples": examples, "when": "id <> 'Z'"}]
    orders(consumer, rules=rules, max_age_runs=1)
    consumer.gate("downstream", key=["id"])
    consumer.write("models/downstream.sql", "{{ gate_downstream() }} select id, qty from {{ ref('fct') }}")
    deliver(consumer, "1", "A 1", "B 47", "C 4711")
    consumer.run()
    statuses, _ = dbt(consumer, "test", "--select", "fct")
    checks = ("not_stale", "fates_add_up", "facts_pass", "examples_hold")
    assert statuses == {f"fct__{check}": "pass" for check in checks}

    deliver(consumer, "2", "D 1")
    consumer.run("--exclude", "downstream")
    deliver(consumer, "3", "E 1")
    statuses, said = dbt(consumer, "build", "--select", "fct+")
    assert [name for name, status in statuses.items() if status not in ("pass", "success")] == [
        "fct__not_stale"
    ]
    assert "fct: the quarantine is stale: its oldest age is 2 runs, and the limit is 1" in said
    assert consumer.rows("downstream", "id") == [("A",), ("B",), ("D",), ("E",)]

    restore(consumer, "--all", "--waive", "qty_range")
    assert "C 4711" in facts(consumer)
    assert failures(consumer, "--select", "fct") == ([], "")

    orders(consumer, create=False, rules=[ID_FORMAT, {**rules[1], "min": 0, "max": 40}])
    consumer.sql("insert into fct select * from fct where id = 'A'")
    consumer.sql("update fct__qgate_batches set loaded = 5 where batch = '2'")
    state = [f"fct__qgate_{name}" for name in ("meta", "runs", "entries", "events", "batches")]
    before = [consumer.rows(table) for table in state]
    failed, said = failures(consumer, "--select", "fct")
    assert failed == ["fct__examples_hold", "fct__facts_pass", "fct__fates_add_up"]
    assert "the fates of batch 2 of run 2 add up to 5, and its rows to 1" in said
    assert "repeated keys in the fact table: 1." in said
    assert "facts that break qty_range without a waiver: 1." in said
    assert 'the example "0" should fail, but passes' in said
    assert 'the example " 50 " should pass, but fails' in said
    assert len(said.splitlines()) == 5
    assert "47" not in said
    assert [consumer.rows(table) for table in state] == before


def test_facts_are_judged_as_converted_values_and_a_waiver_covers_one_row(consumer):
    consumer.source("lines", ["day", "id", "placed", "price", "code", "paid"])
    consumer.source("codes", ["code"])
    consumer.deliver("codes", ("x",), ("y",), ("z",))
    rules = [
        {"name": "price_range", "column": "price", "type": "range", "max": 2000},
        {"name": "recent", "column": "placed", "type": "range", "min": "2020-01-01"},
        {"name": "known", "column": "code", "type": "references", "to": "ref('codes_view')", "field": "code"},
        {"name": "once", "column": "code", "type": "unique"},
        {"name": "small", "column": "price", "type": "range", "max": 1, "severity": "warn"},
    ]
    rules[1]["examples"] = {"pass": ["31.12.2021"], "fail": ["2021-12-31"]}
    rules[2]["examples"] = {"pass": ["x"], "fail": ["w"]}
    columns = {
        "placed": {"type": "date", "formats": ["%d.%m.%Y"]},
        "price": {"type": "decimal(10,2)", "decimal_mark": ",", "thousands": "."},
        "paid": {"type": "boolean", "optional": True, "missing": ["0"]},
    }
    consumer.write("models/codes_view.sql", "select * from {{ source('raw', 'codes') }}")
    consumer.gate("fct", "lines", key=["id"], batch="day", columns=columns, rules=rules)
    assert failures(consumer, "--select", "fct") == ([], "")

    consumer.deliver("lines", ("1", "A", "02.03.2026", "1.234,50", "x", "no"))
    consumer.deliver("lines", ("2", "B", "02.03.2026", "2.500,25", "x", None))
    consumer.run()
    restore(consumer, "--all", "--waive", "price_range", "--waive", "once")
    assert consumer.rows("fct", "id") == [("A",), ("B",)]
    assert failures(consumer, "--select", "fct") == ([], "")

    consumer.sql("update fct set price = 2600, code = 'gone' where id = 'B'")
    failed, said = failures(consumer, "--select", "fct")
    assert failed == ["fct__facts_pass"]
    assert [line.split()[4] for line in said.splitlines()] == ["known", "price_range"]


@pytest.mark.engines("sqlite")
def test_a_gate_that_has_not_run_a_ledger_and_a_disabled_gate(consumer):
    wrong = {**QTY_RANGE, "examples": {"pass": ["it's {{ 99 }}"]}}
    orders(consumer, key=None, rules=[wrong])
    consumer.gate("off")
    consumer.write("models/off.sql", "{{ gate_off() }} {{ config(enabled=false) }} select 1 as id")
    failed, said = failures(consumer)
    assert failed == ["fct__examples_hold"]
    assert "it's {{ 99 }}" in said
    assert consumer.sql("select name from sqlite_master") == [("orders",)]

    orders(consumer, create=False, key=None)
    deliver(consumer, "1", "A 1", "A 1", "B 99")
    consumer.dbt("build")
    restore(consumer, "--all", "--waive", "qty_range")
    assert failures(consumer) == ([], "")

    orders(consumer, create=False, key=None, rules=[{"name": "r", "type": "not_null", "column": "note"}])
    assert "names note, which the fact table lacks" in failures(consumer)[1]
