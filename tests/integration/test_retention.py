"""Retention and holds, under a controlled clock."""

import contextlib
import random
import re
from datetime import UTC, datetime, timedelta

import pytest
import time_machine
from support.orders import QTY_RANGE, deliver, facts, orders

RETENTION = {"redact_after_days": 14, "delete_after_days": 90}
PERSON = ("--operator", "reviewer")
START = datetime(2020, 3, 1, 12, tzinfo=UTC)
SUSPECT = {"name": "suspect", "column": "text", "type": "regex", "pattern": "SECRET[0-9]+", "forbid": True}
SCORE = {"name": "low", "column": "score", "type": "score", "min": 0.5}


@pytest.fixture
def day():
    """Sets the clock, which stands still in between."""
    with time_machine.travel(START, tick=False) as clock:
        yield lambda days, seconds=0: clock.move_to(START + timedelta(days, seconds))


def retain(consumer, *options):
    result = consumer.json("retain", *options)
    return result["redacted"], result["deleted"]


def retain_with_dbt(consumer):
    (result,) = consumer.project.dbt("run-operation", "qgate.retain").results
    assert result.status == "success", result.message


def by_key(consumer):
    return {entry["key"]["id"]: entry for entry in consumer.json("list", "fct", "--state", "all")}


def notes(consumer, select="*", **settings):
    """A gate over a table that `load` fills."""
    consumer.source("notes")
    defaults = {"rules": [SUSPECT], "retention": RETENTION, "stop": {"max_ratio": 1}}
    consumer.gate("fct", "notes", select, **{**defaults, **settings})


def land(consumer, *lines, header="id,text"):
    file = consumer.write("delivery.csv", "\n".join([header, *lines, ""]))
    consumer.qgate("load", "raw.notes", file)
    file.unlink()
    consumer.run()


def secrets_in_files(consumer):
    """A DuckDB file is cleared only by the command `retain`, which test_erased_everywhere.py checks."""
    files = (path for path in consumer.folder.rglob("*") if path.is_file() and path.suffix != ".duckdb")
    return {int(number) for path in files for number in re.findall(rb"SECRET([0-9]+)", path.read_bytes())}


def landed(consumer):
    return sorted(f"{id} {text}" for id, text in consumer.sql("select id, text from notes"))


def test_both_clocks_and_a_hold(consumer, day):
    orders(consumer, retention=RETENTION, stop={"max_ratio": 1})
    consumer.write("models/quarantine.sql", "{{ qgate.quarantine(ref('fct'), raw=true) }}")
    deliver(consumer, "1", "Z 1", *(f"{id} 9{at}" for at, id in enumerate("ABCDEFG")))
    consumer.run()
    ids = {key: entry["entry_id"] for key, entry in by_key(consumer).items()}
    consumer.qgate("claim", "fct", ids["B"], *PERSON)
    consumer.qgate("return", "fct", ids["F"], "-o", consumer.folder / "back.csv", *PERSON)
    consumer.qgate("restore", "fct", ids["G"], "--waive", "qty_range", "--note", "a bulk order", *PERSON)
    assert consumer.json("hold", "fct", ids["D"], ids["E"], "--until", "2020-06-30", *PERSON)["changed"] == 2
    assert consumer.json("hold", "fct", ids["D"], "--until", "2020-04-01", *PERSON)["unchanged"] == 1
    assert consumer.json("drop", "fct", ids["E"], *PERSON)["on_hold"] == 1
    day(1)
    deliver(consumer, "2", "C 1", "H 97")
    consumer.run()
    queue = consumer.json("list", "fct")
    assert [entry["key"]["id"] for entry in queue[2:]] == ["H", "D"]
    assert [entry["expires_at"][:16] for entry in queue[1:]] == [
        "2020-03-15T12:00",
        "2020-03-16T12:00",
        "2020-06-30T23:59",
    ]
    assert "a person's name" in consumer.qgate("show", "fct", ids["A"], status=2)

    day(14, -1)
    assert retain(consumer) == (0, 0)
    assert consumer.json("show", "fct", ids["A"], *PERSON)["row"]["qty"] == "90"
    day(14)
    assert consumer.json("show", "fct", ids["A"], *PERSON)["row"] is None
    assert not any(event["row"] for event in consumer.json("log", "fct", ids["A"], "--raw", *PERSON))
    consumer.qgate("export", "fct", "-o", consumer.folder / "open.csv", *PERSON)
    assert set(re.findall(r",(9\d),", (consumer.folder / "open.csv").read_text())) == {"93", "97"}
    assert consumer.json("claim", "fct", *PERSON)["key"] == {"id": "H"}
    assert retain(consumer, "--dry-run") == retain(consumer) == (5, 0)
    assert retain(consumer) == (0, 0)
    assert consumer.rows("fct__qgate_raw", "id") == [("D",), ("E",), ("H",)]
    assert {key: entry["state"] for key, entry in by_key(consumer).items() if entry["erased_at"]} == {
        "A": "dropped", "B": "dropped", "C": "superseded", "F": "returned", "G": "restored",
    }  # fmt: skip
    assert [(e["action"], e["happened_at"][:10]) for e in consumer.json("log", "fct", ids["A"])] == [
        ("quarantined", "2020-03-01"),
        *((action, "2020-03-15") for action in ("shown", "expired", "erased")),
    ]

    # The view goes by the warehouse's clock, for which 2020 is long past.
    assert consumer.rows("quarantine", "qty") == [(None,), (None,)]
    consumer.qgate("hold", "fct", ids["D"], "--until", "2999-01-01", *PERSON)
    assert consumer.rows("quarantine", "qty") == [("93",), (None,)]

    day(90, -1)
    assert retain(consumer) == (1, 0)
    day(90)
    assert retain(consumer, "--redact-only") == (0, 0)
    assert retain(consumer, "--dry-run") == (0, 2)
    retain_with_dbt(consumer)
    assert sorted(by_key(consumer)) == list("ABCDEH")
    assert "no entry" in consumer.qgate("log", "fct", ids["F"], status=2)
    assert not consumer.sql(f"select 1 from fct__qgate_events where entry_id = '{ids['F']}'")
    day(121)
    assert retain(consumer) == (0, 3)
    assert consumer.json("show", "fct", ids["E"], *PERSON)["row"]["qty"] == "94"
    day(122)
    assert retain(consumer) == (1, 1)
    assert consumer.json("hold", "fct", "--all", "--lift", *PERSON)["changed"] == 1
    assert retain(consumer) == (1, 0)

    # Relaxing the rule restores nothing, and the user's own table is theirs to clear.
    orders(consumer, create=False, retention=RETENTION, rules=[{**QTY_RANGE, "max": 94}])
    deliver(consumer, "3", "A 90", "E 94")
    consumer.run()
    consumer.run("--full-refresh")
    assert (facts(consumer), consumer.json("list", "fct")) == (["C 1", "G 96", "Z 1"], [])
    assert (len(consumer.rows("orders")), consumer.rows("fct__qgate_raw")) == (12, [])


