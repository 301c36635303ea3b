"""A changed model or a full refresh loses no fact and no decision."""

from decimal import Decimal

import pytest
from support.orders import QTY_RANGE, UNIQUE_QTY, deliver, facts, orders
from support.sheets import WHO, counts, exported, reinsert

RENAMED = {
    "columns": {"quantity": {"type": "integer", "was": "qty"}},
    "rules": [{**QTY_RANGE, "column": "quantity"}],
}


def gate(consumer, select, **settings):
    """The gate `fct` over some of the columns of `orders`. A setting of None is left out."""
    defaults = {"key": ["id"], "batch": "day", "columns": {"qty": "integer"}, "rules": [QTY_RANGE]}
    chosen = {name: value for name, value in {**defaults, **settings}.items() if value is not None}
    consumer.gate("fct", "orders", select, **chosen)


def start(consumer, select, *rows, **settings):
    consumer.source("orders", ["day", "id", "qty", "extra"])
    gate(consumer, select, **settings)
    deliver(consumer, "d1", *rows)
    consumer.run()


def correct(consumer, id, **cells):
    (row,) = (row for row in exported(consumer) if row["id"] == id)
    assert counts(reinsert(consumer, [row | cells], *(f"--also={name}" for name in cells))) == {"posted": 1}


def waive(consumer, rule, *selection):
    args = ["--waive", rule, "--note", "agreed", *WHO]
    assert consumer.json("restore", "fct", *selection, *args)["posted"] == 1


def held(consumer):
    return sorted((*entry["key"].values(), *entry["reasons"]) for entry in consumer.json("list", "fct"))


def test_a_correction_follows_a_renamed_column(consumer):
    start(consumer, "day, id, qty", "A 99", "B 1")
    correct(consumer, "A", qty="9")

    select = "day, id, qty as quantity"
    gate(consumer, select, **RENAMED | {"columns": {"quantity": "integer"}})
    assert "was" in consumer.run("--full-refresh", ok=False)
    assert facts(consumer) == ["A 9", "B 1"]

    gate(consumer, select, **RENAMED)
    consumer.run("--full-refresh")
    assert consumer.rows("fct", "id, quantity") == [("A", 9), ("B", 1)]
    deliver(consumer, "d2", "A 7")
    consumer.run()
    assert (consumer.rows("fct", "id, quantity"), held(consumer)) == ([("A", 7), ("B", 1)], [])


def test_a_drop_in_a_ledger_covers_the_same_line_after_a_rename(consumer):
    start(consumer, "day, id, qty", "A 1", "A 2", "A 99", key=None)
    consumer.qgate("drop", "fct", "--all", *WHO)
    gate(consumer, "day, id, qty as quantity", key=None, **RENAMED)
    consumer.run("--full-refresh")
    assert (consumer.rows("fct", "id, quantity"), held(consumer)) == ([("A", 1), ("A", 2)], [])


def test_a_restored_row_gets_a_new_column_from_upstream(consumer):
    start(consumer, "day, id, qty", "A 99 red", "B 1 blue")
    waive(consumer, "qty_range", "--all")
    gate(consumer, "*")
    consumer.run("--full-refresh")
    assert consumer.rows("fct", "id, qty, extra") == [("A", 99, "red"), ("B", 1, "blue")]
    deliver(consumer, "d2", "A 5 green")
    consumer.run()
    assert consumer.rows("fct", "id, qty, extra") == [("A", 5, "green"), ("B", 1, "blue")]


def test_a_correction_that_a_new_type_cannot_hold_gets_an_entry(consumer):
    start(consumer, "*", "A 99 2026-01-30", "B 1 2026-01-30")
    correct(consumer, "A", qty="9", extra="31.01.2026")
    gate(consumer, "*", columns={"qty": "integer", "extra": "date"})
    assert "--full-refresh" in consumer.run(ok=False)
    assert consumer.rows("fct", "id, extra") == [("A", "31.01.2026"), ("B", "2026-01-30")]
    consumer.run("--full-refresh")
    assert (facts(consumer), held(consumer)) == (["B 1"], [("A", "extra_type")])


def test_a_ledger_s_line_that_differs_only_in_a_new_column_loads(consumer):
    start(consumer, "day, id, qty", "A 1 09:00", key=None, repeats="skip")
    gate(consumer, "*", key=None, repeats="skip")
    deliver(consumer, "d2", "A 1 17:30")
    consumer.run()
    assert consumer.rows("fct", "id, qty, extra") == [("A", 1, "09:00"), ("A", 1, "17:30")]
    assert [record["loaded"] for record in consumer.json("runs", "fct") if record["batch"] == "d2"] == [1]


@pytest.mark.parametrize("change", ["another batch column", "a renamed batch column", "an alias"])
def test_a_correction_outlasts(consumer, change):
    start(consumer, "*", "A 99 file1", "B 1 file1")
    correct(consumer, "A", qty="9")
    table = "fct"
    if change == "another batch column":
        gate(consumer, "*", batch="extra")
    elif change == "a renamed batch column":
        columns = {"qty": "integer", "sent": {"was": "day"}}
        gate(consumer, "day as sent, id, qty, extra", batch="sent", columns=columns)
    else:
        table, model = "sales", consumer.folder / "models/fct.sql"
        model.write_text("{{ config(alias='sales') }}\n" + model.read_text())
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert consumer.rows(table, "id, qty") == [("A", 9), ("B", 1)]
    assert held(consumer) == []


