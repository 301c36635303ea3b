"""An export that goes through a spreadsheet comes back with a person's changes, and no others."""

import datetime
import json
import os
import re
import shutil
import subprocess

import openpyxl
import pytest
from support.orders import QTY_RANGE
from support.sheets import WHO, causes, counts, exported, reinsert, save

LENIENT = {"max_ratio": 1, "min_failed": 1000}
AWKWARD = [
    *(None, "", " ", "007", "1e5", "1234567890123456789", "2026-03-04", "true", "NULL", "-5", "+49 30 1234"),
    *("=1+1", "@SUM(A1)", "-2+3", "\t=1", "'=1", "'quoted", '"a", b;c', "two\r\nlines\n", "Zoë 🙂"),
    *("bell\x07", "_x000D_", "#N/A", "#REF!", "{{ this }} %s ?", "x" * 40_000, "a_x0020_b", "🙂" * 20_000),
]
RESPELLED = [
    *("4.35171", "50.850346", "1.250", "12.50", "12,50", "1,250", "1.2.3", "10.11.12", "1-2", "3/4", "1 1/2"),
    *("00123", "+4930123", "1e5", "1234567890123456789", "0.1234567890123", "(5)", "5-", "50%", "$5", "5 €"),
    *("2026-03-04", "2026-03-04T10:15:30", "04/03/2026", "25:30", "1:2", "MAR1", "true", "wahr", "plain"),
]


def gate(consumer, texts, **settings):
    consumer.source("orders", ["id", "qty", "reasons"])
    consumer.gate("fct", "orders", key=["id"], stop=LENIENT, **{"rules": [QTY_RANGE], **settings})
    consumer.deliver("orders", *((f"K{at:03}", "99", text) for at, text in enumerate(texts)))
    consumer.run()


def posted(consumer):
    return [text for (text,) in consumer.sql("select reasons from fct order by id")]


def test_every_value_survives_each_format(consumer):
    gate(consumer, AWKWARD * 3)
    paths = [consumer.folder / f"sheet.{suffix}" for suffix in ("csv", "xlsx", "jsonl")]
    for path in paths:
        assert consumer.json("export", "fct", "-o", path, *WHO)["rows"] == 3 * len(AWKWARD)
    size = len(AWKWARD)

    rows = exported(consumer)[:size]
    assert [row["raw_reasons"] for row in rows if row["raw_reasons"].startswith(tuple("=+-@\t"))] == ["-5"]
    edited = [{**row, "qty": "5", "Checked by": "me"} for row in reversed(rows)]
    assert counts(reinsert(consumer, edited)) == {"posted": size}

    workbook = openpyxl.load_workbook(paths[1])
    sheet = workbook.active
    assert {cell.number_format for row in sheet for cell in row} == {"@"}
    assert "f" not in {cell.data_type for row in sheet for cell in row}
    sheet.delete_rows(2 + 2 * size, size)
    sheet.delete_rows(2, size)
    sheet["G1"], sheet["G3"] = "notes", "asked the shop"
    for row in range(2, size + 2):
        sheet.cell(row, 5, 5)
    workbook.save(paths[1])
    assert counts(consumer.json("reinsert", "fct", paths[1], *WHO)) == {"posted": size}

    records = [json.loads(line) for line in paths[2].read_text().split("\n")[:-1]][2 * size :]
    assert [record["raw_reasons"] for record in records] == AWKWARD
    paths[2].write_text("".join(json.dumps({**record, "qty": 5}) + "\n" for record in records))
    assert counts(consumer.json("reinsert", "fct", paths[2], *WHO)) == {"posted": size}
    assert posted(consumer) == AWKWARD * 3
    logged = consumer.sql("select count(*) from fct__qgate_events where action = 'exported'")
    assert logged == [(4 * 3 * size,)]


