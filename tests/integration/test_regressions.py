"""Short histories that once went wrong. Most were found by the random ones in stateful/."""

import pytest
from support.orders import ID_FORMAT, QTY_RANGE, UNIQUE_QTY, deliver, entries, facts, fates, orders

pytestmark = pytest.mark.engines("sqlite")
REVIEWER = ("--operator", "reviewer")


def entry_id(consumer, id, qty):
    ((found,),) = consumer.sql(
        f"select qgate_entry_id from fct__qgate_raw where id = '{id}' and qty = '{qty}'"
    )
    return found


def test_a_full_refresh_keeps_the_last_good_version_though_the_source_has_lost_it(consumer):
    orders(consumer, order_by="version")
    deliver(consumer, "d1", "A 99 1", "C 1 1")
    deliver(consumer, "d2", "A 2 2", "B 2 2", "C 99 2")
    deliver(consumer, "d3", "C 99 2")
    consumer.run()
    deliver(consumer, "d1", "B 99 3")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (
        ["A 2", "B 2", "C 1"],
        ["B 99 qty_range", "C 99 qty_range"],
    )

    consumer.sql("delete from orders where id = 'A' and version = '2'")
    consumer.run("--full-refresh")
    assert facts(consumer) == ["A 2", "B 2", "C 1"]
    assert entries(consumer) == ["A 99 qty_range", "B 99 qty_range", "C 99 qty_range"]


