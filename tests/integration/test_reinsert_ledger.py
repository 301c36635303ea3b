"""Corrections to a ledger: each line posts once, and no line is lost."""

from support.orders import deliver, entries, facts, orders
from support.sheets import WHO, causes, counts, exported, reinsert, save, tables

LENIENT = {"max_ratio": 1, "min_failed": 1000}


def test_spellings_are_one_posting_and_identical_lines_are_two(consumer):
    orders(consumer, key=None, stop=LENIENT, columns={"qty": "decimal(10,2)"}, rules=[])
    deliver(consumer, "d1", "A x", "B x", "B x", "C 7", "C x", "D x", "E x", "F x")
    consumer.run()
    # Upstream fixes D itself, and an overlapping file adds a second E and a second F.
    deliver(consumer, "d2", "D 4", "E x", "E x", "F x", "F x")
    consumer.run()
    fixes = {"A": "1250", "B": "2", "C": "7", "D": "4.0", "E": "5", "F": "6"}
    rows = [{**row, "qty": fixes[row["id"]]} for row in exported(consumer)]
    (a,) = (row for row in rows if row["id"] == "A")
    late = [row for row in rows if row["id"] in "BF"][1::2]

    assert counts(reinsert(consumer, [a, {**a, "qty": "1250.0"}, *late])) == {
        "posted": 3,
        "skipped_duplicate": 1,
    }
    assert counts(reinsert(consumer, rows)) == {"posted": 5, "skipped_duplicate": 4}
    once = tables(consumer)
    assert counts(reinsert(consumer, [{**a, "qty": "1250.00"}, *rows[::-1]])) == {"skipped_duplicate": 10}
    assert counts(reinsert(consumer, [{**a, "qty": "1251"}], status=1)) == {"refused": 1}
    assert tables(consumer) == once

    deliver(consumer, "d3", "A x", "A 1250.0", "B x", "B x")
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        totals = consumer.sql("select id, count(*), sum(qty) from fct group by id order by id")
        assert totals == [("A", 1, 1250), ("B", 2, 4), ("C", 2, 14), ("D", 1, 4), ("E", 2, 10), ("F", 2, 12)]
        assert entries(consumer) == []


def test_a_malformed_line_can_be_filled_in_and_a_waived_row_keeps_its_number(consumer):
    orders(consumer, create=False, key=None, batch=None, stop=LENIENT, columns={"qty": "integer"})
    consumer.source("orders")
    consumer.qgate("run", "fct", consumer.write("in.csv", "id,qty\nA,1\nB,2,oops\nC,99\nC,99\nD,3\n"))
    rows = exported(consumer)
    assert (rows[0]["reasons"], rows[0]["_malformed"]) == ("malformed_row", "B,2,oops")
    assert causes(reinsert(consumer, [{**rows[0], "_malformed": ""}], status=1)) == ["it fails malformed_row"]
    assert counts(reinsert(consumer, [{**rows[0], "id": "B", "qty": "2"}])) == {"posted": 1}
    by_key = save(consumer, [{"id": "C", "qty": "5"}])
    assert "no column entry_id" in consumer.qgate("reinsert", "fct", by_key, *WHO, status=2)

    waiver = ["--waive", "qty_range", "--note", "agreed", *WHO]
    assert consumer.json("restore", "fct", rows[2]["entry_id"], *waiver)["posted"] == 1
    assert consumer.json("restore", "fct", "--all", *waiver)["posted"] == 1
    consumer.qgate("run", "fct", consumer.write("again.csv", "id,qty\nB,2,oops\nC,99\nC,99\nD,3\nA,1\n"))
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert (facts(consumer), entries(consumer)) == (["A 1", "B 2", "C 99", "C 99", "D 3"], [])