@pytest.mark.engines("sqlite")
def test_what_a_spreadsheet_changed_is_never_posted(consumer):
    saved = {"00123": "123", "123456789012": "1.23457E+11", "2026-03-04": "3/4/2026", "1-2": "2-Jan"}
    no_zero = {"name": "no_zero", "column": "reasons", "type": "regex", "pattern": "^07", "forbid": True}
    gate(consumer, [*saved, "typed", "error", "07", "2026-05-06", "0042"], rules=[QTY_RANGE, no_zero])
    cells = [*saved.values(), "9.87654E+15", "#NAME?", "7"]
    rows = [
        {**row, "qty": "5", "raw_reasons": cell} for row, cell in zip(exported(consumer), cells, strict=False)
    ]
    report = reinsert(consumer, rows, status=1)
    assert (counts(report), report["kept"]) == (
        {"posted": 4, "refused": 2, "still_invalid": 1},
        {"reasons": 5},
    )
    assert all("reasons" in cause for cause in causes(report))
    assert counts(reinsert(consumer, rows[-1:], "--as-typed")) == {"posted": 1}

    workbook = openpyxl.Workbook()
    for row in (["id", "qty", "raw_reasons"], ["K007", 5, datetime.date(2026, 5, 6)], ["K008", 5, 42]):
        workbook.active.append(row)
    workbook.active.append(["K004", "=2+3", "typed"])
    workbook.save(consumer.folder / "saved.xlsx")
    report = consumer.json("reinsert", "fct", consumer.folder / "saved.xlsx", *WHO, status=1)
    assert "the cell in qty" in causes(report)[0]
    assert posted(consumer) == [*saved, "7", "2026-05-06", "0042"]


@pytest.mark.engines("sqlite")
def test_a_cell_that_did_not_fail_changes_only_when_confirmed(consumer):
    consumer.source("orders", ["id", "qty", "most", "place"])
    rules = [
        {**QTY_RANGE, "when": "place <> 'depot'"},
        {"name": "at_most", "type": "sql", "expression": "qty <= most"},
    ]
    columns = {"qty": "integer", "most": "integer"}
    consumer.gate("fct", "orders", key=["id"], stop=LENIENT, columns=columns, rules=rules)
    consumer.deliver(
        "orders", ("A", "99", "100", "shop"), ("B", "9", "3", "shop"), ("C", "99", "100", "shop")
    )
    consumer.run()
    a, b, c = exported(consumer)
    rows = [a | {"qty": "5", "most": "70", "place": ""}, b | {"most": "30"}, c | {"place": "depot"}]
    report = reinsert(consumer, rows, "--also", "most", status=1)
    assert (counts(report), report["unconfirmed"]) == ({"posted": 1, "refused": 2}, {"place": 2})
    text = consumer.qgate("reinsert", "fct", save(consumer, rows, ".jsonl"), "--dry-run", status=1)
    assert 'most: "100" -> "70"' in text and "it changes most, place, which did not fail" in text
    assert "pass --also most --also place" in text
    assert counts(reinsert(consumer, rows[1:], "--also", "place")) == {"posted": 1, "skipped_duplicate": 1}
    assert counts(reinsert(consumer, rows[1:])) == {"skipped_duplicate": 2}
    assert consumer.rows("fct") == [("B", 9, 30, "shop"), ("C", 99, 100, "depot")]


