"""Keyed gates: fates, versions, superseding and held rows."""

import pytest
from support.orders import ID_FORMAT, QTY_RANGE, UNIQUE_QTY, deliver, entries, facts, fates, orders, status

WEEK = {
    "d1": ["A 1", "B 99", "C 3", "C 3", "D 1", "D 2", "bad 1"],
    "d2": ["A 1", "B 99", "C 4", "E 0", "bad 1"],
    "d3": ["B 5", "C 77", "E 60", "D 2"],
}


@pytest.mark.parametrize("together", [False, True])
def test_batches_give_the_same_facts_together_or_one_at_a_time(consumer, together):
    orders(consumer)
    for day, rows in WEEK.items():
        deliver(consumer, day, *rows)
        if not together or day == "d3":
            consumer.run()
    assert together or fates(consumer) == [
        ("d1", "succeeded", {"loaded": 2, "outdated": 1, "quarantined": 4}),
        ("d2", "succeeded", {"loaded": 1, "unchanged": 1, "seen_again": 2, "quarantined": 1}),
        ("d3", "succeeded", {"loaded": 2, "quarantined": 2}),
    ]
    held = ["C 77 qty_range", "E 60 qty_range", "bad 1 id_format"]
    closed = ["B 99 qty_range", "D 1 duplicate_key", "E 0 qty_range"]
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert facts(consumer) == ["A 1", "B 5", "C 4", "D 2"]
        assert (entries(consumer), entries(consumer, "superseded")) == (held, closed)


def test_a_bad_newer_version_inherits_the_age_and_old_quarantine_turns_stale(consumer):
    orders(consumer, max_age_runs=1)
    deliver(consumer, "d1", "A 99")
    consumer.run()
    consumer.run()
    assert (status(consumer)["oldest_age_runs"], status(consumer)["data_state"]) == (0, "incomplete")
    deliver(consumer, "d2", "A 98")
    consumer.run()
    deliver(consumer, "d3", "B 1")
    consumer.run()
    assert [entry["age_runs"] for entry in consumer.json("list", "fct")] == [2]
    assert status(consumer, 1)["data_state"] == "stale"


def test_order_by_decides_before_the_batch(consumer):
    orders(consumer, order_by="version")
    deliver(consumer, "d1", "A 1 5", "B 1 1", "B 2 2", "C 1 1", "C 99 2", "D 99 5", "E 1 5")
    consumer.run()
    deliver(consumer, "d2", "A 2 4", "A 99 3", "D 1 4", "E 2 5", "B 3 x")
    consumer.run()
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert facts(consumer) == ["A 1", "B 2", "C 1", "D 1", "E 2"]
        assert entries(consumer) == ["B 3 version_type", "C 99 qty_range", "D 99 qty_range"]
        assert entries(consumer, "superseded") == ["A 99 qty_range"]
    assert fates(consumer)[1] == ("d2", "succeeded", {"outdated": 2, "loaded": 2, "quarantined": 1})


def test_an_ignored_order_by_still_counts_an_unchanged_arrival_as_a_version(consumer):
    orders(consumer, order_by="version", ignore=["version"])
    for day, row in (("d1", "A 1 1"), ("d2", "A 1 9"), ("d3", "A 2 5")):
        deliver(consumer, day, row)
        consumer.run()
    assert facts(consumer) == ["A 1"]


def test_late_rows_load_but_never_overwrite_a_later_batch(consumer):
    orders(consumer, when_gone="keep")
    deliver(consumer, "d1", "A 1")
    deliver(consumer, "d2", "Z 1")
    consumer.run()
    deliver(consumer, "d3", "A 1", "B 1")
    deliver(consumer, None, "N 1")
    consumer.run()
    consumer.sql("delete from orders where day = 'd3'")
    deliver(consumer, "d2", "A 2", "B 2", "C 2")
    consumer.run()
    assert facts(consumer) == ["A 1", "B 1", "C 2", "N 1", "Z 1"]
    assert fates(consumer)[-1] == ("d2", "succeeded", {"unchanged": 1, "outdated": 2, "loaded": 1})


def test_without_batch_versions_tie_and_the_message_names_the_setting(consumer):
    orders(consumer, batch=None, ignore=["day"])
    deliver(consumer, "d1", "A 1", "B 1")
    consumer.run()
    deliver(consumer, "d2", "A 2")
    assert "order_by" in consumer.run()
    consumer.run()
    assert facts(consumer) == ["A 1", "B 1"]
    assert entries(consumer) == ["A 1 duplicate_key", "A 2 duplicate_key"]
    assert status(consumer)["oldest_age_runs"] == 1


def test_composite_keys_with_an_optional_part_and_awkward_column_names(consumer):
    consumer.source("cases", ["Province/State", "Country Name", "select", "_batch"])
    columns = {"Province/State": {"optional": True}, "select": "integer"}
    consumer.gate("fct", "cases", key=["Province/State", "Country Name"], columns=columns)
    consumer.deliver("cases", (None, "X", "1", "9"), ("a", "bc", "2", "9"), ("ab", "c", "3", "9"))
    consumer.deliver("cases", ("p", None, "4", "9"), ("p", "", "5", "9"))
    consumer.run()
    consumer.deliver("cases", ("", "X", "7", "10"), ("a", "bc", "2", "10"))
    consumer.run()
    assert consumer.rows("fct", '"Province/State", "select"') == [("a", 2), ("ab", 3), (None, 7)]
    assert status(consumer)["reasons"] == {"Country Name_missing": 2}


