"""Ledgers: identical lines are kept, and a file that comes again posts nothing twice."""

import pytest
from support.orders import deliver, entries, facts, fates, orders


@pytest.mark.parametrize("together", [False, True])
def test_identical_lines_both_post_and_an_overlap_posts_nothing_twice(consumer, together):
    orders(consumer, key=None)
    deliver(consumer, "d1", "A 1", "A 1", "B 99", "B 99")
    if not together:
        consumer.run()
    deliver(consumer, "d2", "A 1.0", "A 01", "A 1", "B 99", "C 2")
    for args in ([], [], ["--full-refresh"]):
        consumer.run(*args)
        assert facts(consumer) == ["A 1", "A 1", "A 1", "C 2"]
        assert entries(consumer) == ["B 99 qty_range"] * 2
    assert fates(consumer) == [
        ("d1", "succeeded", {"loaded": 2, "quarantined": 2}),
        ("d2", "succeeded", {"loaded": 2, "unchanged": 2, "seen_again": 1}),
    ]


def test_known_rows_are_recognised_after_the_fingerprinted_columns_change(consumer):
    orders(consumer, key=None, columns={"qty": "integer"}, rules=[])
    deliver(consumer, "d1", "A 1 7", "B x 7")
    consumer.run()
    settings = {"batch": "day", "repeats": "skip"}
    columns = {"qty": "integer", "version": "integer"}
    consumer.gate("fct", "orders", "*, 'EUR' as currency", columns=columns, **settings)
    deliver(consumer, "d2", "A 1 7", "B x 7", "C 1 7")
    consumer.run()
    assert fates(consumer)[-1] == ("d2", "succeeded", {"unchanged": 1, "seen_again": 1, "loaded": 1})
    assert consumer.rows("fct", "id, version, currency") == [("A", 7, "EUR"), ("C", 7, "EUR")]

    consumer.gate("fct", "orders", "day, id, qty", columns={"qty": "integer"}, **settings)
    assert "--full-refresh" in consumer.run(ok=False)
    consumer.run("--full-refresh")
    assert (facts(consumer), entries(consumer)) == (["A 1", "C 1"], ["B x qty_type"])