@pytest.mark.engines("sqlite")
def test_real_saves_in_three_locales_post_nothing_but_the_fix(consumer, tmp_path):
    if not shutil.which("soffice"):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("LibreOffice is not installed")
    saves = [(1033, "xlsx"), (1031, "csv"), (1045, "csv")]  # English, German and Polish.
    gate(consumer, RESPELLED * len(saves))
    rows, size = [row | {"qty": "5"} for row in exported(consumer)], len(RESPELLED)
    office = ["soffice", f"-env:UserInstallation={(tmp_path / 'office').as_uri()}", "--headless"]
    for number, (language, suffix) in enumerate(saves):
        # Commas, quotes, UTF-8, from line 1, in this language, with dates and the like detected.
        opened = f"--infilter=CSV:44,34,76,1,,{language},false,true"
        saved = {"csv": "csv:Text - txt - csv (StarCalc):59,34,76", "xlsx": "xlsx"}[suffix]
        options = [opened, "--convert-to", saved, "--outdir", tmp_path / "saved"]
        mine = save(consumer, rows[number * size :][:size])
        subprocess.run([*office, *options, mine], check=True, capture_output=True, timeout=120)
        report = consumer.json("reinsert", "fct", tmp_path / "saved" / f"fixed.{suffix}", *WHO, status=1)
        assert report["kept"] and report["posted"] > size / 2
        assert report["posted"] + report["unconfirmed"]["reasons"] == size
    assert set(consumer.rows("fct", "id, reasons")) < set(consumer.rows("orders", "id, reasons"))


@pytest.mark.engines("sqlite")
def test_bytes_that_are_not_text_are_shown_and_kept(consumer):
    blobs = [b"\xff\x00a", b"caf\xe9", b"\x89PNG\r\n", b"\xfe"]
    gate(consumer, blobs)
    for at, suffix in enumerate(("csv", "jsonl")):
        path = consumer.folder / f"sheet.{suffix}"
        consumer.qgate("export", "fct", "--where", f"id=K00{2 * at}", "-o", path, *WHO)
        path.write_bytes(re.sub(rb"\b99\b", b"5", path.read_bytes()))
        assert counts(consumer.json("reinsert", "fct", path, *WHO)) == {"posted": 1}
    assert posted(consumer) == blobs[::2]
    sent = consumer.folder / "sent.xlsx"
    consumer.qgate("return", "fct", "--all", "-o", sent, *WHO)
    assert [row[-1] for row in openpyxl.load_workbook(sent).active.values][1:] == ["caf\\xe9", "\\xfe"]


@pytest.mark.engines("duckdb", "postgres")
def test_columns_of_the_engines_own_types_come_back_as_they_were(consumer):
    types = {"id": "integer", "qty": "integer", "price": "decimal(8,2)", "day": "date", "paid": "boolean"}
    consumer.source("orders", {**types, "share": "double precision", "seen": "timestamp"})
    consumer.gate("fct", "orders", key=["id"], order_by="seen", stop=LENIENT, rules=[QTY_RANGE])
    consumer.sql(
        "insert into orders values (7, 99, 12.50, '2026-03-04', true, 0.1234567890123, '2026-03-04 10:15:30')"
    )
    consumer.run()
    saved = {"id": "7", "price": "12.5", "day": "3/4/2026", "paid": "TRUE", "share": "0.123456789"}
    saved["seen"] = "3/4/2026 10:15"
    assert causes(reinsert(consumer, [{**saved, "qty": "five"}], status=1))[0].startswith("it fails qty_type")
    assert counts(reinsert(consumer, [{**saved, "qty": "5"}])) == {"posted": 1}
    assert consumer.rows("fct") == consumer.rows("orders", "id, 5, price, day, paid, share, seen")


@pytest.mark.engines("sqlite")
def test_an_expired_row_is_neither_exported_nor_posted(consumer):
    gate(consumer, ["old", "new"], retention={"redact_after_days": 14, "delete_after_days": 90})
    rows = [{**row, "qty": "5"} for row in exported(consumer)]
    consumer.sql("update fct__qgate_entries set created_at = '2001-01-01 00:00:00' where row_key = 'K000'")
    assert [row["id"] for row in exported(consumer)] == ["K001"]
    tried = reinsert(consumer, rows, "--dry-run", status=1)["rows"]
    assert [(row["cause"], row["changes"]) for row in tried] == [
        ("its raw row has expired", []),
        (None, [{"column": "qty", "before": None, "after": "5"}]),
    ]
