"""`--sample` shows a gate only part of its source, so such a run leaves no trace."""

import pytest
from support.orders import QTY_RANGE, facts, fates, orders, status

SAMPLE = ("--sample", "{start: '2026-03-02', end: '2026-03-03'}")
KNOWN = {"name": "known", "column": "id", "type": "references", "to": "ref('known')", "field": "id"}


@pytest.fixture
def shop(consumer):
    text = consumer.engine.text
    consumer.source("orders", {"day": "timestamp", "id": text, "qty": text, "version": text})
    table = {"name": "orders", "config": {"event_time": "day"}}
    source = {"name": "raw", "schema": consumer.engine.schema, "tables": [table]}
    consumer.write("models/sources.yml", {"sources": [source]})
    known = "{{ config(materialized='table') }} select id from {{ source('raw', 'orders') }}"
    consumer.write("models/known.sql", known)
    orders(consumer, create=False, rules=[QTY_RANGE, {**KNOWN, "examples": {"pass": ["B"]}}])
    for day, id, qty in (("01", "A", 1), ("01", "B", 1), ("02", "A", 2)):
        moment = ("" if consumer.engine.name == "sqlite" else "timestamp ") + f"'2026-03-{day} 12:00:00'"
        consumer.sql(f"insert into orders values ({moment}, '{id}', '{qty}', null)")
    return consumer


def test_a_run_after_a_sampled_one_ends_as_if_that_had_never_run(shop):
    message = shop.run(*SAMPLE)
    assert (facts(shop), status(shop)["run_state"]) == ([], "never_run")
    assert "--sample" in message
    shop.run()
    assert facts(shop) == ["A 2", "B 1"]
    assert [counted for _, _, counted in fates(shop)] == [{"outdated": 1, "loaded": 1}, {"loaded": 1}]


def test_a_sampled_build_keeps_the_facts_and_passes_their_tests(shop):
    shop.run()
    before = facts(shop), fates(shop), status(shop)
    shop.dbt("build", "--full-refresh", *SAMPLE)
    assert shop.rows("known") == [("A",)]
    assert (facts(shop), fates(shop), status(shop)) == before