def test_a_full_refresh_leaves_a_row_held_that_came_again_after_a_late_version(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 99")
    deliver(consumer, "d2", "B 1")
    deliver(consumer, "d3", "A 99")
    consumer.run()
    deliver(consumer, "d2", "A 2")
    orders(consumer, create=False, rules=[ID_FORMAT, {**QTY_RANGE, "max": 100}])
    consumer.run("--full-refresh")
    assert "A 99" not in facts(consumer)
    assert entries(consumer) == ["A 99 qty_range"]


def test_a_full_refresh_does_not_close_an_entry_for_an_outdated_row(consumer):
    orders(consumer, batch=None, ignore=["day"], order_by="version")
    deliver(consumer, "d1", "A 99 4", "A 1 soon", "A 7 1")
    consumer.run()
    held = entries(consumer)
    consumer.sql("delete from orders where qty <> '7'")
    consumer.run("--full-refresh")
    assert len(held) == 2
    assert entries(consumer) == held


def test_a_full_refresh_remembers_the_latest_batch_that_a_row_came_in(consumer):
    orders(consumer)
    deliver(consumer, "d1", "B 1")
    deliver(consumer, "d2", "C 1")
    deliver(consumer, "d3", "A 1")
    consumer.run()
    deliver(consumer, "d1", "A 1")
    consumer.run("--full-refresh")
    deliver(consumer, "d2", "A 2")
    consumer.run()
    assert facts(consumer) == ["A 1", "B 1", "C 1"]


def test_a_full_refresh_stops_late_rows_while_the_fact_table_is_empty(consumer):
    orders(consumer, stop={"max_ratio": 0.5, "min_failed": 2})
    deliver(consumer, "d1", "A 99")
    consumer.run()
    deliver(consumer, "d1", "B 99", "C 99")
    assert "stopped" in consumer.run("--full-refresh", ok=False)
    assert entries(consumer) == ["A 99 qty_range"]


def test_a_returned_duplicate_stays_closed_until_its_rival_is_gone(consumer, tmp_path):
    orders(consumer, batch=None, ignore=["day"])
    deliver(consumer, "d1", "A 1", "A 2")
    consumer.run()
    consumer.qgate("return", "fct", entry_id(consumer, "A", 1), "-o", tmp_path / "back.csv", *REVIEWER)
    consumer.run()
    assert entries(consumer) == ["A 2 duplicate_key"]

    consumer.sql("delete from orders where qty = '2'")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 1"], [])


def test_a_corrected_order_counts_in_place_of_the_one_that_came(consumer):
    orders(consumer, batch=None, ignore=["day"], order_by="version")
    deliver(consumer, "d1", "A 99 900", "B 1 soon")
    consumer.run()
    fixes = f"entry_id,qty,version\n{entry_id(consumer, 'A', 99)},1,1\n{entry_id(consumer, 'B', 1)},1,1\n"
    consumer.qgate("reinsert", "fct", consumer.write("fixes.csv", fixes), "--also", "version", *REVIEWER)
    deliver(consumer, "d2", "A 2 2", "A 98 3", "B 2 2")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 2", "B 2"], ["A 98 qty_range"])

    orders(consumer, create=False, batch=None, ignore=["day"], order_by="version", keep=["qty"])
    consumer.run("--full-refresh")
    assert (facts(consumer), entries(consumer)) == (["A 2", "B 2"], ["A 98 qty_range"])


def test_a_version_without_an_order_does_not_let_an_older_one_in(consumer):
    orders(consumer, order_by="version")
    for day, row in (("d1", "A 5 5"), ("d2", "A 9"), ("d3", "A 3 3")):
        deliver(consumer, day, row)
        consumer.run()
    assert facts(consumer) == ["A 9"]


def test_nor_does_a_correction_without_an_order(consumer):
    orders(consumer, order_by="version")
    deliver(consumer, "d1", "A 5 5")
    deliver(consumer, "d2", "A 99")
    consumer.run()
    consumer.qgate("reinsert", "fct", consumer.write("fixes.csv", "id,qty\nA,9\n"), *REVIEWER)
    deliver(consumer, "d3", "A 3 3")
    consumer.run()
    assert facts(consumer) == ["A 9"]


def test_no_row_gives_way_to_a_batch_that_stops_in_the_same_run(consumer):
    orders(consumer, order_by="version", stop={"max_ratio": 0.5, "min_failed": 2})
    deliver(consumer, "d1", "A 99 1", "B 99 1", "C 1 1", "D 1 1")
    deliver(consumer, "d2", "A 98 2", "B 98 2", "C 2 2")
    consumer.run(ok=False)
    assert fates(consumer) == [("d1", "succeeded", {"quarantined": 2, "loaded": 2}), ("d2", "stopped", {})]
    assert (facts(consumer), entries(consumer)) == (["C 1", "D 1"], ["A 99 qty_range", "B 99 qty_range"])


def test_a_late_version_closes_an_entry_before_its_row_comes_again(consumer):
    orders(consumer, order_by="version")
    deliver(consumer, "d1", "A 99 1")
    consumer.run()
    deliver(consumer, "d1", "A 2 2")
    deliver(consumer, "d2", "A 99 1")
    consumer.run()
    assert fates(consumer)[-1] == ("d2", "succeeded", {"outdated": 1})


def test_a_batch_does_not_stop_because_of_a_stopped_one_before_it(consumer):
    orders(consumer, stop={"max_ratio": 0.5, "min_failed": 2})
    deliver(consumer, "d1", "A 99", "B 99", "C 1", "D 1")
    consumer.run()
    deliver(consumer, "d2", "A 98", "B 98")
    deliver(consumer, "d3", "A 99", "B 99", "E 1")
    consumer.run(ok=False)
    assert [state for _, state, _ in fates(consumer)] == ["succeeded", "stopped", "succeeded"]
    assert facts(consumer) == ["C 1", "D 1", "E 1"]


def test_a_full_refresh_falls_back_to_the_last_good_version_and_a_second_changes_nothing(consumer):
    orders(consumer, order_by="version")
    deliver(consumer, "d1", "A 40 3")
    deliver(consumer, "d2", "A 2 2")
    consumer.run()
    orders(consumer, create=False, order_by="version", rules=[{**QTY_RANGE, "max": 9}])
    for _ in range(2):
        consumer.run("--full-refresh")
        assert (facts(consumer), entries(consumer)) == (["A 2"], ["A 40 qty_range"])


def test_a_full_refresh_adds_no_entry_for_a_fact_that_once_had_a_rival(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 2", "A 7")
    deliver(consumer, "d2", "A 3")
    deliver(consumer, "d3", "A 7")
    consumer.run("--full-refresh")
    assert facts(consumer) == ["A 7"]
    assert entries(consumer, "superseded") == ["A 2 duplicate_key"]


def test_a_full_refresh_does_not_hold_a_row_whose_newer_version_has_an_entry(consumer):
    orders(consumer, order_by="version")
    deliver(consumer, "d1", "A 40 1")
    deliver(consumer, "d2", "A 99 2")
    consumer.run()
    orders(consumer, create=False, order_by="version", rules=[{**QTY_RANGE, "max": 9}])
    consumer.sql("delete from orders where day = 'd2'")
    consumer.run("--full-refresh")
    assert (entries(consumer), entries(consumer, "superseded")) == (["A 99 qty_range"], ["A 40 qty_range"])


def test_a_held_row_is_not_released_beside_its_duplicate(consumer):
    consumer.source("parents", ["qty"])
    consumer.deliver("parents", ["1"])
    parent = {"name": "known", "column": "qty", "type": "references", "to": "source('raw', 'parents')"}
    orders(consumer, rules=[{**parent, "field": "qty"}])
    deliver(consumer, "d1", "A 2")
    consumer.run()
    deliver(consumer, "d1", "A 1")
    consumer.deliver("parents", ["2"])
    consumer.run()
    assert (facts(consumer), entries(consumer)) == ([], ["A 1 duplicate_key", "A 2 known,duplicate_key"])


def test_a_fact_that_its_own_batch_replaces_is_held_at_once(consumer):
    orders(consumer, batch=None, ignore=["day"], order_by="version")
    deliver(consumer, "d1", "A 1")
    consumer.run()
    deliver(consumer, "d2", "A 7 4", "A 2 3")
    for _ in range(2):
        consumer.run()
        assert (facts(consumer), entries(consumer)) == (["A 2"], ["A 1 duplicate_key", "A 7 duplicate_key"])


def test_a_unique_rule_makes_its_column_required_beside_a_conditional_one(consumer):
    orders(consumer, rules=[{**UNIQUE_QTY, "column": "id"}, {**ID_FORMAT, "when": "qty > 5"}])
    consumer.deliver("orders", ("d1", "A", "1", None), ("d1", None, "2", None))
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 1"], ["None 2 one_qty"])


def test_keys_that_differ_in_case_stay_apart_under_any_collation(consumer):
    consumer.source("orders", {"day": "text", "id": "text collate nocase", "qty": "text", "version": "text"})
    orders(consumer, create=False, rules=[UNIQUE_QTY])
    deliver(consumer, "d1", "a 1", "A 2", "b 1", "c 2", "d 3", "D 4")
    deliver(consumer, "d2", "d 5", "D 6")
    consumer.run()
    assert (facts(consumer), len(entries(consumer))) == (["D 6", "d 5"], 4)


def test_text_among_numbers_is_read_by_its_declared_marks(consumer):
    consumer.source("orders")
    consumer.sql("create table a as select 'A' as id, cast(2.5 as real) as qty")
    consumer.sql("create table b as select 'B' as id, cast('1.250' as text) as qty")
    consumer.sql("create view orders as select * from a union all select * from b")
    qty = {"type": "decimal(10,2)", "decimal_mark": ",", "thousands": "."}
    consumer.gate("fct", "orders", key=["id"], columns={"qty": qty})
    consumer.run()
    assert facts(consumer) == ["A 2.5", "B 1250.0"]
