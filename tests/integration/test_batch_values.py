"""A batch is known by its exact value in any session, and a run writes what it counted."""

import pytest
from support.orders import deliver, facts, fates, orders
from support.sheets import WHO, exported, reinsert

ZONED = "timestamp with time zone"


def typed_orders(consumer, day, **settings):
    text = consumer.engine.text
    consumer.source("orders", {"day": day, "id": text, "qty": text, "version": text})
    orders(consumer, create=False, **settings)


def deliver_at(consumer, day, *rows):
    """`day` is SQL."""
    values = ", ".join("({}, '{}', '{}', null)".format(day, *row.split()) for row in rows)
    consumer.sql(f"insert into orders values {values}")


def in_zone(consumer, monkeypatch, zone):
    profile = consumer.engine.profile()
    profile |= {"duckdb": {"settings": {"TimeZone": zone}}, "trino": {"timezone": zone}}.get(
        profile["type"], {}
    )
    monkeypatch.setenv("PGTZ", zone)
    consumer.write("profiles.yml", {"shop": {"target": "dev", "outputs": {"dev": profile}}})


def test_batches_that_differ_in_the_last_digit_are_each_taken(consumer):
    typed_orders(consumer, "double precision")
    deliver_at(consumer, "1767629101.5", "A 1")
    consumer.run()
    deliver_at(consumer, "1767629102.654321", "B 2", "C 3")
    assert "2 loaded" in consumer.run()
    assert facts(consumer) == ["A 1", "B 2", "C 3"]
    deliver_at(consumer, "1767629102.654322", "D 4")
    deliver_at(consumer, "1767629102.654323", "E 99")
    consumer.run()
    assert facts(consumer) == ["A 1", "B 2", "C 3", "D 4"]
    assert [counted for _, _, counted in fates(consumer)][2:] == [{"loaded": 1}, {"quarantined": 1}]
    assert "nothing new" in consumer.run()


@pytest.mark.engines("sqlite", "duckdb", "postgres")
def test_batches_that_compare_equal_but_read_differently_lose_no_row(consumer):
    day, first, second = {
        "sqlite": ("text collate nocase", "'d1'", "'D1'"),
        "duckdb": ("text collate nocase", "'d1'", "'D1'"),
        "postgres": ("numeric", "1.0", "1.00"),
    }[consumer.engine.name]
    typed_orders(consumer, day, key=None)
    deliver_at(consumer, first, "A 1")
    deliver_at(consumer, second, "B 2")
    deliver_at(consumer, "'7'", "C 3")
    consumer.run()
    assert facts(consumer) == ["A 1", "B 2", "C 3"]
    deliver_at(consumer, second, "D 4")
    assert "1 loaded, 1 unchanged" in consumer.run()
    assert facts(consumer) == ["A 1", "B 2", "C 3", "D 4"]


@pytest.mark.engines("duckdb", "postgres", "trino")
def test_another_time_zone_takes_no_batch_again(consumer, monkeypatch):
    typed_orders(consumer, ZONED, stop={"max_ratio": 0.6, "min_failed": 2})
    in_zone(consumer, monkeypatch, "Asia/Kolkata")
    deliver_at(consumer, f"cast('2026-03-01 23:30:00+00:00' as {ZONED})", "A 1")
    deliver_at(consumer, f"cast('2026-03-02 23:30:00+00:00' as {ZONED})", "A 99", "B 2")
    deliver_at(consumer, f"cast('2026-03-03 23:30:00+00:00' as {ZONED})", "C 99", "D 99", "E 1")
    consumer.run(ok=False)
    consumer.qgate("reject", "fct", fates(consumer)[-1][0], *WHO, "--note", "a broken export")
    (row,) = exported(consumer)
    reinsert(consumer, [{**row, "qty": "9"}])
    before = fates(consumer)

    in_zone(consumer, monkeypatch, "Europe/Berlin")
    assert "nothing new" in consumer.run()
    consumer.run("--full-refresh")
    assert (facts(consumer), fates(consumer)) == (["A 9", "B 2"], before)
    assert row["day"].replace("T", " ").startswith("2026-03-02 23:30:00")


@pytest.mark.engines("duckdb", "postgres")
def test_a_zoned_value_is_kept_as_a_utc_session_spells_it(consumer):
    moments = ["'2026-07-01 12:00:00.25+02'", "'infinity'", "'-infinity'", "'1800-01-01 00:00:00+00'", "null"]
    values = [(ZONED, moment) for moment in moments]
    values += [(ZONED + "[]", text) for text in (f"array[{', '.join(moments)}]", "array[]", "null")]
    if consumer.engine.name == "postgres":
        ranges = ["'[2026-07-01 12:00+02,2026-12-01 12:00+01)'", "'(,infinity]'", "'empty'", "null"]
        values += [(ZONED, "'0044-03-15 12:00:00+00 BC'"), *(("tstzrange", text) for text in ranges)]
    typed = [(kind, f"cast({text} as {kind})") for kind, text in values]
    with consumer.project.session() as session:
        session.query("set timezone = 'UTC'")
        expected = [session.query(f"select cast({value} as text) as text") for _, value in typed]
        session.query("set timezone = 'Europe/Berlin'")
        raw = [session.call("raw", {"source_type": kind}, value) for kind, value in typed]
        assert [session.query(f"select {text} as text") for text in raw] == expected


@pytest.mark.engines("sqlite", "postgres")
@pytest.mark.parametrize(("key", "event"), [(["id"], "insert"), (["id"], "update"), (None, "insert")])
def test_a_run_fails_when_the_fact_table_swallows_a_row(consumer, key, event):
    orders(consumer, key=key)
    deliver(consumer, "d1", "A 1")
    consumer.run()
    action = "when new.qty = 7 begin select raise(ignore); end"
    if consumer.engine.name == "postgres":
        consumer.sql("create function skip() returns trigger language plpgsql as 'begin return null; end'")
        action = "when (new.qty = 7) execute function skip()"
    consumer.sql(f"create trigger swallow before {event} on fct for each row {action}")
    deliver(consumer, "d2", "A 7", "B 7", "C 2")
    assert "planned to write" in consumer.run(ok=False)
    assert facts(consumer) == ["A 1"]


def test_a_write_of_another_size_than_planned_is_taken_back(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1", "B 2")
    consumer.run()
    macro = """{% macro set_qty(rows) %}
      {% set gate = qgate.open_gate('fct') %}
      {% set write = qgate.update_from(gate.relation, {'qty': 'p.qty'}, '(select 5 as qty)', '1 = 1') %}
      {% do qgate.apply(gate, [dict(write, rows=rows)]) %}
      {% do qgate.commit(gate) %}
    {% endmacro %}"""
    consumer.write("macros/write.sql", macro)
    events = []
    consumer.project.dbt("run-operation", "set_qty", "--args", "{rows: 3}", on_event=events.append)
    assert "planned to write 3 rows" in " ".join(event.info.msg for event in events)
    assert facts(consumer) == ["A 1", "B 2"]
    consumer.project.dbt("run-operation", "set_qty", "--args", "{rows: 2}")
    assert facts(consumer) == ["A 5", "B 5"]
