"""Corrections to a keyed gate: posted once, kept through runs, and never over a newer version."""

import pytest
from dbt_qgate import corrections
from dbt_qgate.errors import WarehouseError
from dbt_qgate.warehouse import Session
from support.orders import ID_FORMAT, QTY_RANGE, deliver, entries, facts, orders
from support.sheets import WHO, causes, counts, exported, ids, reinsert, save, tables

LENIENT = {"max_ratio": 1, "min_failed": 1000}


@pytest.mark.logs
def test_a_file_posts_once_in_any_order_and_its_corrections_last(consumer, monkeypatch):
    monkeypatch.setenv("DBT_LOG_LEVEL_FILE", "debug")
    orders(consumer, stop=LENIENT, stamp="loaded_at")
    deliver(consumer, "d1", "A 1", "B 99", "C x", "D 98", "e 3", "F 97", "G 96")
    consumer.run()
    rows = exported(consumer)
    assert list(rows[0]) == ["entry_id", "reasons", "problems", "day", "id", "qty", "version"]
    fixes = {"B": "5", "C": "6", "D": "77", "F": "7"}
    rows = [{**row, "qty": fixes.get(row["id"], row["qty"])} for row in rows if row["id"] != "G"]
    rows[0]["version"] = "40404040404"
    rows.append({**rows[0], "entry_id": "q0123456789abcdef"})
    before, also = tables(consumer, "events"), ("--also", "Version")

    tried = consumer.qgate("reinsert", "fct", save(consumer, rows), "--dry-run", *also, status=1)
    assert 'qty: "99" -> "5"' in tried
    assert "3 posted, 1 still_invalid, 2 refused" in tried
    assert tables(consumer, "events") == before

    def die_before_the_last_write(session, macro, *args):
        if macro != "apply":
            return call(session, macro, *args)
        call(session, macro, args[0], args[1][:-1])
        raise WarehouseError("killed")

    call = Session.call
    if consumer.engine.name != "trino":  # There, a shortened list is a whole plan.
        with monkeypatch.context() as patch:
            patch.setattr(Session, "call", die_before_the_last_write)
            consumer.qgate("reinsert", "fct", save(consumer, rows), *WHO, status=4)
        assert tables(consumer, "events") == before

    assert counts(reinsert(consumer, [rows[0], rows[0]], *also)).get("skipped_duplicate")
    report = reinsert(consumer, rows, status=1)
    assert (report["still_invalid"], report["refused"]) == (1, 2)
    assert "40404040404" not in str(report)
    assert facts(consumer) == ["A 1", "B 5", "C 6", "F 7"]
    assert consumer.sql("select count(loaded_at) from fct") == [(4,)]
    once = tables(consumer)
    again = reinsert(consumer, rows[::-1], status=1)
    assert counts(again) == {"skipped_duplicate": 3, "still_invalid": 1, "refused": 2}
    assert tables(consumer) == once
    assert entries(consumer, "restored") == ["B 99 qty_range", "C x qty_type", "F 97 qty_range"]
    trail = consumer.sql(
        "select v.outcome, v.state, v.operator from fct__qgate_events v join fct__qgate_corrections c "
        "on c.qgate_entry_id = v.entry_id and c.qgate_fingerprint = v.fingerprint where c.id = 'C' order by 1"
    )
    assert trail == [("posted", "restored", "reviewer"), ("skipped_duplicate", None, "reviewer")]

    deliver(consumer, "d2", "B 99", "C x", "F 8")
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert facts(consumer) == ["A 1", "B 5", "C 6", "F 8"]
        assert entries(consumer) == ["D 98 qty_range", "G 96 qty_range", "e 3 id_format"]
    assert reinsert(consumer, rows, status=1)["posted"] == 0
    assert facts(consumer) == ["A 1", "B 5", "C 6", "F 8"]
    logs = "".join(path.read_text() for path in (consumer.folder / "logs").iterdir())
    assert "fct__qgate_corrections" in logs
    assert "40404040404" not in logs