def test_erased_text_is_in_no_copy(consumer, day):
    notes(consumer, key=["id"], keep=["score"], rules=[SUSPECT, SCORE])
    header = "id,text,score"
    land(consumer, "A,good,1", "B,é SECRET1,0.25", "C,SECRET2,1", "D,first,1", header=header)
    day(1)
    land(consumer, "C,SECRET3,1", "D,SECRET4,1", header=header)
    assert consumer.json("drop", "fct", "--where", "id=C", *PERSON)["erased"] == 1
    assert 3 not in secrets_in_files(consumer)
    consumer.run("--full-refresh")
    assert [entry["key"]["id"] for entry in consumer.json("list", "fct")] == ["B", "D"]

    day(15)
    history = consumer.json("runs", "fct")
    retain_with_dbt(consumer)
    assert (landed(consumer), secrets_in_files(consumer)) == (["A good", "D first"], set())
    consumer.run()
    assert consumer.json("runs", "fct") == history
    entry = by_key(consumer)["B"]
    assert entry["details"] == {"suspect": {"start": 2, "end": 9}, "low": {"score": 0.25, "threshold": 0.5}}
    assert entry["keep"] == {"score": "0.25"}

    day(200)
    assert retain(consumer) == (0, 4)
    land(consumer, "E,good,1", "B,é SECRET1,0.25", "C,SECRET2,1", header=header)
    assert retain(consumer) == (0, 0)
    consumer.run("--full-refresh")
    assert landed(consumer) == ["A good", "D first", "E good"]
    assert consumer.rows("fct", "id, text") == [("A", "good"), ("D", "first"), ("E", "good")]
    assert (by_key(consumer), consumer.rows("fct__qgate_raw"), secrets_in_files(consumer)) == ({}, [], set())


def test_a_row_erased_between_a_rename_and_its_full_refresh(consumer, day):
    notes(consumer, "id, text, _batch, _row", key=["id"])
    land(consumer, "1,good", "2,SECRET1")
    day(10)
    land(consumer, "3,SECRET2")
    edit = {"columns": {"id": "integer", "body": {"was": "text"}}, "rules": [{**SUSPECT, "column": "body"}]}
    notes(consumer, "id, 'a ' || text as body, _batch, _row", key=["id"], **edit)
    day(15)
    assert "its columns have changed" in consumer.qgate("retain", status=2)
    consumer.run("--full-refresh")
    assert consumer.rows("fct", "id, body") == [(1, "a good")]
    # The edited model makes other rows of both, whose time starts now.
    day(30)
    retain(consumer)
    assert (landed(consumer), secrets_in_files(consumer)) == (["1 good"], set())