def test_a_new_rule_evicts_only_in_a_full_refresh_and_a_relaxed_one_releases_nothing(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1", "B 40", "C 60")
    consumer.run()
    orders(consumer, create=False, rules=[ID_FORMAT, {**QTY_RANGE, "min": 2, "max": 70}])
    deliver(consumer, "d2", "A 1", "C 60")
    consumer.run()
    assert facts(consumer) == ["A 1", "B 40"]
    assert [entry["would_pass"] for entry in consumer.json("list", "fct")] == [True]
    consumer.run("--full-refresh")
    assert (facts(consumer), entries(consumer)) == (["B 40"], ["A 1 qty_range", "C 60 qty_range"])


def test_a_held_row_is_released_when_its_parent_arrives(consumer):
    consumer.source("known", ["id"])
    rule = {"name": "known_id", "column": "id", "type": "references", "to": "source('raw', 'known')"}
    orders(consumer, rules=[{**rule, "field": "id"}], stamp="loaded_at")
    consumer.deliver("known", ("A",), (None,))
    deliver(consumer, "d1", "A 1", "B 1", "C 1", "C 2")
    consumer.run()
    consumer.deliver("known", ("B",), ("C",))
    assert "1 released" in consumer.run()
    assert facts(consumer) == ["A 1", "B 1"]
    assert entries(consumer, "released") == ["B 1 known_id"]
    assert consumer.sql("select id from fct order by loaded_at desc") == [("B",), ("A",)]


def test_unique_holds_the_later_batch_however_batches_are_taken(consumer):
    orders(consumer, rules=[{"name": "qty_unique", "column": "qty", "type": "unique"}])
    deliver(consumer, "d1", "A 1", "B 2", "C 2")
    deliver(consumer, "d2", "A 1", "D 1", "E 5")
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert facts(consumer) == ["A 1", "E 5"]
        assert entries(consumer) == ["B 2 qty_unique", "C 2 qty_unique", "D 1 qty_unique"]


def test_unique_holds_the_rows_that_share_a_value_with_their_batch_or_another_fact(consumer):
    orders(consumer, rules=[UNIQUE_QTY])
    deliver(consumer, "d1", "A 1", "B 7", "C 007", "D 2")
    deliver(consumer, "d2", "E 1.0", "D 2 5", "F 3")
    consumer.run()
    assert facts(consumer) == ["A 1", "D 2", "F 3"]
    assert entries(consumer) == ["B 7 one_qty", "C 007 one_qty", "E 1.0 one_qty"]


def test_a_full_refresh_adds_no_entry_for_a_row_that_was_released_from_unique(consumer):
    orders(consumer, rules=[UNIQUE_QTY])
    deliver(consumer, "d1", "A 1", "B 1")
    consumer.run()
    deliver(consumer, "d2", "B 2")
    consumer.run()
    history = fates(consumer)
    consumer.run("--full-refresh")
    assert (facts(consumer), fates(consumer)) == (["A 1", "B 2"], history)
    assert consumer.rows("fct__qgate_entries", "state") == [("released",), ("superseded",)]


def test_a_small_batch_finds_its_facts_among_many(consumer):
    orders(consumer, order_by="version")
    deliver(consumer, "d1", *(f"A{number} 1 5" for number in range(100)))
    consumer.run()
    deliver(consumer, "d2", "A1 1 5", "A2 2 6", "A3 3 4", "B 4 1")
    consumer.run()
    assert fates(consumer)[1][2] == {"unchanged": 1, "outdated": 1, "loaded": 2}
    assert consumer.rows("fct where qty > 1", "id, qty") == [("A2", 2), ("B", 4)]
    assert len(facts(consumer)) == 101


def test_a_few_known_keys_among_new_ones_get_their_own_fates(consumer):
    orders(consumer, order_by="version")
    deliver(consumer, "d1", "A 1 5", "B 1 5", "C 1 5", "D 99 5", "E 99 5")
    consumer.run()
    new = [f"N{number} 1 1" for number in range(300)]
    deliver(consumer, "d2", "A 1 5", "B 2 6", "C 2 4", "D 99 5", "E 2 6", *new, *new[:20], "N0 2 2")
    consumer.run()
    assert facts(consumer)[:5] == ["A 1", "B 2", "C 1", "E 2", "N0 2"]
    assert fates(consumer)[1][2] == {"unchanged": 1, "seen_again": 1, "outdated": 22, "loaded": 302}
    assert (entries(consumer), entries(consumer, "superseded")) == (["D 99 qty_range"], ["E 99 qty_range"])


def test_a_key_part_that_does_not_convert_is_held_beside_updates(consumer):
    orders(consumer, key=["id", "version"])
    deliver(consumer, "d1", *(f"K{number} 1" for number in range(5)))
    consumer.run()
    deliver(consumer, "d2", "K1 2 x", "K2 2", "K3 2")
    consumer.run()
    assert facts(consumer) == ["K0 1", "K1 1", "K2 2", "K3 2", "K4 1"]
    assert entries(consumer) == ["K1 2 version_type"]


def test_a_unique_pair_with_a_missing_part_repeats_no_fact(consumer):
    orders(consumer, rules=[{"name": "one_pair", "columns": ["qty", "version"], "type": "unique"}])
    deliver(consumer, "d1", "A 1 1", "B 1", "C 2 2")
    consumer.run()
    deliver(consumer, "d2", "D 1 1", "E 1", "E 1", "F 1 2")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 1", "B 1", "C 2", "E 1", "F 1"], ["D 1 one_pair"])