def test_a_stale_line_never_overwrites_a_newer_version_and_a_mistake_can_be_amended(consumer):
    orders(consumer, stop=LENIENT, order_by="version")
    deliver(consumer, "d1", "A 99 1", "B 99 1", "C 1 5", "D 99 1", "E 99 1", "F 99 1")
    consumer.run()
    old = {row["id"]: row for row in exported(consumer)}
    deliver(consumer, "d2", "A 2 2", "B 98 2", "C 3 x")
    consumer.run()
    stale = reinsert(consumer, [{**old[key], "qty": "9"} for key in "ABDEF"])
    assert counts(stale) == {"posted": 3, "skipped_stale": 2}
    by_key = [{"id": "B", "qty": "9", "version": "1"}, {"id": "C", "qty": "3", "version": "4"}]
    assert counts(reinsert(consumer, by_key, "--also", "version", status=1)) == {"skipped_stale": 2}
    assert facts(consumer) == ["A 2", "C 1", "D 9", "E 9", "F 9"]
    by_key = [{"id": "B", "qty": "9"}, {"id": "C", "version": "6"}]
    assert corrections.reinsert(
        consumer.project, "fct", save(consumer, by_key, ".jsonl"), operator="reviewer"
    ).counts["posted"] == len(by_key)

    deliver(consumer, "d3", "B 97 3", "E 1 3", "F 97 3")
    consumer.run()
    assert counts(reinsert(consumer, [{"id": "B", "qty": "9.0"}])) == {"skipped_duplicate": 1}
    amended = [{"entry_id": old[key]["entry_id"], "qty": "10"} for key in "DEF"]
    assert counts(reinsert(consumer, amended, status=1)) == {"refused": 3}
    assert counts(reinsert(consumer, amended, "--amend")) == {"posted": 1, "skipped_stale": 2}
    assert counts(reinsert(consumer, amended[:1], "--amend")) == {"skipped_duplicate": 1}
    assert counts(reinsert(consumer, [{**old["D"], "qty": "9"}])) == {"skipped_duplicate": 1}
    revisions = consumer.sql(
        "select qgate_revision, qty from fct__qgate_corrections where id = 'D' order by 1"
    )
    assert revisions == [(1, "9"), (2, "10")]
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert facts(consumer) == ["A 2", "B 9", "C 3", "D 10", "E 1", "F 9"]


def test_lines_that_collide_are_not_posted(consumer):
    unique = {"name": "version_unique", "type": "unique", "column": "version"}
    orders(consumer, stop=LENIENT, rules=[ID_FORMAT, QTY_RANGE, unique])
    deliver(consumer, "d1", "A 1 7", "B 99", "C 99", "D 99", "E 99", "F 99", "G 1", "G 2", "h 99", "I 99")
    consumer.run()
    held = ids(consumer)

    def fix(entry, id=None, qty="5", version="", day="d1"):
        return {"entry_id": held[entry], "day": day, "id": id or entry[0], "qty": qty, "version": version}

    lines = [
        (fix("B 99", version="8"), "fails version_unique"),
        (fix("C 99", version="8"), "fails version_unique"),
        (fix("D 99", version="7"), "fails version_unique"),
        (fix("E 99"), "corrects its entry differently"),
        (fix("E 99", qty="6"), "corrects its entry differently"),
        (fix("F 99", id="Z"), "key was changed"),
        (fix("G 1", qty="1"), "different row for its key"),
        (fix("G 2", qty="2"), "different row for its key"),
        (fix("h 99", id="H"), "key is broken"),
        (fix("I 99", day="d7"), "day says where the row came from"),
        ({**fix("G 1"), "entry_id": ""}, "several open entries"),
        ({**fix("G 1", id="Y"), "entry_id": ""}, "matches no entry"),
    ]
    found = causes(reinsert(consumer, [line for line, _ in lines], "--also", "version", status=1))
    assert len(found) == len(lines)
    assert [(want, got) for (_, want), got in zip(lines, found, strict=True) if want not in got] == []
    assert facts(consumer) == ["A 1"]

    good = [fix("B 99", version="8"), fix("B 99", version="8"), fix("C 99", version="9"), fix("G 2", qty="2")]
    assert counts(reinsert(consumer, good, "--also", "version")) == {"posted": 3, "skipped_duplicate": 1}
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert facts(consumer) == ["A 1", "B 5", "C 5", "G 2"]
        assert entries(consumer, "superseded") == ["G 1 duplicate_key"]


def test_restore_with_a_waiver_or_after_a_rule_proves_wrong_and_return(consumer):
    small = {"name": "small", "column": "version", "type": "range", "max": 5, "description": "At most 5"}
    orders(consumer, stop=LENIENT, rules=[ID_FORMAT, QTY_RANGE, small])
    deliver(consumer, "d1", "A 99", "B 99 9", "C x", "d 1", "e 1", "f 1", "G 2 9")
    deliver(consumer, "d2", "d 2")
    consumer.run()
    waiver = ["restore", "fct", "--reason", "qty_range", "--waive", "qty_range", *WHO]
    assert "--note" in consumer.qgate(*waiver, status=2)
    report = consumer.json(*waiver, "--note", "it's a {{ bulk }} order", status=1)
    assert (report["posted"], [row["reasons"] for row in report["rows"]]) == (1, [["small"]])
    assert consumer.rows("fct__qgate_corrections", "id, qgate_waived") == [("A", "qty_range")]
    assert consumer.json("restore", "fct", ids(consumer)["A 99"], *WHO)["skipped_duplicate"] == 1
    broken = ["restore", "fct", "--reason", "id_format", "--waive", "id_format", "--note", "n", *WHO]
    assert counts(consumer.json(*broken, status=1)) == {"refused": 4}

    sent = consumer.folder / "upstream.csv"
    assert consumer.json("return", "fct", "--reason", "small", "-o", sent, *WHO)["returned"] == 2
    assert sent.read_text().splitlines()[2].endswith(",small,version must be at most 5 (At most 5),d1,G,2,9")
    assert "exists already" in consumer.qgate("return", "fct", "--all", "-o", sent, *WHO, status=2)
    assert entries(consumer, "returned") == ["B 99 qty_range,small", "G 2 small"]
    assert counts(reinsert(consumer, [{"id": "G", "version": "1"}])) == {"skipped_stale": 1}

    orders(consumer, create=False, stop=LENIENT, rules=[QTY_RANGE, small])
    deliver(consumer, "d3", "e 3")
    consumer.run()
    assert entries(consumer, "superseded") == ["d 1 id_format", "e 1 id_format"]
    assert counts(consumer.json("restore", "fct", "--would-pass", *WHO)) == {"posted": 2}
    for args in ([], ["--full-refresh"]):
        consumer.run(*args)
        assert facts(consumer) == ["A 99", "d 2", "e 3", "f 1"]