def test_a_ledger_keeps_its_postings(consumer, day):
    notes(consumer, keep=["id"])
    land(consumer, "A,SECRET1", "B,SECRET2", "B,SECRET2", "C,good", "C,good")
    a, b1, b2 = (entry["entry_id"] for entry in consumer.json("list", "fct"))
    consumer.qgate("drop", "fct", a, b2, *PERSON)
    assert landed(consumer) == ["B SECRET2", "C good", "C good"]
    consumer.qgate("drop", "fct", b1, *PERSON)
    assert (landed(consumer), secrets_in_files(consumer)) == (["C good", "C good"], set())

    # Without the rule, a second identical line is a good row, and it is the second only beside the first.
    notes(consumer, keep=["id"], rules=[])
    land(consumer, "A,SECRET1", "A,SECRET1", "B,SECRET2")
    posted = consumer.rows("fct", "id"), consumer.rows("fct__qgate_postings")
    retain(consumer)
    consumer.run("--full-refresh")
    assert (consumer.rows("fct", "id"), consumer.rows("fct__qgate_postings")) == posted
    assert (posted[0], secrets_in_files(consumer) - {1}) == ([("A",), ("C",), ("C",)], set())


@pytest.mark.engines("sqlite")
def test_a_released_row_is_fact_data(consumer, day):
    consumer.source("parents", ["id"])
    rule = {
        "name": "known",
        "column": "id",
        "type": "references",
        "to": "source('raw', 'parents')",
        "field": "id",
    }
    notes(consumer, key=["id"], rules=[rule])
    land(consumer, "A,early", "B,SECRET1")
    consumer.deliver("parents", ("A",))
    consumer.run()
    day(14)
    # It has expired, so it is not released, though nothing has erased it yet.
    consumer.deliver("parents", ("B",))
    consumer.run("--full-refresh")
    assert consumer.rows("fct", "id") == [("A",)]
    assert retain(consumer) == (2, 0)
    consumer.run("--full-refresh")
    assert (consumer.rows("fct", "id"), secrets_in_files(consumer)) == ([("A",)], set())


@pytest.mark.engines("sqlite")
def test_models_that_hide_where_a_row_came_from(consumer, day):
    notes(consumer, "id, text", key=["id"])
    land(consumer, "A,good", "B,SECRET1")
    consumer.qgate("drop", "fct", "--all", *PERSON)
    assert landed(consumer) == ["A good"]

    notes(consumer, "id, trim(text, '!') as text", key=["id"])
    consumer.run("--full-refresh")
    land(consumer, "C,SECRET2!")
    assert "Select _batch and _row" in consumer.qgate("drop", "fct", "--all", *PERSON, status=2)
    notes(consumer, "id, trim(text, '!') as text, _batch, _row", key=["id"])
    consumer.run()
    retain(consumer)
    assert (landed(consumer), secrets_in_files(consumer)) == (["A good"], set())


@pytest.mark.engines("sqlite")
def test_a_landed_row_stays_while_good_rows_come_from_it(consumer, day):
    notes(consumer, key=["id", "part"])
    consumer.write(
        "models/fct.sql",
        "{{ gate_fct() }} select id, part, case part when 1 then text else 'good' end as text, _batch, _row "
        "from {{ source('raw', 'notes') }} cross join (select 1 as part union all select 2) parts",
    )
    land(consumer, "A,SECRET1")
    day(14)
    assert consumer.json("retain")["gates"][0]["shared"] == 1
    consumer.run("--full-refresh")
    assert consumer.rows("fct", "id, part") == [("A", 2)]


@pytest.mark.engines("sqlite")
def test_a_failed_step_loses_nothing_and_no_byte_stays(consumer, day):
    notes(consumer, key=["id"], keep=["lot"])
    draw = random.Random(1).randrange
    with contextlib.closing(consumer.engine.connect()) as reader:
        reader.execute("pragma journal_mode = wal").fetchall()
        lines = (f"{at},SECRET{at}{'x' * draw(1, 400)},{draw(12)}" for at in range(10_000))
        land(consumer, *lines, header="id,text,lot")
        for lot in range(5):
            consumer.qgate("drop", "fct", "--where", f"lot={lot}", *PERSON)
        left = {int(id) for (id,) in reader.execute("select id from fct__qgate_raw").fetchall()}
        assert secrets_in_files(consumer) == left

        reader.execute(
            f"create trigger fail before delete on fct__qgate_raw when old.id = '{max(left)}' "
            "begin select raise(abort, 'disk full'); end"
        )
        day(14)
        assert "disk full" in consumer.qgate("retain", status=4)
        assert len(consumer.rows("fct__qgate_raw")) == len(left) - 5000
        reader.execute("drop trigger fail")
        assert retain(consumer) == (len(left) - 5000, 0)
        assert secrets_in_files(consumer) == set()
    assert consumer.sql("select count(*) from fct__qgate_events where action = 'erased'") == [(10_000,)]


@pytest.mark.parametrize("erased", [False, True])
def test_returning_lists_an_entry_whose_row_is_gone_without_its_text(consumer, day, erased):
    notes(consumer)
    land(consumer, "1,SECRET1")
    day(1)
    land(consumer, "2,SECRET2")
    day(14)
    if erased:
        consumer.sql("delete from fct__qgate_raw where id = '1'")
    file = consumer.folder / "back.csv"
    assert consumer.json("return", "fct", "--reason", "suspect", "-o", file, *PERSON)["rows"] == 2
    assert len(file.read_text().splitlines()) == 3
    assert re.findall("SECRET[0-9]", file.read_text()) == ["SECRET2"]