def test_a_narrower_key_is_refused_until_a_full_refresh_leaves_one_fact(consumer):
    start(consumer, "*", "A 1 north", key=["id", "extra"])
    deliver(consumer, "d2", "A 2 south")
    consumer.run()
    gate(consumer, "*")
    assert "--full-refresh" in consumer.run(ok=False)
    assert consumer.rows("fct", "id, qty, extra") == [("A", 1, "north"), ("A", 2, "south")]
    consumer.run("--full-refresh")
    assert consumer.rows("fct", "id, qty, extra") == [("A", 2, "south")]


def test_a_full_refresh_leaves_a_unique_value_with_the_fact_that_had_it(consumer):
    start(consumer, "*", "A 1", "C 2", rules=[UNIQUE_QTY])
    # As late rows of the same batch, so that only the stored facts can tell who came first.
    deliver(consumer, "d1", "B 1", "D 2")
    consumer.run()
    waive(consumer, "one_qty", "--where", "id=B")
    consumer.qgate("drop", "fct", "--where", "id=D", *WHO)
    consumer.run("--full-refresh")
    assert (facts(consumer), held(consumer)) == (["A 1", "B 1", "C 2"], [])


def test_an_old_export_does_not_overwrite_upstream_s_fix(consumer):
    start(consumer, "*", "A 99", "B 1")
    (row,) = exported(consumer)
    consumer.sql("update orders set qty = '7' where id = 'A'")
    consumer.run("--full-refresh")
    assert counts(reinsert(consumer, [row | {"qty": "9"}])) == {"skipped_stale": 1}
    assert facts(consumer) == ["A 7", "B 1"]


def test_a_correction_and_a_waiver_apply_when_another_column_changes(consumer):
    start(consumer, "*", "A 99 new", "B 98 new", "C 97 new")
    correct(consumer, "A", qty="9")
    correct(consumer, "C", qty="7")
    waive(consumer, "qty_range", "--where", "id=B")
    consumer.sql("update orders set extra = 'paid' where id = 'A'")
    deliver(consumer, "d2", "B 98 paid", "C 96 paid")
    consumer.run()
    assert consumer.rows("fct", "id, qty, extra") == [("A", 9, "paid"), ("B", 98, "paid"), ("C", 7, "new")]
    assert held(consumer) == [("C", "qty_range")]


def test_an_integer_column_widens_to_a_decimal(consumer):
    start(consumer, "*", "A 1", when_gone="keep")
    gate(consumer, "*", when_gone="keep", columns={"qty": "decimal(10,2)"})
    consumer.sql("delete from orders")
    deliver(consumer, "d2", "B 2.25")
    consumer.run()
    assert consumer.rows("fct", "id, qty") == [("A", 1), ("B", Decimal("2.25"))]


def test_unique_over_two_years_of_small_batches(consumer):
    orders(consumer, rules=[UNIQUE_QTY])
    rows = [(f"d{number:03}", f"A{number}", str(number), None) for number in range(730)]
    consumer.deliver("orders", *rows, ("d729", "B", "0", None))
    consumer.run()
    assert consumer.sql("select count(*), count(distinct qty) from fct") == [(730, 730)]
    assert held(consumer) == [("B", "one_qty")]


def test_a_ledger_gains_a_key_and_keeps_its_decisions(consumer):
    rows = ["A 1", "B 99", "B 99", "C 98", "D 97", "x 96"]
    start(consumer, "day, id, qty", *rows, key=None, keep=["id"], repeats="skip", when_gone="keep")
    consumer.qgate("drop", "fct", "--where", "id=C", *WHO)
    fixes = {"B": {"qty": "9"}, "x": {"id": "E", "qty": "6"}}
    lines = [row | fixes[row["id"]] for row in exported(consumer) if row["id"] in fixes]
    assert counts(reinsert(consumer, lines, "--also", "id")) == {"posted": 3}
    deliver(consumer, "d2", "A 2")
    consumer.run()

    gate(consumer, "day, id, qty", when_gone="keep")
    assert "--full-refresh" in consumer.run(ok=False)
    for _ in range(2):
        consumer.run("--full-refresh")
        assert (facts(consumer), held(consumer)) == (["A 2", "B 9", "E 6"], [("D", "qty_range")])
    deliver(consumer, "d3", "A 3", "B 99", "C 98", "F 1")
    assert "2 loaded (1 new, 1 updated), 2 decided" in consumer.run()


def test_rejected_rows_and_their_decided_twins_outlast_a_new_column(consumer):
    start(consumer, "day, id, qty", "A 99 red", "B 1 red", stop={"max_ratio": 0.6})
    correct(consumer, "A", qty="9")
    deliver(consumer, "d2", "A 99 red", "C 98 red", "D 97 red", "E 96 red", "F 95 red", "G 1 red")
    consumer.run(ok=False)
    consumer.qgate("reject", "fct", *WHO)
    gate(consumer, "*", stop={"max_ratio": 0.6})
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert consumer.rows("fct", "id, qty, extra") == [("A", 9, "red"), ("B", 1, "red")]
        assert held(consumer) == []