@pytest.mark.engines("sqlite")
def test_bad_requests_change_nothing_and_say_what_to_do(consumer):
    orders(consumer, stop=LENIENT)
    deliver(consumer, "d1", "A 1", "B 99", "C x")

    def refusal(row, *args):
        return consumer.qgate("reinsert", "fct", save(consumer, [row]), *WHO, *args, status=2)

    good = {"id": "B", "qty": "5"}
    assert "has not run" in refusal(good)
    consumer.run()
    assert 'Did you mean "qty"' in refusal({"id": "B", "qtyy": "5"})
    assert "lacks: qty" in refusal({"id": "B", "amount": "5"})
    assert "no column entry_id" in refusal({"qty": "5", "version": "1"})
    assert "no column qtyy. It has: day, id" in refusal(good, "--also", "qtyy")
    assert "cannot be waived" in refusal(good, "--waive", "qty_type", "--note", "n")
    assert "no rule qty_rang." in refusal(good, "--waive", "qty_rang", "--note", "n")
    assert "does not name a person" in refusal(good, "--operator", "SYS_AUTO")
    assert "say which entries" in consumer.qgate("restore", "fct", *WHO, status=2)
    assert ".jsonl" in consumer.qgate("export", "fct", "-o", consumer.folder / "a.pdf", status=2)
    nowhere = consumer.folder / "profiles.yml" / "a.csv"
    assert "cannot be written" in consumer.qgate("return", "fct", "--all", "-o", nowhere, *WHO, status=2)
    for change in (
        {"columns": {"qty": "decimal(6,1)"}},
        {"columns": {"qty": "integer", "price": "integer"}},
        {"key": ["id", "day"]},
        {"order_by": "version"},
        {"stamp": "loaded_at"},
    ):
        orders(consumer, create=False, stop=LENIENT, **change)
        assert "Run it first: qgate run fct" in refusal({**good, "day": "d1"}), change
    assert (facts(consumer), len(entries(consumer))) == (["A 1"], 2)

    orders(consumer, create=False, stop=LENIENT, rules=[{**QTY_RANGE, "max": 4}])
    assert causes(reinsert(consumer, [{**good, "Notes": "asked"}], status=1)) == ["it fails qty_range"]


@pytest.mark.engines("sqlite")
def test_corrections_in_memory_report_each_row(consumer):
    orders(consumer, stop=LENIENT)
    deliver(consumer, "d1", "A 99 1", "B 99 2", "C 99")
    consumer.run()
    a, b, c = (ids(consumer)[f"{key} 99"] for key in "ABC")
    consumer.sql(
        f"update fct__qgate_entries set state = 'in_review', operator = 'lead' where entry_id = '{c}'"
    )
    cells = {a: {"qty": "5"}, b: {"version": None}, c: {"qty": "5", "version": ""}}
    for dry_run in (True, False):
        result = corrections.correct(consumer.project, "fct", cells, operator="reviewer", dry_run=dry_run)
        assert [(row.entry_id, row.outcome, row.reasons, row.changes) for row in result.rows] == [
            (a, "posted", [], [corrections.Change("qty", "99", "5")]),
            (b, "still_invalid", ["qty_range"], [corrections.Change("version", "2", None)]),
            (c, "refused", [], []),
        ]
        assert consumer.rows("fct", "id, qty, version") == ([] if dry_run else [("A", 5, 1)])
    assert corrections.correct(consumer.project, "fct", {c: cells[c]}, operator="lead").counts["posted"] == 1


@pytest.mark.engines("duckdb", "postgres")
@pytest.mark.logs
def test_a_warehouse_error_does_not_quote_the_corrected_row(consumer, monkeypatch):
    monkeypatch.setenv("DBT_LOG_LEVEL_FILE", "debug")
    unsafe = {"name": "unsafe", "type": "sql", "expression": "cast(version as integer) > 0"}
    orders(consumer, stop=LENIENT, columns={"qty": "integer"}, rules=[QTY_RANGE, unsafe])
    deliver(consumer, "d1", "A 99 1")
    consumer.run()
    path = save(consumer, [{"id": "A", "qty": "5", "version": "confidential"}])
    message = consumer.qgate("reinsert", "fct", path, "--also", "version", *WHO, status=4)
    assert "make the SQL safe for any value" in message
    assert "confidential" not in message + (consumer.folder / "logs" / "dbt.log").read_text()
