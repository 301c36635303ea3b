"""Sources that are edited, deleted from and replaced, and stops that wait for a person."""

import pytest
from support.orders import ID_FORMAT, QTY_RANGE, deliver, facts, orders, status
from support.sheets import WHO, counts, exported, reinsert

SOURCE = "{{ source('raw', 'orders') }}"
UNBATCHED = {"batch": None, "ignore": ["day"]}


def model(consumer, name, sql, **settings):
    consumer.gate(name, **settings)
    consumer.write(f"models/{name}.sql", f"{{{{ gate_{name}() }}}}\n{sql}\n")


def entries(consumer, state="open"):
    return sorted(entry["key"]["id"] for entry in consumer.json("list", "fct", "--state", state))


def many(letter, number, qty):
    return [f"{letter}{each} {qty}" for each in range(number)]


def count(consumer):
    return consumer.sql("select count(*) from fct")[0][0]


def test_the_gate_asks_about_deleted_rows_and_then_keeps_or_deletes_them(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1", "B 2", "C 3", "D 4")
    consumer.run()
    consumer.sql("delete from orders where id in ('A', 'B')")
    deliver(consumer, "d2", "E 5")
    message = consumer.run(ok=False)
    assert all(part in message for part in ("2 ", "when_gone: delete", "when_gone: keep")), message
    assert facts(consumer) == ["A 1", "B 2", "C 3", "D 4"]

    orders(consumer, create=False, when_gone="keep")
    consumer.run()
    assert facts(consumer) == ["A 1", "B 2", "C 3", "D 4", "E 5"]

    orders(consumer, create=False, when_gone="delete")
    assert "2 deleted" in consumer.run()
    assert facts(consumer) == ["C 3", "D 4", "E 5"]


def test_a_soft_delete_removes_the_fact_and_a_deleted_held_row_is_never_released(consumer):
    consumer.source("orders", ["id", "shop", "_fivetran_deleted"])
    consumer.source("shops", ["shop"])
    known = {"name": "known", "column": "shop", "type": "references", "to": "source('raw', 'shops')"}
    sql = f"select id, shop from {SOURCE} where _fivetran_deleted = 'no'"
    model(consumer, "fct", sql, key=["id"], when_gone="delete", rules=[{**known, "field": "shop"}])
    consumer.deliver("shops", ["S1"])
    consumer.deliver("orders", ("A", "S1", "no"), ("B", "S1", "no"), ("C", "S2", "no"), ("D", "S2", "no"))
    consumer.run()
    assert entries(consumer) == ["C", "D"]

    consumer.sql("update orders set _fivetran_deleted = 'yes' where id in ('B', 'C')")
    consumer.deliver("shops", ["S2"])
    consumer.run()
    assert consumer.rows("fct", "id") == [("A",), ("D",)]
    assert (entries(consumer, "withdrawn"), entries(consumer, "released")) == (["C"], ["D"])


def test_an_emptied_source_empties_the_table_only_once_it_is_accepted(consumer):
    orders(consumer, when_gone="delete")
    deliver(consumer, "d1", *many("A", 12, 1))
    consumer.run()
    consumer.sql("delete from orders")
    consumer.qgate("run", "fct", status=3)
    assert (count(consumer), status(consumer)["data_state"]) == (12, "incomplete")
    consumer.qgate("accept", "fct", *WHO)
    assert (count(consumer), status(consumer)["data_state"]) == (0, "clean")


def mart(consumer, currency, when_gone):
    sql = f"select day, {currency} as cur, sum(qty) as total from {SOURCE} group by day, {currency}"
    model(consumer, "fct", sql, when_gone=when_gone, columns={"total": "integer"})


def test_a_mart_without_a_key_replaces_its_totals_and_never_posts_its_history_again(consumer):
    consumer.source("orders", {"day": consumer.engine.text, "cur": consumer.engine.text, "qty": "integer"})
    mart(consumer, "cur", "delete")
    consumer.deliver("orders", ("d1", "eur", 1), ("d2", "eur", 2))
    consumer.run()
    consumer.deliver("orders", ("d2", "eur", 5))
    consumer.run()
    totals = [("d1", "eur", 1), ("d2", "eur", 7)]
    assert consumer.rows("fct") == totals

    mart(consumer, "upper(cur)", "keep")
    assert "--full-refresh" in consumer.run(ok=False)
    assert consumer.rows("fct") == totals

    mart(consumer, "upper(cur)", "delete")
    consumer.run()
    assert consumer.rows("fct") == [("d1", "EUR", 1), ("d2", "EUR", 7)]


def test_edits_that_leave_a_batch_s_count_alone_come_in(consumer):
    orders(consumer, when_gone="delete")
    deliver(consumer, "d1", "A 5", "B 1")
    deliver(consumer, "d2", "C 99", "D 1")
    deliver(consumer, "d3", "E 3")
    deliver(consumer, "d4", "G 1", "H 2")
    consumer.run()
    consumer.sql("update orders set qty = '4' where id = 'A'")
    consumer.sql("update orders set qty = '9' where id = 'C'")
    consumer.sql("update orders set id = 'F' where id = 'E'")
    # Each column of this batch keeps its values, and so any sum over one column.
    consumer.sql("update orders set qty = case id when 'G' then '2' else '1' end where day = 'd4'")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 4", "B 1", "C 9", "D 1", "F 3", "G 2", "H 1"], [])


def test_recheck_leaves_out_older_batches_unless_their_count_changes(consumer):
    orders(consumer, recheck=1, when_gone="keep")
    for day, row in (("d1", "A 1"), ("d2", "B 1"), ("d3", "C 1")):
        deliver(consumer, day, row)
    consumer.run()
    consumer.sql("update orders set qty = '2'")
    deliver(consumer, "d2", "D 2")
    consumer.run()
    assert facts(consumer) == ["A 1", "B 2", "C 2", "D 2"]


def test_a_correction_reaches_a_second_gate_that_reads_the_first(consumer):
    orders(consumer)
    model(consumer, "second", "select day, id, qty from {{ ref('fct') }}", key=["id"], batch="day")
    deliver(consumer, "d1", "A 1", "B 99")
    consumer.run()
    (row,) = exported(consumer)
    assert counts(reinsert(consumer, [row | {"qty": "21"}])) == {"posted": 1}
    consumer.run()
    assert consumer.rows("second", "id, qty") == [("A", 1), ("B", 21)]
    assert counts(reinsert(consumer, [row | {"qty": "12"}], "--amend")) == {"posted": 1}
    consumer.run()
    assert consumer.rows("second", "id, qty") == [("A", 1), ("B", 12)]


def test_a_landed_table_that_was_dropped_and_loaded_anew_is_read(consumer):
    consumer.source("orders")
    orders(consumer, create=False, batch=None, when_gone="keep", columns={"qty": "integer"})
    consumer.qgate("run", "fct", consumer.write("first.csv", "id,qty\nA,1\nB,2\n"))
    # With its list of files gone too, the next file is batch 1 again, and has as many rows.
    for table in ("orders", "orders__qgate_files"):
        consumer.sql(f"drop table {table}")
    consumer.qgate("run", "fct", consumer.write("second.csv", "id,qty\nA,3\nC,4\n"))
    assert facts(consumer) == ["A 3", "B 2", "C 4"]


@pytest.mark.parametrize("next_day", ["is added", "replaces it"])
def test_without_batch_a_stopped_day_waits_whatever_comes_next(consumer, next_day):
    orders(consumer, when_gone="keep", stop={"max_ratio": 0.4}, **UNBATCHED)
    deliver(consumer, "d1", "A 99", "B 99", "C 1")
    consumer.qgate("run", "fct", status=3)
    if next_day == "replaces it":
        consumer.sql("delete from orders")
    deliver(consumer, "d2", *many("D", 9, 1))
    consumer.project.dbt("run", "--select", "fct")
    assert (facts(consumer), entries(consumer)) == (many("D", 9, 1), [])
    after = status(consumer)
    assert (after["data_state"], [stop["rows"] for stop in after["stopped_batches"]]) == ("incomplete", [3])

    consumer.qgate("accept", "fct", *WHO)
    assert (facts(consumer), entries(consumer)) == (["C 1", *many("D", 9, 1)], ["A", "B"])


def test_bad_rows_stop_however_thinly_they_are_spread_over_batches(consumer):
    orders(consumer)
    rows = [(f"t{number:03}", f"A{number}", "1" if number % 10 == 0 else "99", None) for number in range(100)]
    consumer.deliver("orders", *rows)
    assert "90 of 100" in consumer.qgate("run", "fct", status=3)
    assert (facts(consumer), entries(consumer)) == ([], [])


def test_a_column_that_differs_on_every_read_is_named_and_hides_no_stop(consumer):
    consumer.source("orders", ["day", "id", "qty", "version"])
    # SQLite's current_timestamp has whole seconds, so two quick runs could agree.
    now = "strftime('%Y-%m-%d %H:%M:%f', 'now')" if consumer.engine.name == "sqlite" else "current_timestamp"
    sql = f"select id, qty, {now} as read_at from {SOURCE}"
    settings = {"key": ["id"], "columns": {"qty": "integer"}, "rules": [QTY_RANGE]}
    model(consumer, "fct", sql, **settings)
    deliver(consumer, "d1", *many("A", 100, 1), "B 99")
    consumer.run()
    first = consumer.json("list", "fct", "--state", "all")

    deliver(consumer, "d2", *many("C", 100, 99))
    message = consumer.run(ok=False)
    assert "ignore" in message and "read_at" in message, message
    model(consumer, "fct", sql, ignore=["read_at"], **settings)
    assert "100 of 100" in consumer.run(ok=False)
    after = consumer.json("list", "fct", "--state", "all")
    assert [(entry["entry_id"], entry["state"]) for entry in after] == [(first[0]["entry_id"], "held")]
    assert count(consumer) == 100


def test_a_good_resend_of_a_rejected_batch_loads(consumer):
    orders(consumer, stop={"max_ratio": 0.4})
    deliver(consumer, "d1", "A 99", "B 99", "C 1")
    consumer.qgate("run", "fct", status=3)
    consumer.qgate("reject", "fct", "d1", *WHO)
    consumer.run()
    assert facts(consumer) == []
    consumer.sql("update orders set qty = '9' where qty = '99'")
    consumer.run()
    assert (facts(consumer), status(consumer)["data_state"]) == (["A 9", "B 9", "C 1"], "clean")


def test_a_failing_facts_pass_advises_evict_which_keeps_the_history(consumer):
    orders(consumer, when_gone="keep")
    deliver(consumer, "d1", "A 1", "B 45")
    consumer.run()
    consumer.sql("delete from orders")
    orders(consumer, create=False, when_gone="keep", rules=[{**QTY_RANGE, "max": 40}])

    said = []
    (result,) = consumer.project.dbt(
        "test", "--select", "fct__facts_pass", on_event=lambda event: said.append(event.info.msg)
    ).results
    advice = "\n".join(line for line in said if line.startswith("fct:"))
    assert result.status != "pass"
    assert "qgate evict fct" in advice and "--full-refresh" not in advice, advice

    consumer.qgate("evict", "fct", *WHO)
    assert (facts(consumer), entries(consumer)) == (["A 1"], ["B"])
    consumer.dbt("test", "--select", "fct__facts_pass")


@pytest.mark.parametrize(("repeats", "lines"), [("post", ["A 1", "A 1", "B 2"]), ("skip", ["A 1", "B 2"])])
def test_a_ledger_asks_whether_a_line_on_a_later_day_happened_again(consumer, repeats, lines):
    orders(consumer, key=None, repeats=None)
    deliver(consumer, "d1", "A 1")
    consumer.run()
    deliver(consumer, "d2", "A 1", "B 2")
    message = consumer.run(ok=False)
    assert "repeats: post" in message and "repeats: skip" in message, message
    assert facts(consumer) == ["A 1"]
    orders(consumer, create=False, key=None, repeats=repeats)
    consumer.run()
    assert facts(consumer) == lines


def test_a_deletion_outlasts_a_purge_and_a_full_refresh(consumer):
    orders(consumer, order_by="version", deleted_when="qty = 0", when_gone="keep")
    deliver(consumer, "d1", "A 1 1", "A 0 3", "B 1 1")
    consumer.run()
    consumer.sql("delete from orders where id = 'A'")
    consumer.run("--full-refresh")
    deliver(consumer, "d2", "A 2 2")
    consumer.run()
    assert facts(consumer) == ["B 1"]


def test_check_counts_what_a_changed_rule_would_newly_hold(consumer):
    orders(consumer, when_gone="keep")
    deliver(consumer, "d1", "A 1", "B 44", "C 45", "D 99")
    consumer.run()
    consumer.sql("delete from orders where id = 'C'")
    deliver(consumer, "d2", "E 46", "F 47")
    orders(consumer, create=False, when_gone="keep", rules=[ID_FORMAT, {**QTY_RANGE, "max": 40}])
    assert consumer.json("check", "fct")["changed_rules"] == {"qty_range": {"rows": 3, "facts": 2}}
    assert (facts(consumer), entries(consumer)) == (["A 1", "B 44", "C 45"], ["D"])


def test_a_drop_of_the_whole_key_keeps_its_later_versions_out(consumer):
    orders(consumer)
    deliver(consumer, "d1", "A 1", "B 1")
    deliver(consumer, "d2", "A 99", "B 99")
    consumer.run()
    consumer.qgate("drop", "fct", "--where", "id=A", "--whole-key", *WHO)
    consumer.qgate("drop", "fct", "--where", "id=B", *WHO)
    deliver(consumer, "d3", "A 2", "B 2")
    consumer.run()
    assert (facts(consumer), entries(consumer)) == (["A 1", "B 2"], [])
